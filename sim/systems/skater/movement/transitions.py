"""The skater on a board that tilts with the ground, through transitions up to vertical.

On gentle slopes the upright capsule does the moving. On steep ones a ball of the same radius takes
its place, since a ball is the same whichever way it leans.
"""

import math

from .....base.geometry.shapes import Sphere
from .....base.geometry.vectors import (
    FORWARD,
    IDENTITY,
    UP,
    ZERO,
    Quat,
    Vec3,
    add,
    add_scaled,
    compose,
    dot,
    from_heading,
    length,
    normalized,
    rotate,
    rotation_between,
    scale,
    sub,
    unrotate,
)
from ....physics.world import SOLIDS, Hit
from .capsule import (
    GAIT,
    RADIUS_M,
    SKIN_M,
    TAKE_OFF_MPS,
    TURN_RAD_PER_S,
    WALKABLE_Y,
    Footing,
    Mover,
)
from .controls import SkaterControls
from .gaits import along_plane, approach, level
from .surroundings import Surroundings

_BALL = Sphere(RADIUS_M - SKIN_M)
_STEEP_Y = math.cos(math.radians(25))
_VERTICAL_Y = math.cos(math.radians(70))
_OVERHANG_Y = -0.1
_SMOOTH_CREASE = math.cos(math.radians(15))
"""Facets that differ by less stand for a curve, and cost no speed."""
_SHARPEST_CREASE = math.cos(math.radians(40))
_STRIDE_M = 0.1
_WHEEL_REACH_M = 0.06
_LIP_M = 0.1
"""An edge that stands out less than this, such as a coping, is rolled over."""
_LIP_CLEARANCE_M = 0.06
_CHEST_M = 0.9
_LEVELLING_PER_SECOND = 2.5
_GRIND_LIFT_M = 0.2


