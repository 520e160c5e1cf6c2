"""The fields of audio.json, with their ranges."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from ...base.hints import quote
from ...base.source import Source
from ...base.units import MIB
from ..builds import Build
from ..codes.files import AUDIO_CONTENT, INVALID_PATH
from ..keys import KEY_RULE, key_problem
from ..limits import MAX_WAV_SECONDS, WAV_BYTES
from ..paths import PATH_HELP, package_path_problem
from ..schema.composite import Checked, DictRecord, FreeObject, KeysChecked, TextOr
from ..schema.document import Document, JsonShape, Place, name_of
from ..schema.shapes import (
    Entries,
    Items,
    JsonBoolean,
    JsonChoice,
    JsonInteger,
    JsonNumber,
    JsonText,
    Nullable,
)
from ..sdk.api2.audio_values import AUDIO_RULE, MAX_RULES
from ..sdk.spec.base import CheckStage
from ..sdk.values import Mismatch

MAX_JSON_BYTES = MIB
MAX_TUNING_DEPTH = 8
MAX_TUNING_MEMBERS = 4096


class FileKind(NamedTuple):
    """A kind of file that audio.json can name, with its limits."""

    extension: str
    max_bytes: int = 16 * MIB
    max_seconds: int = 0
    """For a WAV. Of the game's own binary formats, only the size is tested."""


SAMPLE = FileKind("wav", WAV_BYTES, MAX_WAV_SECONDS)
STREAM = FileKind("wav", 16 * MIB, 60)
AMBIENCE = FileKind("wav", 48 * MIB, 600)


class AudioDocument(Document[dict[str, Any]]):
    """Also collects what the limits on the whole file need."""

    def __init__(self, source: Source, build: Build) -> None:
        self.counts = Counter[str]()
        self.files: list[tuple[Place, str, FileKind]] = []
        super().__init__(source, CONTENT, build)


def _that(shape: JsonShape, holds: Callable[[Any], object], complaint: str, help: str) -> JsonShape:
    def check(value: Any, place: Place, document: Document) -> None:
        if not holds(value):
            document.refuse(AUDIO_CONTENT, place, complaint, help)

    return Checked(shape, check)


def _counted(shape: JsonShape, what: str = "records") -> JsonShape:
    return Checked(shape, lambda value, place, document: document.counts.update([what]))


class _Spelling(NamedTuple):
    """What a name or a key must look like."""

    fits: Callable[[str], object]
    help: str

    @property
    def text(self) -> JsonShape:
        return _that(JsonText(), self.fits, "is not valid", self.help)

    def to(self, item: JsonShape, most: int = MAX_JSON_BYTES) -> JsonShape:
        """An object whose keys are spelt so."""

        def check(entries: dict[str, Any], place: Place, document: Document) -> None:
            for key in entries:
                if not self.fits(key):
                    message = f"the key {quote(key)} of {name_of(place)} is not valid"
                    document.report(
                        AUDIO_CONTENT, document.key_span(*place, key), message, self.help
                    )

        return KeysChecked(Entries(item, "entries", most), check)


def _spelt(pattern: str, help: str) -> _Spelling:
    return _Spelling(re.compile(pattern).fullmatch, help)


def _index(high: int, low: int = 0) -> _Spelling:
    return _Spelling(
        lambda key: re.fullmatch("[0-9]{1,6}", key) and low <= int(key) <= high,
        f"use a number from {low} to {min(high, 999_999)}, in quotes",
    )


def _one_of(*words: str) -> _Spelling:
    return _Spelling(words.__contains__, f"use one of {', '.join(words)}")


def _whole(low: int, high: int) -> JsonShape:
    return JsonInteger(low=low, high=high)


def _path(kind: FileKind) -> JsonShape:
    def check(path: str, place: Place, document: AudioDocument) -> None:
        problem = package_path_problem(path) or ("contains `?`" if "?" in path else None)
        if problem:
            document.refuse(INVALID_PATH, place, problem, PATH_HELP)
        elif not path.lower().endswith(f".{kind.extension}"):
            help = f"name a .{kind.extension} file"
            document.refuse(INVALID_PATH, place, f"does not end in `.{kind.extension}`", help)
        else:
            document.files.append((place, path, kind))

    return Checked(JsonText(), check)


def _optional(shape: JsonShape) -> tuple[JsonShape, None]:
    return Nullable(shape), None


def _numbers(count: int) -> JsonShape:
    return Items(JsonNumber(-1e6, 1e6), "numbers", count, count)


