"""When the board catches a rail, and the aim assist that steers a jump to one."""

import math

from .....base.geometry.vectors import UP, Vec3, add_scaled, cross, dot, length, normalized, sub
from ....physics.specs import GRAVITY
from ..movement.gaits import level
from .rails import RailIndex, Segment

MIN_AIR_SECONDS = 0.08
AIM_ASSIST_M = 0.9
"""On the game's normal difficulty."""
_AIM_MPS2 = 12.0
_AIM_RAD = math.radians(45)
_TRUCK_HALF_WIDTH_M = 0.12
_DECK_HALF_LENGTH_M = 0.4
_MAX_DEPTH_M = 0.13
_GROUND_ENTRY_RAD = math.radians(17)
_RAMP_ENTRY_MPS = 4.0
"""The middle of the game's range."""
_DROP_IN_MPS = 1.45
_MIN_ALONG_MPS = 1.0
"""Slower than this along a rail, a skater on the ground only crosses it."""


def left_of(segment: Segment) -> Vec3:
    return normalized(cross(UP, segment.direction))


def caught_from_air(
    rails: RailIndex, before: Vec3, feet: Vec3, velocity: Vec3, forward: Vec3
) -> Segment | None:
    """The rail that the board has come down on, between `before` and `feet`."""
    for segment in rails.near(feet):
        along, left = segment.distance_along(feet), left_of(segment)
        top = segment.point(along)
        above = cross(segment.direction, left)
        height, earlier = dot(sub(feet, top), above), dot(sub(before, top), above)
        width = _TRUCK_HALF_WIDTH_M + _DECK_HALF_LENGTH_M / 2 * abs(dot(forward, left))
        over = 0 <= along <= segment.length and abs(dot(sub(feet, top), left)) <= width
        if over and dot(velocity, above) <= 0 and height <= 0.02 and earlier >= -_MAX_DEPTH_M:
            return segment.towards(velocity)
    return None


def caught_from_ground(rails: RailIndex, feet: Vec3, velocity: Vec3, up: Vec3) -> Segment | None:
    """The rail that the board rolls onto: an edge at a shallow angle, or a coping from below."""
    for found in rails.near(feet, _TRUCK_HALF_WIDTH_M):
        segment = found.towards(velocity)
        along = dot(velocity, segment.direction)
        if along < _MIN_ALONG_MPS or not 0 <= segment.distance_along(feet) < segment.length:
            continue
        across = length(add_scaled(velocity, segment.direction, -along))
        up_a_ramp = velocity[1] > 0 and up[1] < math.cos(_GROUND_ENTRY_RAD)
        limit = _RAMP_ENTRY_MPS if up_a_ramp else _DROP_IN_MPS
        if across < max(limit, along * math.tan(_GROUND_ENTRY_RAD)):
            return segment
    return None


def rail_to_aim_at(rails: RailIndex, feet: Vec3, velocity: Vec3) -> Segment | None:
    """The rail on which a jump would nearly come down, if it runs roughly the same way."""
    course = normalized(level(velocity))
    apex = add_scaled(feet, velocity, max(velocity[1], 0.0) / -GRAVITY[1])
    misses = {}
    for found in rails.near(apex, reach=4.0):
        segment = found.towards(velocity)
        aligned = dot(normalized(level(segment.direction)), course) > math.cos(_AIM_RAD)
        if aligned and (arrival := _arrival(segment, feet, velocity)):
            _, miss, along = arrival
            if abs(miss) <= AIM_ASSIST_M and 0 <= along <= segment.length:
                misses[segment] = abs(miss)
    return min(misses, key=misses.__getitem__, default=None)


def aimed(segment: Segment, feet: Vec3, velocity: Vec3, dt: float) -> Vec3:
    """`velocity`, steered for one tick towards coming down on `segment`."""
    arrival = _arrival(segment, feet, velocity)
    if arrival is None:
        return velocity
    seconds, miss, _ = arrival
    change = max(-_AIM_MPS2 * dt, min(_AIM_MPS2 * dt, -miss / max(seconds, dt)))
    return add_scaled(velocity, left_of(segment), change)


def _arrival(segment: Segment, feet: Vec3, velocity: Vec3) -> tuple[float, float, float] | None:
    """When a flight falls to a rail's height, how far left of the rail, and how far along it."""
    left = left_of(segment)
    above = cross(segment.direction, left)
    height, rising = dot(sub(feet, segment.start), above), dot(velocity, above)
    gravity = -dot(GRAVITY, above)
    squared = rising * rising + 2 * gravity * height
    if squared < 0 or (seconds := (rising + math.sqrt(squared)) / gravity) <= 0:
        return None
    spot = add_scaled(add_scaled(feet, velocity, seconds), GRAVITY, seconds * seconds / 2)
    return seconds, dot(sub(spot, segment.start), left), segment.distance_along(spot)
