"""Tells a built entry file from a stale or a hand-edited one, by a checksum in its first lines."""

import hashlib
import re
from enum import StrEnum
from pathlib import Path

from ...base.source import Span
from ...game.codes.entry import ENTRY_EDITED, ENTRY_STALE
from ...game.problems import Problem
from .library import is_library

FORMAT_VERSION = 1
_NOTICE = "-- Built by skatemod: edit the files under src/, then run `skatemod build`.\n"
_STAMP = re.compile(re.escape(_NOTICE) + r"-- bundle \d+, checksum ([0-9a-f]{16})\n")
STAMP_LINES = 2
_FILE_HEADING = re.compile(r"^-- (\S.*\.(?:lua|json)) -*$", re.MULTILINE)
_LINE_END = re.compile(r"\r\n|\n\r|\r")  # all that Lua counts as one line end


class EntryState(StrEnum):
    """How the entry file on disk compares with the one that the sources would build."""

    CURRENT = "current"
    MISSING = "missing"
    STALE = "stale"
    """Unedited, but built from older sources or libraries."""
    EDITED = "edited"
    """Changed since it was built, or never built: it may hold work that exists nowhere else."""


def with_lf(text: str) -> str:
    return _LINE_END.sub("\n", text)


def _checksum(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:16]


def stamped(body: str) -> str:
    """Return `body` under a header with its checksum."""
    return f"{_NOTICE}-- bundle {FORMAT_VERSION}, checksum {_checksum(body)}\n{body}"


def entry_state(on_disk: bytes | None, built: str) -> EntryState:
    if on_disk is None:
        return EntryState.MISSING
    # Git may have turned the line ends into CRLF, which does not count as an edit.
    text = with_lf(on_disk.decode("utf-8", "replace"))
    if text == built:
        return EntryState.CURRENT
    stamp = _STAMP.match(text)
    intact = stamp and stamp[1] == _checksum(text[stamp.end() :])
    return EntryState.STALE if intact else EntryState.EDITED


def differs_only_in_libraries(on_disk: bytes, built: str) -> bool:
    """Whether a stale entry file holds the author's current sources, with other code of ours."""

    def authors_parts(text: str) -> dict[str, str]:
        _loader, *parts = _FILE_HEADING.split(text)
        by_file = zip(parts[::2], parts[1::2], strict=True)
        return {file: lua for file, lua in by_file if not is_library(file)}

    return authors_parts(with_lf(on_disk.decode("utf-8", "replace"))) == authors_parts(built)


def read_entry(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def entry_problem(entry: str, state: EntryState) -> Problem:
    """The problem to report for an entry file that is not current."""
    rebuild = "run `skatemod build`"
    code, complaint, help_text = {
        EntryState.MISSING: (
            ENTRY_STALE,
            "has not been built, so the game cannot load it",
            rebuild,
        ),
        EntryState.STALE: (
            ENTRY_STALE,
            "is stale: its sources or libraries changed, so the game would run the old code",
            rebuild,
        ),
        EntryState.EDITED: (
            ENTRY_EDITED,
            "was edited by hand, but with [build] only the sources under src/ count",
            "move the edits into src/, then run `skatemod build --force`",
        ),
    }[state]
    return Problem(code, Span(entry), f"{entry} {complaint}", help_text)
