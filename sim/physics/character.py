"""The world in which the skater moves. As in the game, it is not the world of the mods' bodies."""

from typing import NamedTuple, Protocol

from ...base.geometry.shapes import Capsule
from ...base.geometry.vectors import Vec3
from .world import Collider, Hit, PhysicsWorld

SCENERY_GROUP = 0x1
"""Queries see only the colliders with this membership, and so never the skater's own limbs."""


class Gait(NamedTuple):
    """How the skater's capsule moves over the ground."""

    capsule: Capsule
    skin: float
    """The gap that the capsule keeps to everything."""
    steepest_slope_rad: float


class Movement(NamedTuple):
    """How far a capsule moved."""

    travel: Vec3
    hits: list[Hit]
    """What was in the way, slopes that were climbed included."""


class NearestSurface(NamedTuple):
    """The point of a solid that is nearest to some place."""

    collider: Collider
    point: Vec3
    inside: bool


class CharacterWorld(PhysicsWorld, Protocol):
    """A world with the two queries that move the skater."""

    def move_capsule(self, gait: Gait, centre: Vec3, travel: Vec3) -> Movement:
        """Move an upright capsule, which is not a body of the world, sliding along solids."""
        ...

    def nearest_surface(self, point: Vec3, reach: float) -> NearestSurface | None:
        """The surface of the solid that contains `point`, else the nearest within `reach`."""
