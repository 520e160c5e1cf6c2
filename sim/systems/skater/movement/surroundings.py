"""The skater's world: the map and mirrors of the mods' bodies that are within reach."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from .....base.geometry.shapes import Capsule, shape_bounds
from .....base.geometry.vectors import ZERO, Pose, Vec3, add, cross, dot, length, sub
from ....maps.game_map import GameMap
from ....physics.character import SCENERY_GROUP, CharacterWorld
from ....physics.engines import new_character_world
from ....physics.specs import ALL_GROUPS, BodySpec, BodyState, ColliderSpec
from ....physics.world import Body, apply_inertia
from ...dynamics.mod_body import SKATER_GROUP, ModBody
from ...dynamics.system import Dynamics

SOLID_TOLERANCE_M = 0.025
_PATCH_TRAVEL_M = 16.0
_MOD_BODY_GROUP = 0x1


@dataclass(eq=False)
class Mirror:
    """A copy of a mod's body in the skater's world, and the tag of that copy."""

    owner: ModBody | None
    """None for a copy of another player's body."""
    id: int
    colliders: tuple[ColliderSpec, ...]
    solid: bool
    body: Body
    state: BodyState | None = None

    @property
    def dynamic(self) -> bool:
        return self.owner is not None and self.owner.kind == "dynamic"

    @property
    def contact_group(self) -> int:
        return self.owner.description["contact_group"] if self.owner else 0

    def inverse_mass(self, point: Vec3, direction: Vec3) -> float:
        """The speed that a unit impulse at `point` gives that point."""
        if not self.dynamic:
            return 0.0
        arm = cross(sub(point, self.body.center_of_mass()), direction)
        turning = dot(arm, apply_inertia(self.body, arm, inverse=True))
        return 1 / self.body.mass_properties().mass + turning

    def velocity_at(self, point: Vec3) -> Vec3:
        if self.dynamic:
            return self.body.velocity_at(point)
        if self.state is None:
            return ZERO
        return add(self.state.linvel, cross(self.state.angvel, sub(point, self.state.position)))