_NAME = _spelt(
    r"(?!\.|.*\.\.)[A-Za-z0-9_. -]{1,128}",
    "use 1 to 128 letters, digits, spaces, _, - and single dots, with no dot first",
)
_HEX = _spelt("[0-9A-Fa-f]{16}", "use exactly 16 hex digits")
_CLIP = _spelt(r"[0-9]+_[0-9]+_.+", "name a clip as EVENT_VOICE_LINE, such as 501_41_adtm1_Warn_n")
_ARCHIVE = _one_of("livingworld", "maincast")
_LEVEL = (JsonNumber(0, 4), 1.0)


def _sample(max_loop_start: int) -> JsonShape:
    detailed = DictRecord(file=_path(SAMPLE), loop_start=_optional(_whole(0, max_loop_start)))
    return TextOr(_path(SAMPLE), detailed)


_BANK = _counted(
    _that(
        DictRecord(
            abk=_optional(_path(FileKind("abk"))),
            samples=(Items(_sample(2**32 - 1), "samples", 0, 512), ()),
            preload=(JsonBoolean(), False),
            group=_optional(JsonChoice("player", "world")),
        ),
        lambda bank: bank["abk"] or bank["samples"],
        "is empty",
        "give it an abk, samples or both",
    ),
    "banks",
)
_EMITTER = _counted(
    _that(
        DictRecord(
            flags=(JsonInteger(), 0),
            position=_numbers(3),
            extent=_that(_numbers(3), lambda v: min(v) > 0, "is not positive", "use sizes above 0"),
            scalars=(_numbers(4), ()),
            kind=(_that(JsonInteger(), (1, 5).__contains__, "is not 1 or 5", "use 1 or 5"), 1),
            volume=_LEVEL,
            falloff=(_whole(0, 2), 0),
            bank=_optional(_NAME.text),
            patch=(_whole(0, 500), 0),
            reverb=_optional(JsonText()),
            sound_id=_optional(_HEX.text),
        ),
        lambda each: each["bank"] if each["kind"] == 1 else _HEX.fits(each["reverb"] or ""),
        "has nothing to play",
        "give an emitter (kind 1) a bank, and a reverb zone (kind 5) a reverb of 16 hex digits",
    )
)
_SOUND = DictRecord(
    bank=_NAME.text,
    volume=_LEVEL,
    seconds=(JsonNumber(0, 600), 10.0),
    weight=(_whole(0, 10_000), 1),
)
_RANDOM_SET = _counted(
    _that(
        DictRecord(
            name=_optional(_NAME.text),
            sounds=Items(_SOUND, "sounds", 0, 64),
            min_level=(JsonNumber(0, 4), 0.2),
            max_level=_LEVEL,
            min_interval=(JsonNumber(0, 3600), 10.0),
            max_interval=(JsonNumber(0, 3600), 20.0),
            level_steps=(_whole(1, 1000), 10),
        ),
        lambda each: all(each[f"min_{n}"] <= each[f"max_{n}"] for n in ("level", "interval")),
        "has a minimum above its maximum",
        "the levels default to 0.2 and 1, and the intervals to 10 and 20",
    )
)
_ZONE = _counted(
    DictRecord(
        name=_optional(_NAME.text),
        bed=_optional(_NAME.text),
        volume=_LEVEL,
        time_a=(JsonNumber(0, 60), 1.0),
        time_b=(JsonNumber(0, 60), 1.0),
    )
)
_CROSSFADE = _counted(
    _that(
        DictRecord(**{"from": _HEX.text}, to=_HEX.text, group=_whole(0, 64), level=_LEVEL),
        lambda each: each["from"] != each["to"],
        "leads from a zone to itself",
        "name two different zones",
    )
)
_CROSSFADES = Items(_CROSSFADE, "crossfades")
_LAYER = _counted(
    DictRecord(
        delay=(JsonNumber(0, 60), 0.0),
        sample=TextOr(JsonChoice("shuffle"), _whole(0, 511)),
        level=_LEVEL,
        pan_sweep=(JsonNumber(-3600, 3600), 0.0),
        looping=(JsonBoolean(), False),
    )
)
_VOICE = _counted(
    DictRecord(
        sample=_whole(0, 511), pan=(JsonNumber(-360, 360), 0.0), level=(JsonNumber(0, 1), 1.0)
    )
)
_LAYOUT = _that(
    _index(64, low=1).to(Items(_VOICE, "voices", 1, 8)), bool, "is empty", "give it a group"
)
_REGION = _counted(
    DictRecord(
        box=_that(
            _numbers(4),
            lambda box: min(box[2:]) > 0,
            "has no area",
            "write x, z and two half sizes above 0",
        ),
        key=_NAME.text,
    )
)
_MAP = DictRecord(
    district=_optional(_NAME.text),
    ems=_optional(Items(_NAME.text, "names", 0, 16)),
    crossfade_bank=_optional(_NAME.text),
    fallback_bed=_optional(_NAME.text),
    emitters=(Items(_EMITTER, "emitters"), ()),
    regions=(
        _one_of("audio_ambience", "audio_emitters", "audio_reverb").to(Items(_REGION, "regions")),
        None,
    ),
)


