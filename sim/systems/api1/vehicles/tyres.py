"""The handling of the later builds: spinning wheels whose tyres share one friction circle."""

import math
from dataclasses import dataclass

from .....base.geometry.vectors import (
    FORWARD,
    Vec3,
    add_scaled,
    cross,
    dot,
    length,
    normalized,
    rotate,
    scale,
    sub,
    unrotate,
)
from .....game.formats.vehicle import VehicleDefinition
from ....physics.vehicle import MAX_WHEEL_LOAD_N, WheelState
from ....physics.world import Body
from .assists import apply_assists
from .chassis import Chassis

STEERING_RAD_PER_SECOND = 2.5
STEERING_FALLOFF_PER_MPS2 = 0.008
DRAG_KG_PER_M = 0.398125
TOP_REVERSE_MPS = 8.0
WHEEL_MASS_SHARE = 0.01
"""A wheel's moment of inertia is this share of the vehicle's mass, at the rim."""
BRAKE_IMPULSES_PER_SECOND = 120
CORNERING_STIFFNESS = 8.0
ROLLING_RESISTANCE = 0.015


@dataclass
class _Tyre:
    rim_mps: float = 0.0
    spin: float = 0.0
    forward_impulse: float = 0.0
    side_impulse: float = 0.0
    slipping: bool = False

    def slow(self, by_mps: float) -> None:
        self.rim_mps = math.copysign(max(0.0, abs(self.rim_mps) - by_mps), self.rim_mps)


class _Mobility:
    """A body's effective inverse mass at a point, in its present pose."""

    def __init__(self, body: Body) -> None:
        self._mass, _, self._inertia, _ = body.mass_properties()
        self._rotation = body.pose()[1]
        self._centre = body.center_of_mass()

    def along(self, direction: Vec3, point: Vec3) -> float:
        x, y, z = unrotate(self._rotation, cross(sub(point, self._centre), direction))
        ix, iy, iz = self._inertia
        return 1 / self._mass + x * x / ix + y * y / iy + z * z / iz


def _ackermann_base(definition: VehicleDefinition) -> float:
    """From the rearmost fixed wheel to the foremost steering one, or 0 without both kinds."""
    steered = [wheel.position[2] for wheel in definition.wheels if wheel.steering]
    fixed = [wheel.position[2] for wheel in definition.wheels if not wheel.steering]
    return max(steered) - min(fixed) if steered and fixed else 0.0


