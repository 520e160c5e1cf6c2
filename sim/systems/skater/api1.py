"""The player in API 1: its snapshot, its events and its teleport."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ....base.geometry.vectors import heading_of
from ....game.errors import Refusal
from ....game.numbers import f32, f32s
from ...core.commands import Command, Handler
from ...core.host import Host
from ...core.system import SnapshotFields, System
from .player import Player, Seating

_SHARED_FIELDS = ("position", "heading", "velocity", "state", "category", "on_board", "bailing")


class Api1Player(System):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._player = host.system(Player)
        self._source: dict[str, Any] = {}
        self._record: dict[str, Any] = {}
        self._announced: dict[str, Any] = {"state": 0, "bailing": False, "grind": {"active": False}}

    def handlers(self) -> Mapping[str, Handler]:
        return {"teleport": self._teleport}

    def _teleport(self, command: Command) -> None:
        player, fields = self._player, command.fields
        if player.carried:
            raise Refusal(
                "Exit the vehicle before teleporting", "or move it with sdk.vehicle.reset"
            )
        if self.host.replay:
            raise Refusal("Cannot teleport during a replay", "check sdk.snapshot.replay first")
        if player.teleport_pending:
            raise Refusal(
                "A reset or teleport is already under way",
                "teleport once per key press, and wait until the player's state is not 702",
            )
        player.teleport(fields["position"], fields["heading"], on_board=fields["on_board"])

    def snapshot(self, fields: SnapshotFields) -> None:
        player = self._player
        if player.record() is not self._source:
            self._source = source = player.record()
            grind = player.skater.grind
            self._record = {name: source[name] for name in _SHARED_FIELDS}
            self._record["grind"] = {
                "active": grind is not None,
                "name": grind.style.api1_name if grind else "",
                "kind": grind.style.kind.api1_number if grind else 0,
                "distance": f32(grind.distance) if grind else 0.0,
            }
        fields["tick"] = player.tick
        fields["player"] = (
            partial(_seated, self._record, player.seat()) if player.seat else self._record
        )

    def after_snapshot(self) -> None:
        now, before = self._record, self._announced
        if now is before:
            return
        self._announced = now
        if now["bailing"] != before["bailing"]:
            self.host.send_event("bail_changed", bailing=now["bailing"])
        if now["state"] != before["state"]:
            self.host.send_event(
                "player_state_changed", previous=before["state"], state=now["state"]
            )
        if now["grind"]["active"] != before["grind"]["active"]:
            self.host.send_event("grind_changed", grind=now["grind"])


def _seated(record: dict[str, Any], seat: Seating) -> dict[str, Any]:
    position, rotation = seat.pose
    return {**record, "position": f32s(position), "heading": f32(heading_of(rotation))}
