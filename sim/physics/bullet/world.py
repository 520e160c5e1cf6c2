"""A physics world on pybullet."""

from collections.abc import Callable, Sequence
from itertools import combinations, count
from typing import Any, cast

from ....base.errors import SkatemodError
from ....base.geometry.shapes import TriangleMesh, shape_bounds
from ....base.geometry.vectors import Vec3, bounds, lerp, scale
from ..rapier.hulls import mass_properties_of
from ..specs import BodySpec, ColliderSpec, ContactPoint, JointSpec
from ..world import Body, Collider, Contact, PhysicsJoint
from .bodies import BulletBody, BulletCollider
from .queries import BulletScene

_NEAR_M = 0.02

_Touching = dict[tuple[BulletCollider, BulletCollider], list[ContactPoint]]


class BulletWorld(BulletScene):
    engine = "bullet"

    def __init__(self, gravity: Vec3) -> None:
        super().__init__()
        self.client.setPhysicsEngineParameter(
            collisionFilterMode=0,  # each must be in the other's mask
            deterministicOverlappingPairs=1,
        )
        self._gravity = gravity
        self._ids = count()
        self._step_seconds = 0.0
        self._touching: _Touching = {}
        self._reported: _Touching = {}

    def add_body(self, spec: BodySpec, tag: Any = None) -> BulletBody:
        body = BulletBody(self, next(self._ids), spec, tag)
        self._build(body)
        return body

    def _build(self, body: BulletBody) -> None:
        if [collider for collider in body.colliders if self.groups.admit(collider.category)]:
            for other in self.body_of.values():
                other.apply_groups()
        body.rebuild()

    def remove_body(self, body: Body) -> None:
        body = cast(BulletBody, body)
        body.discard()
        for collider in body.colliders:
            self._forget(collider)

    def add_collider(self, body: Body, spec: ColliderSpec) -> BulletCollider:
        body = cast(BulletBody, body)
        mass_properties_of((spec,))  # refuses a degenerate hull
        body.colliders.append(BulletCollider(body, spec))
        self._build(body)
        return body.colliders[-1]

    def remove_collider(self, collider: Collider) -> None:
        collider = cast(BulletCollider, collider)
        collider.body.colliders.remove(collider)
        collider.body.rebuild()
        self._forget(collider)

    def _forget(self, collider: BulletCollider) -> None:
        self._touching, self._reported = (
            {pair: points for pair, points in known.items() if collider not in pair}
            for known in (self._touching, self._reported)
        )

    def add_joint(self, a: Body, b: Body, spec: JointSpec) -> PhysicsJoint:
        raise SkatemodError(
            "the bullet engine does not simulate joints", "run this mod without --engine"
        )

    def remove_joint(self, joint: PhysicsJoint) -> None:
        raise AssertionError("this engine makes no joints")

    def step(self, seconds: float) -> Sequence[Body]:
        if seconds != self._step_seconds:
            self.client.setTimeStep(seconds)
            self._step_seconds = seconds
        for body in self._movable():
            body.before_step(seconds, self._gravity)
        broken = self._disable_overflowed()
        self.client.stepSimulation()
        for body in self._movable():
            body.after_step(seconds)
        broken += self._disable_overflowed()
        self._touching = {}
        for found in self.client.getContactPoints():
            _, uid_a, uid_b, link_a, link_b, on_a, on_b, towards_a, gap, force = found[:10]
            if uid_a not in self.body_of or uid_b not in self.body_of:
                continue
            a, b = self.collider_at(uid_a, link_a), self.collider_at(uid_b, link_b)
            pair, sign = ((a, b), -1) if a.body.id < b.body.id else ((b, a), 1)
            point = ContactPoint(
                lerp(on_a, on_b, 0.5), scale(towards_a, sign), gap, force * seconds
            )
            self._touching.setdefault(pair, []).append(point)
        return broken

    def _movable(self) -> list[BulletBody]:
        return [body for body in self.body_of.values() if body.spec.kind != "static"]

    def _disable_overflowed(self) -> list[BulletBody]:
        broken = [body for body in self._movable() if body.overflowed()]
        for body in broken:
            self.remove_body(body)
        return broken

    def refresh_queries(self) -> None:
        self.client.performCollisionDetection()

    def near_pairs(self) -> Callable[[], set[tuple[int, int]]]:
        boxes = [(body, *self._bounds(body)) for body in self.body_of.values()]
        boxes.sort(key=lambda box: box[0].id)
        pairs = set()
        for (a, low_a, high_a), (b, low_b, high_b) in combinations(boxes, 2):
            if all(
                low_a[axis] - _NEAR_M <= high_b[axis] and low_b[axis] - _NEAR_M <= high_a[axis]
                for axis in (0, 2, 1)
            ) and self._listed(a, b):
                pairs.add((a.id, b.id))
        return lambda: pairs

    def _bounds(self, body: BulletBody) -> tuple[Vec3, Vec3]:
        if isinstance(shape := body.colliders[0].spec.shape, TriangleMesh):
            return shape_bounds(shape)
        links = range(-1, len(body.links) - 1)
        return bounds(corner for link in links for corner in self.client.getAABB(body.uid, link))

    def _listed(self, a: BulletBody, b: BulletBody) -> bool:
        first, second = a.colliders[0].category, b.colliders[0].category
        if first.notices(second) and (first.sensor or second.sensor):
            return any(found[8] <= 0 for found in self.client.getClosestPoints(a.uid, b.uid, 0.0))
        return first.notices(second)

    def contact_changes(self) -> list[tuple[Collider, Collider, bool]]:
        before, now = self._reported, self._touching
        self._reported = now
        started = [(a, b, True) for a, b in now if (a, b) not in before]
        return [*started, *((a, b, False) for a, b in before if (a, b) not in now)]

    def contact(self, a: Collider, b: Collider) -> Contact | None:
        first, second = cast(BulletCollider, a), cast(BulletCollider, b)
        points = self._touching.get((first, second)) or [
            point._replace(normal=scale(point.normal, -1))
            for point in self._touching.get((second, first), ())
        ]
        return Contact(a, b, sum(point.impulse for point in points), points) if points else None

    def contact_impulse(self, a: Collider, b: Collider) -> float:
        contact = self.contact(a, b)
        return contact.impulse if contact else 0.0

    def contacts(self, collider: Collider) -> list[Contact]:
        others = (b if a is collider else a for a, b in self._touching if collider in (a, b))
        return [contact for other in others if (contact := self.contact(collider, other))]

    def close(self) -> None:
        self.client.close()
