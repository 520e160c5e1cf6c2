"""Turning, scaling and moving a model so that it stands on its origin, in metres."""

import math
from typing import NamedTuple

import numpy as np

from ...base.errors import SkatemodError
from ...base.geometry.transforms import Array, assemble, from_quaternions
from ...base.geometry.vectors import UP, rotation_between
from ..kart.choices import Decision, Sureness
from ..kart.size import UNITS

MIN_SIZE_M, MAX_SIZE_M = 0.05, 200.0
_USUAL_SIZE_M = (0.3, 30.0)
"""The range of a prop's longest side."""
_GUESSED_SIZE_M = 4.0


class Placement(NamedTuple):
    matrix: Array
    scale: float
    on_scale: Decision


def stand_on_origin(
    vertices: Array, up: Array, unit_m: float | None, size_m: float | None, height_m: float | None
) -> Placement:
    """`up` is the model's up axis. `size_m` or `height_m`, if given, sets the scale."""
    x, y, z = up.tolist()
    upright = (
        np.diag([1.0, -1, -1]) if y < -0.5 else from_quaternions(rotation_between((x, y, z), UP))
    )
    turned = vertices @ upright.round(9).T
    low, high = turned.min(axis=0), turned.max(axis=0)
    scale, decision = _choose_scale(high - low, unit_m, size_m, height_m)
    foot = np.array([(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2])
    return Placement(assemble(scale * upright.round(9), -scale * foot), scale, decision)


def _choose_scale(
    extents: Array, unit_m: float | None, size_m: float | None, height_m: float | None
) -> tuple[float, Decision]:
    longest = float(extents.max())
    if size_m is not None and height_m is not None:
        raise SkatemodError("--size and --height both set the scale", "give only one of them")
    for flag, wanted, own in (("--size", size_m, longest), ("--height", height_m, extents[1])):
        if wanted is not None:
            scale = wanted / float(own) if own else math.inf
            if not MIN_SIZE_M <= scale * longest <= MAX_SIZE_M:
                raise SkatemodError(
                    f"{flag} {wanted:g} is out of range",
                    f"the longest side must come to {MIN_SIZE_M:g} to {MAX_SIZE_M:g} m",
                )
            return scale, Decision(Sureness.GIVEN, f"by {flag}")
    for scale in (unit_m, *UNITS):
        if scale and _USUAL_SIZE_M[0] <= longest * scale <= _USUAL_SIZE_M[1]:
            name = UNITS.get(round(scale, 6), f"units of {scale:g} m")
            sureness = Sureness.LIKELY if scale in (unit_m, 1.0) else Sureness.GUESS
            return scale, Decision(sureness, f"of a usual size in {name}")
    reason = f"of no usual size in any unit, so made {_GUESSED_SIZE_M:g} m long"
    return _GUESSED_SIZE_M / longest, Decision(Sureness.GUESS, reason)
