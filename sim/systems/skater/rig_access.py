"""The commands that reach into the rig, and the snapshot's `player_physics`."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ....game.errors import Refusal
from ...core.commands import Command, Handler
from ...core.host import Host
from ...core.system import SnapshotFields, System
from .anatomy import BOARD, JOINTS, PARTS
from .player import Player
from .rig.posture import member_state
from .rig.report import RigReport
from .rig.rig import SkaterRig, kick

_APPROXIMATION = (
    "rig: the masses, sizes, limits and pose of the skater's parts are our own, so impacts and"
    " joint loads differ from the game's"
)


class RigAccess(System):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._player = player = host.system(Player)
        self._report = RigReport(player.skater.rig)
        host.reads.on_first("player_physics", partial(host.reporter.approximate, _APPROXIMATION))

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "player_joint": self._set_joint,
            "player_reset_joint": self._set_joint,
            "player_reset_joints": lambda command: self.release(command.mod),
            "rig_part": self._set_part,
            "native_impulse": self._impulse,
        }

    def _rig_to_change(self) -> SkaterRig:
        self._player.wake()
        return self._player.skater.rig

    def _set_joint(self, command: Command) -> None:
        overrides, fields = self._rig_to_change().joint_overrides, command.fields
        overrides.write(command.mod, fields["joint"], fields.get("options"))

    def _set_part(self, command: Command) -> None:
        overrides, fields = self._rig_to_change().part_overrides, command.fields
        overrides.write(command.mod, fields["index"], fields["options"])

    def _impulse(self, command: Command) -> None:
        if self._player.carried or self._player.suspended:
            raise Refusal(
                "native player is attached or suspended", "detach or resume the player first"
            )
        self.reporter.approximate(_APPROXIMATION)
        rig, fields = self._rig_to_change(), command.fields
        member = (BOARD if fields["body"]["kind"] == "board" else PARTS)[fields["body"]["index"]]
        centre = member_state(member, rig.states()).position
        rig.kicks += (kick(member, centre, fields["impulse"], fields["point"], fields["angular"]),)

    def snapshot(self, fields: SnapshotFields) -> None:
        rig = self._player.skater.rig
        if not self._report.shows(rig):
            self._report = RigReport(rig)
        fields["player_physics"] = partial(self._report.snapshot_field, self._player.tick)

    def release(self, mod: str) -> None:
        rig = self._player.skater.rig
        if rig.joint_overrides.held_by(mod) or rig.part_overrides.held_by(mod):
            rig.joint_overrides.release(mod)
            rig.part_overrides.release(mod)
            self._player.wake()

    def describe(self, mod: str) -> dict[str, Any]:
        rig = self._player.skater.rig
        joints = [JOINTS[index].name for index in sorted(rig.joint_overrides.held_by(mod))]
        parts = [PARTS[index].name for index in sorted(rig.part_overrides.held_by(mod))]
        return {"rig_overrides": joints + parts} if joints or parts else {}
