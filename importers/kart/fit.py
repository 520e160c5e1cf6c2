"""Computes a vehicle definition that fits a rigged model and drives well untuned."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...base.geometry.transforms import Array
from ...base.gltf.scene import Json
from ...game.formats.vehicle import GRAVITY, field_range
from .rig import RIDE_HEIGHT_M, KartRig
from .two_wheeler import VehicleKind

_GROUND = -RIDE_HEIGHT_M
_SUSPENSION_M = 0.25
_SAG_M = 0.035
"""How far the body sinks on its springs. Little, so that it rests about as it was modelled."""
_DAMPING_RATIO = 0.7
_SUBSTEPS_PER_SECOND = 120
_RAMP_SLOPE = math.tan(math.radians(42))


class _Performance(NamedTuple):
    mass_kg: float
    """With the rider."""
    acceleration: float
    deceleration: float
    top_speed: float
    tyre_grip: float


_PERFORMANCE = {
    VehicleKind.CAR: _Performance(300, 8.5, 10, 25, 3),
    VehicleKind.MOTORBIKE: _Performance(260, 8, 10, 30, 3),
    VehicleKind.BICYCLE: _Performance(90, 3, 6, 10, 1.5),
}


def _field(name: str, value: Any) -> Any:
    """A number or a vector clamped to the field's range, and rounded to the millimetre."""
    return (np.clip(np.round(value, 3), *field_range(name)) + 0.0).tolist()


def mount(hub: Array, suspension_length: float) -> list[float]:
    """A wheel's `position` field: the top of its spring, above the hub."""
    return ((hub + np.array([0, suspension_length, 0])).round(4) + 0.0).tolist()


def fit_definition(rig: KartRig) -> Json:
    hubs = np.array([pivot.hub for pivot in rig.pivots])
    track, _, wheelbase = np.ptp(hubs, axis=0).tolist()
    count, last_axle = len(hubs), rig.pivots[-1].axle
    stiffness = GRAVITY / (_SAG_M * count)
    # The springs share the load evenly, and the body rests level, with the weight amid the wheels.
    middle = hubs.mean(axis=0)
    low_enough = min(0.12 * wheelbase, 0.24 * track) or 0.12 * max(wheelbase, track)
    width, height, length = rig.extents.tolist()
    mass, acceleration, deceleration, top_speed, tyre_grip = _PERFORMANCE[rig.kind]
    numbers = {
        **_collider(rig, hubs),
        "chassis_friction": 0.05,
        "mass": mass,
        "center_of_mass": [middle[0], _GROUND + _SAG_M + min(low_enough, height / 2), middle[2]],
        "inertia_half_extents": [max(0.625 * track, 0.3), 0.3, max(0.75 * wheelbase, 0.3)],
        "engine_force": acceleration * mass,
        "max_speed": top_speed,
        "brake_impulse": mass * deceleration / (_SUBSTEPS_PER_SECOND * count),
        "tire_grip": tyre_grip,
        "suspension_length": _SUSPENSION_M,
        "suspension_stiffness": round(stiffness),
        "suspension_damping": round(2 * _DAMPING_RATIO * math.sqrt(stiffness / count), 1),
        "seat": rig.seat,
        "exit": [width / 2 + 0.9, 0, 0],
        "camera_distance": max(5, round(length / 2 + 1.3 * height + 2, 1)),
        "camera_height": max(2, round(height + 0.6, 1)),
    }
    wheels = [
        {
            "node": pivot.name,
            "position": mount(pivot.hub, _SUSPENSION_M),
            "radius": pivot.radius,
            "steering": pivot.axle == 0,
            "driven": pivot.axle > 0 or last_axle == 0,
        }
        for pivot in rig.pivots
    ]
    return {name: _field(name, value) for name, value in numbers.items()} | {"wheels": wheels}


def _collider(rig: KartRig, hubs: Array) -> Json:
    """The body's box, raised and shortened until its ends clear the foot of a steep ramp."""
    points = rig.body_points
    low, high = points.min(axis=0), points.max(axis=0)
    clearance = max(min(pivot.radius for pivot in rig.pivots), 0.25)
    floor = _GROUND + clearance + _SAG_M
    roof = max(float(np.percentile(points[:, 1], 99)), floor + 0.2)
    overhang = clearance / _RAMP_SLOPE
    rear, front = hubs[:, 2].min() - 0.001, hubs[:, 2].max() + 0.001
    rear, front = np.clip(low[2], rear - overhang, rear), np.clip(high[2], front, front + overhang)
    half_width = 0.45 * rig.width
    if rig.kind is not VehicleKind.CAR:  # as wide as its handlebar, it would scrape in a lean
        half_width = min(half_width, 0.7 * clearance)
    half = np.maximum([half_width, (roof - floor) / 2, (front - rear) / 2], 0.1)
    return {
        "half_extents": half,
        "collider_offset": [0, (roof + floor) / 2, (front + rear) / 2],
        "collider_rounding": min(0.2, 0.9 * half.min()),
    }
