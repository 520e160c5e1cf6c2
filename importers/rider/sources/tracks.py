"""The value of a glTF animation track at any time."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ....base.geometry.transforms import Array, unit

Interpolation = Literal["STEP", "LINEAR", "CUBICSPLINE"]
_KEY_ROUNDING = 1e-6
"""Key times are binary32, so a key meant for a frame's time can lie just after it."""


@dataclass(frozen=True, eq=False)
class Track:
    times: Array
    values: Array
    """A row for each key; for a cubic spline three: in-tangent, value and out-tangent."""
    interpolation: Interpolation

    def at(self, times: Array) -> Array:
        """Before the first key and after the last, the track holds. Rows of 4 are quaternions."""
        keys, cubic = self.times, self.interpolation == "CUBICSPLINE"
        values = self.values[1::3] if cubic else self.values
        slack = _KEY_ROUNDING * np.maximum(times, 1)
        early = (np.searchsorted(keys, times + slack, "right") - 1).clip(0)
        if self.interpolation == "STEP":
            return values[early]
        late = np.minimum(early + 1, len(keys) - 1)
        span = (keys[late] - keys[early])[:, None]
        t = ((times - keys[early])[:, None] / np.where(span > 0, span, np.inf)).clip(0, 1)
        start, end = values[early], values[late]
        if cubic:
            leaving, arriving = self.values[3 * early + 2] * span, self.values[3 * late] * span
            ease = t * t * (3 - 2 * t)
            return start + ease * (end - start) + t * (1 - t) * ((1 - t) * leaving - t * arriving)
        return _arc(unit(start), unit(end), t) if start.shape[1] == 4 else start + t * (end - start)


def _arc(start: Array, end: Array, t: Array) -> Array:
    cosine = np.sum(start * end, axis=1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-9)
    return unit(np.sin((1 - t) * angle) * start + np.copysign(np.sin(t * angle), cosine) * end)
