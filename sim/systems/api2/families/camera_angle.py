"""The Camera Angle setting, a mod's override of it, and tuned shots. Neither moves the camera."""

from collections.abc import Mapping
from typing import Any

from .....game.codes.sim import UNCONFIRMED_RETAIL_NAME
from .....game.errors import Refusal
from ....core.commands import Command, Handler
from ....core.host import Host
from ....core.system import System

MENUS = "menus"
"""The owner of the angle while a mod has a value on the Camera Angle row."""
_CHASE_SHOTS = {"low": "bl_chase", "high": "bl_high_chase"}
_STAND_IN = "camera angle: the shot is always the chase shot, and no angle or tuning moves the view"
_ASK = "ask with sdk.commands.request to survive a refusal"


class CameraAngle(System):
    family = "camera_angle"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.selected = "high"
        self.owner: str | None = None
        self._forced: str | None = None
        self._tuned: dict[str, tuple[str, dict[str, Any]]] = {}
        self._publish()
        host.reads.on_first("camera_angle", lambda: self.reporter.approximate(_STAND_IN))

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "camera_angle": lambda command: self.force(command.mod, command.fields["angle"]),
            "camera_shot_tune": self._tune,
        }

    def select(self, angle: str) -> None:
        """Change the player's own setting."""
        self.selected = angle
        self._publish()

    def force(self, owner: str, angle: str | None) -> None:
        if self.owner not in (None, owner):
            raise Refusal(f"camera angle is forced by mod {self.owner}", _ASK)
        self.owner, self._forced = angle and owner, angle
        self._publish()

    def _tune(self, command: Command) -> None:
        shot, patch = command.fields["shot"], command.fields["patch"]
        self.reporter.approximate(_STAND_IN)
        if shot not in _CHASE_SHOTS.values():
            message = f"the game refuses this unless the player's disc has a shot {shot!r}"
            self.reporter.warn(UNCONFIRMED_RETAIL_NAME, message, command)
        if shot in self._tuned and (owner := self._tuned[shot][0]) != command.mod:
            raise Refusal(f"camera shot {shot} is tuned by mod {owner}", _ASK)
        self._tuned.pop(shot, None)
        if patch is not None:
            self._tuned[shot] = command.mod, {k: v for k, v in patch.items() if v is not None}
        self._publish()

    def _publish(self) -> None:
        active = self._forced or self.selected
        self.host.standing["camera_angle"] = {
            "selected": self.selected,
            "active": active,
            "owner": self.owner,
            "shot": _CHASE_SHOTS[active],
            "tuned": {shot: owner for shot, (owner, _) in sorted(self._tuned.items())},
        }

    def release(self, mod: str) -> None:
        if self.owner == mod:
            self.owner = self._forced = None
        self._tuned = {shot: tuning for shot, tuning in self._tuned.items() if tuning[0] != mod}
        self._publish()

    def change_world(self) -> None:
        self.owner = self._forced = None
        self._tuned = {}
        self._publish()

    def describe(self, mod: str) -> dict[str, Any]:
        shots = {shot: patch for shot, (owner, patch) in self._tuned.items() if owner == mod}
        angle = {"camera_angle": self._forced} if self.owner == mod else {}
        return angle | ({"camera_shots": shots} if shots else {})