class Rider(Mover):
    """A `Mover` with a board. `up` is the board's, and `heading` is measured about it."""

    def __init__(self, surroundings: Surroundings, position: Vec3) -> None:
        super().__init__(surroundings, position)
        self.up = UP
        self.in_vert_air = False
        """The skater left a vertical wall, and will come back down it."""
        self._tilts = False
        self._on_ball = False

    @property
    def feet(self) -> Vec3:
        if self.up == UP:
            return self.position
        return add_scaled(self._ball, self.up, -RADIUS_M)

    @property
    def rotation(self) -> Quat:
        yaw = from_heading(self.heading)
        return yaw if self.up == UP else compose(rotation_between(UP, self.up), yaw)

    @property
    def forward(self) -> Vec3:
        return super().forward if self.up == UP else rotate(self.rotation, FORWARD)

    @property
    def _ball(self) -> Vec3:
        return add_scaled(self.position, UP, RADIUS_M)

    def place(self, position: Vec3, heading: float, velocity: Vec3) -> None:
        super().place(position, heading, velocity)
        self.stand_upright()

    def stand_upright(self) -> None:
        self.up, self.in_vert_air = UP, False

    def step(
        self,
        dt: float,
        controls: SkaterControls,
        on_board: bool,
        course: Vec3 | None,
        turn_rad_per_s: float = TURN_RAD_PER_S,
    ) -> None:
        self._tilts = on_board and course is None
        self._on_ball = bool(self._tilts and self.footing and self.footing.normal[1] < _STEEP_Y)
        if self._on_ball:
            controls = controls._replace(forward=0.0)  # no foot comes down on a steep wall
        elif self.footing and self.footing.normal[1] < WALKABLE_Y:
            self.footing = None
        super().step(dt, controls, on_board, course, turn_rad_per_s)
        if not self._tilts:
            self.stand_upright()
        elif self.footing:
            self.in_vert_air = False
            self._tilt(self.footing.normal)
        elif self.up != UP and not self.in_vert_air:
            self._tilt(normalized(approach(self.up, UP, _LEVELLING_PER_SECOND * dt)))

    def face_travel(self) -> None:
        """Line the board up with its velocity, nose or tail first as is nearer."""
        x, _, z = unrotate(rotation_between(UP, self.up), self.relative_velocity)
        if math.hypot(x, z) > TAKE_OFF_MPS:
            off = math.remainder(math.atan2(x, z) - self.heading, math.pi)
            self.heading = math.remainder(self.heading + off, math.tau)

    def perch(self, feet: Vec3, velocity: Vec3) -> None:
        """Be on a rail, which takes the place of this tick's step."""
        self._begin_step()
        self.stand_upright()
        self.position, self.velocity, self.footing = feet, velocity, Footing(None)
        self._carried_at = ZERO
        self._load_footing(ZERO, self._tick_seconds)

    def is_blocked(self, direction: Vec3, distance: float) -> bool:
        """Whether something stands in the way of a skater who is on a rail."""
        start = add_scaled(self.centre, UP, _GRIND_LIFT_M), IDENTITY
        world = self._surroundings.world
        hit = world.cast_shape(GAIT.capsule, start, direction, distance + SKIN_M, SOLIDS)
        return hit is not None and dot(hit.normal, direction) < 0

    def _tilt(self, up: Vec3) -> None:
        """Lean the board without turning it about its own up."""
        up = UP if up[1] > 1 - 1e-8 else up
        if up != self.up:
            forward = rotate(rotation_between(self.up, up), self.forward)
            x, _, z = unrotate(rotation_between(UP, up), forward)
            self.up, self.heading = up, math.atan2(x, z)

    def _take_off(self) -> None:
        super()._take_off()
        if self._on_ball and self.up[1] < _VERTICAL_Y and self.velocity[1] > 0:
            outward = normalized(level(self.up))
            self.velocity = along_plane(self.velocity, outward)
            self.position = add_scaled(self.position, outward, _LIP_CLEARANCE_M)
            self.in_vert_air = True
        self._on_ball = False

    def _move(self, travel: Vec3) -> None:
        if not self._on_ball:
            return super()._move(travel)
        strides = math.ceil(length(travel) / _STRIDE_M)
        for left in range(strides, 0, -1):
            if not self._on_ball:
                return super()._move(scale(self.velocity, self._tick_seconds * left / strides))
            self._roll(scale(self.velocity, self._tick_seconds / strides))
            self._follow_surface()
        return None

    def _roll(self, travel: Vec3) -> None:
        direction, distance = normalized(travel), length(travel)
        chest = add_scaled(self._ball, self.up, _CHEST_M)
        hit = self._sweep(self._ball, direction, distance)
        if hit and not self._is_face(hit) and dot(sub(hit.point, self.feet), self.up) < _LIP_M:
            hit = None
        wall = self._sweep(chest, direction, distance) if hit is None else None
        if stop := hit or wall:
            distance = max(stop.distance - SKIN_M, 0.0)
        self.position = add_scaled(self.position, direction, distance)
        if hit and self._can_ride(hit):
            self._stand_on(hit)
        elif stop:
            self._collide(stop.collider, stop.point, stop.normal)

    def _sweep(self, centre: Vec3, direction: Vec3, distance: float) -> Hit | None:
        world = self._surroundings.world
        hit = world.cast_shape(_BALL, (centre, IDENTITY), direction, distance, SOLIDS)
        return hit if hit and dot(hit.normal, direction) < 0 else None

    def _is_face(self, hit: Hit) -> bool:
        """Whether a contact is with the flat of a surface, and not with an edge."""
        above = add_scaled(hit.point, hit.normal, SKIN_M)
        inward = scale(hit.normal, -1)
        face = self._surroundings.world.cast_ray(above, inward, 2 * SKIN_M, SOLIDS)
        return face is not None and dot(face.normal, hit.normal) > 0.995

    def _can_ride(self, hit: Hit) -> bool:
        gentle = dot(hit.normal, self.up) > _SHARPEST_CREASE and hit.normal[1] > _OVERHANG_Y
        return gentle or hit.normal[1] >= WALKABLE_Y

    def _follow_surface(self) -> None:
        """Keep the wheels on what is under them, or take off where it falls away."""
        world, reach = self._surroundings.world, RADIUS_M + _WHEEL_REACH_M
        hit = world.cast_ray(self._ball, scale(self.up, -1), reach, SOLIDS)
        if hit is None or dot(self.relative_velocity, hit.normal) > TAKE_OFF_MPS:
            self._take_off()
        elif self._can_ride(hit):
            self.position = add_scaled(hit.point, sub(hit.normal, UP), RADIUS_M)
            self._stand_on(hit)
        else:
            self._take_off()

    def _stand_on(self, hit: Hit) -> None:
        relative = self.relative_velocity
        along = along_plane(relative, hit.normal)
        if dot(hit.normal, self.up) > _SMOOTH_CREASE and self.footing:
            along = scale(normalized(along), length(relative))
        else:
            self._absorb(-dot(relative, hit.normal), relative if not self.footing else None)
        self.velocity = add(along, self._carried_at)
        self.footing = Footing(hit.collider.body.tag, hit.collider.spec.friction, hit.normal)
        self._tilt(hit.normal)

    def _find_footing(self, on_board: bool) -> None:
        if self._on_ball:
            return self._follow_surface()
        super()._find_footing(on_board)
        if self.footing is None and self._tilts and self.up[1] < _STEEP_Y:
            self._land_on_wall()
        return None

    def _land_on_wall(self) -> None:
        """Come back into a transition that is too steep to walk on."""
        surface = self._surroundings.world.nearest_surface(self._ball, RADIUS_M + SKIN_M)
        if surface is None or surface.inside:
            return
        normal = normalized(sub(self._ball, surface.point))
        hit = Hit(surface.collider, 0.0, surface.point, normal)
        if dot(self.velocity, normal) <= 0.01 and self._can_ride(hit) and self._is_face(hit):
            self._stand_on(hit)
