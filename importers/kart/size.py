"""Chooses the scale from the model's units to metres."""

from statistics import median
from typing import NamedTuple

from ...base.errors import SkatemodError
from ...base.geometry.transforms import Array
from ...game.formats.vehicle import field_range
from .choices import Decision, Sureness

UNITS = {1.0: "metres", 0.01: "centimetres", 0.001: "millimetres", 0.0254: "inches"}


class _Size(NamedTuple):
    width: float
    height: float
    length: float
    wheel_radius: float

    def scaled(self, scale: float) -> "_Size":
        return _Size(*(side * scale for side in self))

    def is_between(self, least: "_Size", most: "_Size") -> bool:
        return all(a <= side <= b for a, side, b in zip(least, self, most, strict=True))


_TWO_WHEELER = (_Size(0, 0.6, 1.2, 0.1), _Size(1.6, 2.3, 3, 0.45))
_ON_MORE_WHEELS = (
    (_Size(0.95, 0.35, 1.3, 0.1), _Size(1.6, 1.3, 2.15, 0.35)),  # karts and quads
    (_Size(1, 1.3, 1.8, 0.15), _Size(1.6, 2.1, 3.2, 0.35)),  # golf carts and rickshaws
    (_Size(1.4, 0.9, 2.5, 0.22), _Size(2.7, 3.2, 7.5, 0.6)),  # cars and vans
    (_Size(2, 2.5, 5, 0.35), _Size(3.1, 4.5, 19, 0.65)),  # lorries and buses
    (_Size(1.8, 2.2, 3.2, 0.6), _Size(3.8, 3.8, 7, 1.05)),  # tractors and monster trucks
)
"""The least and the greatest size of each kind of real vehicle, in metres."""
_USUAL_TWO_WHEELER = _Size(0.75, 1.15, 2, 0.32)
_USUAL_CAR = _Size(1.9, 1.5, 4.3, 0.34)
_USUAL_LORRY = _Size(2.6, 3.3, 10, 0.5)
_LORRY_HEIGHT_IN_RADII, _LORRY_LENGTH_IN_RADII = 5.5, 16


def choose_scale(
    extents: Array,
    radii: list[float],
    single_track: bool,
    unit_m: float | None,
    length_m: float | None,
) -> tuple[float, Decision]:
    """Metres per unit, and why. `extents` are the width, height and length in model units."""
    # A flat cut-out has no width.
    width, height, length = extents.clip(min(radii) / 100).tolist()
    size = _Size(width, height, length, sum(radii) / len(radii))
    smallest, largest = field_range("wheels.radius")
    least, most = 1.001 * smallest / min(radii), 0.999 * largest / max(radii)
    if length_m is not None:
        if not least <= length_m / size.length <= most:
            shortest, longest = least * size.length + 0.005, most * size.length - 0.005
            raise SkatemodError(
                f"at --length {length_m:g} a wheel is not {smallest:g} to {largest:g} m in radius",
                f"use a length from {shortest:.2f} to {longest:.2f}",
            )
        return length_m / size.length, Decision(Sureness.GIVEN, "by --length")
    kinds = [_TWO_WHEELER] if single_track else _ON_MORE_WHEELS
    life_size = [
        scale
        for scale in dict.fromkeys((unit_m, *UNITS))
        if scale
        and least <= scale <= most
        and any(size.scaled(scale).is_between(*kind) for kind in kinds)
    ]
    usual = _scale_to_usual_size(size, len(radii), single_track)
    if unit_m is not None and unit_m in life_size:
        return unit_m, Decision(Sureness.SURE, f"life size in {_unit_name(unit_m)}")
    if life_size:
        scale = min(life_size, key=lambda each: max(each / usual, usual / each))
        sureness = Sureness.LIKELY if len(life_size) == 1 else Sureness.GUESS
        return scale, Decision(sureness, f"life size in {' or '.join(map(_unit_name, life_size))}")
    reason = "not life size in any usual unit, so sized by its wheels and body"
    return min(max(usual, least), most), Decision(Sureness.GUESS, reason)


def _unit_name(scale: float) -> str:
    return UNITS.get(round(scale, 6), f"units of {scale:g} m")


def _scale_to_usual_size(size: _Size, wheels: int, single_track: bool) -> float:
    """The middle of the scales that would give each measure its usual value."""
    tall = size.height > _LORRY_HEIGHT_IN_RADII * size.wheel_radius
    is_lorry = wheels > 4 or (tall and size.length > _LORRY_LENGTH_IN_RADII * size.wheel_radius)
    usual = _USUAL_TWO_WHEELER if single_track else _USUAL_LORRY if is_lorry else _USUAL_CAR
    return median(wanted / side for wanted, side in zip(usual, size, strict=True))
