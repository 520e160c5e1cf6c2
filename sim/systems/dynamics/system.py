"""The one physics world that all API 2 mods share."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from ....base.geometry.vectors import Pose, Vec3, lerp, nlerp
from ....game.errors import Refusal
from ...core.commands import Command
from ...core.host import Host
from ...core.system import SnapshotFields, System
from ...physics.specs import BodySpec, BodyState, ColliderSpec
from ...physics.tiled_world import TILES_NOTE, world_with_ground
from ...physics.world import STATIC, Body, Filter, Hit, PhysicsWorld, substep_count
from .impacts import ImpactTracker
from .mod_body import ModBody, Replica
from .physics_field import GROUND, NO_BODIES, Pairs, PhysicsField
from .remote_skaters import RemoteSkaters, SkaterRecords

_MAX_GLIDE_M = 5.0


class Dynamics(System):
    """Holds the bodies, steps them, and shows each mod its own."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.on_remove: list[Callable[[str, str], None]] = []
        """Called with the mod and the key of each `physics_remove`, before the body goes."""
        self.after_substep: list[Callable[[float], None]] = []
        self.revision = 0
        """Rises when a body is added, removed, placed or reshaped."""
        self._scene: _Scene | None = None
        self._empty()

    def _empty(self) -> None:
        self.bodies: dict[tuple[str, str], ModBody] = {}
        self.replicas: list[Replica] = []
        self.remote_skaters: SkaterRecords = {}
        """Those of the other players that are solid."""
        self.overlapping_player: frozenset[int] = frozenset()
        """The ids of the bodies that the skater touches."""
        self.moving = False
        """Some body moved in the last tick."""
        self.has_stepped = False
        self.removed_by: dict[tuple[str, str], Command] = {}
        """The `physics_remove` of each body that has gone since the last step."""
        self._owned: dict[str, dict[str, ModBody]] = {}
        self._dynamic: dict[int, ModBody] = {}
        self._shown_overlapping = self.overlapping_player
        self._pairs: tuple[Pairs, Pairs] = (set, set)
        """After the last step but one, and after the last."""

    @property
    def scene(self) -> "_Scene":
        """The world, built at first use so that a mod without bodies loads no engine."""
        if self._scene is None:
            self._scene = _Scene(self.host, self.remote_skaters)
        return self._scene

    @property
    def world(self) -> PhysicsWorld:
        return self.scene.world

    @property
    def ground(self) -> Body:
        return self.scene.ground

    def ground_ray(self, origin: Vec3, direction: Vec3, reach: float) -> Hit | None:
        """The nearest hit on the map alone, along a unit `direction`."""
        scene = self.scene
        world, ground = scene.world, scene.ground
        hit = world.cast_ray(origin, direction, reach, STATIC)
        if hit is None or hit.collider.body is ground:
            return hit
        only_ground = Filter(static_only=True, accept=lambda collider: collider.body is ground)
        return world.cast_ray(origin, direction, reach, only_ground)

    def owned_by(self, mod: str) -> Mapping[str, ModBody]:
        """A mod's bodies by key. The mapping never changes, so a snapshot can keep it."""
        return self._owned.get(mod, {})

    def find(self, mod: str, key: str) -> ModBody | None:
        return self.bodies.get((mod, key))

    def require(self, mod: str, key: str) -> ModBody:
        record = self.bodies.get((mod, key))
        if record is not None:
            return record
        help_text = "spawn it first; bodies are lost when the map changes and when the mod reloads"
        if removal := self.removed_by.get((mod, key)):
            file, line = self.reporter.locate(mod, removal.line)
            help_text = (
                f"{file}:{line} removed it, and the game applies a callback's removals first"
            )
        raise Refusal(f"unknown body {key}", help_text)

    def add(self, record: ModBody) -> None:
        self.bodies[record.mod, record.key] = record
        self._owned[record.mod] = {**self.owned_by(record.mod), record.key: record}
        if record.kind == "dynamic":
            self._dynamic[record.id] = record
        self.revision += 1

    def remove(self, record: ModBody) -> None:
        del self.bodies[record.mod, record.key]
        owned = self.owned_by(record.mod).items()
        self._owned[record.mod] = {key: other for key, other in owned if other is not record}
        self._dynamic.pop(record.id, None)
        record.mark_removed()
        self.scene.remove(record.body)
        self.revision += 1

    def add_replica(self, colliders: tuple[ColliderSpec, ...], pose: Pose, label: str) -> Replica:
        replica = Replica(self.world.add_body(BodySpec("kinematic", colliders, *pose)), label)
        self.replicas.append(replica)
        self.revision += 1
        return replica

    def move_replica(self, replica: Replica, pose: Pose) -> None:
        """Travel there over the next tick, pushing what is in the way. A long jump teleports."""
        if replica in self.replicas:
            if math.dist(replica.body.pose()[0], pose[0]) > _MAX_GLIDE_M:
                replica.body.set_pose(*pose)
            replica.target = pose

    def remove_replica(self, replica: Replica) -> None:
        if replica in self.replicas:
            self.replicas.remove(replica)
            self.scene.remove(replica.body)
            self.revision += 1

    def mod_snapshot(self, mod: str, fields: SnapshotFields) -> None:
        if self.overlapping_player != self._shown_overlapping:
            self._shown_overlapping = self.overlapping_player
            for record in self.bodies.values():
                record.show_overlap(record.id in self.overlapping_player)
        owned = self._owned.get(mod)
        fields["physics"] = PhysicsField(owned, self._pairs) if owned else NO_BODIES

    def step(self, dt: float) -> None:
        self.has_stepped = True
        scene = self._scene
        if scene is None:
            return
        self.removed_by.clear()
        for record in self._dynamic.values():
            record.before_step()
        scene.place_skaters(self.remote_skaters)
        count = substep_count(dt)
        for done in range(count):
            if self.replicas:
                self._glide(1 / (count - done))
            for broken in scene.world.step(dt / count):
                self._give_up_on(broken)
            scene.impacts.after_step(_state_before)
            for hook in self.after_substep:
                hook(dt / count)
        self.moving = sum(map(ModBody.after_step, self._dynamic.values())) > 0
        self._pairs = (self._pairs[1], scene.near_pairs())
        if self.host.map.water:
            scene.impacts.end_tick((r.body, r.state) for r in self._dynamic.values())

    def _glide(self, share: float) -> None:
        for replica in self.replicas:
            if replica.target is not None:
                (position, rotation), (there, turned) = replica.body.pose(), replica.target
                replica.body.move_to(lerp(position, there, share), nlerp(rotation, turned, share))
                if share == 1:
                    replica.target = None

    def _give_up_on(self, body: Body) -> None:
        record = body.tag
        if isinstance(record, ModBody) and not record.removed:
            self.remove(record)
            refusal = Refusal(
                f"the physics engine disabled body {record.key}, whose motion overflowed",
                "look for a force, an impulse or a joint that is far too strong for its mass",
            )
            self.host.fail(record.placed_by, refusal)

    def release(self, mod: str) -> None:
        for record in self.owned_by(mod).values():
            self.remove(record)

    def change_world(self) -> None:
        for record in self.bodies.values():
            record.mark_removed()
        if self._scene is not None:
            self._scene.world.close()
            self._scene = None
        self.revision += 1
        self._empty()

    def state(self) -> bytes:
        return b"".join([r.snapshot().data for r in self._dynamic.values()]) if self.bodies else b""

    def describe(self, mod: str) -> dict[str, Any]:
        return {"bodies": {key: r.describe() for key, r in sorted(self.owned_by(mod).items())}}


