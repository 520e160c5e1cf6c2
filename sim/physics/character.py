"""The skater's world and ragdoll. As in the game, it is not the world of the mods' bodies."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ...base.geometry.shapes import Capsule
from ...base.geometry.vectors import Vec3
from .world import Body, Collider, Hit, PhysicsWorld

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


class BallJoint(NamedTuple):
    """A ball joint between two bodies, given by index. At rest they have the same rotation."""

    parent: int
    child: int
    parent_anchor: Vec3
    child_anchor: Vec3
    axis: Vec3
    swing_limit: float | None
    """The half angle of the cone around `axis`, in radians."""
    twist_limit: float | None
    stiffness: float
    """Pulls towards the rest pose, in newton metres per radian."""
    damping: float


class LimbContact(NamedTuple):
    """One point at which a limb was pushed during a step."""

    limb: Collider
    other: Collider
    point: Vec3
    normal: Vec3
    """Towards the limb, on which both impulses act."""
    normal_impulse: float
    friction_impulse: Vec3


class Ragdoll(Protocol):
    """Bodies that ball joints hold together."""

    @property
    def bodies(self) -> Sequence[Body]: ...

    def step(self, seconds: float) -> list[LimbContact]:
        """Advance the whole of the skater's world."""
        ...

    def remove(self) -> None: ...
