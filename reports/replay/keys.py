"""Recorded tracks as keyframes."""

from typing import NamedTuple

import numpy as np

from ...base.geometry.transforms import Array
from ...sim.recording.tracks import Track

_FARTHEST = 1e9


class Keys(NamedTuple):
    """The keyframes of one channel."""

    ticks: Array
    values: Array
    """One row for each tick."""

    @staticmethod
    def constant(value: object) -> "Keys":
        return Keys(np.zeros(1, np.int64), np.array([value], float))

    def with_values(self, values: Array) -> "Keys":
        """Other values at these ticks, or a single key if they are all the same."""
        if (values == values[0]).all():
            return Keys.constant(values[0])
        return Keys(self.ticks, values)


def finite(values: Array) -> Array:
    return np.nan_to_num(values.astype(float)).clip(-_FARTHEST, _FARTHEST)


def steps(track: Track, before: tuple[float, ...] | None = None) -> Keys:
    """Keys that each hold until the next. `before` is the value ahead of the first."""
    ticks = np.array(track.ticks, np.int64)
    values = finite(np.frombuffer(b"".join(track.values), np.float32).reshape(len(ticks), -1))
    if before is None or ticks[0] == 0:
        return Keys(ticks, values)
    return Keys(np.insert(ticks, 0, 0), np.vstack([before, values]))


def ramps(track: Track, stride: int, before: tuple[float, ...] | None = None) -> Keys:
    """Keys to blend between. Where a value stood still, a second key ends the pause."""
    ticks, values = steps(track, before)
    gaps = np.flatnonzero(np.diff(ticks) > stride) + 1
    return Keys(
        np.insert(ticks, gaps, ticks[gaps] - stride), np.insert(values, gaps, values[gaps - 1], 0)
    )
