"""The positions of the controls, the ground and the exit, relative to the seat."""

from dataclasses import dataclass

import numpy as np

from ...base.geometry.transforms import Array
from ...base.geometry.vectors import Vec3
from ...game.formats.vehicle import VehicleDefinition, spring_sag
from .posing import Limb, about

_PEDAL_PITCH_DEGREES, _FOOTREST_PITCH_DEGREES = -50, 5
_HANDLEBAR_GRIP: Vec3 = (0.28, 0.2, 0.45)
_FOOTREST_X_M, _FOOTREST_Z_M, _FOOTREST_HEIGHT_M = 0.21, 0.17, 0.4
"""The ankle of a rider astride: beside and ahead of the seat, and over the ground."""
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
    is_astride: bool
    """Whether it is a two-wheeler, whose handlebar does not turn."""

    @property
    def pedal_pitch(self) -> float:
        """Of the foot, in degrees. Negative lifts the toes."""
        return _FOOTREST_PITCH_DEGREES if self.is_astride else _PEDAL_PITCH_DEGREES

    def grip_of(self, arm: Limb, steering: float = 0.0) -> Array:
        """The position of an arm's wrist. `steering` is 1 at full left lock."""
        if self.is_astride:
            return arm.mirrored(self.grip)
        hub = self.grip * (0, 1, 1)
        lock = min(_MAX_LOCK_DEGREES, np.degrees(_MAX_HAND_TRAVEL_M / max(self.grip[0], 0.01)))
        return hub + about(_COLUMN, steering * lock) @ (arm.mirrored(self.grip) - hub)


def cockpit_of(
    vehicle: VehicleDefinition, leg_m: float, grips: Vec3 | None, pedals: Vec3 | None
) -> Cockpit:
    """Measure a vehicle. `grips` and `pedals` are relative to the seat, and default to a kart's."""
    seat, box = np.array(vehicle.seat), np.array(vehicle.half_extents)
    low, high = (vehicle.collider_offset + side * box - seat for side in (-1, 1))
    sag = spring_sag(vehicle.suspension_stiffness, len(vehicle.wheels))
    spring = max(vehicle.suspension_length - sag, 0)
    ground = np.mean([wheel.position[1] - wheel.radius for wheel in vehicle.wheels]) - spring
    ground_y, is_astride = float(ground - seat[1]), vehicle.is_two_wheeler
    if is_astride:
        y = max(ground_y + _FOOTREST_HEIGHT_M, -_HIPS_TO_PEDAL * leg_m)
        grips, pedals = grips or _HANDLEBAR_GRIP, pedals or (_FOOTREST_X_M, y, _FOOTREST_Z_M)
    if pedals is None:
        y = float(np.clip(low[1] + _ANKLE_ABOVE_FLOOR_M, *np.multiply(_PEDAL_HEIGHTS, leg_m)))
        pedals = (_PEDAL_X_M, y, ((_HIPS_TO_PEDAL * leg_m) ** 2 - y**2) ** 0.5)
    grip, pedal = (np.array((abs(x), y, z)) for x, y, z in (grips or _KART_GRIP, pedals))
    return Cockpit(grip, pedal, ground_y, vehicle.exit - seat, (low[0], high[0]), is_astride)
