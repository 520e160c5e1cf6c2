"""audio.json: the sounds that a mod adds to the game's own, or puts in their place."""

from dataclasses import dataclass, field
from typing import Any

from ...base.hints import quote
from ...base.source import Source, Span
from ...base.units import MIB
from ..builds import Build
from ..codes.files import AUDIO_CONTENT
from ..codes.json_text import ITEM_COUNT
from ..limits import size_text
from ..package.files import PackageFiles
from ..paths import AUDIO_FILE
from ..problems import FileRefusal, Problem, first_refusal
from .audio_fields import MAX_JSON_BYTES, AudioDocument, FileKind, convert_rule
from .wav import parse_wav

MAX_PCM_BYTES = 64 * MIB
TOTALS = {"sample replacements": 512, "banks": 64, "records": 4096, "files": 1024}
"""The most of each that the whole file may have."""


@dataclass
class AudioContent:
    """What was found in audio.json and in the files that it names."""

    problems: list[Problem]
    files: dict[tuple[str, FileKind], Span] = field(default_factory=dict)
    """Each file that it names, and where."""
    unreadable: list[tuple[FileRefusal, Span]] = field(default_factory=list)
    """Why the game refuses one of those files, and where that file is named."""
    rules: dict[str, dict[str, Any]] = field(default_factory=dict)
    """As `sdk.audio.rule` would get them; empty if there is a refusal."""

    @property
    def refusal(self) -> FileRefusal | None:
        return first_refusal(self.problems) or next((found for found, _ in self.unreadable), None)


def read_audio_content(files: PackageFiles, build: Build) -> AudioContent:
    try:
        data = files.read(AUDIO_FILE, MAX_JSON_BYTES)
    except FileRefusal as refusal:
        return AudioContent([refusal.problem])
    document = AudioDocument(Source.decode(AUDIO_FILE, data), build)
    document.counts["files"] = len(document.files)
    for what, most in TOTALS.items():
        if (count := document.counts[what]) > most:
            message = f"{AUDIO_FILE} has {count:,} {what}, over the limit of {most:,}"
            document.report(ITEM_COUNT, Span(AUDIO_FILE), message, "remove some")
    content = AudioContent(document.problems)
    for place, path, kind in document.files[: TOTALS["files"]]:
        content.files.setdefault((path, kind), document.span(*place))
    _read_files(content, files)
    if not content.refusal:
        rules = document.value["rules"] or {}
        content.rules = {key: convert_rule(rule) for key, rule in rules.items()}
    return content


def _read_files(content: AudioContent, files: PackageFiles) -> None:
    pcm_bytes: dict[str, int] = {}
    for (path, kind), span in content.files.items():
        try:
            data = files.read(path, kind.max_bytes)
            if kind.max_seconds:
                pcm_bytes[path] = len(parse_wav(data, path, kind.max_seconds).samples)
        except FileRefusal as refusal:
            content.unreadable.append((FileRefusal(refusal.problem), span))
        if sum(pcm_bytes.values()) > MAX_PCM_BYTES:
            message = (
                f"with {quote(path)}, the WAVs have over {size_text(MAX_PCM_BYTES)} of samples"
            )
            help = "shorten them, or use mono or a lower sample rate"
            content.problems.append(Problem(AUDIO_CONTENT, span, message, help))
            return
