"""The skaters of a frame: each player, standing, riding or as a ragdoll."""

import math
from collections.abc import Container

import numpy as np

from ...base.geometry.vectors import FORWARD, IDENTITY, LEFT, UP, Pose, from_heading, rotate
from ...game.rider.skeleton import BODY, STAND_IN
from ..games.game import SimGame
from ..physics.specs import ColliderSpec
from ..systems.api1.rider.playback import RiderPlayback
from ..systems.skater.movement.capsule import HEIGHT_M, SHAPE
from ..systems.skater.player import Player
from . import looks
from .frame import Actor, Colliders, Frame, Marker

_BODY_ROWS = [STAND_IN.index[bone] for bone in BODY]
_TAG_POSE = (0.0, HEIGHT_M + 0.25, 0.0, *IDENTITY)
_CAPSULE = Colliders((ColliderSpec(SHAPE, (0.0, HEIGHT_M / 2, 0.0)),))


class SkaterCapture:
    """Adds one game's skater to a frame."""

    def __init__(self, game: SimGame, is_first: bool) -> None:
        self._name = "player" if is_first else f"peer {game.peer}"
        self._player = game.system(Player)
        self._rider = RiderPlayback(game) if game.build.api == 1 else None
        self._seat_speed = looks.Speedometer()
        self.showed_rider = False

    def add_own(self, frame: Frame, is_named: bool) -> None:
        player = self._player
        root = frame.add(self._name, "skater")
        if player.seat:
            position, rotation = player.seat().pose
            speed = self._seat_speed.read(frame.tick, position)
        else:
            self._seat_speed.reset()
            position, rotation = player.position, player.skater.mover.rotation
            speed = 0.0 if player.suspended else math.hypot(*player.skater.mover.velocity)
        present = not (player.seat or player.suspended)
        if self._rider and (joints := self._rider.joints()) is not None:
            self._add_rider(frame, root, (position, rotation), joints)
        elif present and player.skater.rig.ragdoll:
            self._add_ragdoll(frame)
        elif present:
            _add_standing(frame, root, player.skater.on_board)
        touches = player.skater.rig.last.touches if present else ()
        root.channels = {
            "touches": looks.local_touches((position, rotation), [t.point for t in touches]),
            "pose": (*position, *rotation),
            "speed": (round(speed, 2),),
        }
        if is_named:
            _add_tag(frame, root, player.name)

    def add_scripted(self, frame: Frame, but: Container[str]) -> None:
        """Add the other players as this game hears of them, leaving out those in `but`."""
        for peer, record in self._player.remote_skaters.items():
            if peer in but:
                continue
            frame.peer = peer
            pose = (*record["position"], *from_heading(record["heading"]))
            root = frame.add(f"peer {peer}", "skater")
            root.channels = {"pose": pose, "speed": (round(record["speed"], 2),)}
            _add_tag(frame, root, record["name"])
            if not record["suspended"]:
                _add_standing(frame, root, record["on_board"])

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
                "tint": looks.colour_of(looks.garment_on(part.name), frame.peer),
            }


def _add_tag(frame: Frame, root: Actor, name: str) -> None:
    colour = looks.colour_of("shirt", frame.peer)
    frame.add(name, "tag", Marker("tag"), root, {"pose": _TAG_POSE, "tint": colour})


def _add_standing(frame: Frame, root: Actor, on_board: bool) -> None:
    frame.add("collider", None, _CAPSULE, root)
    frame.add("skater", on_board, looks.standing(on_board, frame.peer), root)
