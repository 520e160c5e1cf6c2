"""How riding, walking and a staged route change the skater's velocity on the ground."""

import math
from collections.abc import Iterable

from .....base.geometry.vectors import ZERO, Vec3, add_scaled, dot, length, normalized, scale, sub
from ....physics.specs import GRAVITY
from .controls import SkaterControls

WALK_SPEED_MPS = 3.0
SPRINT_SPEED_MPS = 6.0
PUSH_SPEED_MPS = 8.0
FAKIE_MPS = 0.5
"""Rolling backwards faster than this is riding fakie."""
# In m/s².
_WALKING = 12.0
_PUSHING = 4.0
_BRAKING = 6.0
_ROLLING = 0.3
_SIDEWAYS_GRIP = 9.0
_ARRIVED_M = 0.01


def facing(heading_rad: float) -> Vec3:
    return (math.sin(heading_rad), 0.0, math.cos(heading_rad))


def along_plane(vector: Vec3, normal: Vec3) -> Vec3:
    return add_scaled(vector, normal, -dot(vector, normal))


def level(vector: Vec3) -> Vec3:
    return (vector[0], 0.0, vector[2])


def approach(vector: Vec3, target: Vec3, step: float) -> Vec3:
    gap = sub(target, vector)
    distance = length(gap)
    return target if distance <= step else add_scaled(vector, gap, step / distance)


def ride(velocity: Vec3, forward: Vec3, normal: Vec3, controls: SkaterControls, dt: float) -> Vec3:
    """The next velocity on the board, whose wheels roll along it and grip across it."""
    ahead = normalized(along_plane(forward, normal))
    velocity = along_plane(add_scaled(velocity, GRAVITY, dt), normal)
    if dot(velocity, ahead) < -FAKIE_MPS:  # a push goes the way that the board already rolls
        ahead = scale(ahead, -1)
    speed = dot(velocity, ahead)
    sideways = approach(along_plane(velocity, ahead), ZERO, _SIDEWAYS_GRIP * dt)
    if controls.forward > 0 and not controls.brake and speed < PUSH_SPEED_MPS:
        speed = min(speed + _PUSHING * controls.forward * dt, PUSH_SPEED_MPS)
    else:
        slowing = (_BRAKING if controls.brake else _ROLLING) * dt
        speed = math.copysign(max(abs(speed) - slowing, 0.0), speed)
    return add_scaled(sideways, ahead, speed)


def walk(velocity: Vec3, forward: Vec3, normal: Vec3, controls: SkaterControls, dt: float) -> Vec3:
    speed = (SPRINT_SPEED_MPS if controls.sprint else WALK_SPEED_MPS) * controls.forward
    wanted = scale(normalized(along_plane(forward, normal)), speed)
    return approach(along_plane(velocity, normal), wanted, _WALKING * dt)


class Route:
    """Points to pass at a steady speed. Their heights are ignored."""

    def __init__(self, points: Iterable[Vec3], speed_mps: float) -> None:
        self._points = list(points)
        self._speed = speed_mps

    def velocity(self, position: Vec3, dt: float) -> Vec3 | None:
        """The horizontal velocity towards the next point, or None at the end."""
        while self._points:
            gap = level(sub(self._points[0], position))
            if length(gap) > _ARRIVED_M:
                return scale(normalized(gap), min(self._speed, length(gap) / dt))
            del self._points[0]
        return None
