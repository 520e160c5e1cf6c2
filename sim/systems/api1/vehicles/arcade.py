"""The handling of the first vehicle builds, which leave the tyres to the physics engine."""

import math

from ....physics.vehicle import WheelState
from .chassis import Chassis

STEERING_FALLOFF_PER_MPS = 0.025


class ArcadeHandling:
    def __init__(self, vehicle: Chassis) -> None:
        self._vehicle = vehicle
        wheels = vehicle.definition.wheels
        self._steered = [index for index, wheel in enumerate(wheels) if wheel.steering]
        self._driven = [index for index, wheel in enumerate(wheels) if wheel.driven]
        self._grip = vehicle.definition.tire_grip
        self._speed = 0.0
        self._step_seconds = 0.0
        # The wheels keep their inputs, so only changes are handed over.
        self._angle = self._force = self._brake = self._unsteered_brake = 0.0

    def drive(self, seconds: float) -> None:
        vehicle = self._vehicle
        definition, wheels, speed = vehicle.definition, vehicle.wheels, self._speed
        throttle, steering, pedal, handbrake, _ = vehicle.controls

        angle = steering * definition.steering_angle / (1 + STEERING_FALLOFF_PER_MPS * abs(speed))
        if angle != self._angle:
            self._angle = angle
            for index in self._steered:
                wheels.set_steering(index, angle)

        pulls = abs(speed) < definition.max_speed or throttle * speed < 0
        force = throttle * definition.engine_force if pulls else 0.0
        if force != self._force:
            self._force = force
            for index in self._driven:
                wheels.set_engine_force(index, force / len(self._driven))

        brake = pedal * definition.brake_impulse
        unsteered_brake = definition.brake_impulse if handbrake else brake
        if brake != self._brake or unsteered_brake != self._unsteered_brake:
            self._brake, self._unsteered_brake = brake, unsteered_brake
            for index, wheel in enumerate(definition.wheels):
                wheels.set_brake(index, brake if wheel.steering else unsteered_brake)

        self._step_seconds = seconds
        self._speed = wheels.update(seconds)

    def speed(self) -> float:
        return self._speed

    def wheel_states(self) -> list[WheelState]:
        return self._vehicle.wheels.states()

    def slipping(self) -> list[bool]:
        # Rapier counts half of the forward impulse against the tyre's limit.
        return [
            state.support is not None
            and math.hypot(state.forward_impulse / 2, state.side_impulse)
            > 0.99 * state.load * self._grip * self._step_seconds
            for state in self.wheel_states()
        ]

    def retune(self) -> None:
        if (grip := self._vehicle.definition.tire_grip) != self._grip:
            self._grip = grip
            self._vehicle.wheels.set_grip(grip)

    def reset(self) -> None:
        """These builds keep the old speed and spin until the next step."""
