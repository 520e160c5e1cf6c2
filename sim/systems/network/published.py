"""`sdk.net`: the values that mods publish, and the snapshot's `network`."""

from collections.abc import Mapping
from typing import Any

from msgspec.json import encode

from ....game.errors import Refusal
from ....game.sdk.common import MAX_PUBLISHED_BYTES
from ...core.commands import Command, Handler
from ...core.host import Host
from ...core.system import SnapshotFields
from .lobby import Broadcast, PeerSystem, ReceivedBroadcast, Roster, Values
from .records import MAX_SHARED_RECORDS, SharedRecords

MAX_PUBLISHED_KEYS = 128
_API1_SYNC_SECONDS = 0.05


class Published(PeerSystem):
    """Published values in API 2, where a mod sees its own in the next snapshot."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        # These are replaced and never changed, as snapshots and delayed broadcasts hold on to them.
        self.own: Values = {}
        """What the mods have published in this game."""
        self._visible: Values = {}
        self._remote: dict[str, Values] = {}
        self._mismatched: list[str] = []
        self._field: dict[str, Any] | None = None

    def handlers(self) -> Mapping[str, Handler]:
        return {"network_state": self._publish}

    def _publish(self, command: Command) -> None:
        key, value = command.fields["key"], command.fields["value"]
        self._admit(command)
        size = len(encode(value))
        self.reporter.usage(command, "bytes of one published value", size, MAX_PUBLISHED_BYTES)
        values = {**self.own.get(command.mod, {}), key: value}
        if value is None:
            del values[key]
        self.own = {**self.own, command.mod: values}
        self._changed()

    def _admit(self, command: Command) -> None:
        key, value = command.fields["key"], command.fields["value"]
        if value is None or key in self.own.get(command.mod, {}):
            return
        used = sum(map(len, self.own.values())) + 1
        if used > MAX_PUBLISHED_KEYS:
            raise Refusal(
                f"{MAX_PUBLISHED_KEYS} shared net states maximum",
                "the keys of all mods count together; publish nil to free one",
            )
        self.reporter.usage(command, "published keys of all mods", used, MAX_PUBLISHED_KEYS)

    def _changed(self) -> None:
        self._sync()

    def _sync(self) -> None:
        self._visible, self._field = self.own, None

    def snapshot(self, fields: SnapshotFields) -> None:
        if self._field is None:
            self._field = self._build_field()
        fields["network"] = self._field

    def _build_field(self) -> dict[str, Any]:
        return {
            **self._common_fields(),
            "host_id": self.roster.host,
            "players": self.roster.players,
        }

    def _common_fields(self) -> dict[str, Any]:
        states: dict[str, dict[str, Any]] = {}
        for peer, by_mod in {self.host.peer: self._visible, **self._remote}.items():
            for mod, values in by_mod.items():
                if values:
                    states.setdefault(mod, {})[peer] = values
        return {
            "active": self.roster.active,
            "local_id": self.host.peer,
            "is_host": self.roster.host == self.host.peer,
            "states": states,
            "status": self._status(),
        }

    def _status(self) -> str:
        if not self.roster.active:
            return ""
        if self._mismatched:
            return f"Mods missing, disabled or different: {', '.join(self._mismatched)}"
        keys = sum(len(values) for by_mod in self._remote.values() for values in by_mod.values())
        return f"Matching mods synchronized | {keys} remote net keys"

    def set_roster(self, roster: Roster) -> None:
        super().set_roster(roster)
        self._remote = {peer: self._remote[peer] for peer in roster.players if peer in self._remote}
        self._field = None

    def send(self, broadcast: Broadcast) -> None:
        broadcast.values = self._visible

    def receive(self, others: list[ReceivedBroadcast]) -> None:
        remote, mismatched = {}, set()
        for peer, broadcast, matching in others:
            values = remote[peer] = broadcast.values
            if not matching.issuperset(values):
                remote[peer] = {mod: own for mod, own in values.items() if mod in matching}
                mismatched |= {mod for mod, own in values.items() if own and mod not in matching}
        # By identity, as 1 and 1.0 are equal here and not in Lua.
        unchanged = remote.keys() == self._remote.keys() and all(
            values is self._remote[peer] for peer, values in remote.items()
        )
        if not unchanged or sorted(mismatched) != self._mismatched:
            self._remote, self._mismatched, self._field = remote, sorted(mismatched), None

    def release(self, mod: str) -> None:
        self.own = {owner: values for owner, values in self.own.items() if owner != mod}
        self._sync()

    def change_world(self) -> None:
        self.own, self._remote = {}, {}
        self._sync()

    def describe(self, mod: str) -> dict[str, Any]:
        return {"published": dict(sorted(self.own.get(mod, {}).items()))}


class Api1Published(Published):
    """Published values in API 1: they show at a periodic sync, and a key is never freed."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._since_sync = 0.0

    def _admit(self, command: Command) -> None:
        used = self.host.system(SharedRecords).take(command.mod, "state", command.fields["key"])
        self.reporter.usage(command, "shared records", used, MAX_SHARED_RECORDS)

    def _changed(self) -> None:
        """Nothing shows until the next sync."""

    def end_frame(self, dt: float) -> None:
        self._since_sync += dt
        if self._since_sync >= _API1_SYNC_SECONDS:
            self._since_sync = 0.0
            if self._visible is not self.own:
                self._sync()

    def _build_field(self) -> dict[str, Any]:
        return self._common_fields()
