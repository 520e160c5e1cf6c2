"""Level ground and ramps."""

import math
from collections.abc import Sequence

import numpy as np

from .game_map import GameMap
from .surfaces import grid_triangles

WORLD_EDGE_M = 5000.0
RAMP_START_Z = 3.0
RAMP_RUN_M = 20.0
RAMP_HALF_WIDTH_M = 20.0


def strip(name: str, half_width: float, profile: Sequence[tuple[float, float]]) -> GameMap:
    """A band along Z through the (z, y) points of `profile`, which is level at z = 0."""
    vertices = [(x, y, z) for z, y in profile for x in (-half_width, half_width)]
    triangles = grid_triangles(len(profile), 2).astype(np.uint32)
    spawn = (0.0, profile[0][1], 0.0)
    return GameMap(name, np.array(vertices, np.float32), triangles, spawn)


def flat(half_size: float = WORLD_EDGE_M, height: float = 0.0, name: str = "flat") -> GameMap:
    """Two triangles that meet on the diagonal x = z."""
    return strip(name, half_size, [(-half_size, height), (half_size, height)])


def trial_ramp(degrees: float, start_z: float = -30.0) -> GameMap:
    """The ramp of the game's own vehicle tests: level from `start_z`, then rising into the air."""
    top = (RAMP_START_Z + RAMP_RUN_M, RAMP_RUN_M * math.tan(math.radians(degrees)))
    profile = [(start_z, 0.0), (RAMP_START_Z, 0.0), top]
    return strip(f"ramp:{degrees:g}", RAMP_HALF_WIDTH_M, profile)


def ramp(degrees: float) -> GameMap:
    """The same slope across the whole world, with level ground before and after it."""
    top = RAMP_RUN_M * math.tan(math.radians(degrees))
    profile = [
        (-WORLD_EDGE_M, 0.0),
        (RAMP_START_Z, 0.0),
        (RAMP_START_Z + RAMP_RUN_M, top),
        (WORLD_EDGE_M, top),
    ]
    return strip(f"ramp:{degrees:g}", WORLD_EDGE_M, profile)