class Surroundings:
    """The skater's physics world, which is built once the skater moves or a body comes near."""

    def __init__(self, game_map: GameMap, relied_on: Callable[[], None]) -> None:
        self.map = game_map
        self._relied_on = relied_on
        self._world: CharacterWorld | None = None
        self._ground: Body | None = None
        self._ground_centre: Vec3 | None = None
        self._radii: dict[int, tuple[tuple[ColliderSpec, ...], float]] = {}
        self._revision = -1
        self.mirrors: dict[int, Mirror] = {}

    @property
    def world(self) -> CharacterWorld:
        if self._world is None:
            self._world = new_character_world()
        return self._world

    def cover(self, point: Vec3) -> None:
        """Load the part of the map around `point`."""
        if (
            self._ground_centre
            and math.dist(point[::2], self._ground_centre[::2]) < _PATCH_TRAVEL_M
        ):
            return
        from .ground import ground_patch

        if self._ground:
            self.world.remove_body(self._ground)
        self._ground, self._ground_centre = None, point
        if patch := ground_patch(self.map, point):
            collider = ColliderSpec(patch, friction=1.0, membership=SCENERY_GROUP)
            self._ground = self.world.add_body(BodySpec("static", (collider,)))
        self.world.refresh_queries()

    def may_change(self, dynamics: Dynamics, *, moved: bool) -> bool:
        """Whether `mirror` could have anything to do, for a skater who has or has not moved."""
        stirred = dynamics.moving or dynamics.replicas or (moved and dynamics.bodies)
        return bool(stirred) or dynamics.revision != self._revision

    def mirror(self, dynamics: Dynamics, centre: Vec3, reach: float) -> bool:
        """Copy the bodies within `reach`, and tell whether any of them changed."""
        if dynamics.revision != self._revision:
            self._revision = dynamics.revision
            self._radii = {
                body.id: self._radius(body.id, body.colliders) for body in dynamics.bodies.values()
            }
        changed, near, radii, x = False, set(), self._radii, centre[0]
        for body in dynamics.bodies.values():
            state, limit = body.state, reach + radii[body.id][1]
            if -limit < state.position[0] - x < limit and math.dist(state.position, centre) < limit:
                near.add(body.id)
                changed |= self._copy(body, body.id, body.colliders, state)
        for replica in dynamics.replicas:
            key = -replica.body.id
            radii[key] = self._radius(key, replica.colliders)
            if _admits_skater(replica.colliders[0]) and (
                math.dist(replica.state.position, centre) < reach + radii[key][1]
            ):
                near.add(key)
                changed |= self._copy(None, key, replica.colliders, replica.state)
        for key in [key for key in self.mirrors if key not in near]:
            self.world.remove_body(self.mirrors.pop(key).body)
            changed = True
        if changed:
            self.world.refresh_queries()
        return changed

    def _radius(
        self, key: int, colliders: tuple[ColliderSpec, ...]
    ) -> tuple[tuple[ColliderSpec, ...], float]:
        known = self._radii.get(key)
        if known and known[0] is colliders:
            return known
        return colliders, max(length(c.offset) + _farthest_corner(c) for c in colliders)

    def _copy(
        self, owner: ModBody | None, key: int, colliders: tuple[ColliderSpec, ...], state: BodyState
    ) -> bool:
        mirror = self.mirrors.get(key)
        if mirror is None or mirror.colliders is not colliders:
            if mirror:
                self.world.remove_body(mirror.body)
            mirror = self.mirrors[key] = self._new_mirror(owner, key, colliders)
        elif mirror.state == state:
            return False
        mirror.state = state
        set_state(mirror.body, state)
        return True

    def _new_mirror(
        self, owner: ModBody | None, key: int, colliders: tuple[ColliderSpec, ...]
    ) -> Mirror:
        solid = owner is None or owner.solid_to_skater
        copies = [
            replace(c, mass=0.0, sensor=not solid, membership=SCENERY_GROUP, filter=ALL_GROUPS)
            for c in colliders
        ]
        dynamic = owner is not None and owner.kind == "dynamic"
        if owner and dynamic:
            copies[0] = replace(copies[0], mass=owner.body.mass_properties())
        spec = BodySpec("dynamic" if dynamic else "static", tuple(copies), gravity_scale=0.0)
        body = self.world.add_body(spec)
        body.tag = Mirror(owner, key, colliders, solid, body)
        return body.tag

    def restore_mirrors(self) -> None:
        """Undo what a step of the skater's world did to the copies."""
        for mirror in self.mirrors.values():
            if mirror.dynamic and mirror.state:
                set_state(mirror.body, mirror.state)
        if self.mirrors:
            self.world.refresh_queries()

    def push(self, mirror: Mirror, impulse: Vec3, point: Vec3) -> None:
        """Pass one of the skater's pushes on to a mod's body."""
        if mirror.owner and mirror.dynamic:
            self._relied_on()
            mirror.body.apply_impulse(impulse, point)
            mirror.state = mirror.body.state()
            mirror.owner.edit().apply_impulse(impulse, point)

    def overlapping(self, shapes: Iterable[tuple[str, Capsule, Pose]]) -> frozenset[int]:
        """The ids of the mod bodies that meet `shapes`, whatever their masks."""
        found: set[int] = set()
        for _, capsule, pose in shapes:
            padded = Capsule(capsule.half_height, capsule.radius + SOLID_TOLERANCE_M)
            near = self._owners(padded, pose)
            found.update(owner.id for owner in near if not owner.sensor)
            if any(owner.sensor for owner in near):
                found.update(owner.id for owner in self._owners(capsule, pose))
        return frozenset(found)

    def _owners(self, capsule: Capsule, pose: Pose) -> Sequence[ModBody]:
        tags = (collider.body.tag for collider in self.world.overlaps(capsule, pose))
        return [mirror.owner for mirror in tags if mirror and mirror.owner]


def set_state(body: Body, state: BodyState) -> None:
    body.set_pose(state.position, state.rotation)
    body.set_linvel(state.linvel)
    body.set_angvel(state.angvel)


def _admits_skater(collider: ColliderSpec) -> bool:
    masks = collider.membership & _MOD_BODY_GROUP and collider.filter & SKATER_GROUP
    return bool(masks) and not collider.sensor


def _farthest_corner(collider: ColliderSpec) -> float:
    low, high = shape_bounds(collider.shape)
    return math.hypot(*(max(-a, b) for a, b in zip(low, high, strict=True)))
