"""The snapshots that one mod was given, converted field by field as it reads them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ..core.host import Host
from ..core.system import SnapshotFields
from ..lua import wire

_SPARE_SNAPSHOTS = 32


class Snapshots:
    """The snapshots that one mod's Lua may still read, by number."""

    def __init__(self, host: Host) -> None:
        self.crowded = False
        """Whether it is time to call `keep_only`."""
        self.changed = 0
        """The bits of the watched fields that have a new value in the latest snapshot."""
        self._host = host
        self._serial = 0
        self._kept: dict[int, SnapshotFields] = {}
        self._crowded_at = _SPARE_SNAPSHOTS
        self._encoded: dict[bytes, tuple[Any, bytes]] = {}
        self._names: dict[bytes, str] = {}
        self._watched: tuple[tuple[str, object, int], ...] = ()
        """The name, the value and the bit of each field that Lua does not ask for again."""

    def issue(self, snapshot: SnapshotFields) -> int:
        serial = self._serial = self._serial + 1
        self._kept[serial] = snapshot
        if serial == self._crowded_at:
            self.crowded = True
        changed = 0
        for name, value, bit in self._watched:
            if snapshot.get(name) is not value:
                changed |= bit
        if changed:
            self._watched = tuple(each for each in self._watched if not each[2] & changed)
        self.changed = changed
        return serial

    def watch(self, key: bytes) -> int | None:
        """Watch a field that Lua has just read in the latest snapshot. Returns its bit."""
        if self._host.reporter.muted:
            return None
        name, bit = self._names[key], 1 << list(self._names).index(key)
        self._watched += ((name, self._kept[self._serial][name], bit),)
        return bit

    def keep_only(self, serials: list[int]) -> None:
        self._kept = {serial: self._kept[serial] for serial in (*serials, self._serial)}
        self.crowded, self._crowded_at = False, self._serial + len(serials) + _SPARE_SNAPSHOTS

    @contextmanager
    def looking(self, shown: SnapshotFields | None) -> Iterator[int]:
        """Serve an expression a copy of `shown`, or else of the latest snapshot."""
        serial, kept, names = self._serial, self._kept[self._serial], dict(self._names)
        self._kept[serial] = dict(shown or kept)
        try:
            yield serial
        finally:
            self._kept[serial], self._names = kept, names

    def field(self, serial: int, key: bytes, part: bytes | None = None) -> bytes | None:
        snapshot = self._kept[serial]
        name = self._names.get(key)
        if name is None:
            name = key.decode(errors="replace")
            if name not in snapshot:
                return None
            self._names[key] = name
            if not self._host.reporter.muted:
                self._host.reads.note(name)
        value = snapshot.get(name)
        known = self._encoded.get(key)
        if known is not None and known[0] is value and part is None:
            return known[1]
        if callable(value):
            value = snapshot[name] = value()
        if part is not None:
            inner = part.decode(errors="replace")
            if isinstance(value, wire.LazyTable):
                value = value.part(inner)
            else:
                value = value.get(inner) if isinstance(value, Mapping) else None
            return None if value is None else wire.encode(value)
        if value is None:
            return None
        known = self._encoded[key] = (value, wire.encode(value))
        return known[1]

    def whole(self, serial: int) -> bytes:
        """Every field at once, as the top level of an API 2 mod gets them."""
        fields = self._kept[serial].items()
        return wire.encode({name: value() if callable(value) else value for name, value in fields})

    def names(self, serial: int) -> bytes:
        return wire.encode(list(self._kept[serial]))