def _tuning_fits(value: Any, depth: int = 0) -> bool:
    members = list(value.values()) if isinstance(value, dict) else value
    if depth > MAX_TUNING_DEPTH or not isinstance(members, list):
        return depth <= MAX_TUNING_DEPTH
    return len(members) <= MAX_TUNING_MEMBERS and all(_tuning_fits(m, depth + 1) for m in members)


_TUNING = _that(
    FreeObject(),
    _tuning_fits,
    "is too deep or too large",
    f"nest at most {MAX_TUNING_DEPTH} deep, with at most {MAX_TUNING_MEMBERS:,} members in each",
)
convert_rule = AUDIO_RULE.converter(CheckStage())


def _check_rule(rule: dict[str, Any], place: Place, document: AudioDocument) -> None:
    """A rule has the fields of `sdk.audio.rule`, so the SDK's description checks it."""
    try:
        play = convert_rule(rule)["play"]
    except Mismatch as mismatch:
        inside = tuple(step - 1 if isinstance(step, int) else step for step in mismatch.path)
        document.refuse(AUDIO_CONTENT, (*place, *inside), mismatch.problem, mismatch.help)
        return
    for path in (("min_interval",), *(("play", name) for name in ("volume", "pitch"))):
        if (node := document.node(*place, *path)) and node.kind == "null":
            JsonNumber().wrong_type(node, (*place, *path), document)
    if play:
        document.files.append(((*place, "play", "path"), play["path"], SAMPLE))


def _sections(**shapes: JsonShape) -> JsonShape:
    return DictRecord(**{name: (shape, None) for name, shape in shapes.items()})


_REPLACE = _sections(
    samples=_NAME.to(_index(4096).to(_counted(_sample(28_800_000), "sample replacements"))),
    banks=_NAME.to(_BANK),
    splice=_NAME.to(_path(FileKind("splc"))),
    grains=_NAME.to(DictRecord(file=_path(STREAM), grain=_path(FileKind("grain")))),
    wheels=_NAME.to(_path(STREAM)),
    ambience=_NAME.to(_path(AMBIENCE)),
    mixmap=Nullable(_path(FileKind("mxb"))),
    emitters=_NAME.to(_index(2**20).to(_EMITTER)),
    random_sets=_NAME.to(_RANDOM_SET),
    zones=_NAME.to(_ZONE),
    crossfades=_CROSSFADES,
    speech=_ARCHIVE.to(_CLIP.to(_index(254).to(_path(SAMPLE)))),
)
_ADD = _sections(
    banks=_NAME.to(_BANK),
    projects=Items(_path(FileKind("csi")), "projects", 0, 8),
    emitters=_NAME.to(Items(_EMITTER, "emitters")),
    random_sets=_HEX.to(_RANDOM_SET),
    zones=_HEX.to(_ZONE),
    crossfades=_CROSSFADES,
    speech=_ARCHIVE.to(_CLIP.to(Items(_path(SAMPLE), "takes", 1, 64))),
    location_programs=_NAME.to(Items(_LAYER, "layers", 1, 16)),
    crossfade_layouts=_NAME.to(_LAYOUT),
)
_RULE_KEY = _Spelling(lambda key: not key_problem(key), f"use {KEY_RULE}")
CONTENT = DictRecord(
    version=JsonInteger(only=1),
    replace=(_REPLACE, None),
    add=(_ADD, None),
    tuning=(
        _sections(**dict.fromkeys(("player", "world", "bus", "grain"), Nullable(_TUNING))),
        None,
    ),
    maps=(_NAME.to(_MAP), None),
    rules=(_RULE_KEY.to(Checked(FreeObject(), _check_rule), MAX_RULES), None),
)
