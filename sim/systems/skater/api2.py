"""The player in API 2: `player` and `skaters`, teleports, suspension and input overrides."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ...core.commands import Command, Handler
from ...core.host import Host
from ...core.system import SnapshotFields, System
from .ownership import OwnedSlots
from .player import Player


class Api2Player(System):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._player = host.system(Player)
        self._overrides = OwnedSlots[int, float]("input action owned by another mod")

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "player_teleport": self._teleport,
            "player_suspend": self._suspend,
            "input_override": self._override,
        }

    def _teleport(self, command: Command) -> None:
        self._player.travel(command.fields["options"])

    def _suspend(self, command: Command) -> None:
        self._player.suspend(command.mod, command.fields["suspended"])

    def _override(self, command: Command) -> None:
        self._overrides.write(command.mod, command.fields["action"], command.fields["value"])
        self.host.input.overrides = self._overrides.values

    def snapshot(self, fields: SnapshotFields) -> None:
        player = self._player
        fields["tick"] = player.tick
        fields["player"] = record = player.record()
        fields["skaters"] = partial(_skaters, player.remote_skaters, self.host.peer, record)

    def release(self, mod: str) -> None:
        self._overrides.release(mod)
        self.host.input.overrides = self._overrides.values

    def change_world(self) -> None:
        self._overrides.clear()
        self.host.input.overrides = self._overrides.values


def _skaters(remote: dict[str, dict[str, Any]], local: str, own: dict[str, Any]) -> dict[str, Any]:
    records = {**remote, local: own}.items()
    return {peer: {**record, "id": peer, "local": peer == local} for peer, record in records}
