"""The skater's capsule on Rapier's character controller."""

from functools import lru_cache

import rapier3d as rp

from ....base.geometry.shapes import TriangleMesh
from ....base.geometry.vectors import Vec3
from ..character import SCENERY_GROUP, Gait, Movement, NearestSurface
from ..specs import GRAVITY
from ..world import SOLIDS, Filter, Hit
from .shapes import shared_shape
from .world import RapierWorld

_SCENERY = rp.InteractionGroups(rp.Group.ALL, rp.Group(SCENERY_GROUP))


class RapierCharacterWorld(RapierWorld):
    def __init__(self) -> None:
        super().__init__(GRAVITY)
        self._solids = self.query_filter(SOLIDS)

    def query_filter(self, only: Filter) -> rp.QueryFilter:
        return (super().query_filter(only) or rp.QueryFilter()).groups(_SCENERY)

    def move_capsule(self, gait: Gait, centre: Vec3, travel: Vec3) -> Movement:
        hits: list[Hit] = []

        def collect(collision: rp.CharacterCollision) -> None:
            hit = collision.hit
            point, normal = hit.witness1.to_tuple(), hit.normal1.to_tuple()
            hits.append(Hit(self.collider_of[collision.handle], hit.time_of_impact, point, normal))

        controller, shape = _controller(gait)
        # Time only scales the controller's own riding of platforms, which is left to the caller.
        moved = controller.move_shape(
            0.0,
            None,
            None,
            self.raw.query_pipeline,
            shape,
            rp.Isometry3(centre),
            travel,
            self._solids,
            collect,
        )
        return Movement(moved.translation.to_tuple(), hits)

    def nearest_surface(self, point: Vec3, reach: float) -> NearestSurface | None:
        queries = self.raw.query_pipeline
        found = queries.project_point(point, True, self._solids, reach)
        if found is None:
            return None
        handle, projection = found
        collider = self.collider_of[handle]
        if not projection.is_inside:
            return NearestSurface(collider, projection.point.to_tuple(), False)
        alone = rp.QueryFilter().predicate(lambda other, _: other == handle)
        if isinstance(collider.spec.shape, TriangleMesh):  # a map has no inside
            found = queries.project_point(point, False, alone, reach)
            return NearestSurface(collider, found[1].point.to_tuple(), False) if found else None
        found = queries.project_point(point, False, alone)
        return NearestSurface(collider, found[1].point.to_tuple(), True) if found else None


@lru_cache
def _controller(gait: Gait) -> tuple[rp.KinematicCharacterController, rp.SharedShape]:
    controller = rp.KinematicCharacterController(
        offset=rp.CharacterLength.absolute(gait.skin),
        autostep=None,
        snap_to_ground=None,
        max_slope_climb_angle=gait.steepest_slope_rad,
        min_slope_slide_angle=0.0,
    )
    return controller, shared_shape(gait.capsule)
