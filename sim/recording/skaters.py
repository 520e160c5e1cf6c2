"""The player, standing or as a ragdoll, and the other players."""

import math
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ...base.geometry.vectors import FORWARD, LEFT, UP, Pose, Vec3, from_heading, rotate
from ...game.builds import TICK_SECONDS
from ...game.rider.skeleton import BODY, STAND_IN
from ..physics.specs import ColliderSpec
from ..systems.api1.rider.playback import RiderPlayback
from ..systems.skater.movement.capsule import HEIGHT_M, SHAPE
from ..systems.skater.player import Player
from . import looks
from .cast import Cast, put_touches
from .replay import Actor, Colliders

if TYPE_CHECKING:
    from ..core.game import Game

_BODY_ROWS = [STAND_IN.index[bone] for bone in BODY]
_CAPSULE = Colliders((ColliderSpec(SHAPE, (0.0, HEIGHT_M / 2, 0.0)),))


class Skaters:
    def __init__(self, game: "Game", cast: Cast) -> None:
        self._cast = cast
        self._player = game.system(Player)
        self._rider = RiderPlayback(game) if game.build.api == 1 else None
        self._seen_seated: tuple[int, Vec3] | None = None
        self.showed_rider = False

    def sample(self) -> None:
        player = self._player
        root = self._cast.show("player", "skater")
        if player.seat:
            position, rotation = player.seat()
            speed = self._seat_speed(position)
        else:
            self._seen_seated = None
            position, rotation = player.position, from_heading(player.heading)
            speed = 0.0 if player.suspended else math.hypot(*player.skater.mover.velocity)
        present = not (player.seat or player.suspended)
        if self._rider and (joints := self._rider.joints()) is not None:
            self._show_rider(root, (position, rotation), joints)
        elif present:
            self._show_body(root)
        touches = player.skater.rig.last.touches if present else ()
        put_touches(root, (position, rotation), [touch.point for touch in touches])
        root.tracks["pose"].put((*position, *rotation))
        root.tracks["speed"].put((round(speed, 2),))
        for peer, record in player.remote_skaters.items():
            self._show_peer(peer, record)

    def _seat_speed(self, position: Vec3) -> float:
        tick, before = self._cast.take.ticks, self._seen_seated
        self._seen_seated = (tick, position)
        if before is None:
            return 0.0
        return math.dist(position, before[1]) / (max(tick - before[0], 1) * TICK_SECONDS)

    def _show_rider(self, root: Actor, pose: Pose, joints: np.ndarray) -> None:
        axes = np.array([rotate(pose[1], axis) for axis in (LEFT, UP, FORWARD)])
        places = (joints[_BODY_ROWS, :3, 3] - pose[0]) @ axes.T
        rider = self._cast.show("rider", parent=root)
        # Rounded, so that a still pose in a moving seat takes no room.
        rider.tracks["joints"].put((np.rint(places * 500) / 500).ravel().tolist())
        self.showed_rider = True

    def _show_body(self, root: Actor) -> None:
        player = self._player
        if not player.skater.rig.ragdoll:
            self._show_standing(root, player.skater.on_board, own=True)
            return
        for part in player.shapes():
            look = partial(looks.capsule, part.half_height, part.radius)
            limb = self._cast.show(part.name, "limb", look)
            limb.tracks["pose"].put((*part.position, *part.rotation))
            limb.tracks["tint"].put(looks.colour_of(looks.garment_on(part.name)))

    def _show_peer(self, peer: str, record: Mapping[str, Any]) -> None:
        root = self._cast.show(f"peer {peer}", "skater")
        root.tracks["pose"].put((*record["position"], *from_heading(record["heading"])))
        root.tracks["speed"].put((round(record["speed"], 2),))
        if not record["suspended"]:
            self._show_standing(root, record["on_board"], own=False)

    def _show_standing(self, root: Actor, on_board: bool, own: bool) -> None:
        self._cast.show("collider", None, lambda: _CAPSULE, root)
        self._cast.show("skater", on_board, partial(looks.standing, on_board, own), root)
