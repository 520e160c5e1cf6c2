"""The snapshots that one mod was given, converted field by field as it reads them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ..core.host import Host
from ..core.system import SnapshotFields
from ..lua import wire

_KEPT = 128
_LATE_READ = "part of an old sdk.snapshot that was first read in a later tick shows later values"


class Snapshots:
    """The recent snapshots of one mod, which may keep one and read it later."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._serial = 0
        self._kept: list[SnapshotFields] = [{}] * _KEPT
        self._encoded: dict[bytes, tuple[Any, bytes]] = {}
        self._names: dict[bytes, str] = {}

    def issue(self, snapshot: SnapshotFields) -> int:
        serial = self._serial = self._serial + 1
        self._kept[serial % _KEPT] = snapshot
        return serial

    @contextmanager
    def looking(self, latest: SnapshotFields) -> Iterator[int]:
        """Serve an expression a copy of the last tick's fields, with `latest` over them."""
        slot = self._serial % _KEPT
        kept, names = self._kept[slot], dict(self._names)
        # Of a tick's three callbacks, only on_fixed_update's snapshot has the mod's own fields.
        self._kept[slot] = self._kept[slot - 2] | self._kept[slot - 1] | kept | latest
        try:
            yield self._serial
        finally:
            self._kept[slot], self._names = kept, names

    def field(self, serial: int, key: bytes, part: bytes | None = None) -> bytes | None:
        snapshot = self._kept[serial % _KEPT] if serial == self._serial else self._older(serial)
        name = self._names.get(key)
        if name is None:
            name = key.decode(errors="replace")
            if name not in snapshot:
                return None
            self._names[key] = name
            if not self._host.reporter.muted:
                self._host.reads.note(name)
        value = snapshot.get(name)
        if callable(value):
            if snapshot is not self._kept[self._serial % _KEPT]:
                self._host.reporter.approximate(_LATE_READ)
            value = snapshot[name] = value()
        if part is not None:
            value = value.get(part.decode(errors="replace")) if isinstance(value, Mapping) else None
            return None if value is None else wire.encode(value)
        if value is None:
            return None
        known = self._encoded.get(key)
        if known is None or known[0] is not value:
            known = self._encoded[key] = (value, wire.encode(value))
        return known[1]

    def whole(self, serial: int) -> bytes:
        """Every field at once, as the top level of an API 2 mod gets them."""
        snapshot = self._older(serial).items()
        return wire.encode(
            {name: value() if callable(value) else value for name, value in snapshot}
        )

    def names(self, serial: int) -> bytes:
        return wire.encode(list(self._older(serial)))

    def _older(self, serial: int) -> SnapshotFields:
        if self._serial - serial >= _KEPT:
            self._host.reporter.approximate(_LATE_READ)
            serial = self._serial + 1
        return self._kept[serial % _KEPT]
