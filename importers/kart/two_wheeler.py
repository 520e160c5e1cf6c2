"""Tells a bicycle from a motorbike, and finds the handlebar that its rider holds."""

from enum import StrEnum

import numpy as np

from ...base.geometry.transforms import Array
from ...base.geometry.vectors import Vec3
from ..models.raster import rasterise

_MAX_BICYCLE_FILL = 0.15
"""Of the side view between the wheels, the share that is wider than a frame's tubes."""
_TUBE_HALF_WIDTH_M = 0.06
_FILL_CELLS = 24
_WRIST_FROM_GRIP_M = (0.0, 0.02, -0.06)
_MIN_GRIP_FROM_SEAT_M = (0.12, -0.3, 0.15)
_GRIP_LENGTH_M = 0.11


class VehicleKind(StrEnum):
    CAR = "car"
    MOTORBIKE = "motorbike"
    BICYCLE = "bicycle"


def two_wheeler_kind(vertices: Array, triangles: Array, hubs: Array, radius: float) -> VehicleKind:
    """A motorbike has an engine between its wheels, where a bicycle's frame is open."""
    low = np.array([hubs[:, 2].min() + radius, hubs[:, 1].mean()])
    size = np.array([max(np.ptp(hubs[:, 2]) - 2 * radius, radius), radius])
    screen = np.column_stack([(vertices[:, [2, 1]] - low) / size * _FILL_CELLS, vertices[:, 0]])
    raster = rasterise(screen, triangles, (_FILL_CELLS, _FILL_CELLS))
    sideways = (raster.weights * vertices[triangles[raster.triangles], 0]).sum(axis=1)
    fill = np.sum(np.abs(sideways) > _TUBE_HALF_WIDTH_M) / _FILL_CELLS**2
    return VehicleKind.BICYCLE if fill < _MAX_BICYCLE_FILL else VehicleKind.MOTORBIKE


def find_grip(body_points: Array, seat: Array) -> Vec3 | None:
    """The left wrist, from the seat: near the end of the widest thing that is ahead and high.

    Of several, it takes the lowest and nearest, as mirrors stand above a handlebar.
    """
    points = body_points - seat
    points[:, 0] = np.abs(points[:, 0])
    points = points[(points > _MIN_GRIP_FROM_SEAT_M).all(axis=1)]
    if not len(points):
        return None
    ends = points[points[:, 0] > 0.75 * points[:, 0].max()]
    nearest = ends[np.argmin(ends[:, 1] + ends[:, 2])]
    grip = points[np.linalg.norm(points - nearest, axis=1) < _GRIP_LENGTH_M].mean(axis=0)
    x, y, z = (grip + _WRIST_FROM_GRIP_M).round(3).tolist()
    return x, y, z