class TyreHandling:
    def __init__(self, vehicle: Chassis) -> None:
        self._vehicle = vehicle
        self._base = _ackermann_base(vehicle.definition)
        self._driven_count = sum(wheel.driven for wheel in vehicle.definition.wheels)
        self.reset()

    def reset(self) -> None:
        self._lock = 0.0
        self._tyres = [_Tyre() for _ in self._vehicle.definition.wheels]

    def retune(self) -> None:
        self._base = _ackermann_base(self._vehicle.definition)

    def speed(self) -> float:
        state = self._vehicle.body.state()
        return dot(state.linvel, rotate(state.rotation, FORWARD))

    def driven_rate(self) -> float:
        wheels = zip(self._vehicle.definition.wheels, self._tyres, strict=True)
        rates = (tyre.rim_mps / wheel.radius for wheel, tyre in wheels if wheel.driven)
        return sum(rates) / self._driven_count

    def slipping(self) -> list[bool]:
        return [tyre.slipping for tyre in self._tyres]

    def wheel_states(self) -> list[WheelState]:
        wheels = zip(self._vehicle.wheels.states(), self._tyres, self._angles(), strict=True)
        return [
            state._replace(
                steering=angle,
                spin=tyre.spin,
                forward_impulse=tyre.forward_impulse,
                side_impulse=tyre.side_impulse,
            )
            for state, tyre, angle in wheels
        ]

    def drive(self, seconds: float) -> None:
        vehicle = self._vehicle
        controls = vehicle.controls
        if controls.throttle or controls.brake or controls.handbrake:
            vehicle.body.wake()
        self._steer(seconds)
        velocity = vehicle.body.state().linvel
        vehicle.wheels.push(scale(velocity, -length(velocity) * DRAG_KG_PER_M * seconds))
        vehicle.wheels.update(seconds)
        states = vehicle.wheels.states()
        self._roll(states, seconds)
        apply_assists(vehicle, states, seconds)

    def _steer(self, seconds: float) -> None:
        vehicle = self._vehicle
        asked = vehicle.controls.steering * vehicle.definition.steering_angle
        wanted = asked / (1 + STEERING_FALLOFF_PER_MPS2 * self.speed() ** 2)
        travel = STEERING_RAD_PER_SECOND * seconds
        self._lock = min(max(wanted, self._lock - travel), self._lock + travel)
        for index, angle in enumerate(self._angles()):
            vehicle.wheels.set_steering(index, angle)

    def _angles(self) -> list[float]:
        """Ackermann steering: every steering wheel circles one point beside the rear axle."""
        wheels, lock, base = self._vehicle.definition.wheels, self._lock, self._base
        if base <= 0.1 or abs(lock) <= 0.001:
            return [lock if wheel.steering else 0.0 for wheel in wheels]
        turn_radius = base / math.tan(lock)
        return [
            math.atan(base / (turn_radius - wheel.position[0] or 1e-12)) if wheel.steering else 0.0
            for wheel in wheels
        ]

    def _pedals(self) -> tuple[float, float]:
        """The throttle and the brake. Throttle against the motion is a brake."""
        throttle, _, brake, _, _ = self._vehicle.controls
        if throttle * self.speed() < -0.5:
            return 0.0, max(brake, abs(throttle))
        return (0.0 if brake > 0.01 else throttle), brake

    def _roll(self, states: list[WheelState], seconds: float) -> None:
        vehicle = self._vehicle
        definition = vehicle.definition
        throttle, pedal = self._pedals()
        top_mps = definition.max_speed
        if throttle < 0:
            top_mps = min(top_mps, TOP_REVERSE_MPS)
        rim_kg = WHEEL_MASS_SHARE * definition.mass
        engine_impulse = throttle * definition.engine_force / self._driven_count * seconds
        full_brake = definition.brake_impulse * BRAKE_IMPULSES_PER_SECOND * seconds
        chassis = _Mobility(vehicle.body)

        for wheel, tyre, state in zip(definition.wheels, self._tyres, states, strict=True):
            if wheel.driven:
                headroom = max(0.0, 1 - (tyre.rim_mps / top_mps) ** 2)
                tyre.rim_mps += engine_impulse * headroom / rim_kg
            brake = 1.0 if vehicle.controls.handbrake and not wheel.steering else pedal
            tyre.slow(brake * full_brake / rim_kg)
            locked = brake > 0 and abs(tyre.rim_mps) < 0.001 * wheel.radius
            self._grip(tyre, state, chassis, brake * full_brake if locked else None, seconds)
            tyre.spin += tyre.rim_mps / wheel.radius * seconds

    def _grip(
        self,
        tyre: _Tyre,
        state: WheelState,
        chassis: _Mobility,
        holding_impulse: float | None,
        seconds: float,
    ) -> None:
        """Trade impulses between one tyre and the ground. A locked wheel has a holding impulse."""
        if state.support is None:
            tyre.forward_impulse, tyre.side_impulse, tyre.slipping = 0.0, 0.0, False
            return
        vehicle, point, normal = self._vehicle, state.point, state.normal
        definition, support = vehicle.definition, state.support.body
        side = normalized(add_scaled(state.axle, normal, -dot(state.axle, normal)))
        forward = cross(normal, side)
        motion = vehicle.body.velocity_at(point)
        forward_give, side_give = chassis.along(forward, point), chassis.along(side, point)
        if support.spec.kind != "static":
            motion = sub(motion, support.velocity_at(point))
        if support.spec.kind == "dynamic":
            other = _Mobility(support)
            forward_give += other.along(forward, point)
            side_give += other.along(side, point)

        rim_kg = WHEEL_MASS_SHARE * definition.mass
        rolling_mps, sliding_mps = dot(motion, forward), dot(motion, side)
        if holding_impulse is None:
            along = (tyre.rim_mps - rolling_mps) / (forward_give + 1 / rim_kg)
        else:
            along = min(max(-rolling_mps / forward_give, -holding_impulse), holding_impulse)
        load_impulse = min(state.load, MAX_WHEEL_LOAD_N) * seconds
        slip_rad = math.atan2(abs(sliding_mps), max(abs(rolling_mps), 1.0))
        ends_slide = abs(sliding_mps) / (side_give * len(definition.wheels))
        cornering = min(CORNERING_STIFFNESS * load_impulse * slip_rad, ends_slide)
        across = math.copysign(cornering, -sliding_mps)

        demand = math.hypot(along, across)
        available = load_impulse * definition.tire_grip * state.support.spec.friction
        tyre.slipping = demand > available
        if tyre.slipping:
            along, across = along * available / demand, across * available / demand
        tyre.forward_impulse, tyre.side_impulse = along, across
        if holding_impulse is None:
            tyre.rim_mps -= along / rim_kg
        tyre.slow(ROLLING_RESISTANCE * load_impulse / rim_kg)

        impulse = add_scaled(scale(forward, along), side, across)
        vehicle.wheels.push(impulse, point)
        if support.spec.kind == "dynamic":
            support.apply_impulse(scale(add_scaled(impulse, normal, load_impulse), -1), point)
