"""The upright skater: a capsule that rides, walks, jumps, falls and bumps into things."""

import math
from typing import NamedTuple

from .....base.geometry.shapes import Capsule
from .....base.geometry.vectors import (
    DOWN,
    IDENTITY,
    UP,
    ZERO,
    Pose,
    Vec3,
    add,
    add_scaled,
    axis_angle,
    compose,
    dot,
    heading_of,
    inverse,
    length,
    normalized,
    rotate,
    scale,
    sub,
    to_local,
    to_world,
)
from .....game.builds import TICK_SECONDS
from ....physics.character import Gait
from ....physics.specs import GRAVITY
from ....physics.world import SOLIDS, Collider, Hit
from ..anatomy import TOTAL_MASS_KG
from .controls import SkaterControls
from .gaits import along_plane, approach, facing, level, ride, walk
from .surroundings import Mirror, Surroundings

HEIGHT_M = 1.8
RADIUS_M = 0.3
SHAPE = Capsule(HEIGHT_M / 2 - RADIUS_M, RADIUS_M)
JUMP_SPEED_MPS = 3.5
CRASH_MPS = 9.0
"""A landing or a bump that changes the skater's speed by this much is a bail."""

SKIN_M = 0.02
GAIT = Gait(Capsule(SHAPE.half_height, RADIUS_M - SKIN_M), SKIN_M, math.radians(50))
WALKABLE_Y = math.cos(GAIT.steepest_slope_rad)
_STEP_M = 0.28
TURN_RAD_PER_S = 2.5
MAX_SPEED_MPS = 200.0
TAKE_OFF_MPS = 1.0
_KNEES_MPS2 = 25.0
"""The legs take a landing's speed off at this rate, so its force is spread over several ticks."""
_BOARD_GROUP, _VEHICLE_GROUP = 4, 8
"""The values of a body's `contact_group` that change what a bump does."""
_VEHICLE_CRASH_MPS = 9.0
_VEHICLE_LIMIT_SCALE = 0.35
_PROBE_HEIGHTS_M = (0.3, 0.6, 0.9, 1.2, 1.5)
_SQUEEZE_OUT_MPS = 1.0
_LOAD_IN_OWN_WEIGHTS = 4.0
"""The most load that the skater puts on a body. More would push a light one into the ground."""


class Bump(NamedTuple):
    """A push that the skater got during a step."""

    mirror: Mirror | None
    friction: float
    point: Vec3
    normal: Vec3
    impulse: Vec3
    velocity: Vec3
    """Relative to what was hit, before the push."""


class Footing(NamedTuple):
    """What the skater stands on."""

    mirror: Mirror | None
    """None on the map."""
    friction: float = 1.0
    normal: Vec3 = UP


