"""Raycast wheels on a body, whichever engine runs them.

Every wheel hangs along the body's -Y, rolls towards +Z and has its axle along -X.
"""

from typing import NamedTuple, Protocol

from ...base.geometry.vectors import Vec3
from .world import Collider

MAX_WHEEL_LOAD_N = 6000.0
"""Rapier's default cap on one suspension's force, which the game leaves alone."""


class WheelSpec(NamedTuple):
    """A wheel to create."""

    mount: Vec3
    """The top of the suspension, in the body's frame."""
    radius: float


class Suspension(NamedTuple):
    """The spring and the damper of every wheel of a vehicle."""

    length: float
    """The length at rest, and the most that it travels."""
    stiffness: float
    """Per kilogram of the body, as is `damping`."""
    damping: float


class WheelState(NamedTuple):
    """A wheel after the last update. Vectors are in world space."""

    length: float
    steering: float
    spin: float
    """Radians rolled, forward being positive."""
    support: Collider | None
    """What the ray hit. `point` and `normal` mean nothing without one."""
    point: Vec3
    normal: Vec3
    axle: Vec3
    load: float
    """The suspension's force before `MAX_WHEEL_LOAD_N` caps it."""
    forward_impulse: float
    side_impulse: float


class RaycastWheels(Protocol):
    """A vehicle's wheels. Steering, engine force and brake hold until they are set again."""

    def set_steering(self, wheel: int, angle_rad: float) -> None: ...

    def set_engine_force(self, wheel: int, force: float) -> None:
        """A wheel with any engine force ignores its brake. Only a positive one wakes the body."""

    def set_brake(self, wheel: int, impulse: float) -> None: ...

    def set_grip(self, grip: float) -> None:
        """0 leaves only the suspension, for a caller that has tyres of its own."""

    def update(self, seconds: float) -> float:
        """Cast the rays and apply the suspension and tyre impulses of one step.

        Returns the body's whole speed beforehand, negative if it was moving backwards.
        """
        ...

    def states(self) -> list[WheelState]: ...

    def push(self, impulse: Vec3, point: Vec3 | None = None) -> None:
        """Apply an impulse to the body as the wheels do: without keeping it awake."""
