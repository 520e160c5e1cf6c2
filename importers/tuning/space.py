"""The values that tuning may change, and their bounds.

The bounds keep a vehicle believable: the collider stays as long as the wheelbase and half as wide
as the model, the centre of mass stays inside the model, and it stays quick and steerable.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ...base.errors import SkatemodError
from ...base.geometry.transforms import Array
from ...base.geometry.vectors import Vec3, add, affine_from, from_heading, sub
from ...game.formats.vehicle import MAX_ROUNDING_RATIO, VehicleDefinition, field_range, spring_sag
from ...game.models.geometry import PackagedModel
from ...game.models.scene import scene_nodes
from ...game.numbers import f32
from ...project.mod import Mod
from ...sim.trials.stance import G, one_g_brake_impulse
from .result import FieldValue

Settings = Mapping[str, float]
"""A value for every parameter, by its name."""

_LOWEST_MASS_CENTER_M = 0.05
"""Above the ground."""
_THINNEST_M = 2 * field_range("half_extents")[0]
_MILLIMETRE = 0.001


def model_envelope(package: Mod, definition: VehicleDefinition) -> Array:
    """The low and the high corner of the box around the model, in the chassis frame."""
    model = PackagedModel(package.files, definition.model)
    size, yaw = definition.model_scale, from_heading(definition.model_yaw)
    placement = affine_from(definition.model_offset, yaw, (size, size, size))
    clouds = [
        model.positions(primitive, placement.then(placed.transform))
        for placed in scene_nodes(model.gltf)
        if placed.node.mesh is not None
        for primitive in model.gltf.meshes[placed.node.mesh].primitives
    ]
    points = np.concatenate([np.zeros((0, 3)), *clouds])
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        raise SkatemodError(
            f"{definition.model} shows nothing, so there is no telling where the mass may sit",
            "give the vehicle its model before tuning it",
        )
    return np.array([points.min(axis=0), points.max(axis=0)], float)


@dataclass(frozen=True)
class Parameter:
    """One number that the search may change."""

    name: str
    field: str
    """The field whose name, in a trial's finding, makes this parameter worth trying."""
    start: float
    low: float
    high: float
    logarithmic: bool = False

    def value_at(self, share: float) -> float:
        """The value a `share` of the way from `low` to `high`, rounded to read well."""
        if self.logarithmic:
            value = float(f"{self.low * (self.high / self.low) ** share:.3g}")
        else:
            value = round(self.low + (self.high - self.low) * share, 3)
        return min(max(value, self.low), self.high)

    def share_of(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        if self.logarithmic:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)


def as_written(value: float) -> float:
    """The shortest decimal that the game reads as the binary32 number `value`."""
    return next(short for n in range(1, 10) if f32(short := float(f"{value:.{n}g}")) == f32(value))


class SearchSpace:
    """The parameters of one vehicle, and how their values become fields of its definition."""

    def __init__(self, definition: VehicleDefinition, envelope: Array) -> None:
        self._definition = definition
        self._least_half_width = float(np.ptp(envelope[:, 0])) / 4
        parameters = [
            *_handling_parameters(definition),
            *_mass_center_parameters(definition, envelope),
            *_collider_parameters(definition),
        ]
        self.start: Settings = {parameter.name: parameter.start for parameter in parameters}
        """The definition's own values, changed only where they are out of bounds."""
        self.parameters = [parameter for parameter in parameters if parameter.high > parameter.low]

    def fields(self, settings: Settings) -> dict[str, FieldValue]:
        """The fields that `settings` change, with their new values."""
        definition = self._definition
        half_extents, offset = self._collider(settings)
        most_rounding = f32(min(map(f32, half_extents)) * f32(MAX_ROUNDING_RATIO))
        rounding = settings["collider_rounding"]
        values: dict[str, FieldValue] = {
            **{name: value for name, value in settings.items() if hasattr(definition, name)},
            "center_of_mass": _in_range("center_of_mass", [settings[f"center_{a}"] for a in "xyz"]),
            "half_extents": half_extents,
            "collider_offset": offset,
            "collider_rounding": rounding if rounding <= most_rounding else _down(most_rounding),
        }
        return {
            name: each(as_written, value)
            for name, value in values.items()
            if each(f32, value) != getattr(definition, name)
        }

    def _collider(self, settings: Settings) -> tuple[Vec3, Vec3]:
        definition = self._definition
        half, middle = list(definition.half_extents), list(definition.collider_offset)
        low, high = _collider_corners(definition)
        if half[0] < self._least_half_width:
            half[0] = _up(self._least_half_width)
        faces = {1: (settings["floor"], high[1]), 2: (settings["tail"], settings["nose"])}
        for axis, (near, far) in faces.items():
            if (near, far) != (low[axis], high[axis]):
                middle[axis] = round((near + far) / 2, 3)
                half[axis] = _up(max(far - middle[axis], middle[axis] - near))
        return _in_range("half_extents", half), _in_range("collider_offset", middle)


