"""What happened in a run. Peers share one journal."""

import hashlib
from collections import Counter
from collections.abc import Callable
from typing import Any

Entry = dict[str, Any]

LISTS = ("log", "errors", "warnings", "receipts", "contacts", "events")
MAX_ENTRIES = 10_000
"""A longer list loses its middle, so that a long run stays small and keeps its start and end."""
_CUT_AT_ONCE = 1000


class Journal:
    def __init__(self) -> None:
        self.log: list[Entry] = []
        self.errors: list[Entry] = []
        self.warnings: list[Entry] = []
        self.receipts: list[Entry] = []
        self.contacts: list[Entry] = []
        self.events: list[Entry] = []
        self.approximated: list[str] = []
        self.cut: Counter[str] = Counter()
        """How many entries each list has lost."""
        self.listeners: list[Callable[[str, Entry], None]] = []
        """Each hears every entry, with the name of its list."""
        self.hash = hashlib.sha256()

    def add(self, name: str, entry: Entry) -> None:
        entries: list[Entry] = getattr(self, name)
        if len(entries) == MAX_ENTRIES:
            del entries[MAX_ENTRIES // 2 : MAX_ENTRIES // 2 + _CUT_AT_ONCE]
            self.cut[name] += _CUT_AT_ONCE
        entries.append(entry)
        for listener in self.listeners:
            listener(name, entry)

    def approximate(self, text: str) -> None:
        """Name a stand-in that the run relied on."""
        if text not in self.approximated:
            self.approximated.append(text)

    @property
    def digest(self) -> str:
        return self.hash.hexdigest()[:32]