class Mover:
    """The character controller. `position` is between the feet; `footing` is None in the air."""

    def __init__(self, surroundings: Surroundings, position: Vec3) -> None:
        self._surroundings = surroundings
        self.position = position
        self.heading = 0.0
        self.velocity = ZERO
        self.turn_rate = 0.0
        self.footing: Footing | None = Footing(None)
        self.support_impulse = scale(GRAVITY, -TOTAL_MASS_KG * TICK_SECONDS)
        """What the footing gave the skater in the last step."""
        self.landing_velocity = ZERO
        """Relative to the footing, in the step of a touchdown."""
        self.bumps: list[Bump] = []
        self.crashed = False
        """Whether a landing or a bump in the last step was too hard."""
        self.jumped = False
        self._tick_seconds = TICK_SECONDS
        self._platform: tuple[Mirror, Pose] | None = None
        self._carried_at = ZERO
        self._unabsorbed_mps = 0.0
        self._unchecked = True

    @property
    def centre(self) -> Vec3:
        return add_scaled(self.position, UP, HEIGHT_M / 2)

    @property
    def forward(self) -> Vec3:
        return facing(self.heading)

    @property
    def at_rest(self) -> bool:
        still = self.velocity == self.landing_velocity == ZERO and not self.turn_rate
        return still and self.footing is not None and not self._unabsorbed_mps and not self.bumps

    def place(self, position: Vec3, heading: float, velocity: Vec3) -> None:
        self.position, self.velocity = position, velocity
        self.heading = math.remainder(heading, math.tau)
        self.footing, self.bumps, self._platform = None, [], None
        self._carried_at = self.landing_velocity = ZERO
        self._unabsorbed_mps = self.turn_rate = 0.0
        self._unchecked = True

    def nudge(self, change: Vec3) -> None:
        self.velocity = approach(ZERO, add(self.velocity, change), MAX_SPEED_MPS)

    def jump(self) -> None:
        self.nudge(scale(UP, JUMP_SPEED_MPS))
        self._take_off()

    def turn(self, rad_per_s: float, dt: float) -> None:
        self.turn_rate = rad_per_s
        self.heading = math.remainder(self.heading + rad_per_s * dt, math.tau)

    def step(
        self,
        dt: float,
        controls: SkaterControls,
        on_board: bool,
        course: Vec3 | None,
        turn_rad_per_s: float = TURN_RAD_PER_S,
    ) -> None:
        """Move for `dt`. `course` is a horizontal velocity that replaces the controls."""
        self._begin_step()
        self._tick_seconds = dt
        self._ride_platform(dt, on_board)
        if self._unchecked or self._surroundings.mirrors:
            self._leave_solids(dt)
        if self._unchecked:
            self._unchecked = False
            self._find_footing(on_board)
        before = self.velocity
        if course is not None and course != ZERO:
            self.heading = math.atan2(course[0], course[2])
        self.turn(controls.turn * turn_rad_per_s, dt)
        self._drive(dt, controls, on_board, course)
        driven = sub(self.velocity, before)
        if self.footing and (
            self.jumped or dot(self.relative_velocity, self.footing.normal) > TAKE_OFF_MPS
        ):
            self._take_off()
        if self.footing:
            travel = scale(add(self.relative_velocity, level(self._carried_at)), dt)
        else:
            self.nudge(scale(GRAVITY, dt))
            travel = add_scaled(scale(self.velocity, dt), GRAVITY, -dt * dt / 2)
        if travel != ZERO:
            self._move(travel)
        self._find_footing(on_board)
        self._load_footing(driven, dt)
        mirror = self.footing and self.footing.mirror
        self._platform = (mirror, mirror.state.pose) if mirror and mirror.state else None

    def _begin_step(self) -> None:
        self._surroundings.cover(self.position)
        self.bumps, self.landing_velocity = [], ZERO
        self.crashed = self.jumped = False

    def _take_off(self) -> None:
        self.footing = None

    @property
    def relative_velocity(self) -> Vec3:
        return sub(self.velocity, self._carried_at)

    def _ride_platform(self, dt: float, on_board: bool) -> None:
        mirror = self.footing.mirror if self.footing else None
        if mirror and self._surroundings.mirrors.get(mirror.id) is not mirror:
            mirror = None
        if mirror and mirror.owner and not mirror.dynamic and not on_board:
            self._follow_pose(mirror)
        carried_at = mirror.velocity_at(self.position) if mirror else ZERO
        if mirror and mirror.state:
            self.velocity = add(self.relative_velocity, carried_at)
            self.heading += mirror.state.angvel[1] * dt
            # The platform has already moved, so it cannot be in the way.
            self.position = add_scaled(self.position, UP, carried_at[1] * dt)
        self._carried_at = carried_at

    def _follow_pose(self, mirror: Mirror) -> None:
        """Go along with a body that `set_pose` has moved. It has no velocity to pass on."""
        if self._platform and self._platform[0] is mirror and mirror.state:
            before, now = self._platform[1], mirror.state.pose
            if before != now:
                self.position = to_world(now, to_local(before, self.position))
                self.heading += heading_of(compose(now[1], inverse(before[1])))

    def _drive(
        self, dt: float, controls: SkaterControls, on_board: bool, course: Vec3 | None
    ) -> None:
        if self.footing is None:
            return
        normal, velocity = self.footing.normal, self.relative_velocity
        rising = dot(velocity, normal)
        if course is not None:
            velocity = (course[0], -dot(course, normal) / normal[1], course[2])
        else:
            axis = normal if on_board else UP
            velocity = rotate(axis_angle(axis, self.turn_rate * dt), velocity)
            velocity = (ride if on_board else walk)(velocity, self.forward, normal, controls, dt)
        if rising > TAKE_OFF_MPS:
            velocity = add_scaled(velocity, normal, rising)
        elif controls.jump:
            velocity = add_scaled(velocity, UP, JUMP_SPEED_MPS)
            self.jumped = True
        self.velocity = add(velocity, self._carried_at)

    def _move(self, travel: Vec3) -> None:
        world = self._surroundings.world
        # Grazing the ground stalls the controller. Finding the footing undoes each lift.
        lift = SKIN_M / 2 if self.footing else 0.0
        moved = world.move_capsule(GAIT, add_scaled(self.centre, UP, lift), travel)
        if steps := [
            h.point[1] for h in moved.hits if self._is_step(h.collider, h.point, h.normal)
        ]:
            lift = max(steps) - self.position[1] + 1.5 * SKIN_M
            lift = world.move_capsule(GAIT, self.centre, scale(UP, lift)).travel[1]
            moved = world.move_capsule(GAIT, add_scaled(self.centre, UP, lift), travel)
        self.position = add_scaled(add(self.position, moved.travel), UP, lift)
        for hit in moved.hits:
            if hit.normal[1] < WALKABLE_Y:
                self._collide(hit.collider, hit.point, self._as_wall(hit.normal))

    def _is_step(self, collider: Collider, point: Vec3, normal: Vec3) -> bool:
        """Whether a hit is a kerb to step onto. Rapier's own stepping fails on high ones."""
        mirror: Mirror | None = collider.body.tag
        kicked_away = mirror and mirror.inverse_mass(point, normal) * TOTAL_MASS_KG > 1
        if self.footing is None or normal[1] >= WALKABLE_Y or kicked_away:
            return False
        return point[1] - self.position[1] <= _STEP_M and self._top(point, normal) is not None

    def _top(self, point: Vec3, normal: Vec3) -> Hit | None:
        """The walkable surface just beyond a contact, whose own normal is tilted on an edge."""
        above = add_scaled(add_scaled(point, level(normal), -SKIN_M), UP, 0.1)
        top = self._surroundings.world.cast_ray(above, DOWN, 0.2, SOLIDS)
        return top if top and top.normal[1] >= WALKABLE_Y else None

    def _as_wall(self, normal: Vec3) -> Vec3:
        """The normal made horizontal on the ground, so that a steep face cannot lift the skater."""
        return normalized(level(normal), normal) if self.footing and normal[1] > 0 else normal

    def _collide(self, collider: Collider, point: Vec3, normal: Vec3) -> None:
        """Resolve a hit: the skater and the body share the closing speed by mass."""
        mirror: Mirror | None = collider.body.tag
        relative = sub(self.velocity, mirror.velocity_at(point)) if mirror else self.velocity
        closing = -dot(relative, normal)
        if closing <= 0:
            return
        yielding = level(normal) if self.footing and normal[1] < 0 else normal
        inverse_mass = dot(yielding, normal) / TOTAL_MASS_KG
        inverse_mass += mirror.inverse_mass(point, normal) if mirror else 0.0
        if inverse_mass <= 0:
            return
        strength = closing / inverse_mass
        self.velocity = add_scaled(self.velocity, yielding, strength / TOTAL_MASS_KG)
        group = mirror.contact_group if mirror else 0
        self.crashed |= _is_crash(group, closing, strength / TOTAL_MASS_KG)
        impulse = scale(normal, strength)
        self.bumps.append(Bump(mirror, collider.spec.friction, point, normal, impulse, relative))
        if mirror:
            self._surroundings.push(mirror, scale(normal, -strength), point)

    def _leave_solids(self, dt: float) -> None:
        """Push the capsule out of bodies, which do not collide with the skater by themselves."""
        for height in _PROBE_HEIGHTS_M:
            probe = add_scaled(self.position, UP, height)
            surface = self._surroundings.world.nearest_surface(probe, RADIUS_M - SKIN_M / 2)
            if surface is None:
                continue
            away = scale(sub(probe, surface.point), -1.0 if surface.inside else 1.0)
            depth = RADIUS_M + (length(away) if surface.inside else -length(away))
            normal = normalized(away, UP)
            if surface.inside and normal[1] < -WALKABLE_Y:
                normal, depth = UP, RADIUS_M
            if not surface.inside and self._is_step(surface.collider, surface.point, normal):
                continue
            mirror: Mirror | None = surface.collider.body.tag
            if normal[1] < WALKABLE_Y:
                self._collide(surface.collider, surface.point, normal)
            if mirror and mirror.dynamic and normal[1] < WALKABLE_Y:
                depth *= self._squeeze_out(mirror, surface.point, normal, depth / dt)
            yielding = level(normal) if self.footing and normal[1] < 0 else normal
            self.position = add_scaled(self.position, yielding, min(depth, RADIUS_M))

    def _squeeze_out(self, mirror: Mirror, point: Vec3, normal: Vec3, speed_mps: float) -> float:
        """Push a body out of the capsule. Returns the share of the overlap left to the skater."""
        inverse_mass = mirror.inverse_mass(point, normal)
        own_share = 1 / (1 + inverse_mass * TOTAL_MASS_KG)
        leaving = dot(sub(self.velocity, mirror.velocity_at(point)), normal)
        missing = min(speed_mps / 4, _SQUEEZE_OUT_MPS) * (1 - own_share) - leaving
        if missing > 0:
            self._surroundings.push(mirror, scale(normal, -missing / inverse_mass), point)
        return own_share

    def _find_footing(self, on_board: bool) -> None:
        was_standing, self.footing = self.footing is not None, None
        carried_at, self._carried_at = self._carried_at, ZERO
        world = self._surroundings.world
        reach = _STEP_M + 3 * SKIN_M if was_standing else 2 * SKIN_M
        hit = world.cast_shape(GAIT.capsule, (self.centre, IDENTITY), DOWN, reach, SOLIDS)
        if hit is None:
            return
        top = self._top(hit.point, hit.normal)
        normal = top.normal if top else hit.normal
        if normal[1] < WALKABLE_Y:
            return
        mirror: Mirror | None = hit.collider.body.tag
        moving_at = mirror.velocity_at(self.position) if mirror else ZERO
        relative = sub(self.velocity, carried_at if was_standing else moving_at)
        rising = dot(relative, normal)
        if rising > (TAKE_OFF_MPS if not was_standing or on_board else math.inf):
            return
        if not was_standing and rising > 0 and hit.distance > SKIN_M * 1.5:
            return
        x, y, z = self.position
        flat = top and min(normal[1], hit.normal[1]) > 0.999
        self.position = (x, top.point[1] if top and flat else y - hit.distance + SKIN_M, z)
        self.footing = Footing(mirror, hit.collider.spec.friction, normal)
        self._carried_at = carried_at if was_standing else moving_at
        self.velocity = add(along_plane(relative, normal), self._carried_at)
        self._absorb(-rising, None if was_standing else relative)

    def _absorb(self, speed_mps: float, landing_velocity: Vec3 | None) -> None:
        """Take up speed into the ground. `landing_velocity` is None if the skater was on it."""
        self.crashed |= speed_mps > CRASH_MPS
        if speed_mps > 0 and landing_velocity:
            self.landing_velocity = landing_velocity
            self._unabsorbed_mps += speed_mps

    def _load_footing(self, driven: Vec3, dt: float) -> None:
        if self.footing is None:
            self.support_impulse, self._unabsorbed_mps = ZERO, 0.0
            return
        absorbed = min(self._unabsorbed_mps, _KNEES_MPS2 * dt)
        self._unabsorbed_mps -= absorbed
        change = add_scaled(add_scaled(driven, GRAVITY, -dt), self.footing.normal, absorbed)
        self.support_impulse = scale(change, TOTAL_MASS_KG)
        mirror = self.footing.mirror
        if mirror and mirror.dynamic:
            bearable = (
                _LOAD_IN_OWN_WEIGHTS * -GRAVITY[1] * dt / mirror.inverse_mass(self.position, UP)
            )
            weight = min(self.support_impulse[1], bearable)
            self._surroundings.push(mirror, scale(DOWN, weight), self.position)


def _is_crash(contact_group: int, closing_mps: float, speed_change_mps: float) -> bool:
    if contact_group == _VEHICLE_GROUP:
        limit = CRASH_MPS * _VEHICLE_LIMIT_SCALE
        return closing_mps > _VEHICLE_CRASH_MPS or speed_change_mps > limit
    return contact_group != _BOARD_GROUP and speed_change_mps > CRASH_MPS
