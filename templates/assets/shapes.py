"""Smooth solids for modelling in code. Metres, +Y up, +Z forward, +X to the left."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Vector = tuple[float, float, float]
Section = tuple[float, float, float, float]
"""A slice across a hull: its z, half width, bottom y and top y."""


@dataclass(frozen=True)
class Shape:
    """Triangles that wind anticlockwise when seen from outside."""

    vertices: NDArray[np.float64]
    triangles: NDArray[np.intp]

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> "Shape":
        return Shape(self.vertices + np.array([x, y, z]), self.triangles)

    def turned(self, axis: str, degrees: float) -> "Shape":
        """Turned about the axis `x`, `y` or `z` through the origin."""
        a, b = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        rotation = np.identity(3)
        rotation[[a, a, b, b], [a, b, a, b]] = cos, -sin, sin, cos
        return Shape(self.vertices @ rotation.T, self.triangles)

    def on_both_sides(self) -> "Shape":
        return join([self, Shape(self.vertices * (-1, 1, 1), self.triangles[:, ::-1])])

    def normals(self) -> NDArray[np.float64]:
        a, b, c = self.vertices[self.triangles.T]
        sums = np.zeros_like(self.vertices)
        np.add.at(sums, self.triangles, np.cross(b - a, c - a)[:, None])
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def join(shapes: Sequence[Shape]) -> Shape:
    starts = np.cumsum([0] + [len(shape.vertices) for shape in shapes[:-1]])
    return Shape(
        np.concatenate([shape.vertices for shape in shapes]),
        np.concatenate([s.triangles + start for s, start in zip(shapes, starts, strict=True)]),
    )


def _skin(rings: NDArray[np.float64], caps: bool = True) -> Shape:
    """The surface through a stack of closed rings, with flat ends."""
    count, sides = rings.shape[:2]
    here = np.arange(count * sides).reshape(count, sides)
    beside = np.roll(here, -1, axis=1)
    quads = np.stack([here[:-1], beside[:-1], beside[1:], here[1:]], axis=-1).reshape(-1, 4)
    pieces = [Shape(rings.reshape(-1, 3), np.concatenate([quads[:, :3], quads[:, [0, 2, 3]]]))]
    if caps:
        fan = np.array([(0, corner, corner + 1) for corner in range(1, sides - 1)])
        pieces += [Shape(rings[0], fan[:, ::-1]), Shape(rings[-1], fan)]
    shape = join(pieces)
    a, b, c = shape.vertices[shape.triangles.T]
    inside_out = np.sum(a * np.cross(b, c)) < 0
    return Shape(shape.vertices, shape.triangles[:, ::-1]) if inside_out else shape


def _circle(sides: int) -> NDArray[np.float64]:
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def hull(sections: Sequence[Section], squareness: float = 4) -> Shape:
    """A body through `sections`. They are ellipses at a `squareness` of 2, and boxier above."""
    circle = _circle(24)
    x, y = (np.sign(circle) * np.abs(circle.round(12)) ** (2 / squareness)).T
    rings = [
        np.stack([x * half, (top + bottom + y * (top - bottom)) / 2, np.full_like(x, z)], axis=1)
        for z, half, bottom, top in sections
    ]
    return _skin(np.array(rings))


def rounded_box(size: Vector, rounding: float) -> Shape:
    x, y, z = (length / 2 for length in size)
    steps = [
        (z - rounding * along, rounding * inset) for along, inset in ((1, 0), (0.3, 0.3), (0, 1))
    ]
    profile = [(-depth, inset) for depth, inset in reversed(steps)] + steps
    return hull([(depth, x - inset, inset - y, y - inset) for depth, inset in profile], 7)


def lathe(profile: Sequence[tuple[float, float]], sides: int = 28) -> Shape:
    """A solid of revolution about X, from (x, radius) pairs. A closed profile makes a ring."""
    circle = _circle(sides)
    rings = [np.column_stack([np.full(sides, x), circle * radius]) for x, radius in profile]
    return _skin(np.array(rings), caps=profile[0] != profile[-1])


def tube(path: Sequence[Vector], radius: float) -> Shape:
    """A pipe along `path`, bent smoothly at its corners."""
    points = np.array(path, dtype=float)
    for _ in range(2 if len(path) > 2 else 0):
        cut = [a + (b - a) * share for a, b in pairwise(points) for share in (0.25, 0.75)]
        points = np.array([points[0], *cut, points[-1]])
    directions = np.gradient(points, axis=0)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    across = np.identity(3)[np.abs(directions[0]).argmin()]
    rings = []
    for point, direction in zip(points, directions, strict=True):
        across = across - direction * (across @ direction)
        across /= np.linalg.norm(across)
        rings.append(point + radius * _circle(10) @ np.array([across, np.cross(direction, across)]))
    return _skin(np.array(rings))
