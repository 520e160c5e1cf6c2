"""A physics world on Rapier."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import count
from operator import attrgetter
from typing import Any, cast

import rapier3d as rp

from ....base.geometry.shapes import Shape
from ....base.geometry.vectors import Pose, Vec3, lerp, scale
from ..specs import BodySpec, ColliderSpec, ContactPoint, JointSpec
from ..world import EVERYTHING, STATIC, Body, Collider, Contact, Filter, Hit, PhysicsJoint
from .bodies import RapierBody, RapierCollider, RapierJoint
from .shapes import clear_panics, collider_builder, is_panic, panic_error, shared_shape

# Rapier reads this at its first step. Scenes this small run fastest on one thread.
os.environ.setdefault("RAYON_NUM_THREADS", "1")

_BUILDERS = {
    "dynamic": rp.RigidBody.dynamic,
    "kinematic": rp.RigidBody.kinematic_position_based,
    "static": rp.RigidBody.fixed,
}
_LOADED_POINT_GAP_M = 0.02
_colliders_of = attrgetter("collider1", "collider2")
_ONLY_FIXED = rp.QueryFilter.only_fixed()
_query_shape = lru_cache(maxsize=64)(shared_shape)


class RapierWorld:
    """A physics world. `raw` is Rapier's own, for the controllers in this folder.

    With `clustering`, as in the game, Rapier knows only the sum of the impulses on a mesh or a
    compound, and `contact` shares it out evenly. Without it, each point has its own impulse.
    """

    engine = "rapier"

    def __init__(self, gravity: Vec3, clustering: bool = False) -> None:
        self.raw = rp.PhysicsWorld(gravity=gravity)
        self.raw.integration_parameters.contact_clustering = clustering
        self.raw.physics_pipeline.counters.disable()  # they read the clock dozens of times a step
        self.collider_of: dict[rp.ColliderHandle, RapierCollider] = {}
        self._body_ids: dict[rp.ColliderHandle, int] = {}
        self._events = rp.ChannelEventCollector()
        self.raw.event_handler = cast(Any, self._events)  # Rapier's stubs leave this class out
        self._watching_contacts = False
        self._queries = self.raw.query_pipeline
        self._narrow_phase = self.raw.narrow_phase
        self._ids = count()
        self._step_seconds = 0.0

    def add_body(self, spec: BodySpec, tag: Any = None) -> RapierBody:
        with clear_panics("adding a body"):
            builders = [collider_builder(collider) for collider in spec.colliders]
            handle = self.raw.add_body(
                _BUILDERS[spec.kind]()
                .position((spec.position, spec.rotation))
                .linear_damping(spec.linear_damping)
                .angular_damping(spec.angular_damping)
                .ccd_enabled(spec.ccd)
                .can_sleep(spec.can_sleep)
                .gravity_scale(spec.gravity_scale)
            )
            body = RapierBody(next(self._ids), spec, tag, handle, self.raw.rigid_bodies[handle])
            for collider, builder in zip(spec.colliders, builders, strict=True):
                self._attach(body, collider, builder)
        return body

    def remove_body(self, body: Body) -> None:
        body = cast(RapierBody, body)
        self._forget(body.colliders)
        body.colliders.clear()
        self.raw.remove_body(body.handle)

    def add_collider(self, body: Body, spec: ColliderSpec) -> RapierCollider:
        with clear_panics("adding a collider"):
            return self._attach(cast(RapierBody, body), spec, collider_builder(spec))

    def _attach(
        self, body: RapierBody, spec: ColliderSpec, builder: rp.ColliderBuilder
    ) -> RapierCollider:
        handle = self.raw.add_collider(builder, body.handle)
        collider = RapierCollider(body, spec, handle, self.raw.colliders[handle])
        body.colliders.append(collider)
        self.collider_of[handle] = collider
        self._body_ids[handle] = body.id
        if self._watching_contacts:
            _watch(collider)
        return collider

    def remove_collider(self, collider: Collider) -> None:
        collider = cast(RapierCollider, collider)
        collider.body.colliders.remove(collider)
        self._forget([collider])
        self.raw.remove_collider(collider.handle)

    def _forget(self, colliders: list[RapierCollider]) -> None:
        self._body_ids = dict(self._body_ids)  # `near_pairs` may still need the old ones
        for collider in colliders:
            del self.collider_of[collider.handle], self._body_ids[collider.handle]

    def add_joint(self, a: Body, b: Body, spec: JointSpec) -> RapierJoint:
        return RapierJoint(self.raw, cast(RapierBody, a), cast(RapierBody, b), spec)

    def remove_joint(self, joint: PhysicsJoint) -> None:
        self.raw.impulse_joints.remove(cast(RapierJoint, joint).handle)

    def step(self, seconds: float) -> Sequence[Body]:
        raw = self.raw
        if seconds != self._step_seconds:
            raw.integration_parameters.dt = self._step_seconds = seconds
        try:
            raw.step()
        except BaseException as error:
            if is_panic(error):
                raise panic_error("stepping", error) from None
            raise
        quarantine = raw.quarantine
        if quarantine.is_empty():
            return ()
        bodies, colliders = quarantine.bodies, quarantine.colliders
        lost = (
            collider.body
            for collider in self.collider_of.values()
            if collider.handle in colliders or collider.body.handle in bodies
        )
        return list(dict.fromkeys(lost))

    def refresh_queries(self) -> None:
        self.raw.update_query_pipeline()

    def query_filter(self, only: Filter) -> rp.QueryFilter | None:
        if only is EVERYTHING:
            return None
        if only is STATIC:
            return _ONLY_FIXED
        result = rp.QueryFilter.only_fixed() if only.static_only else rp.QueryFilter()
        if not only.sensors:
            result = result.exclude_sensors()
        if only.exclude is not None:
            result = result.exclude_rigid_body(cast(RapierBody, only.exclude).handle)
        if accept := only.accept:
            result = result.predicate(lambda handle, _: accept(self.collider_of[handle]))
        return result

    def cast_ray(
        self, origin: Vec3, direction: Vec3, reach: float, only: Filter = EVERYTHING
    ) -> Hit | None:
        ray, solid = rp.Ray(origin, direction), not only.hollow
        found = self._queries.cast_ray_and_get_normal(ray, reach, solid, self.query_filter(only))
        if found is None:
            return None
        handle, hit = found
        distance = hit.toi
        point = ray.point_at(distance).to_tuple()
        return Hit(self.collider_of[handle], distance, point, hit.normal.to_tuple())

    def cast_shape(
        self, shape: Shape, start: Pose, direction: Vec3, reach: float, only: Filter = EVERYTHING
    ) -> Hit | None:
        options = rp.ShapeCastOptions(max_time_of_impact=reach)
        found = self._queries.cast_shape(
            start, direction, _query_shape(shape), options, self.query_filter(only)
        )
        if found is None:
            return None
        handle, hit = found
        point, normal = hit.witness1.to_tuple(), hit.normal1.to_tuple()
        return Hit(self.collider_of[handle], hit.time_of_impact, point, normal)

    def overlaps(self, shape: Shape, pose: Pose, only: Filter = EVERYTHING) -> list[Collider]:
        found: list[Collider] = []

        def collect(handle: rp.ColliderHandle) -> bool:
            found.append(self.collider_of[handle])
            return True

        self._queries.intersect_shape(pose, _query_shape(shape), collect, self.query_filter(only))
        return found

    def near_pairs(self) -> Callable[[], set[tuple[int, int]]]:
        # Each pair is a copy with all its manifolds, which are cheapest to free at once.
        solids = self._narrow_phase.contact_pairs()
        sensors = self._narrow_phase.intersection_pairs()
        if not (solids or sensors):
            return set
        return partial(_body_pairs, list(map(_colliders_of, solids)), sensors, self._body_ids)

    def contact_changes(self) -> list[tuple[Collider, Collider, bool]]:
        if not self._watching_contacts:  # events that nobody drains would pile up
            self._watching_contacts = True
            for collider in self.collider_of.values():
                _watch(collider)
        events = self._events.drain_collision_events()
        if not events:
            return []
        known = self.collider_of
        return [
            (known[event.collider1], known[event.collider2], event.started)
            for event in events
            if not event.sensor and event.collider1 in known and event.collider2 in known
        ]

    def contact(self, a: Collider, b: Collider) -> Contact | None:
        first = cast(RapierCollider, a)
        pair = self._narrow_phase.contact_pair(first.handle, cast(RapierCollider, b).handle)
        return self._describe(first, pair) if pair else None

    def contact_impulse(self, a: Collider, b: Collider) -> float:
        first, second = cast(RapierCollider, a), cast(RapierCollider, b)
        pair = self._narrow_phase.contact_pair(first.handle, second.handle)
        return pair.total_impulse_magnitude() if pair else 0.0

    def contacts(self, collider: Collider) -> list[Contact]:
        first = cast(RapierCollider, collider)
        pairs = self._narrow_phase.contact_pairs_with(first.handle)
        return [contact for pair in pairs if (contact := self._describe(first, pair))]

    def _describe(self, first: RapierCollider, pair: rp.ContactPair) -> Contact | None:
        flipped = pair.collider1 != first.handle
        second = self.collider_of.get(pair.collider1 if flipped else pair.collider2)
        if second is None or not pair.has_any_active_contact:
            return None
        points = _solved_points(pair, self.raw.rigid_bodies) or _clustered_points(
            pair, second if flipped else first
        )
        if flipped:
            points = [point._replace(normal=scale(point.normal, -1)) for point in points]
        return Contact(first, second, pair.total_impulse_magnitude(), points)

    def close(self) -> None:
        self.raw.clear()


def _body_pairs(
    solids: list[tuple[rp.ColliderHandle, rp.ColliderHandle]],
    sensors: Sequence[tuple[rp.ColliderHandle, rp.ColliderHandle, bool]],
    ids: dict[rp.ColliderHandle, int],
) -> set[tuple[int, int]]:
    handles = solids + [(a, b) for a, b, intersecting in sensors if intersecting]
    pairs = [(ids[a], ids[b]) for a, b in handles if a in ids and b in ids]
    return {(a, b) if a < b else (b, a) for a, b in pairs if a != b}


def _watch(collider: RapierCollider) -> None:
    collider.raw.active_events = rp.ActiveEvents.COLLISION_EVENTS


def _solved_points(pair: rp.ContactPair, bodies: rp.RigidBodySet) -> list[ContactPoint]:
    points = []
    for manifold in pair.manifolds:
        data, touched = manifold.data, manifold.points
        for solved in data.solver_contacts:
            on_1, on_2 = data.solver_contact_world_points(solved, bodies)
            point = lerp(on_1.to_tuple(), on_2.to_tuple(), 0.5)
            impulse = touched[solved.contact_id].impulse
            points.append(ContactPoint(point, data.normal.to_tuple(), solved.dist, impulse))
    return points


def _clustered_points(pair: rp.ContactPair, first: RapierCollider) -> list[ContactPoint]:
    """The deepest points, sharing the pair's impulse, as the bindings hide clustered points."""
    found = [(point, manifold.local_n1) for manifold in pair.manifolds for point in manifold.points]
    deepest = min((point.dist for point, _ in found), default=0.0)
    found = [
        (point, normal) for point, normal in found if point.dist <= deepest + _LOADED_POINT_GAP_M
    ]
    pose, impulse = first.raw.position, pair.total_impulse_magnitude()
    return [
        ContactPoint(
            pose.transform_point(point.local_p1).to_tuple(),
            pose.transform_vector(normal).to_tuple(),
            point.dist,
            impulse / len(found),
        )
        for point, normal in found
    ]
