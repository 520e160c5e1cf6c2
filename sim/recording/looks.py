"""What the captures share: the looks of actors that have no model, cameras and speeds."""

import math
from collections.abc import Sequence
from functools import cache

from ...base.geometry.shapes import Box, Capsule
from ...base.geometry.vectors import IDENTITY, ZERO, Pose, Vec3, to_local
from ...game.builds import TICK_SECONDS
from ..physics.specs import ColliderSpec
from ..systems.skater.anatomy import BOARD, DECK, MEMBERS
from ..systems.skater.rig.posture import UprightPose, shape_pose
from .frame import Channels, Figure, Frame, Marker, Solids

Colour = tuple[float, ...]

CUBE = Solids((ColliderSpec(Box((0.5, 0.5, 0.5))),))
_MAX_TOUCHES = 12
USUAL_FOV_DEGREES = 65.0
_WORN_BY = {
    "skin": ("HEAD", "NECK", "NECK1", "FOREARM", "HAND"),
    "trousers": ("HIPS", "UPLEG", "LEG"),
    "shoes": ("FOOT", "TOEBASE"),
    "deck": (DECK.name,),
    "wheels": tuple(member.name for member in BOARD if member is not DECK),
}
_COLOURS: dict[str, Colour] = {
    "skin": (0.78, 0.48, 0.32, 1.0),
    "trousers": (0.05, 0.06, 0.1, 1.0),
    "shoes": (0.85, 0.85, 0.85, 1.0),
    "deck": (0.75, 0.06, 0.12, 1.0),
    "wheels": (0.8, 0.78, 0.7, 1.0),
}
_SHIRTS = (
    *((0.04, 0.36, 0.9), (0.95, 0.5, 0.05), (0.08, 0.6, 0.12), (0.8, 0.08, 0.5), (0.9, 0.8, 0.05)),
    *((0.03, 0.65, 0.65), (0.35, 0.12, 0.8), (0.8, 0.04, 0.03), (0.8, 0.8, 0.8), (0.3, 0.1, 0.0)),
)  # fmt: skip
"""One for each of the ten players of a session."""
_PLANK = Box((0.1, 0.4, 0.014), 0.012)
"""In the frame of the deck's capsule, which lies along its Y."""


def garment_on(part: str) -> str:
    """What a bone, or a part of the board, is dressed in."""
    bare = (part, part.removeprefix("LEFT").removeprefix("RIGHT"))
    return next((g for g, parts in _WORN_BY.items() if any(p in parts for p in bare)), "shirt")


def colour_of(garment: str, peer: str) -> Colour:
    if garment != "shirt":
        return _COLOURS[garment]
    return (*_SHIRTS[max(int(peer) - 1, 0) % len(_SHIRTS)], 1.0)


def linear(srgb: Sequence[float], opacity: float = 1.0) -> tuple[float, ...]:
    """An sRGB colour as linear RGBA."""
    channels = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in srgb)
    return (*channels, opacity)


def local_touches(pose: Pose, points: Sequence[Vec3]) -> list[float]:
    """Contact points in an actor's frame, in whole centimetres so that steady ones stay equal."""
    return [round(value, 2) for point in points[:_MAX_TOUCHES] for value in to_local(pose, point)]


@cache
def capsule(half_height: float, radius: float) -> Solids:
    return Solids((ColliderSpec(Capsule(half_height, radius)),))


@cache
def standing(on_board: bool, peer: str) -> Figure:
    """The skater and the board in the rest pose, from the feet."""
    states = UprightPose(ZERO, IDENTITY, ZERO, ZERO, on_board).states()
    pieces: dict[str, list[ColliderSpec]] = {}
    for member in MEMBERS:
        if member.collides:
            piece = ColliderSpec(member.shape, *shape_pose(member, states))
            if member is DECK:
                piece = ColliderSpec(_PLANK, piece.offset, piece.rotation)
            pieces.setdefault(garment_on(member.name), []).append(piece)
    return Figure(tuple((g, colour_of(g, peer), Solids(tuple(worn))) for g, worn in pieces.items()))


def add_camera(frame: Frame, eye: Vec3, aim: Vec3, fov_degrees: float = USUAL_FOV_DEGREES) -> None:
    channels: Channels = {"view": (*eye, *aim, fov_degrees)}
    frame.add("camera", "camera", Marker("camera"), channels=channels, private=True)


class Speedometer:
    """A speed from how far something has moved since the last reading."""

    def __init__(self) -> None:
        self._last: tuple[int, Vec3] | None = None
        self._speed = 0.0

    def read(self, tick: int, position: Vec3) -> float:
        if self._last and tick > self._last[0]:
            self._speed = math.dist(position, self._last[1]) / (
                (tick - self._last[0]) * TICK_SECONDS
            )
        self._last = (tick, position)
        return self._speed

    def reset(self) -> None:
        self._last, self._speed = None, 0.0
