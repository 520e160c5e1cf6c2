"""The physics functions that answer at once. A None is Lua's nil."""

from collections.abc import Mapping
from functools import cached_property

from ....base.geometry.vectors import (
    Vec3,
    add_scaled,
    cross,
    dot,
    length,
    normalized,
    rotate,
    scale,
    sub,
    to_world,
)
from ....game.codes.sim import QUERY_OUT_OF_RANGE
from ....game.errors import Refusal
from ....game.numbers import f32
from ...core.commands import Command, Handler
from ...core.system import System
from ...lua.wire import Layout
from ...physics.specs import GRAVITY
from ...physics.world import EVERYTHING, Filter, Hit, apply_inertia
from .mod_body import ModBody
from .physics_field import GROUND
from .system import Dynamics

_MIN_DIRECTION_LENGTH = 1e-6
_RECAST_SKIP_M = 0.15
_MAX_CASTS = 16
_GLANCING = 0.1  # a spring that meets a surface more flatly than this is treated as at this angle

_GROUND_HIT = Layout(body=(GROUND,), point=3, normal=3, toi=1)
_SPRING = Layout(
    in_contact=bool,
    point=3,
    normal=3,
    hard_point=3,
    direction_ws=3,
    suspension_length=1,
    load=1,
    relative_velocity=1,
)


class Queries(System):
    @cached_property
    def _dynamics(self) -> Dynamics:
        return self.host.system(Dynamics)

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "physics.raycast": self._raycast,
            "physics.velocity_at": self._velocity_at,
            "physics.effective_inv_mass": self._effective_inv_mass,
            "physics.local_ang_accel_impulse": self._local_ang_accel_impulse,
            "physics.spring_ray": self._spring_ray,
        }

    def _in_range(self, query: Command) -> bool:
        if query.in_range:
            return True
        try:
            self.host.sdk.check_execution(query.kind, query.fields)
        except Refusal as refusal:
            self.reporter.warn(QUERY_OUT_OF_RANGE, refusal.help, query)
            return False
        return True

    def _cast(
        self, origin: Vec3, direction: Vec3, reach: float, only: Filter = EVERYTHING
    ) -> Hit | None:
        """Cast a ray. As in the game, it hits nothing until the world has stepped once."""
        dynamics = self._dynamics
        return (
            dynamics.world.cast_ray(origin, direction, reach, only)
            if dynamics.has_stepped
            else None
        )

    def _raycast(self, query: Command) -> object:
        if not self._in_range(query):
            return None
        fields = query.fields
        origin, options = fields["origin"], fields["options"]
        direction, reach = normalized(fields["direction"]), options["max_distance"]
        if options["filter"] == GROUND:
            hit = self._dynamics.ground_ray(origin, direction, reach)
        else:
            hit = self._cast_past(query.mod, options["exclude"], origin, direction, reach)
        if hit is None:
            return None
        if hit.collider.body.tag is GROUND:
            (x, y, z), (nx, ny, nz) = hit.point, hit.normal
            data = _GROUND_HIT.to_bytes(0, x, y, z, nx, ny, nz, hit.distance)
            return _GROUND_HIT.from_bytes(data)
        name = _own_key(query.mod, hit)
        return {"body": name, "point": hit.point, "normal": hit.normal, "toi": hit.distance}

    def _cast_past(
        self, mod: str, excluded: tuple[str, ...], origin: Vec3, direction: Vec3, reach: float
    ) -> Hit | None:
        """Cast past excluded bodies. As in the game, the distance counts from the last one."""
        for _ in range(_MAX_CASTS):
            hit = self._cast(origin, direction, reach)
            if hit is None or _own_key(mod, hit) not in excluded:
                return hit
            reach -= hit.distance + _RECAST_SKIP_M
            if reach <= 1e-4:
                break
            origin = add_scaled(hit.point, direction, _RECAST_SKIP_M)
        return None

    def _velocity_at(self, query: Command) -> Vec3 | None:
        record = self._dynamics.find(query.mod, query.fields["key"])
        return record.body.velocity_at(query.fields["point"]) if record else None

    def _effective_inv_mass(self, query: Command) -> float | None:
        record = self._dynamics.find(query.mod, query.fields["key"])
        if record is None:
            return None
        if record.kind != "dynamic":
            return 0.0
        direction = query.fields["direction"]
        if not length(direction) > _MIN_DIRECTION_LENGTH:
            return None
        arm = sub(query.fields["point"], record.body.center_of_mass())
        lever = cross(arm, normalized(direction))
        return f32(1 / record.mass + dot(lever, apply_inertia(record.body, lever, inverse=True)))

    def _dynamic_body(self, query: Command) -> ModBody | None:
        record = self._dynamics.find(query.mod, query.fields["key"])
        return record if self._in_range(query) and record and record.kind == "dynamic" else None

    def _local_ang_accel_impulse(self, query: Command) -> list[float] | None:
        record = self._dynamic_body(query)
        if record is None:
            return None
        change = rotate(record.rotation, scale(query.fields["local_accel"], query.fields["dt"]))
        return [f32(part) for part in apply_inertia(record.body, change)]

    def _spring_ray(self, query: Command) -> object:
        record = self._dynamic_body(query)
        if record is None:
            return None
        options, body = query.fields["options"], record.body
        rest, travel = options["rest_length"], options["max_travel"]
        mount = to_world(record.pose, options["local_origin"])
        along = rotate(record.rotation, normalized(options["local_direction"]))
        reach = rest + travel + options["contact_radius"]
        start = add_scaled(mount, along, -travel)
        hit = self._cast(start, along, reach + travel, Filter(exclude=body, hollow=True))
        if hit is None:
            end = add_scaled(mount, along, reach)
            return _spring(False, *end, *scale(along, -1), *mount, *along, rest, 0, 0)
        stretched = hit.distance - travel - options["contact_radius"]
        stretched = min(max(stretched, rest - travel), rest + travel)
        facing = -dot(hit.normal, along)
        leverage = 1 / max(facing, _GLANCING)
        rate = leverage * dot(hit.normal, body.velocity_at(hit.point)) if facing > _GLANCING else 0
        damping = options["compression" if rate < 0 else "relaxation"]
        force = options["stiffness"] * (rest - stretched) * leverage - damping * rate
        quarter_weight = record.mass * -GRAVITY[1] / 4
        load = min(max(force, quarter_weight), options["max_force"])
        record.push_unseen(scale(hit.normal, load * options["dt"]), hit.point)
        return _spring(True, *hit.point, *hit.normal, *mount, *along, stretched, load, rate)


def _own_key(mod: str, hit: Hit) -> str | None:
    record = hit.collider.body.tag
    return record.key if isinstance(record, ModBody) and record.mod == mod else None


def _spring(in_contact: bool, *numbers: float) -> object:
    try:
        return _SPRING.pack(in_contact, *numbers)
    except OverflowError:
        return _SPRING.pack(in_contact, *map(f32, numbers))
