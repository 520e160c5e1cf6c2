"""The world in which the skater moves. As in the game, it is not the world of the mods' bodies."""

from typing import NamedTuple, Protocol

from ...base.geometry.shapes import Capsule
from ...base.geometry.vectors import Vec3
from .world import Collider, Hit, World

SCENERY_GROUP = 0x1
"""Queries see only the colliders with this membership, and so never the skater's own limbs."""


class Gait(NamedTuple):
    capsule: Capsule
    skin: float
    """The gap that the capsule keeps to everything."""
    steepest_slope_rad: float


class Movement(NamedTuple):
    travel: Vec3
    hits: list[Hit]
    """What was in the way, slopes that were climbed included."""


class Surface(NamedTuple):
    collider: Collider
    point: Vec3
    inside: bool


class CharacterWorld(World, Protocol):
    def move_capsule(self, gait: Gait, centre: Vec3, travel: Vec3) -> Movement:
        """How far an upright capsule gets, sliding along solids. It is no part of the world."""
        ...

    def nearest_surface(self, point: Vec3, reach: float) -> Surface | None:
        """Of the solid that `point` is inside, else of the nearest solid within `reach`."""


def new_character_world() -> CharacterWorld:
    from .rapier.character import RapierCharacterWorld

    return RapierCharacterWorld()
