"""The long lists of the history that a test reads again and again."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

LONG_LIST = 64
READINGS_BEFORE_SHARING = 8
_LISTS_KEPT = 16


@dataclass
class _Polled:
    readings: int = 0
    entries: list[Any] = field(default_factory=list)
    """Those that `table` has."""
    table: Any = None


class PolledLists:
    """Converts each entry of a polled list once, and not at every reading.

    `extend` is the Lua function that adds to a kept list, and returns it and a copy.
    """

    def __init__(self, convert: Callable[[str, list[Any]], Any], extend: Any) -> None:
        self._convert, self._extend = convert, extend
        self._lists: dict[tuple[str, int], _Polled] = {}
        """By method and first entry, the one read last at the end."""

    def read(self, method: str, entries: list[Any]) -> Any:
        """`entries`, which `method` has just returned, as a new Lua list."""
        if len(entries) < LONG_LIST:
            return self._convert(method, entries)
        key = method, id(entries[0])
        known = self._lists[key] = self._lists.pop(key, None) or _Polled()
        if len(self._lists) > _LISTS_KEPT:
            del self._lists[next(iter(self._lists))]
        known.readings += 1
        if known.readings <= READINGS_BEFORE_SHARING:
            return self._convert(method, entries)
        if known.entries != entries[: len(known.entries)]:
            known.entries, known.table = [], None
        new = self._convert(method, entries[len(known.entries) :])
        known.entries, (known.table, copy) = entries, self._extend(known.table, new)
        return copy
