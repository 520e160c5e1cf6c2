"""Tells a built entry file from a stale or a hand-edited one, by a checksum in its first lines."""

import hashlib
import re
from enum import StrEnum
from pathlib import Path

from ...base.source import Span
from ...game.codes.entry import ENTRY_EDITED, ENTRY_STALE
from ...game.problems import Problem
from .text import with_lf

FORMAT_VERSION = 1
_NOTICE = "-- Built by skatemod: edit the files under src/, then run `skatemod build`.\n"
_STAMP = re.compile(re.escape(_NOTICE) + r"-- bundle \d+, checksum ([0-9a-f]{16})\n")
STAMP_LINES = 2


class EntryState(StrEnum):
    CURRENT = "current"
    MISSING = "missing"
    STALE = "stale"
    """As it was built, but from other sources or libraries."""
    EDITED = "edited"
    """Changed since it was built, or never built: it may hold work that exists nowhere else."""


def _checksum(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:16]


def stamped(body: str) -> str:
    return f"{_NOTICE}-- bundle {FORMAT_VERSION}, checksum {_checksum(body)}\n{body}"


def entry_state(on_disk: bytes | None, built: str) -> EntryState:
    if on_disk is None:
        return EntryState.MISSING
    # Git may have turned the line ends into CRLF, which is nobody's edit.
    text = with_lf(on_disk.decode("utf-8", "replace"))
    if text == built:
        return EntryState.CURRENT
    stamp = _STAMP.match(text)
    intact = stamp and stamp[1] == _checksum(text[stamp.end() :])
    return EntryState.STALE if intact else EntryState.EDITED


def read_entry(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def entry_problem(entry: str, state: EntryState) -> Problem:
    """What to tell the author of an entry file that is not current."""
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
