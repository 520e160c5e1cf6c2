"""Hulls and mass properties. They are Rapier's on either engine, so both get the same bodies."""

import numpy as np
import rapier3d as rp

from ....base.geometry.shapes import Compound, Hull, TriangleMesh, shape_bounds
from ....base.geometry.vectors import ZERO
from ..specs import BodySpec, ColliderSpec, DegenerateShape, MassProperties
from .shapes import clear_panics, shared_shape
from .world import RapierWorld


def hull_surface(hull: Hull) -> TriangleMesh:
    """The faces of a hull, without its inner points. Raises `DegenerateShape`."""
    polyhedron = shared_shape(hull).as_convex_polyhedron()
    assert polyhedron is not None
    return TriangleMesh(*polyhedron.to_trimesh())


def tight_hull(hull: Hull) -> Hull:
    """The same hull, described by its corners alone."""
    return Hull(tuple((x, y, z) for x, y, z in hull_surface(hull).vertices.tolist()))


def mass_properties_of(colliders: tuple[ColliderSpec, ...]) -> MassProperties:
    """The mass properties of a body with these colliders. Raises `DegenerateShape`."""
    solids = tuple(spec for spec in colliders if not isinstance(spec.shape, TriangleMesh))
    return RapierWorld(ZERO).add_body(BodySpec("dynamic", solids)).mass_properties()


def decompose(mesh: TriangleMesh, max_parts: int) -> Compound:
    """Convex parts that approximate a mesh and leave its gaps open."""
    with clear_panics("cutting a mesh into convex parts"):
        compound = rp.SharedShape.convex_decomposition(mesh.vertices, mesh.triangles).as_compound()
    polyhedra = [part.as_convex_polyhedron() for _, part in compound.shapes()] if compound else []
    parts = [Hull(tuple((x, y, z) for x, y, z in p.points.tolist())) for p in polyhedra if p]
    if not parts:
        raise DegenerateShape("the mesh encloses no volume")
    return Compound(tuple(_merged(parts, max_parts)))


def _merged(parts: list[Hull], max_parts: int) -> list[Hull]:
    """Join the neighbours that fill the least empty space, until few enough are left."""
    boxes = np.array([shape_bounds(part) for part in parts])
    while len(parts) > max_parts:
        low, high = boxes[:, 0], boxes[:, 1]
        joined = (np.maximum(high[:, None], high) - np.minimum(low[:, None], low)).prod(axis=2)
        volumes = (high - low).prod(axis=1)
        waste = joined - volumes[:, None] - volumes
        waste[np.tril_indices(len(parts))] = np.inf
        kept, gone = divmod(int(waste.argmin()), len(parts))
        parts[kept] = tight_hull(Hull(parts[kept].points + parts.pop(gone).points))
        boxes = np.delete(boxes, gone, axis=0)
        boxes[kept] = shape_bounds(parts[kept])
    return parts
