"""Attaching the player to a mod's body, and finding a place to stand afterwards."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ....base.geometry.shapes import Capsule, shape_bounds
from ....base.geometry.vectors import (
    DOWN,
    IDENTITY,
    UP,
    Pose,
    Vec3,
    add,
    add_scaled,
    bounds,
    from_heading,
    heading_of,
    lerp,
    to_world,
)
from ....game.codes.sim import ATTACH_IGNORED
from ....game.errors import Refusal
from ....game.numbers import f32, f32s
from ...core.commands import Command, Handler
from ...core.host import Host
from ...core.system import SnapshotFields, System
from ...physics.world import Filter
from ..dynamics.mod_body import ModBody
from ..dynamics.system import Dynamics
from .player import Player, Seating

BLOCKED = "Exit blocked: no standing clearance on the requested sides"
_GAP_M = 0.4
_FEET_LIFT_M = 0.06
_CLEARANCE_M = 0.02
_FLATTEST_NORMAL_Y = 0.6
_ARRIVED_M = 0.2
_PENDING_SECONDS = 2.0


class ExitSearch(NamedTuple):
    candidates: Sequence[Vec3] = ()
    ground_snap: float = 3.0
    height: float = 1.8
    radius: float = 0.3


@dataclass
class _Hold:
    body: ModBody
    offset: Vec3
    field: dict[str, str]
    """The snapshot's `attach`."""


class Attachment(System):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._player = host.system(Player)
        self._dynamics: Dynamics | None = None
        self._hold: _Hold | None = None
        self._error: str | None = None
        self._exit: Pose | None = None
        """Where a pending detach leads."""
        self._exit_seconds = 0.0

    def handlers(self) -> Mapping[str, Handler]:
        return {"player_attach": self._attach, "player_detach": self._detach}

    @property
    def carrier(self) -> ModBody | None:
        """The body that the player is attached to."""
        return self._hold.body if self._hold else None

    @property
    def dynamics(self) -> Dynamics:
        if self._dynamics is None:
            self._dynamics = self.host.system(Dynamics)
            self._dynamics.on_remove.append(self._body_removed)
        return self._dynamics

    def _attach(self, command: Command) -> None:
        body = self.dynamics.require(command.mod, command.fields["body"])
        if self._hold and self._hold.body.mod != command.mod:
            raise Refusal(
                "player already attached by another mod",
                f"the mod {self._hold.body.mod} holds the player; see sdk.snapshot.attach",
            )
        if self._exit is None:
            field = {"body": body.key, "owner": body.mod}
            self._hold, self._error = _Hold(body, command.fields["offset"], field), None
            self._player.carry(self._seat)
        else:
            self.reporter.warn(
                ATTACH_IGNORED,
                "the game ignores an attach while a detach is pending;"
                " wait until sdk.player.detaching() is false",
                command,
            )

    def _held_body(self, hold: _Hold) -> ModBody:
        """The body that the player is attached to. After a respawn, that is the new one."""
        if hold.body.removed:
            hold.body = self.dynamics.find(hold.body.mod, hold.body.key) or hold.body
        return hold.body

    def _seat(self) -> Seating:
        assert self._hold is not None
        return Seating(self._held_body(self._hold).state, self._hold.offset)

    def _detach(self, command: Command) -> None:
        if self._hold is None or self._hold.body.mod != command.mod:
            return
        if spot := self._find_exit(self._hold, ExitSearch(**command.fields["options"])):
            self._let_go(self._hold, spot)
        else:
            self._error = BLOCKED

    def _force_detach(self, hold: _Hold) -> None:
        search, player = ExitSearch(), self._player
        spot = self._find_exit(hold, search)
        if spot is None:
            feet = self._standing_room(player.position, search) or player.position
            spot = feet, from_heading(player.heading)
        self._let_go(hold, spot)

    def _let_go(self, hold: _Hold, spot: Pose) -> None:
        player = self._player
        self._hold = self._error = player.seat = None
        if player.skater.teleport is None:  # a mod's own teleport wins
            player.teleport(spot[0], heading_of(spot[1]), on_board=False)
            self._exit, self._exit_seconds = spot, 0.0
        for hook in player.on_detach:
            hook(hold.body.mod)

    def _find_exit(self, hold: _Hold, search: ExitSearch) -> Pose | None:
        body = self._held_body(hold)
        if body.removed or self._player.exit_blocked:
            return None
        for candidate in search.candidates or _around(body, search.radius + _GAP_M):
            if feet := self._standing_room(to_world(body.pose, candidate), search):
                return feet, from_heading(heading_of(body.rotation))
        return None

    def _standing_room(self, near: Vec3, search: ExitSearch) -> Vec3 | None:
        above = add_scaled(near, UP, search.ground_snap / 2 + 0.5)
        hit = self.dynamics.ground_ray(above, DOWN, search.ground_snap + search.height)
        if hit is None or hit.normal[1] < _FLATTEST_NORMAL_Y:
            return None
        feet = add_scaled(hit.point, UP, _FEET_LIFT_M)
        room = Capsule(search.height / 2 - search.radius, search.radius + _CLEARANCE_M)
        world = self.dynamics.world
        world.refresh_queries()
        pose = add_scaled(feet, UP, search.height / 2), IDENTITY
        return None if world.overlaps(room, pose, Filter(sensors=False)) else feet

    def _body_removed(self, mod: str, key: str) -> None:
        if self._hold and (self._hold.body.mod, self._hold.body.key) == (mod, key):
            self._force_detach(self._hold)

    def after_step(self, dt: float) -> None:
        if self._hold and self._held_body(self._hold).removed:
            self._force_detach(self._hold)
        elif self._exit:
            self._exit_seconds += dt
            there = math.dist(self._player.position, self._exit[0]) < _ARRIVED_M
            arrived = there and not (self._player.on_board or self._player.teleport_pending)
            if arrived or self._exit_seconds > _PENDING_SECONDS:
                self._exit = None

    def snapshot(self, fields: SnapshotFields) -> None:
        hold = self._hold
        fields["attach"] = hold and hold.field
        fields["detach_error"] = self._error
        fields["detach_pending"] = self._exit is not None
        if hold:
            fields["player"] = partial(_seated, fields["player"], self._seat())
        elif self._exit:
            fields["player"] = _shown_at(fields["player"], self._exit)

    def release(self, mod: str) -> None:
        if self._hold and self._hold.body.mod == mod:
            self._force_detach(self._hold)

    def change_world(self) -> None:
        self._hold = self._error = self._exit = None

    def describe(self, mod: str) -> dict[str, Any]:
        hold = self._hold
        return {"attached": hold.body.key} if hold and hold.body.mod == mod else {}


def _seated(record: dict[str, Any], seat: Seating) -> dict[str, Any]:
    return _shown_at(record, seat.pose)


def _shown_at(record: dict[str, Any], pose: Pose) -> dict[str, Any]:
    position, rotation = pose
    heading = f32(heading_of(rotation))
    return {**record, "position": f32s(position), "rotation": f32s(rotation), "heading": heading}


def _around(body: ModBody, gap: float) -> list[Vec3]:
    """Spots beside the body's bounds, in its own frame."""
    if not body.solid_to_skater:
        return []
    low, high = bounds(add(c.offset, end) for c in body.colliders for end in shape_bounds(c.shape))
    x, _, z = lerp(low, high, 0.5)
    left, right, front, back = high[0] + gap, low[0] - gap, high[2] + gap, low[2] - gap
    spots = [(left, z), (right, z), (x, front), (x, back), (left, front), (right, back)]
    return [(x, low[1], z) for x, z in spots]
