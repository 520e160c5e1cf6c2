"""Jointed limbs in the skater's world."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ...base.geometry.vectors import Vec3
from .world import Body, Collider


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
