"""Steering whatever the player rides, through the pad, so that the mod's own code does the rest."""

import math
from typing import Annotated

from msgspec import Meta

from ...base.geometry.vectors import Pose, heading_of
from ...game.builds import TICKS_PER_SECOND
from ..failures import GameFailure
from .controls import TimeAndInput, point_text, ridden_pose
from .view import Seconds, Vector, vec3

Speed = Annotated[float, Meta(gt=0, le=200)]
Metres = Annotated[float, Meta(gt=0, le=1e5)]

_PAD = ("PadLeftX", "PadRT", "PadLT")
_DEAD_ZONE = 0.15
_STEERING_PER_RADIAN = 2.5
_LOOK_AHEAD_SECONDS = 0.25
"""Steering allows for the turn that is under way, or a boat would swing past its course."""
_THROTTLE_PER_MPS = 1.5
_CORNERING_MPS2 = 4.0
_MIN_CORNERING_MPS = 3.0
_WIDEST_TURN_RADIUS_M = 6.0
"""With its target abeam or behind, the vehicle slows for a turn this tight."""
_RUN_OUT_M = 12.0


def _wrapped(angle: float) -> float:
    return (angle + math.pi) % math.tau - math.pi


def _clamped(value: float) -> float:
    return max(-1.0, min(1.0, value))


class Driving(TimeAndInput):
    """Driving"""

    def drive_to(
        self, position: Vector, *, speed: Speed = 10, within: Metres = 2, seconds: Seconds = 60
    ) -> None:
        """Drive the player's vehicle to a point, at up to `speed` m/s, and let go of the pad."""
        last_tick = self._stage.session.tick + round(seconds * TICKS_PER_SECOND)
        turned, run_out_to = 0.0, 0.0
        try:
            while (distance := self.steer_to(position, speed=speed)) > within:
                if self._stage.session.tick >= last_tick:
                    missed = (
                        f"the vehicle was still {distance:.1f} m from {point_text(vec3(position))}"
                    )
                    raise GameFailure("\n".join([f"{missed} after {seconds:g} s", *self.where()]))
                before = heading_of(self._pose()[1])
                if distance < run_out_to:
                    self.hold("PadLeftX", 0)
                else:
                    run_out_to = 0
                self._stage.run(1)
                turned += _wrapped(heading_of(self._pose()[1]) - before)
                if abs(turned) > math.tau:  # the point is inside its turning circle
                    turned, run_out_to = 0.0, distance + _RUN_OUT_M
        finally:
            self.release(*_PAD)

    def steer_to(self, position: Vector, *, speed: Speed = 10) -> float:
        """Set the pad to head for a point, and return the distance on the level. Runs no tick."""
        (x, _, z), rotation = self._pose()
        heading = heading_of(rotation)
        forward_mps, turn_rate = self._motion(x, z, heading)
        distance = math.hypot(position[0] - x, position[2] - z)
        off_course = _wrapped(math.atan2(position[0] - x, position[2] - z) - heading)
        # The arc that leaves in the present direction and passes through the point.
        radius = distance / max(2 * abs(math.sin(off_course)), 1e-6)
        if abs(off_course) > math.pi / 3:
            radius = min(radius, _WIDEST_TURN_RADIUS_M)
        wanted_mps = min(speed, max(math.sqrt(_CORNERING_MPS2 * radius), _MIN_CORNERING_MPS))
        left = _clamped(_STEERING_PER_RADIAN * (off_course - _LOOK_AHEAD_SECONDS * turn_rate))
        throttle = _clamped(_THROTTLE_PER_MPS * (wanted_mps - forward_mps))
        stick = math.copysign(max(abs(left), _DEAD_ZONE + 0.01), -left) if abs(left) > 0.02 else 0
        for name, value in zip(_PAD, (stick, max(throttle, 0), max(-throttle, 0)), strict=True):
            self.hold(name, value)
        return distance

    def _pose(self) -> Pose:
        if pose := ridden_pose(self._game):
            return pose
        raise GameFailure("\n".join(["the player is not in a vehicle", *self.where()]))

    def _motion(self, x: float, z: float, heading: float) -> tuple[float, float]:
        """Speed and rate of turn since the last call. Another player's car has no velocity here."""
        peer, tick = self._game.peer, self._stage.session.tick
        last_tick, last_x, last_z, last_heading, motion = self._stage.last_steered.get(
            peer, (tick, x, z, heading, (0.0, 0.0))
        )
        if tick != last_tick:
            per_second = TICKS_PER_SECOND / (tick - last_tick)
            ahead = (x - last_x) * math.sin(heading) + (z - last_z) * math.cos(heading)
            motion = ahead * per_second, _wrapped(heading - last_heading) * per_second
        self._stage.last_steered[peer] = tick, x, z, heading, motion
        return motion
