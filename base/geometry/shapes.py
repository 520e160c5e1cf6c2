"""Collider shapes, independent of any physics engine."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from .vectors import Vec3, bounds, scale

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True)
class Box:
    half_extents: Vec3
    rounding: float = 0.0
    """The radius of the edges. It is cut out of `half_extents`, not added to them."""


@dataclass(frozen=True)
class Sphere:
    radius: float


@dataclass(frozen=True)
class Capsule:
    """A capsule along Y. `half_height` leaves out the two caps."""

    half_height: float
    radius: float


@dataclass(frozen=True)
class Hull:
    """The convex hull of some points."""

    points: tuple[Vec3, ...]


@dataclass(frozen=True)
class Compound:
    hulls: tuple[Hull, ...]


@dataclass(frozen=True, eq=False)
class TriangleMesh:
    """A surface, for static bodies only. A triangle faces the side that sees it anticlockwise."""

    vertices: "np.ndarray"
    """float32, n by 3."""
    triangles: "np.ndarray"
    """uint32, m by 3."""
    welded: bool = True
    """Things slide over the edges between triangles without catching on them."""


Shape = Box | Sphere | Capsule | Hull | Compound | TriangleMesh


def shape_bounds(shape: Shape) -> tuple[Vec3, Vec3]:
    """The lowest and the highest corner of a shape in its own frame."""
    match shape:
        case Box(half_extents):
            corner = half_extents
        case Sphere(radius):
            corner = (radius, radius, radius)
        case Capsule(half_height, radius):
            corner = (radius, half_height + radius, radius)
        case Hull(points):
            return bounds(points)
        case Compound(hulls):
            return bounds(point for hull in hulls for point in hull.points)
        case TriangleMesh(vertices):
            return bounds([vertices.min(axis=0).tolist(), vertices.max(axis=0).tolist()])
    return scale(corner, -1), corner


def box_inertia(mass: float, half_extents: Vec3) -> Vec3:
    x, y, z = (extent * extent for extent in half_extents)
    return scale((y + z, x + z, x + y), mass / 3)
