"""A grind in progress: the slide along a rail, and each way in which it ends."""

import math
from enum import Enum

from .....base.geometry.vectors import Vec3, add_scaled, dot, scale, sub
from ....physics.specs import GRAVITY
from ..movement.capsule import CRASH_MPS, RADIUS_M
from ..movement.controls import SkaterControls
from ..movement.transitions import Rider
from .entry import left_of
from .kinds import GrindStyle, grind_style
from .rails import RailIndex, Segment

MAX_CROSS_MPS = 7.0
MAX_PITCH_RAD = math.radians(30)
"""Beyond either of these, catching a rail is a bail."""
_MPS2_PER_DRAG = 0.025
"""The game's force is known, but not the mass that it acts on."""
_STALL_MPS, _STALL_AFTER_TICKS, _MAX_SLIDE_OFF_TICKS = 0.15, 60, 35
_SLIDE_OFF_MPS = 0.8
_RUN_OUT_MPS = 6.0
_SWIVEL_RAD_PER_S = 4.0


class Ending(Enum):
    LOST_CONTACT = "the rail has ended, or the board has slid off it"
    RUN_OUT = "an obstacle has stopped the board, and the skater runs on"
    BAIL = "the skater falls"


class Grind:
    """A grind as mods see it. One that a test stages away from any rail is no more than this."""

    def __init__(self, style: GrindStyle) -> None:
        self.style = style
        self.distance = 0.0


class RailGrind(Grind):
    """Moves the skater along a rail."""

    def __init__(
        self, rails: RailIndex, segment: Segment, rider: Rider, style: GrindStyle | SkaterControls
    ) -> None:
        """With controls for `style`, the board's angle and the controls choose it as it goes."""
        self._rails, self._segment, self._rider = rails, segment, rider
        self._along = min(max(segment.distance_along(rider.feet), 0.0), segment.length)
        self._speed = dot(rider.velocity, segment.direction)
        across = dot(rider.velocity, left_of(segment))
        offset = dot(sub(rider.feet, segment.start), left_of(segment))
        self._rail_on_left = across > 0 if abs(across) > 0.01 else offset < 0
        self._chooses_style = isinstance(style, SkaterControls)
        super().__init__(self._style(style) if isinstance(style, SkaterControls) else style)
        pitch = math.asin(min(abs(dot(rider.up, segment.direction)), 1.0))
        self.too_rough = abs(across) > MAX_CROSS_MPS or pitch > MAX_PITCH_RAD
        # What is left of the speed across the rail is kept for a pop straight off it again.
        self._drift = across * (1 - self.style.kind.cross_speed_lost)
        self._ticks = 0
        self._sliding_off_ticks = 0
        self._offset = 0.0
        rider.perch(segment.point(self._along), self._velocity)

    @property
    def _velocity(self) -> Vec3:
        return scale(self._segment.direction, self._speed)

    @property
    def exit_velocity(self) -> Vec3:
        sideways = self._side * _SLIDE_OFF_MPS if self._sliding_off_ticks else self._drift
        return add_scaled(self._velocity, left_of(self._segment), sideways)

    @property
    def _side(self) -> float:
        """The side that the skater came from, with 1 for the left."""
        return -1.0 if self._rail_on_left else 1.0

    def step(self, dt: float, controls: SkaterControls) -> Ending | None:
        self._ticks += 1
        self._drift *= 0.8
        self._rider.turn(controls.turn * _SWIVEL_RAD_PER_S, dt)
        if self._chooses_style:
            self.style = self._style(controls)
        self._slow_down(dt)
        stalled = self._speed < _STALL_MPS and self._ticks > _STALL_AFTER_TICKS
        if stalled or self._sliding_off_ticks:
            return self._slide_off(dt)
        return self._advance(dt)

    def _style(self, controls: SkaterControls) -> GrindStyle:
        x, _, z = self._segment.direction
        yaw = math.remainder(self._rider.heading - math.atan2(x, z), math.tau)
        return grind_style(yaw, self._rail_on_left, controls)

    def _slow_down(self, dt: float) -> None:
        speed = self._speed + dot(GRAVITY, self._segment.direction) * dt
        self._speed = max(abs(speed) - _MPS2_PER_DRAG * self.style.kind.drag * dt, 0.0)
        if speed < 0 and self._speed:  # back down a rail that was too steep
            self._segment = self._segment.towards(scale(self._segment.direction, -1))
            self._along = self._segment.length - self._along
            self._rail_on_left = not self._rail_on_left

    def _advance(self, dt: float) -> Ending | None:
        travel = self._speed * dt
        if travel and self._rider.is_blocked(self._segment.direction, travel):
            if self._speed > _RUN_OUT_MPS:
                return Ending.BAIL if self._speed > CRASH_MPS else Ending.RUN_OUT
            self._speed = travel = 0.0
        self._along += travel
        self.distance += travel
        while self._along > self._segment.length and (way := self._rails.after(self._segment)):
            beyond = self._along - self._segment.length
            self._speed *= dot(way.direction, self._segment.direction)
            self._rider.heading += _bend_rad(self._segment, way)
            self._segment, self._along = way, way.distance_along(self._segment.end) + beyond
        self._rider.perch(self._segment.point(self._along), self._velocity)
        # The tail is still on the rail when the middle of the board has passed its end.
        return Ending.LOST_CONTACT if self._along > self._segment.length + RADIUS_M else None

    def _slide_off(self, dt: float) -> Ending | None:
        self._sliding_off_ticks += 1
        self._speed, step = 0.0, _SLIDE_OFF_MPS * dt
        sideways = scale(left_of(self._segment), self._side)
        if not self._rider.is_blocked(sideways, step):
            self._offset += step
        feet = add_scaled(self._segment.point(self._along), sideways, self._offset)
        self._rider.perch(feet, self._velocity)
        if self._offset > RADIUS_M:
            return Ending.LOST_CONTACT
        return Ending.BAIL if self._sliding_off_ticks > _MAX_SLIDE_OFF_TICKS else None


def _bend_rad(before: Segment, after: Segment) -> float:
    headings = [math.atan2(way.direction[0], way.direction[2]) for way in (before, after)]
    return math.remainder(headings[1] - headings[0], math.tau)
