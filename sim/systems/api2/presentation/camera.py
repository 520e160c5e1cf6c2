"""The one camera, which a mod can take over, and the extra ones that draw into textures."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from .....base.geometry.vectors import UP, Vec3, add_scaled, from_heading, heading_of, to_world
from .....game.errors import Refusal
from .....game.numbers import f32s
from ....core.commands import Command, Handler
from ....core.host import Host
from ....core.system import SnapshotFields
from ....physics.specs import BodyState
from ...dynamics.system import Dynamics
from ...skater.player import Player
from .slots import Limit, Slots, SlotSystem

CAPTURES = Limit("camera captures", "Camera capture limit reached (2/mod, 4 total)", 2, 4)
_FOLLOW_AIM_HEIGHT_M = 0.5
_BEHIND_SKATER: Vec3 = (0.0, 1.6, -3.0)
_SKATER_AIM_HEIGHT_M = 1.0

View = tuple[Vec3, Vec3 | None]
"""The eye, and the point that it looks at."""


@dataclass(frozen=True)
class Claim:
    """A mod's control of the camera."""

    mod: str
    mode: str
    """`follow`, `fixed`, `rig` or `watch`."""
    fields: dict[str, Any]


_Subject = tuple[Claim | None, BodyState | None, Mapping[str, Any]]


class Camera(SlotSystem):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.claim: Claim | None = None
        self.captures: Slots[dict[str, Any]] = self.slots(CAPTURES)
        host.reads.on_first("camera", self._admit_stand_in)
        self._dynamics = host.system(Dynamics)
        self._player = host.system(Player)
        self._dynamics.on_remove.append(self._body_removed)
        self._player.on_detach.append(self._give_back)

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "camera_follow": self._follow,
            "camera_set": lambda command: self._take(command, "fixed"),
            "camera_rig": lambda command: self._take(command, "rig"),
            "camera_watch": self._watch,
            "camera_capture": lambda c: self.captures.put(c, c.fields["key"], c.fields["options"]),
            "camera_clear_capture": lambda c: self.captures.remove(c.mod, c.fields["key"]),
        }

    def _take(self, command: Command, mode: str) -> None:
        if "body" in command.fields:
            self._dynamics.require(command.mod, command.fields["body"])
        if self.claim and self.claim.mod != command.mod:
            raise Refusal(
                "camera is owned by another mod",
                f"{self.claim.mod} has it; ask with sdk.commands.request to survive a refusal",
            )
        self.claim = Claim(command.mod, mode, command.fields)

    def _follow(self, command: Command) -> None:
        if command.fields["body"] is None:
            self._give_back(command.mod)
        else:
            self._take(command, "follow")

    def _watch(self, command: Command) -> None:
        if command.fields["peer"]:
            self._take(command, "watch")
        elif self.claim and self.claim.mode == "watch":
            self._give_back(command.mod)

    def _give_back(self, mod: str) -> None:
        if self.claim and self.claim.mod == mod:
            self.claim = None

    def _body_removed(self, mod: str, key: str) -> None:
        if self.claim and self.claim.fields.get("body") == key:
            self._give_back(mod)

    def end_frame(self, dt: float) -> None:
        claim = self.claim
        if claim is None:
            return
        if claim.mode == "watch":
            if _watched(claim) == self.host.peer:
                self.claim = None
        elif "body" in claim.fields and not self._dynamics.find(claim.mod, claim.fields["body"]):
            self.claim = None

    def view(self) -> View:
        return _view(*self._subject())

    def _subject(self) -> _Subject:
        """All that the view depends on: the claim that counts, its body, and the skater."""
        claim, skater = None if self.host.replay else self.claim, self._player.record()
        if claim is None or claim.mode == "fixed":
            return claim, None, skater
        if claim.mode == "watch":
            return None, None, self._player.remote_skaters.get(_watched(claim), skater)
        body = self._dynamics.find(claim.mod, claim.fields["body"])
        return (claim, body.state, skater) if body else (None, None, skater)

    def snapshot(self, fields: SnapshotFields) -> None:
        fields["camera"] = partial(_field, self._subject())

    def _admit_stand_in(self) -> None:
        self.reporter.approximate(
            "camera position: the game's own camera sits rigidly behind the skater, and a chase "
            "rig has no lag and avoids no walls"
        )

    def release(self, mod: str) -> None:
        super().release(mod)
        self._give_back(mod)

    def change_world(self) -> None:
        super().change_world()
        self.claim = None

    def describe(self, mod: str) -> dict[str, Any]:
        camera = None
        if self.claim and self.claim.mod == mod:
            eye, aim = self.view()
            camera = {"mode": self.claim.mode, **self.claim.fields, "position": eye, "look_at": aim}
        return {"camera": camera, "captures": dict(sorted(self.captures.of(mod).items()))}


def behind_skater(skater: Mapping[str, Any]) -> tuple[Vec3, Vec3]:
    """Our stand-in for the game's own camera, for a record of `Player`."""
    feet = skater["position"]
    eye = to_world((feet, from_heading(skater["heading"])), _BEHIND_SKATER)
    return eye, add_scaled(feet, UP, _SKATER_AIM_HEIGHT_M)


def _watched(claim: Claim) -> str:
    """The id of the watched peer. The game reads it as a number, so leading zeros are dropped."""
    return str(int(claim.fields["peer"]))


def _field(subject: _Subject) -> dict[str, Any]:
    return {"position": f32s(_view(*subject)[0])}


def _view(claim: Claim | None, body: BodyState | None, skater: Mapping[str, Any]) -> View:
    if claim is None:
        return behind_skater(skater)
    if body is None:
        return claim.fields["position"], claim.fields["look_at"]
    if claim.mode == "rig":
        return _settled_rig(body, claim.fields["options"])
    aim = add_scaled(body.position, UP, _FOLLOW_AIM_HEIGHT_M)
    return to_world(body.pose, claim.fields["offset"]), aim


def _settled_rig(body: BodyState, options: Mapping[str, Any]) -> View:
    """Where the rig comes to rest when the body keeps its speed in a straight line."""
    if options["mode"] == "hood":
        x, y, z = options["hood_offset"]
        return to_world(body.pose, (x, y, z)), to_world(body.pose, (x, y, z + 1))
    share = min(1.0, math.hypot(body.linvel[0], body.linvel[2]) / options["speed_reference"])
    eased = share * share * (3 - 2 * share)
    height, distance = (options[n] + eased * options[f"{n}_gain"] for n in ("height", "distance"))
    level = (body.position, from_heading(heading_of(body.rotation)))
    aim = add_scaled(body.position, UP, options["target_height"])
    return to_world(level, (0.0, height, -distance)), aim