class _Scene:
    """An engine's world with the map in it."""

    def __init__(self, host: Host, skaters: SkaterRecords) -> None:
        self.world, self.ground = world_with_ground(host.options.engine, host.map, GROUND)
        if host.map.tiles:
            host.reporter.approximate(TILES_NOTE)
        self.impacts = ImpactTracker(self.world, host.map, host.reporter.add, _involves_a_mod)
        self._skaters = RemoteSkaters(self.world)
        self.place_skaters(skaters)
        self.world.refresh_queries()

    def place_skaters(self, skaters: SkaterRecords) -> None:
        if skaters or self._skaters.capsules:
            for gone in self._skaters.place(skaters):
                self.remove(gone.body)

    def near_pairs(self) -> Pairs:
        pairs, hidden = self.world.near_pairs(), self._skaters.ids
        return (lambda: {pair for pair in pairs() if hidden.isdisjoint(pair)}) if hidden else pairs

    def remove(self, body: Body) -> None:
        self.impacts.forget(body)
        self.world.remove_body(body)
        body.tag = None


def _state_before(body: Body) -> BodyState:
    record = body.tag
    return record.state if isinstance(record, ModBody) else body.state()


def _involves_a_mod(a: Body, b: Body) -> bool:
    return isinstance(a.tag, ModBody) or isinstance(b.tag, ModBody)
