"""A rigid-body world, whichever engine runs it. Vectors are tuples in world space."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

from ...base.geometry.shapes import Shape, TriangleMesh
from ...base.geometry.vectors import Pose, Quat, Vec3, compose, multiply, rotate, unrotate
from ..maps.game_map import GameMap
from .specs import (
    BodySpec,
    BodyState,
    ColliderSpec,
    ContactPoint,
    JointSpec,
    MassProperties,
    Motor,
)

MAX_SUBSTEP_SECONDS = 0.008334


class Collider(Protocol):
    """One shape of a body."""

    spec: ColliderSpec

    @property
    def body(self) -> "Body": ...

    def set_shape(self, shape: Shape) -> None:
        """Reshape the collider and keep the body's mass properties."""


class Body(Protocol):
    """A rigid body. Any change wakes it. Only a dynamic one takes velocities and forces."""

    id: int
    """Counts from 0 in order of creation, and is never used again."""
    spec: BodySpec
    """As it was created."""
    tag: Any
    """Any value that the body's owner wants to keep with it."""

    @property
    def colliders(self) -> Sequence[Collider]: ...

    def state(self) -> BodyState: ...

    def pose(self) -> Pose: ...

    def is_sleeping(self) -> bool: ...

    def wake(self) -> None: ...

    def set_pose(self, position: Vec3, rotation: Quat) -> None:
        """Teleport, keeping the velocities."""

    def move_to(self, position: Vec3, rotation: Quat) -> None:
        """Make a kinematic body travel there during the next step, so that it pushes."""

    def set_linvel(self, velocity: Vec3) -> None: ...

    def set_angvel(self, velocity: Vec3) -> None: ...

    def set_force(self, force: Vec3) -> None:
        """Replace the force at the centre of mass. It acts until it is replaced."""

    def set_torque(self, torque: Vec3) -> None: ...

    def clear_forces(self) -> None:
        """Drop the force and the torque, without waking the body."""

    def apply_impulse(self, impulse: Vec3, point: Vec3 | None = None) -> None: ...

    def apply_torque_impulse(self, impulse: Vec3) -> None: ...

    def velocity_at(self, point: Vec3) -> Vec3: ...

    def center_of_mass(self) -> Vec3: ...

    def mass_properties(self) -> MassProperties: ...


class PhysicsJoint(Protocol):
    """A hinge or a slider between two bodies."""

    def set_motor(self, motor: Motor) -> None:
        """Drive the joint along or about its axis."""


class Hit(Struct, frozen=True, gc=False):
    """Where a ray or a swept shape first meets a collider."""

    collider: Collider
    distance: float
    point: Vec3
    normal: Vec3


class Filter(NamedTuple):
    """Which colliders a query sees. Collision groups play no part."""

    sensors: bool = True
    static_only: bool = False
    exclude: Body | None = None
    accept: Callable[[Collider], bool] | None = None
    """A test of each collider, which is slower than the other fields."""
    hollow: bool = False
    """A ray from inside a collider hits where it leaves it, instead of at once."""


EVERYTHING = Filter()
STATIC = Filter(static_only=True)
SOLIDS = Filter(sensors=False)


class Contact(NamedTuple):
    """Two colliders that touch."""

    a: Collider
    b: Collider
    impulse: float
    """The sum of the normal impulses over the last step."""
    points: list[ContactPoint]


class PhysicsWorld(Protocol):
    """A set of bodies. Queries see them as they were after the last step or `refresh_queries`."""

    engine: str

    def add_body(self, spec: BodySpec, tag: Any = None) -> Body:
        """Add a body, or raise `DegenerateShape` and add nothing."""
        ...

    def remove_body(self, body: Body) -> None:
        """Remove a body and its joints. The object must not be used afterwards."""

    def add_collider(self, body: Body, spec: ColliderSpec) -> Collider: ...

    def remove_collider(self, collider: Collider) -> None: ...

    def add_joint(self, a: Body, b: Body, spec: JointSpec) -> PhysicsJoint: ...

    def remove_joint(self, joint: PhysicsJoint) -> None: ...

    def step(self, seconds: float) -> Sequence[Body]:
        """Advance once, and return the bodies that were disabled because their numbers blew up."""
        ...

    def refresh_queries(self) -> None: ...

    def cast_ray(
        self, origin: Vec3, direction: Vec3, reach: float, only: Filter = EVERYTHING
    ) -> Hit | None:
        """The nearest hit along a unit `direction`. A ray from inside a solid hits it at once."""

    def cast_shape(
        self, shape: Shape, start: Pose, direction: Vec3, reach: float, only: Filter = EVERYTHING
    ) -> Hit | None:
        """Sweep a convex shape along a unit `direction`."""

    def overlaps(self, shape: Shape, pose: Pose, only: Filter = EVERYTHING) -> list[Collider]: ...

    def near_pairs(self) -> Callable[[], set[tuple[int, int]]]:
        """The pairs of solids whose padded bounds overlap, and of sensors with what they intersect.

        Returns a function that lists their body ids, the lower first: that is most of the cost,
        and is seldom needed.
        """
        ...

    def contact_changes(self) -> list[tuple[Collider, Collider, bool]]:
        """The solids that came within 2 cm of each other (True) or parted since the last call."""
        ...

    def contact(self, a: Collider, b: Collider) -> Contact | None: ...

    def contact_impulse(self, a: Collider, b: Collider) -> float:
        """`contact(a, b).impulse` or 0, at a tenth of the cost."""
        ...

    def contacts(self, collider: Collider) -> list[Contact]:
        """Every contact of `collider`, which is `a` in each."""
        ...

    def close(self) -> None:
        """Free the engine's memory now, and not when the world is collected."""


def add_ground(
    world: PhysicsWorld, game_map: GameMap, tag: Any = None, welded: bool = True
) -> Body:
    """Add a map as the game does: one static mesh of friction 1."""
    mesh = TriangleMesh(game_map.vertices, game_map.triangles, welded)
    return world.add_body(BodySpec("static", (ColliderSpec(mesh, friction=1.0),)), tag)


def pressed_points(world: PhysicsWorld, body: Body) -> list[Vec3]:
    """The points at which something pushed on a body in the last step."""
    contacts = (contact for collider in body.colliders for contact in world.contacts(collider))
    return [at.point for contact in contacts for at in contact.points if at.impulse > 0]


@lru_cache(maxsize=4)
def substep_count(seconds: float) -> int:
    """Into how many steps the game divides a tick."""
    return max(1, min(16, math.ceil(seconds / MAX_SUBSTEP_SECONDS)))


def apply_inertia(body: Body, vector: Vec3, *, inverse: bool = False) -> Vec3:
    """The body's world inertia tensor, or its inverse, times `vector`."""
    _, _, (x, y, z), axes = body.mass_properties()
    if inverse:
        x, y, z = (1 / moment if moment else 0.0 for moment in (x, y, z))
    frame = compose(body.pose()[1], axes)
    return rotate(frame, multiply((x, y, z), unrotate(frame, vector)))
