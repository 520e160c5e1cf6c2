"""The positions of the controls, the ground and the exit, relative to the seat."""

from dataclasses import dataclass

import numpy as np

from ...base.geometry.transforms import Array
from ...base.geometry.vectors import Vec3
from ...game.formats.vehicle import VehicleDefinition, spring_sag
from .posing import Limb, about

PEDAL_PITCH_DEGREES = -50
_KART_GRIP: Vec3 = (0.155, 0.26, 0.32)
_PEDAL_X_M = 0.13
_HIPS_TO_PEDAL = 0.84
_PEDAL_HEIGHTS = (-0.54, -0.1)
"""As shares of the leg's length, like the distance above."""
_ANKLE_ABOVE_FLOOR_M = 0.1
_COLUMN = (0.0, 0.5, -0.866)
"""The steering wheel's axis, towards the driver."""
_MAX_LOCK_DEGREES = 35.0
_MAX_HAND_TRAVEL_M = 0.1


@dataclass(frozen=True, eq=False)
class Cockpit:
    grip: Array
    """The left wrist. The right one is its mirror image, as with `pedal`."""
    pedal: Array
    """The left ankle."""
    ground_y: float
    exit: Array
    flanks_x: tuple[float, float]
    """The right and the left side of the chassis."""

    def grip_of(self, arm: Limb, steering: float = 0.0) -> Array:
        """The position of an arm's wrist. `steering` is 1 at full left lock."""
        hub = self.grip * (0, 1, 1)
        lock = min(_MAX_LOCK_DEGREES, np.degrees(_MAX_HAND_TRAVEL_M / max(self.grip[0], 0.01)))
        return hub + about(_COLUMN, steering * lock) @ (arm.mirrored(self.grip) - hub)


def cockpit_of(
    vehicle: VehicleDefinition, leg_m: float, grips: Vec3 | None, pedals: Vec3 | None
) -> Cockpit:
    """Measure a vehicle. `grips` and `pedals` are relative to the seat, and default to a kart's."""
    seat, box = np.array(vehicle.seat), np.array(vehicle.half_extents)
    low, high = (vehicle.collider_offset + side * box - seat for side in (-1, 1))
    if pedals is None:
        y = float(np.clip(low[1] + _ANKLE_ABOVE_FLOOR_M, *np.multiply(_PEDAL_HEIGHTS, leg_m)))
        pedals = (_PEDAL_X_M, y, ((_HIPS_TO_PEDAL * leg_m) ** 2 - y**2) ** 0.5)
    sag = spring_sag(vehicle.suspension_stiffness, len(vehicle.wheels))
    spring = max(vehicle.suspension_length - sag, 0)
    ground = np.mean([wheel.position[1] - wheel.radius for wheel in vehicle.wheels]) - spring
    grip, pedal = (np.array((abs(x), y, z)) for x, y, z in (grips or _KART_GRIP, pedals))
    return Cockpit(grip, pedal, float(ground - seat[1]), vehicle.exit - seat, (low[0], high[0]))
