"""What goes into a physics world and what comes out of it, as plain values."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from msgspec import Struct

from ...base.errors import SkatemodError
from ...base.geometry.shapes import Shape
from ...base.geometry.vectors import IDENTITY, ZERO, Pose, Quat, Vec3

GRAVITY: Vec3 = (0.0, -9.81, 0.0)
ALL_GROUPS = 0xFFFFFFFF

BodyKind = Literal["dynamic", "kinematic", "static"]
JointKind = Literal["revolute", "prismatic"]


class BodyState(Struct, frozen=True, gc=False):
    """Where a body is and how it moves. A `Struct`, which is faster to make than a named tuple."""

    position: Vec3
    """Of the body's origin."""
    rotation: Quat
    linvel: Vec3
    """Of the centre of mass."""
    angvel: Vec3

    @property
    def pose(self) -> Pose:
        return self.position, self.rotation

    def flat(self) -> tuple[float, ...]:
        """All 13 numbers, in the order of the fields."""
        return self.position + self.rotation + self.linvel + self.angvel


class PhysicsError(SkatemodError):
    """The physics engine cannot go on with what it was given."""


class DegenerateShape(PhysicsError):
    """The points of a hull enclose nothing."""


class MassProperties(NamedTuple):
    """A mass and how it is distributed, in the body's frame."""

    mass: float
    centre: Vec3
    inertia: Vec3
    """The principal moments, about `centre`."""
    axes: Quat = IDENTITY


@dataclass(frozen=True)
class ColliderSpec:
    """A shape, with its place on a body and its material."""

    shape: Shape
    offset: Vec3 = ZERO
    rotation: Quat = IDENTITY
    mass: float | MassProperties = 0.0
    """A number is spread evenly through the shape. A dynamic body needs some mass."""
    friction: float = 0.5
    lowest_friction: bool = False
    """A contact takes the lower of its two frictions, and not their mean."""
    sensor: bool = False
    membership: int = ALL_GROUPS
    filter: int = ALL_GROUPS


@dataclass(frozen=True)
class BodySpec:
    """A body to create."""

    kind: BodyKind
    colliders: tuple[ColliderSpec, ...]
    position: Vec3 = ZERO
    rotation: Quat = IDENTITY
    linear_damping: float = 0.0
    angular_damping: float = 0.0
    ccd: bool = False
    can_sleep: bool = True
    gravity_scale: float = 1.0


@dataclass(frozen=True)
class JointSpec:
    """A joint to create. Each anchor is in its own body's frame."""

    kind: JointKind
    anchor_a: Vec3 = ZERO
    anchor_b: Vec3 = ZERO
    axis: Vec3 = (1.0, 0.0, 0.0)
    """A unit vector, the same in both bodies' frames."""
    limits: tuple[float, float] | None = None
    """Along or about `axis`."""
    contacts: bool = True


class Motor(NamedTuple):
    """A joint's drive, accelerating by stiffness * (position - q) + damping * (velocity - q')."""

    position: float = 0.0
    velocity: float = 0.0
    stiffness: float = 0.0
    damping: float = 0.0
    max_force: float | None = None
    """None keeps the last limit, which is none at first."""


class ContactPoint(NamedTuple):
    """One point of a contact."""

    point: Vec3
    normal: Vec3
    """From the contact's first collider towards its second."""
    gap: float
    """Negative when the two overlap."""
    impulse: float
    """Along the normal, over the last step."""
