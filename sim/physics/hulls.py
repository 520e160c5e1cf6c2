"""Hulls and mass properties. They are Rapier's on either engine, so both get the same bodies."""

from itertools import combinations
from math import prod

import rapier3d as rp

from ...game.geometry.shapes import Compound, Hull, TriangleMesh, shape_bounds
from ...game.geometry.vectors import ZERO, Vec3, bounds, sub
from .rapier.shapes import clear_panics, shared_shape
from .rapier.world import RapierWorld
from .specs import BodySpec, ColliderSpec, MassProperties


def hull_surface(hull: Hull) -> TriangleMesh:
    """The faces of a hull, without its inner points. Raises `DegenerateShape`."""
    polyhedron = shared_shape(hull).as_convex_polyhedron()
    assert polyhedron is not None
    return TriangleMesh(*polyhedron.to_trimesh())


def tight_hull(hull: Hull) -> Hull:
    """The same hull, described by its corners alone."""
    return Hull(tuple((x, y, z) for x, y, z in hull_surface(hull).vertices.tolist()))


def mass_properties_of(colliders: tuple[ColliderSpec, ...]) -> MassProperties:
    """Raises `DegenerateShape`."""
    solids = tuple(spec for spec in colliders if not isinstance(spec.shape, TriangleMesh))
    return RapierWorld(ZERO).add_body(BodySpec("dynamic", solids)).mass_properties()


def decompose(mesh: TriangleMesh, most_parts: int) -> Compound:
    """Convex parts that approximate a mesh and leave its gaps open."""
    with clear_panics("cutting a mesh into convex parts"):
        compound = rp.SharedShape.convex_decomposition(mesh.vertices, mesh.triangles).as_compound()
    polyhedra = [part.as_convex_polyhedron() for _, part in compound.shapes()] if compound else []
    parts = [Hull(tuple((x, y, z) for x, y, z in p.points.tolist())) for p in polyhedra if p]
    return Compound(tuple(_merged(parts, most_parts)))


def _merged(parts: list[Hull], most_parts: int) -> list[Hull]:
    """Join the neighbours that fill the least empty space, until few enough are left."""
    boxes = [shape_bounds(part) for part in parts]

    def waste(pair: tuple[int, int]) -> float:
        first, second = boxes[pair[0]], boxes[pair[1]]
        return _volume(bounds([*first, *second])) - _volume(first) - _volume(second)

    while len(parts) > most_parts:
        kept, gone = min(combinations(range(len(parts)), 2), key=waste)
        parts[kept] = tight_hull(Hull(parts[kept].points + parts.pop(gone).points))
        del boxes[gone]
        boxes[kept] = shape_bounds(parts[kept])
    return parts


def _volume(box: tuple[Vec3, Vec3]) -> float:
    return prod(sub(box[1], box[0]))
