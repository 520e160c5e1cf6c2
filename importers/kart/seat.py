"""Finds where the rider's hips go, from a height map of the body."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import grey_opening

from ...base.geometry.transforms import Array
from ..models.raster import rasterise

_STRIPS, _STEPS = 21, 60
_CENTRE, _CABIN = slice(9, 12), slice(6, 15)
_HEADROOM_M = 0.85
_MIN_TRACK_M = 0.3
_MIN_COCKPIT_DEPTH_M = 0.1
_HIPS_TO_STEERING_WHEEL_M = (0, 0.3, 0.45)
_HIPS_OVER_CUSHION_M = 0.1
_LOWEST_M = 0.3
_USUAL_SADDLE_M, _HIGHEST_SADDLE_M = 0.8, 1.25
_HELMET_M, _MIN_HELMET_HEIGHT_M = 0.45, 0.2
_LOWEST_ROOF_M, _CAB_M, _LORRY_CAB_M = 0.7, 1.2, 1.8


@dataclass(frozen=True)
class _Outline:
    """A height map of the body, in rows from its front to its rear."""

    places: Array
    tops: Array
    """A row for each place, and a column for each strip."""
    floor: float
    half_width: float
    highest: float
    """The top of any wide triangle, including an upright pane that the height map misses."""

    @staticmethod
    def of(vertices: Array, triangles: Array) -> "_Outline":
        used = vertices[np.unique(triangles)]
        half_width = max(float(np.abs(used[:, 0]).max()), 1e-6)
        front, length = used[:, 2].max(), max(float(np.ptp(used[:, 2])), 1e-6)
        x, y, z = vertices.T
        screen = np.column_stack(
            [(x / half_width + 1) / 2 * _STRIPS, (front - z) / length * _STEPS]
        )

        def heights(sign: int) -> Array:
            raster = rasterise(np.column_stack([screen, -sign * y]), triangles, (_STRIPS, _STEPS))
            grid = np.zeros((_STEPS, _STRIPS))
            grid[raster.covered] = (raster.weights * y[triangles[raster.triangles]]).sum(axis=1)
            return grid

        places = front - (np.arange(_STEPS) + 0.5) / _STEPS * length
        underside = heights(-1)[_STEPS // 3 : -_STEPS // 3, _CENTRE]
        tops, wide = heights(1), np.ptp(x[triangles], axis=1) > 0.5 * half_width
        highest = y[triangles[wide]].max(initial=np.median(tops[:, _CENTRE], axis=1).max())
        return _Outline(places, tops, float(np.median(underside)), half_width, float(highest))

    @property
    def step(self) -> float:
        return float(self.places[0] - self.places[1])

    @property
    def spine(self) -> Array:
        return np.median(self.tops[:, _CENTRE], axis=1)

    @property
    def deck(self) -> Array:
        """The spine, without things as narrow as a helmet."""
        strips = round(_HELMET_M / (2 * self.half_width / _STRIPS)) | 1
        return np.median(grey_opening(self.tops, (1, strips))[:, _CENTRE], axis=1)


def find_seat(
    vertices: Array, triangles: Array, hubs: Array, steering_wheel: Array | None
) -> Array:
    """The position of the rider's hips.

    Units are metres, with +Z forward and the ground at y = 0. `triangles` are the body's.
    """
    outline = _Outline.of(vertices, triangles)
    lowest = max(_LOWEST_M, outline.floor + _HIPS_OVER_CUSHION_M)
    rear, front = hubs[:, 2].min(), hubs[:, 2].max()
    if np.ptp(hubs[:, 0]) < _MIN_TRACK_M:
        return _astride(outline, rear + 0.3 * (front - rear))
    if steering_wheel is not None:
        seat = steering_wheel - _HIPS_TO_STEERING_WHEEL_M
    elif (seat := _under_roof(outline)) is None:
        seat = _in_cockpit(outline, rear, front)
        # Anything higher is a load or a sign on the roof.
        seat[1] = min(seat[1], lowest + _HEADROOM_M)
    seat[1] = max(seat[1], lowest)
    return seat


def _astride(outline: _Outline, place: float) -> Array:
    """The seat of a two-wheeler: on top of the body at z = `place`."""
    near = np.abs(outline.places - place) < max(0.15, outline.step)
    top = outline.tops[near, _CENTRE].max(initial=_LOWEST_M)
    if top > _HIGHEST_SADDLE_M:  # a modelled rider sits on it
        return np.array(
            [
                0,
                max(outline.tops.max() - _HEADROOM_M, _USUAL_SADDLE_M + _HIPS_OVER_CUSHION_M),
                place,
            ]
        )
    return np.array([0, top + _HIPS_OVER_CUSHION_M, place])


def _under_roof(outline: _Outline) -> Array | None:
    """The seat under the first stretch that is high, level and wide enough to be a roof."""
    wide = outline.tops[:, _CABIN].min(axis=1)
    steps = int(np.clip(0.4 / outline.step, 2, _STEPS // 7))
    stretches = np.lib.stride_tricks.sliding_window_view(wide, steps)
    heights = stretches.min(axis=1)
    level = np.ptp(stretches, axis=1) < 0.3 * steps * outline.step
    # A lorry's cab is lower than its load, so what is high enough to sit under counts too.
    tallest = np.percentile(outline.spine, 90)
    enough = min(0.85 * tallest, max(0.76 * tallest, _CAB_M), max(0.65 * tallest, _LORRY_CAB_M))
    high = heights > max(enough, _LOWEST_ROOF_M)
    # An open car's bonnet is its highest level stretch, but the windscreen tops it.
    bonnet = heights < min(_CAB_M, 0.9 * outline.highest)
    bonnet[int(0.3 * _STEPS) :] = False
    found = np.flatnonzero(level & high & ~bonnet)
    if not len(found) or found[0] > 0.65 * _STEPS:
        return None
    start = int(found[0])
    under = int(np.argmin(np.append(wide[start:] > 0.9 * heights[start], False)))
    at = start + min(round(0.5 / outline.step), under // 2)
    return np.array([0, wide[at] - _HEADROOM_M, outline.places[at]])


def _in_cockpit(outline: _Outline, rear: float, front: float) -> Array:
    """The seat in the deepest hollow between the axles, or else sunk into the top of the body."""
    spine, places = outline.spine, outline.places
    brim = np.minimum(np.maximum.accumulate(spine), np.maximum.accumulate(spine[::-1])[::-1])
    between = np.abs(places - (rear + front) / 2) < 0.22 * (front - rear)
    depths = np.convolve((brim - spine) * between, np.ones(5) / 5, "same")
    if depths.max() > _MIN_COCKPIT_DEPTH_M:
        at = int(np.flatnonzero(depths > 0.9 * depths.max())[-1])
        height = spine[at] + _HIPS_OVER_CUSHION_M
    else:
        at = int(np.abs(places - (rear + 0.45 * (front - rear))).argmin())
        height = spine[at] - 2 * _HIPS_OVER_CUSHION_M
    if spine[at] - outline.deck[at] > _MIN_HELMET_HEIGHT_M:  # a modelled driver sits there
        height = spine[at] - _HEADROOM_M
    return np.array([0, height, places[at]])
