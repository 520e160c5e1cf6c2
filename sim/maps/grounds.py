"""Level ground and ramps."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ...base.geometry.triangles import grid_points, grid_triangles
from .game_map import GameMap

WORLD_EDGE_M = 5000.0
RAMP_START_Z = 3.0
RAMP_RUN_M = 20.0
RAMP_HALF_WIDTH_M = 20.0

# In 32 bits, Rapier lets hulls and capsules sink centimetres into a triangle kilometres long.
_TILE_M = 30.0
_TILE_GROWTH = 0.2
_NARROWEST_TILE_M = 10.0

Heights = Callable[[np.ndarray, np.ndarray], np.ndarray | float]
"""The ground's y at each x and z."""


def terrain(
    name: str, height: Heights, creases_x: Sequence[float] = (), creases_z: Sequence[float] = ()
) -> GameMap:
    """The whole world in tiles, which are small near the origin and also end at each crease."""
    return _grid(name, _tile_edges(creases_x), _tile_edges(creases_z), height)


def level(name: str, y: float) -> GameMap:
    return terrain(name, lambda x, z: y)


def ramp(degrees: float) -> GameMap:
    """The trials' slope across the whole world, with level ground before and after it."""
    return terrain(
        f"ramp:{degrees:g}", _slope(degrees), (), (RAMP_START_Z, RAMP_START_Z + RAMP_RUN_M)
    )


def flat(half_size: float) -> GameMap:
    """The level ground of the game's own tests: two triangles that meet on the diagonal x = z."""
    return _grid("flat", (-half_size, half_size), (-half_size, half_size), lambda x, z: 0.0)


def trial_ramp(degrees: float, start_z: float = -30.0) -> GameMap:
    """The ramp of the game's own vehicle tests: level from `start_z`, then rising into the air."""
    sides = (-RAMP_HALF_WIDTH_M, RAMP_HALF_WIDTH_M)
    ends = (start_z, RAMP_START_Z, RAMP_START_Z + RAMP_RUN_M)
    return _grid(f"ramp:{degrees:g}", sides, ends, _slope(degrees))


def _slope(degrees: float) -> Heights:
    return lambda x, z: np.clip(z - RAMP_START_Z, 0, RAMP_RUN_M) * math.tan(math.radians(degrees))


def _tile_edges(creases: Sequence[float]) -> list[float]:
    outward = [_TILE_M / 2]
    while outward[-1] < WORLD_EDGE_M:
        tile = max(_TILE_M, round(outward[-1] * _TILE_GROWTH))
        outward.append(min(outward[-1] + tile, WORLD_EDGE_M))
    edges = (side * edge for edge in outward for side in (-1, 1))
    apart = (e for e in edges if all(abs(e - crease) >= _NARROWEST_TILE_M for crease in creases))
    return sorted((*apart, *creases))


def _grid(name: str, xs: Sequence[float], zs: Sequence[float], height: Heights) -> GameMap:
    vertices = grid_points(xs, zs, height(*np.meshgrid(xs, zs))).astype(np.float32)
    triangles = grid_triangles(len(zs), len(xs)).astype(np.uint32)
    spawn = (0.0, float(height(np.array(0.0), np.array(0.0))) + 0.0, 0.0)
    return GameMap(name, vertices, triangles, spawn)
