"""Boxes that tell a mod which players are inside them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ....base.geometry.vectors import IDENTITY, Quat, Vec3, to_local, unit_quat
from ....game.errors import Refusal
from ....game.numbers import f32s
from ...core.commands import Command, Handler
from ...core.host import Host
from ...core.system import SnapshotFields, System
from .player import Player

MAX_VOLUMES = 32


class BoxVolume(NamedTuple):
    position: Vec3
    size: Vec3
    rotation: Quat
    visible: bool
    color: Vec3
    opacity: float

    def contains(self, point: Vec3) -> bool:
        local = f32s(to_local((self.position, self.rotation), point))
        return all(abs(at) <= size / 2 for at, size in zip(local, self.size, strict=True))


class Volumes(System):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._player = player = host.system(Player)
        self.boxes: dict[str, dict[str, BoxVolume]] = {mod: {} for mod in host.packages}
        """By mod and key. Replaced on a change, as earlier snapshots still refer to it."""
        host.standing["volumes"] = self._none = self.boxes
        host.reads.on_first("volumes", player.relied_on)

    def handlers(self) -> Mapping[str, Handler]:
        return {"volume_box": self._set, "volume_remove": self._remove}

    def _set(self, command: Command) -> None:
        options = command.fields["options"]
        volume = BoxVolume(**{**options, "rotation": unit_quat(options["rotation"] or IDENTITY)})
        own = {**self.boxes[command.mod], command.fields["key"]: volume}
        if len(own) > MAX_VOLUMES:
            raise Refusal(
                f"{MAX_VOLUMES} volumes per mod maximum", "remove one first, or reuse its key"
            )
        self.reporter.usage(command, "volumes", len(own), MAX_VOLUMES)
        self.boxes = {**self.boxes, command.mod: own}

    def _remove(self, command: Command) -> None:
        own = {k: v for k, v in self.boxes[command.mod].items() if k != command.fields["key"]}
        self.boxes = {**self.boxes, command.mod: own}

    def snapshot(self, fields: SnapshotFields) -> None:
        boxes = self.boxes
        if boxes is not self._none:
            skaters = {**self._player.remote_skaters, self.host.peer: self._player.record()}
            fields["volumes"] = lambda: {mod: _describe(own, skaters) for mod, own in boxes.items()}

    def release(self, mod: str) -> None:
        self.boxes = {**self.boxes, mod: {}}

    def change_world(self) -> None:
        self.boxes = self._none

    def describe(self, mod: str) -> dict[str, Any]:
        skaters = {**self._player.remote_skaters, self.host.peer: self._player.record()}
        return {"volumes": _describe(self.boxes[mod], skaters)} if self.boxes[mod] else {}


def _describe(boxes: dict[str, BoxVolume], skaters: dict[str, dict[str, Any]]) -> dict[str, Any]:
    return {
        key: {
            "position": list(box.position),
            "size": list(box.size),
            "rotation": f32s(box.rotation),
            "inside": [peer for peer in sorted(skaters) if box.contains(skaters[peer]["position"])],
        }
        for key, box in boxes.items()
    }
