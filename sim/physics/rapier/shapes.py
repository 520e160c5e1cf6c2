"""Our shapes and collider descriptions as Rapier's."""

from collections.abc import Iterator
from contextlib import contextmanager

import rapier3d as rp

from ....base.geometry.shapes import Box, Capsule, Compound, Hull, Shape, Sphere, TriangleMesh
from ....base.geometry.vectors import IDENTITY, ZERO, Vec3, compose, inverse, to_local
from ..specs import ColliderSpec, DegenerateShape, MassProperties, PhysicsError


def is_panic(error: BaseException) -> bool:
    """Whether this is a Rust panic, which is not an `Exception` and cannot be imported."""
    return type(error).__name__ == "PanicException"


def panic_error(doing: str, panic: BaseException) -> PhysicsError:
    return PhysicsError(
        f"the physics engine gave up while {doing}: {panic}",
        "look for a shape, a mass or a force of an extreme size",
    )


@contextmanager
def clear_panics(doing: str) -> Iterator[None]:
    """Turn a Rust panic into a `PhysicsError`."""
    try:
        yield
    except BaseException as error:
        if is_panic(error):
            raise panic_error(doing, error) from None
        raise


def shared_shape(shape: Shape) -> rp.SharedShape:
    match shape:
        case Box((x, y, z), rounding) if rounding:
            return rp.SharedShape.round_cuboid(x - rounding, y - rounding, z - rounding, rounding)
        case Box(half_extents):
            return rp.SharedShape.cuboid(*half_extents)
        case Sphere(radius):
            return rp.SharedShape.ball(radius)
        case Capsule(half_height, radius):
            return rp.SharedShape.capsule_y(half_height, radius)
        case Hull(points):
            return _hull(points)
        case Compound(hulls):
            return rp.SharedShape.compound([((ZERO, IDENTITY), _hull(h.points)) for h in hulls])
        case TriangleMesh(vertices, triangles, welded):
            flags = rp.TriMeshFlags.FIX_INTERNAL_EDGES if welded else None
            return rp.SharedShape.trimesh(vertices, triangles, flags)


def _hull(points: tuple[Vec3, ...]) -> rp.SharedShape:
    try:
        return rp.SharedShape.convex_hull(points)
    except BaseException as error:
        if isinstance(error, rp.MeshConversionError) or is_panic(error):
            raise DegenerateShape("the points of a convex hull enclose no volume") from None
        raise


def collider_builder(spec: ColliderSpec) -> rp.ColliderBuilder:
    builder = (
        rp.Collider.new(shared_shape(spec.shape))
        .position((spec.offset, spec.rotation))
        .friction(spec.friction)
        .sensor(spec.sensor)
        .collision_groups(rp.InteractionGroups(rp.Group(spec.membership), rp.Group(spec.filter)))
    )
    if spec.lowest_friction:
        builder = builder.friction_combine_rule(rp.CoefficientCombineRule.MIN)
    if not isinstance(spec.mass, MassProperties):
        return builder.mass(spec.mass) if spec.mass else builder.density(0.0)
    mass, centre, inertia, axes = spec.mass
    centre = to_local((spec.offset, spec.rotation), centre)
    axes = compose(inverse(spec.rotation), axes)
    return builder.mass_properties(rp.MassProperties(centre, mass, inertia, axes))
