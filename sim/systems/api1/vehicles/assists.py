"""The later builds' `ground_stability` and `air_control`."""

from functools import reduce

from .....base.geometry.vectors import UP, Vec3, add, normalized, rotate, scale, unrotate
from ....physics.vehicle import WheelState
from ....physics.world import apply_inertia
from .chassis import Chassis

ROLL_STIFFNESS = 24.0
ROLL_DAMPING = 8.0
AIR_RAD_PER_SECOND = 2.5
AIR_RESPONSE = 3.0


def apply_assists(vehicle: Chassis, wheels: list[WheelState], seconds: float) -> None:
    definition = vehicle.definition
    normals = [wheel.normal for wheel in wheels if wheel.support is not None]
    levels = len(normals) >= 2 and definition.ground_stability > 0
    flies = not normals and vehicle.occupied and definition.air_control > 0
    if not (levels or flies):
        return
    state = vehicle.body.state()
    rotation = state.rotation
    rates = unrotate(rotation, state.angvel)
    if levels:
        ground_up = unrotate(rotation, normalized(reduce(add, normals), UP))
        acceleration = scale(_levelling(ground_up, rates), definition.ground_stability)
    else:
        acceleration = _flying(vehicle, rates)
    if any(acceleration):
        change = rotate(rotation, scale(acceleration, seconds))
        vehicle.body.apply_torque_impulse(apply_inertia(vehicle.body, change))


def _levelling(ground_up: Vec3, rates: Vec3) -> Vec3:
    """Roll towards the ground's bank. Everything is in the chassis frame."""
    leftward, upward, _ = ground_up
    roll = -ROLL_STIFFNESS * leftward - ROLL_DAMPING * rates[2] if upward > 0.25 else 0.0
    return (0.0, 0.0, roll)


def _flying(vehicle: Chassis, rates: Vec3) -> Vec3:
    limit = vehicle.definition.air_control

    def towards(stick: float, rate: float) -> float:
        return min(max(AIR_RESPONSE * (AIR_RAD_PER_SECOND * stick - rate), -limit), limit)

    controls = vehicle.controls
    return (towards(controls.pitch, rates[0]), 0.0, towards(-controls.steering, rates[2]))
