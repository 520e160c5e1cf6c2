"""Meshes built in code. Metres, +Y up, +Z forward, +X to the left."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from ..geometry.shapes import TriangleMesh
from ..geometry.transforms import Array, unit
from ..geometry.triangles import face_normals, grid_triangles
from ..geometry.vectors import Vec3
from .scene import Primitive, joined

Section = tuple[float, float, float, float]
"""A slice across a hull: its z, half width, bottom y and top y."""

Outlined = tuple[Primitive, Array]
"""A surface, and its outline as pairs of points."""

_STEPS_PER_QUARTER = 5
_COPLANAR = 0.9995
_BOX_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def smooth_normals(solid: Primitive) -> Array:
    """Each vertex's normal: the mean of its triangles', weighted by their areas."""
    sums = np.zeros_like(solid.positions)
    np.add.at(sums, solid.triangles, face_normals(solid.positions[solid.triangles])[:, None])
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def box(half_extents: Sequence[float]) -> Primitive:
    corners = np.array(list(product(*((-half, half) for half in half_extents))), float)
    return _solid(corners, np.array(_BOX_FACES)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def _solid(points: Array, triangles: Array) -> Primitive:
    return Primitive({"POSITION": points}, triangles)


def _loft(rings: Array, caps: bool = True) -> Primitive:
    """The surface through a stack of closed rings, with flat ends."""
    count, sides = rings.shape[:2]
    here = np.arange(count * sides).reshape(count, sides)
    beside = np.roll(here, -1, axis=1)
    quads = np.stack([here[:-1], beside[:-1], beside[1:], here[1:]], axis=-1).reshape(-1, 4)
    pieces = [_solid(rings.reshape(-1, 3), np.concatenate([quads[:, :3], quads[:, [0, 2, 3]]]))]
    if caps:
        fan = np.array([(0, corner, corner + 1) for corner in range(1, sides - 1)])
        pieces += [_solid(rings[0], fan[:, ::-1]), _solid(rings[-1], fan)]
    shape = joined(pieces)
    a, b, c = shape.positions[shape.triangles.T]
    inside_out = np.sum(a * np.cross(b, c)) < 0
    return _solid(shape.positions, shape.triangles[:, ::-1]) if inside_out else shape


def _circle(sides: int) -> Array:
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def hull(sections: Sequence[Section], squareness: float = 4) -> Primitive:
    """A body through `sections`. They are ellipses at a `squareness` of 2, and boxier above."""
    circle = _circle(24)
    x, y = (np.sign(circle) * np.abs(circle.round(12)) ** (2 / squareness)).T
    rings = [
        np.stack([x * half, (top + bottom + y * (top - bottom)) / 2, np.full_like(x, z)], axis=1)
        for z, half, bottom, top in sections
    ]
    return _loft(np.array(rings))


def rounded_box(size: Vec3, rounding: float) -> Primitive:
    x, y, z = (length / 2 for length in size)
    steps = [
        (z - rounding * along, rounding * inset) for along, inset in ((1, 0), (0.3, 0.3), (0, 1))
    ]
    profile = [(-depth, inset) for depth, inset in reversed(steps)] + steps
    return hull([(depth, x - inset, inset - y, y - inset) for depth, inset in profile], 7)


def lathe(profile: Sequence[tuple[float, float]], sides: int = 28) -> Primitive:
    """A solid of revolution about X, from (x, radius) pairs. A closed profile makes a ring."""
    circle = _circle(sides)
    rings = [np.column_stack([np.full(sides, x), circle * radius]) for x, radius in profile]
    return _loft(np.array(rings), caps=profile[0] != profile[-1])


def tube(path: Sequence[Vec3], radius: float) -> Primitive:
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
    return _loft(np.array(rings))


def swept_sphere(core: Array, radius: float) -> Outlined:
    """A box of half extents `core`, grown by `radius`: a rounded box, a capsule or a sphere."""
    # A sphere is cut into octants, each is moved to a corner, and the cuts become the faces.
    steps = _STEPS_PER_QUARTER if radius else 1
    quarter = np.linspace(0, np.pi / 2, steps + 1)
    around = np.concatenate([*(quarter + n * np.pi / 2 for n in range(4)), [0]])
    down = np.concatenate([[0], quarter, quarter + np.pi / 2, [np.pi]])
    sine = np.sin(down)[:, None]
    normals = np.dstack(
        np.broadcast_arrays(sine * np.sin(around), np.cos(down)[:, None], sine * np.cos(around))
    )
    corners = np.ones_like(normals)
    corners[:, 2 * steps + 2 : -1, 0] = -1
    corners[:, steps + 1 : 3 * steps + 3, 2] = -1
    corners[steps + 2 :, :, 1] = -1
    corners[[0, -1], :, ::2] = 0  # the middle of the top and of the bottom
    points = corners * core + normals * radius

    triangles = grid_triangles(*points.shape[:2])
    seams = [points[row] for row in (1, steps + 1, steps + 2, -2)]
    seams += [points[1:-1, n * (steps + 1) + end] for n in range(4) for end in (0, steps)]
    outline = np.vstack([line.repeat(2, axis=0)[1:-1] for line in seams])
    attributes = {"POSITION": points.reshape(-1, 3), "NORMAL": normals.reshape(-1, 3)}
    return Primitive(attributes, triangles), outline


def faceted(mesh: TriangleMesh) -> Outlined:
    """The mesh with flat shading, outlined along its creases."""
    triangles = np.asarray(mesh.triangles, np.int64)
    corners = np.asarray(mesh.vertices, float)[triangles]
    normals = unit(face_normals(corners)).repeat(3, axis=0)
    edges = np.sort(np.stack([triangles, np.roll(triangles, -1, 1)], -1).reshape(-1, 2))
    edges, which, faces = np.unique(edges, axis=0, return_inverse=True, return_counts=True)
    summed = np.zeros((len(edges), 3))
    np.add.at(summed, which.ravel(), normals)
    creases = edges[(faces == 1) | (np.linalg.norm(summed, axis=1) < faces * _COPLANAR)]
    attributes = {"POSITION": corners.reshape(-1, 3), "NORMAL": normals}
    surface = Primitive(attributes, np.arange(len(normals)).reshape(-1, 3))
    return surface, np.asarray(mesh.vertices, float)[creases.ravel()]
