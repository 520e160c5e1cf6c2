"""Rays, sweeps and overlaps on pybullet."""

import math
from collections.abc import Iterator
from itertools import count
from typing import Any

from ....base.geometry.shapes import Shape, Sphere, TriangleMesh, shape_bounds
from ....base.geometry.vectors import IDENTITY, ZERO, Pose, Vec3, add_scaled, dot, length
from ..world import EVERYTHING, Collider, Filter, Hit
from .bodies import BulletCollider, BulletRegistry, part_frame
from .shapes import parts_of

_POINT = Sphere(1e-6)
_MAX_RAY_M = 1e6
_CLOSE_ENOUGH_M = 1e-4
_MAX_ADVANCES = 64


class BulletScene(BulletRegistry):
    """The queries of a pybullet world."""

    def collider_at(self, uid: int, link: int) -> BulletCollider:
        return self.body_of[uid].links[link + 1]

    def cast_ray(
        self, origin: Vec3, direction: Vec3, reach: float, only: Filter = EVERYTHING
    ) -> Hit | None:
        if not math.isfinite(length(origin) + length(direction)):
            return None
        for inside in () if only.hollow else self._near(origin, 0.0, only):
            if not isinstance(inside.spec.shape, TriangleMesh):
                found = self._closest(_POINT, (origin, IDENTITY), 0.0, inside)
                if any(gap <= 0 for gap, _, _ in found):
                    return Hit(inside, 0.0, origin, ZERO)
        reach = min(reach, _MAX_RAY_M)
        ray = (origin, add_scaled(origin, direction, reach))
        mask = self.groups.ray_mask(only)
        nearest = self._hit(self.client.rayTest(*ray, collisionFilterMask=mask)[0], reach)
        if nearest is None or _passes(nearest.collider, only):
            return nearest
        hits: list[Hit] = []
        for number in count():  # they come in no particular order
            found = self.client.rayTest(*ray, collisionFilterMask=mask, reportHitNumber=number)
            if (hit := self._hit(found[0], reach)) is None:
                break
            if _passes(hit.collider, only):
                hits.append(hit)
        return min(hits, key=lambda hit: hit.distance, default=None)

    def _hit(self, found: Any, reach: float) -> Hit | None:
        uid, link, fraction, point, normal = found
        return (
            Hit(self.collider_at(uid, link), fraction * reach, point, normal) if uid >= 0 else None
        )

    def cast_shape(
        self, shape: Shape, start: Pose, direction: Vec3, reach: float, only: Filter = EVERYTHING
    ) -> Hit | None:
        """Sweep by conservative advancement, since pybullet has no sweep."""
        middle = add_scaled(start[0], direction, reach / 2)
        colliders = self._near(middle, reach / 2 + _radius(shape), only)
        travelled = 0.0
        for _ in range(_MAX_ADVANCES):
            pose = (add_scaled(start[0], direction, travelled), start[1])
            room = math.inf
            for collider in colliders:
                for gap, point, normal in self._closest(shape, pose, reach - travelled, collider):
                    if gap <= _CLOSE_ENOUGH_M:
                        return Hit(collider, travelled, point, normal)
                    if (approach := -dot(normal, direction)) > 0:
                        room = min(room, gap / approach)
            travelled += room
            if travelled > reach:
                break
        return None

    def overlaps(self, shape: Shape, pose: Pose, only: Filter = EVERYTHING) -> list[Collider]:
        return [
            collider
            for collider in self._near(pose[0], _radius(shape), only)
            if any(gap <= 0 for gap, _, _ in self._closest(shape, pose, 0.0, collider))
        ]

    def _near(self, centre: Vec3, radius: float, only: Filter) -> list[BulletCollider]:
        low, high = ([part + side * radius for part in centre] for side in (-1, 1))
        links = sorted(self.client.getOverlappingObjects(low, high) or [])
        colliders = dict.fromkeys(self.collider_at(uid, link) for uid, link in links)
        return [collider for collider in colliders if _passes(collider, only)]

    def _closest(
        self, shape: Shape, pose: Pose, within: float, collider: BulletCollider
    ) -> Iterator[tuple[float, Vec3, Vec3]]:
        """The gap, and the point and the normal on `collider`, for each pair of close parts."""
        body = collider.body
        for part in parts_of(shape):
            position, rotation = part_frame(part, pose)
            for found in self.client.getClosestPoints(
                -1,
                body.uid,
                within,
                collisionShapeA=self.shapes.get(part, (ZERO, IDENTITY)),
                collisionShapePositionA=position,
                collisionShapeOrientationA=rotation,
            ):
                if body.links[found[4] + 1] is collider:
                    yield found[8], found[6], found[7]


def _radius(shape: Shape) -> float:
    return math.hypot(*(max(-low, high) for low, high in zip(*shape_bounds(shape), strict=True)))


def _passes(collider: Collider, only: Filter) -> bool:
    return (
        (only.sensors or not collider.spec.sensor)
        and (collider.body.spec.kind == "static" or not only.static_only)
        and collider.body is not only.exclude
        and (only.accept is None or only.accept(collider))
    )
