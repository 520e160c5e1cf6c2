"""The record of what happened in a run."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from msgspec import msgpack

from .entries import ContactChange, JournalEntry, LogLine, ModError, ModWarning, Receipt, SentEvent

Entry = dict[str, Any]
"""A journal entry as results and JSON reports hold it: see `JournalEntry.to_dict`."""

LISTS = ("log", "errors", "warnings", "receipts", "contacts", "events")
MAX_ENTRIES = 10_000
"""A longer list loses its middle, so that a long run stays small and keeps its start and end."""
_CUT_AT_ONCE = 1000
_ADDRESS = re.compile(rb"0x[0-9a-f]{9,12}|0000[0-9A-F]{12}")  # as %p prints one, and on Windows
_canonical = msgpack.Encoder(order="deterministic").encode


class Journal:
    """A run's entries by kind, its approximations and its digest. All peers share one."""

    def __init__(self) -> None:
        self.log: list[LogLine] = []
        self.errors: list[ModError] = []
        self.warnings: list[ModWarning] = []
        self.receipts: list[Receipt] = []
        self.contacts: list[ContactChange] = []
        self.events: list[SentEvent] = []
        self.approximated: list[str] = []
        self.cut: Counter[str] = Counter()
        """How many entries each list has lost."""
        self.listeners: list[Callable[[JournalEntry], None]] = []
        """Each is called with every new entry."""
        self.undigested: list[bytes | tuple[object, ...]] = []
        """The state and the commands of the latest ticks, which are hashed together for speed."""
        self._hash = hashlib.sha256()

    def add(self, entry: JournalEntry) -> None:
        entries: list[JournalEntry] = getattr(self, entry.section)
        if len(entries) == MAX_ENTRIES:
            del entries[MAX_ENTRIES // 2 : MAX_ENTRIES // 2 + _CUT_AT_ONCE]
            self.cut[entry.section] += _CUT_AT_ONCE
        entries.append(entry)
        for listener in self.listeners:
            listener(entry)

    def as_dicts(self, section: str) -> list[Entry]:
        return [entry.to_dict() for entry in getattr(self, section)]

    def catch_up(self) -> None:
        """Add `undigested` to the digest."""
        parts, self.undigested = self.undigested, []
        self._hash.update(b"".join([p if type(p) is bytes else _encoded(p) for p in parts]))

    @property
    def digest(self) -> str:
        self.catch_up()
        return self._hash.hexdigest()[:32]


def _encoded(commands: object) -> bytes:
    data = _canonical(commands)
    # An address that string.format put into a text differs in every process.
    return _ADDRESS.sub(b"", data) if b"0x" in data or b"0000" in data else data
