"""Chooses the scale from the model's units to metres."""

from ...base.errors import SkatemodError
from ...base.geometry.transforms import Array
from ...game.formats.vehicle import field_range
from .choices import Decision, Sureness

UNITS = {1.0: "metres", 0.01: "centimetres", 0.001: "millimetres", 0.0254: "inches"}
_USUAL_UNITS = (1.0, 0.01, 0.001)
_USUAL_RADIUS_M = 0.34
_MAX_WIDTH_M, _MAX_HEIGHT_M = 3.3, 4.5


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
    smallest, largest = field_range("wheels.radius")
    least, most = 1.001 * smallest / min(radii), 0.999 * largest / max(radii)
    if length_m is not None:
        if not least <= length_m / length <= most:
            raise SkatemodError(
                f"at --length {length_m:g} a wheel is not {smallest:g} to {largest:g} m in radius",
                f"use a length from {least * length + 0.005:.2f} to {most * length - 0.005:.2f}",
            )
        return length_m / length, Decision(Sureness.GIVEN, "by --length")
    shortest, longest = (1.2, 2.8) if single_track else (1.5, 12.0)
    for scale in (unit_m, *_USUAL_UNITS):
        if (
            scale
            and shortest <= length * scale <= longest
            and width * scale <= _MAX_WIDTH_M
            and height * scale <= _MAX_HEIGHT_M
            and 2 * least <= scale <= most / 2
        ):
            name = UNITS.get(round(scale, 6), f"units of {scale:g} m")
            sureness = Sureness.SURE if scale == unit_m else Sureness.LIKELY
            return scale, Decision(sureness, f"life size in {name}")
    scale = min(_USUAL_RADIUS_M * len(radii) / sum(radii), 0.8 * _MAX_WIDTH_M / width)
    usual_most_m = 2.2 if single_track else 2 + len(radii)
    scale = min(max(scale, 1.3 * shortest / length), usual_most_m / length)
    reason = "not life size in any usual unit, so sized by its wheels"
    return min(max(scale, least), most), Decision(Sureness.GUESS, reason)
