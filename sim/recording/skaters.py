"""The skaters of a frame: the player, standing, riding or as a ragdoll, and the other players."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...base.geometry.vectors import FORWARD, LEFT, UP, Pose, Vec3, from_heading, rotate
from ...game.builds import TICK_SECONDS
from ...game.rider.skeleton import BODY, STAND_IN
from ..games.game import SimGame
from ..physics.specs import ColliderSpec
from ..systems.api1.rider.playback import RiderPlayback
from ..systems.skater.movement.capsule import HEIGHT_M, SHAPE
from ..systems.skater.player import Player
from . import looks
from .frame import Actor, Colliders, Frame

_BODY_ROWS = [STAND_IN.index[bone] for bone in BODY]
_CAPSULE = Colliders((ColliderSpec(SHAPE, (0.0, HEIGHT_M / 2, 0.0)),))


class SkaterCapture:
    """Adds the skaters to a frame."""

    def __init__(self, game: SimGame) -> None:
        self._player = game.system(Player)
        self._rider = RiderPlayback(game) if game.build.api == 1 else None
        self._last_seat: tuple[int, Vec3] | None = None
        self.showed_rider = False

    def add_to(self, frame: Frame) -> None:
        player = self._player
        root = frame.add("player", "skater")
        if player.seat:
            position, rotation = player.seat()
            speed = self._seat_speed(frame.tick, position)
        else:
            self._last_seat = None
            position, rotation = player.position, from_heading(player.heading)
            speed = 0.0 if player.suspended else math.hypot(*player.skater.mover.velocity)
        present = not (player.seat or player.suspended)
        if self._rider and (joints := self._rider.joints()) is not None:
            self._add_rider(frame, root, (position, rotation), joints)
        elif present and player.skater.rig.ragdoll:
            self._add_ragdoll(frame)
        elif present:
            _add_standing(frame, root, player.skater.on_board, own=True)
        touches = player.skater.rig.last.touches if present else ()
        root.channels = {
            "touches": looks.local_touches((position, rotation), [t.point for t in touches]),
            "pose": (*position, *rotation),
            "speed": (round(speed, 2),),
        }
        for peer, record in player.remote_skaters.items():
            _add_peer(frame, peer, record)

    def _seat_speed(self, tick: int, position: Vec3) -> float:
        before, self._last_seat = self._last_seat, (tick, position)
        if before is None:
            return 0.0
        return math.dist(position, before[1]) / (max(tick - before[0], 1) * TICK_SECONDS)

    def _add_rider(self, frame: Frame, root: Actor, pose: Pose, joints: np.ndarray) -> None:
        axes = np.array([rotate(pose[1], axis) for axis in (LEFT, UP, FORWARD)])
        places = (joints[_BODY_ROWS, :3, 3] - pose[0]) @ axes.T
        # Rounded to 2 mm, so that a still pose in a moving seat is recorded only once.
        rounded = (np.rint(places * 500) / 500).ravel().tolist()
        frame.add("rider", parent=root, channels={"joints": rounded})
        self.showed_rider = True

    def _add_ragdoll(self, frame: Frame) -> None:
        for part in self._player.shapes():
            frame.add(part.name, "limb", looks.capsule(part.half_height, part.radius)).channels = {
                "pose": (*part.position, *part.rotation),
                "tint": looks.colour_of(looks.garment_on(part.name)),
            }


def _add_peer(frame: Frame, peer: str, record: Mapping[str, Any]) -> None:
    pose = (*record["position"], *from_heading(record["heading"]))
    root = frame.add(f"peer {peer}", "skater")
    root.channels = {"pose": pose, "speed": (round(record["speed"], 2),)}
    if not record["suspended"]:
        _add_standing(frame, root, record["on_board"], own=False)


def _add_standing(frame: Frame, root: Actor, on_board: bool, own: bool) -> None:
    frame.add("collider", None, _CAPSULE, root)
    frame.add("skater", on_board, looks.standing(on_board, own), root)
