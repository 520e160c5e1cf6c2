"""A small skate park around an open plaza. docs/maps.md gives the places of its features."""

import math
from functools import cache

import numpy as np

from ...base.geometry.triangles import grid_points, grid_triangles, welded
from .game_map import GameMap, Rail, Water
from .grounds import terrain
from .surfaces import block, extrusion

_POOL = Water(low=(15.0, -3.0, -30.0), high=(55.0, -0.5, 10.0), current=(0.0, 0.0, 1.0))
_POOL_SIDE_M = 6.0
_HUBBA = ((20, 0.3), (23, 0.3), (28, 0.8), (31, 0.8))
"""The z and the height along a ledge that has two kinks."""
_RAILS = (
    Rail("flat rail", ((30, 0.4, 20), (30, 0.4, 30))),
    *(Rail("ledge", ((x, 0.35, 20), (x, 0.35, 30))) for x in (35, 37)),
    *(Rail("kinked ledge", tuple((x, y, z) for z, y in _HUBBA)) for x in (42, 43)),
    Rail("coping", ((-6, 3, -23), (6, 3, -23))),
)


@cache
def park() -> GameMap:
    plaza = terrain("plaza", _pool_depth, _pool_creases(axis=0), _pool_creases(axis=2))
    pieces = [
        plaza.vertices[plaza.triangles],
        _rough_ground(),
        extrusion(-6, 6, _bank(degrees=15, height=1.5)),
        extrusion(10, 22, _bank(degrees=30, height=2.0)),
        extrusion(-22, -10, _stairs()),
        extrusion(-6, 6, _quarter_pipe()),
        block((29.95, 0.3, 20), (30.05, 0.4, 30)),
        extrusion(35, 37, [(20, 0), (20, 0.35), (30, 0.35), (30, 0)]),
        extrusion(42, 43, [(20, 0), *_HUBBA, (31, 0)]),
    ]
    # Rounding keeps the last digits of sines, which differ between platforms, out of the mesh.
    return GameMap("park", *welded(np.concatenate(pieces).round(4)), water=(_POOL,), rails=_RAILS)


def _bank(degrees: float, height: float) -> list[tuple[float, float]]:
    """A bank's profile: up from z = 20, over a deck of 6 m, and down again."""
    run = height / math.tan(math.radians(degrees))
    return [(20, 0), (20 + run, height), (26 + run, height), (26 + 2 * run, 0)]


def _stairs(steps: int = 6, rise: float = 0.17, tread: float = 0.35) -> list[tuple[float, float]]:
    """A stair set's profile: up from z = 20 to a deck, with a slope behind it."""
    flight = [(20 + n * tread, (n + up) * rise) for n in range(steps) for up in (0, 1)]
    return [*flight, (26, steps * rise), (32, 0)]


def _quarter_pipe(radius: float = 3.0, facets: int = 16) -> list[tuple[float, float]]:
    """A quarter pipe's profile, which faces the start and curves up from z = -20 to vertical."""
    angles = [math.pi / 2 * n / facets for n in range(facets, -1, -1)]
    curve = [(-20 - radius * math.sin(a), radius * (1 - math.cos(a))) for a in angles]
    back = -22 - radius
    return [(back, 0), (back, radius), *curve]


def _pool_creases(axis: int) -> tuple[float, ...]:
    low, high = _POOL.low[axis], _POOL.high[axis]
    return low, low + _POOL_SIDE_M, high - _POOL_SIDE_M, high


def _pool_depth(x: np.ndarray, z: np.ndarray) -> np.ndarray:
    (x0, floor, z0), (x1, _, z1) = _POOL.low, _POOL.high
    from_rim = np.minimum.reduce([x - x0, x1 - x, z - z0, z1 - z])
    return floor * np.clip(from_rim / _POOL_SIDE_M, 0, 1)


def _rough_ground(side: int = 40, highest: float = 0.6) -> np.ndarray:
    """A heightfield of unrelated waves, which fade out towards its edges."""
    metres = np.arange(side + 1)
    x, z = np.meshgrid(metres, metres)
    waves = np.sin(0.9 * x + 0.4 * z) + np.sin(0.7 * z - 0.3 * x + 1) + np.sin(1.7 * x + 1.3 * z)
    from_edge = np.minimum.reduce([x, z, side - x, side - z])
    heights = highest * (waves + 3) / 6 * np.minimum(from_edge / 3, 1)
    return grid_points(metres - 55, metres - 30, heights)[grid_triangles(*heights.shape)]
