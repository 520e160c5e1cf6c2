"""Triangles and outlines for collider shapes."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...base.geometry.shapes import Box, Capsule, Compound, Hull, Shape, Sphere, TriangleMesh
from ...base.geometry.transforms import compose
from ...base.gltf.builders import Outlined, faceted, swept_sphere
from ...base.gltf.scene import Material, joined, transformed
from ...sim.physics.rapier.hulls import hull_surface
from ...sim.physics.specs import ColliderSpec


def draw_solids(pieces: Sequence[ColliderSpec], material: Material) -> Outlined:
    """All the pieces as one primitive."""
    surfaces, outlines = [], []
    for piece in pieces:
        matrix = compose(piece.offset, piece.rotation)
        for surface, outline in _draw(piece.shape):
            surfaces.append(transformed(surface, matrix))
            outlines.append(outline @ matrix[:3, :3].T + matrix[:3, 3])
    return joined(surfaces, material), np.vstack(outlines)


def _draw(shape: Shape) -> Iterator[Outlined]:
    match shape:
        case Box(half_extents, rounding):
            yield swept_sphere(np.array(half_extents) - rounding, rounding)
        case Sphere(radius):
            yield swept_sphere(np.zeros(3), radius)
        case Capsule(half_height, radius):
            yield swept_sphere(np.array([0, half_height, 0]), radius)
        case Hull():
            yield faceted(hull_surface(shape))
        case Compound(hulls):
            yield from (faceted(hull_surface(hull)) for hull in hulls)
        case TriangleMesh():
            yield faceted(shape)