def each(convert: Callable[[float], float], value: FieldValue) -> FieldValue:
    return tuple(map(convert, value)) if isinstance(value, tuple) else convert(value)


def _in_range(field: str, values: list[float]) -> Vec3:
    low, high = field_range(field)
    x, y, z = (min(max(value, low), high) for value in values)
    return x, y, z


def _up(metres: float) -> float:
    return round(math.ceil(metres / _MILLIMETRE) * _MILLIMETRE, 3)


def _down(metres: float) -> float:
    return -_up(-metres)


def _collider_corners(definition: VehicleDefinition) -> tuple[Vec3, Vec3]:
    middle, half = definition.collider_offset, definition.half_extents
    return sub(middle, half), add(middle, half)


def _around(name: str, field: str, start: float, low: float, high: float) -> Parameter:
    return Parameter(name, field, start, min(start, low), max(start, high))


def _handling_parameters(definition: VehicleDefinition) -> list[Parameter]:
    one_g, weight = one_g_brake_impulse(definition), definition.mass * G
    ranges = {
        "brake_impulse": (0.5 * one_g, 3 * one_g),
        "engine_force": (0.6 * weight, 2 * weight),
        "max_speed": (definition.max_speed, 12.0),
        "steering_angle": (0.3, 0.6),
        "tire_grip": (0.8, 6.0),
        "suspension_stiffness": (20.0, 100.0),
        "suspension_damping": (2.0, 10.0),
    }
    parameters = []
    for field, (low, high) in ranges.items():
        start = getattr(definition, field)
        low, high = (float(f"{min(end, field_range(field)[1]):.3g}") for end in (low, high))
        parameters.append(
            Parameter(field, field, start, min(start or low, low), max(start, high), True)
        )
    return parameters


def _mass_center_parameters(definition: VehicleDefinition, envelope: Array) -> list[Parameter]:
    wheels = definition.wheels
    xs, _, zs = zip(*(wheel.position for wheel in wheels), strict=True)
    sag = spring_sag(definition.suspension_stiffness, len(wheels))
    reach = max(definition.suspension_length - sag, 0)
    ground = max(wheel.position[1] - wheel.radius for wheel in wheels) - reach
    lowest = ground + _LOWEST_MASS_CENTER_M
    wanted = (_middle_half(xs), (lowest, lowest), _middle_half(zs))
    parameters = []
    for axis, name in enumerate("xyz"):
        least, most = _up(envelope[0, axis]), _down(envelope[1, axis])
        start, low, high = (
            min(max(value, least), most)
            for value in (definition.center_of_mass[axis], *map(_up, wanted[axis]))
        )
        parameters.append(_around(f"center_{name}", "center_of_mass", start, low, high))
    return parameters


def _middle_half(values: tuple[float, ...]) -> tuple[float, float]:
    low, high = min(values), max(values)
    return low + (high - low) / 4, high - (high - low) / 4


def _collider_parameters(definition: VehicleDefinition) -> list[Parameter]:
    (_, floor, tail), (_, roof, nose) = _collider_corners(definition)
    axles = [wheel.position[2] for wheel in definition.wheels]
    rear, front = min(axles), max(axles)
    if nose - tail < front - rear:
        tail, nose = min(tail, rear), max(nose, front)
    # A collider that starts inside one axle keeps that much more length beyond the other.
    shortest_nose = front + max(0.0, tail - rear)
    shortest_tail = rear - max(0.0, front - nose)
    wheel_top = max(
        wheel.position[1] - definition.suspension_length + wheel.radius
        for wheel in definition.wheels
    )
    rounding, friction = definition.collider_rounding, definition.chassis_friction
    return [
        _around("nose", "half_extents", nose, shortest_nose, nose),
        _around("tail", "half_extents", tail, tail, shortest_tail),
        _around("floor", "collider_offset", floor, floor, min(wheel_top, roof - _THINNEST_M)),
        _around("collider_rounding", "collider_rounding", rounding, rounding, 0.25),
        _around("chassis_friction", "chassis_friction", friction, 0.05, friction),
    ]
