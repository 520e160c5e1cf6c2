"""Triangles and outlines for collider shapes."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...base.geometry.shapes import Box, Capsule, Compound, Hull, Shape, Sphere, TriangleMesh
from ...base.geometry.transforms import Array, compose, unit
from ...base.geometry.triangles import face_normals, grid_triangles
from ...base.gltf.scene import Material, Primitive, joined, transformed
from ...sim.physics.rapier.hulls import hull_surface
from ...sim.physics.specs import ColliderSpec

_STEPS_PER_QUARTER = 5
_COPLANAR = 0.9995

Drawn = tuple[Primitive, Array]
"""A surface and its outline."""


def draw_solids(pieces: Sequence[ColliderSpec], material: Material) -> Drawn:
    """All the pieces as one primitive."""
    surfaces, outlines = [], []
    for piece in pieces:
        matrix = compose(piece.offset, piece.rotation)
        for surface, outline in _draw(piece.shape):
            surfaces.append(transformed(surface, matrix))
            outlines.append(outline @ matrix[:3, :3].T + matrix[:3, 3])
    return joined(surfaces, material), np.vstack(outlines)


def _draw(shape: Shape) -> Iterator[Drawn]:
    match shape:
        case Box(half_extents, rounding):
            yield _rounded_box(np.array(half_extents) - rounding, rounding)
        case Sphere(radius):
            yield _rounded_box(np.zeros(3), radius)
        case Capsule(half_height, radius):
            yield _rounded_box(np.array([0, half_height, 0]), radius)
        case Hull():
            yield _faceted(hull_surface(shape))
        case Compound(hulls):
            yield from (_faceted(hull_surface(hull)) for hull in hulls)
        case TriangleMesh():
            yield _faceted(shape)


def _rounded_box(core: Array, radius: float) -> Drawn:
    """A sphere cut into octants, each moved to a corner of `core`. The cuts become the faces."""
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


def _faceted(mesh: TriangleMesh) -> Drawn:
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
