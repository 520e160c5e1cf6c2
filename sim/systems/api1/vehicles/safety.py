"""`rider_safety`: the rider's body in the seat, and what throws it out."""

import math
from typing import NamedTuple

from .....base.geometry.shapes import Capsule
from .....base.geometry.vectors import (
    UP,
    ZERO,
    Vec3,
    add,
    add_scaled,
    length,
    rotate,
    scale,
    to_world,
)
from ....physics.specs import ColliderSpec
from .chassis import Chassis

RIDER_FRICTION = 0.2
MAX_EJECTION_MPS = 60.0
MAX_EJECTION_RAD_PER_SECOND = 15.0


class Ejection(NamedTuple):
    reason: str
    position: Vec3
    velocity: Vec3
    angular_velocity: Vec3


def _capped(vector: Vec3, most: float) -> Vec3:
    size = length(vector)
    return scale(vector, most / size) if size > most else vector


class Rider:
    """The rider's collider, and the tests that throw the rider out."""

    def __init__(self, vehicle: Chassis) -> None:
        self._vehicle = vehicle
        self._limits = limits = vehicle.definition.rider_safety
        self.capsule = vehicle.world.add_collider(
            vehicle.body,
            ColliderSpec(
                Capsule(limits.half_height, limits.radius),
                offset=add(vehicle.definition.seat, limits.offset),
                friction=RIDER_FRICTION,
            ),
        )
        self._velocity_before = self._seat_velocity_before = ZERO
        self.reset()

    def reset(self) -> None:
        self.ejection: Ejection | None = None
        self._inverted_seconds = 0.0

    def _seat(self) -> Vec3:
        return to_world(self._vehicle.body.pose(), self._vehicle.definition.seat)

    def brace(self) -> None:
        """Note the velocities that the coming step is measured against."""
        body = self._vehicle.body
        self._velocity_before = body.state().linvel
        self._seat_velocity_before = body.velocity_at(self._seat())

    def check(self, seconds: float) -> None:
        """Set `ejection` if the step that just ended throws the rider out."""
        if self.ejection or not (reason := self._reason(seconds)):
            return
        body, seat = self._vehicle.body, self._seat()
        velocity = max(self._seat_velocity_before, body.velocity_at(seat), key=length)
        self.ejection = Ejection(
            reason,
            seat,
            _capped(add_scaled(velocity, UP, self._limits.eject_up_speed), MAX_EJECTION_MPS),
            _capped(body.state().angvel, MAX_EJECTION_RAD_PER_SECOND),
        )

    def _reason(self, seconds: float) -> str | None:
        vehicle, limits = self._vehicle, self._limits
        state = vehicle.body.state()
        blows = [
            contact
            for collider in vehicle.body.colliders
            for contact in vehicle.world.contacts(collider)
            if contact.impulse > 0
        ]
        inverted = rotate(state.rotation, UP)[1] < limits.inverted_up_y
        # The builds with air control let a rider fly upside down.
        counts = inverted and (blows or not vehicle.build.tyres)
        self._inverted_seconds = self._inverted_seconds + seconds if counts else 0.0

        if any(blow.a is self.capsule and blow.impulse >= limits.hit_impulse for blow in blows):
            return "rider_impact"
        if blows and math.dist(state.linvel, self._velocity_before) >= limits.crash_delta_v:
            return "crash"
        return "inverted" if self._inverted_seconds >= limits.inverted_seconds else None
