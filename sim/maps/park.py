"""A small skate park around an open plaza. docs/maps.md gives the places of its features."""

import math
from functools import cache

import numpy as np

from .game_map import GameMap, Water
from .grounds import WORLD_EDGE_M
from .surfaces import band, extrusion, heightfield

_PLAZA = (-100.0, -100.0, 100.0, 100.0)
_POOL_RIM = (15.0, -30.0, 55.0, 10.0)
_POOL_FLOOR = (21.0, -24.0, 49.0, 4.0)
_POOL_FLOOR_Y = -3.0
_ROUGH = (-55.0, -30.0, -15.0, 10.0)
_POOL = Water(
    low=(_POOL_RIM[0], _POOL_FLOOR_Y, _POOL_RIM[1]),
    high=(_POOL_RIM[2], -0.5, _POOL_RIM[3]),
    current=(0.0, 0.0, 1.0),
)


@cache
def park() -> GameMap:
    world = (-WORLD_EDGE_M, -WORLD_EDGE_M, WORLD_EDGE_M, WORLD_EDGE_M)
    pieces = [
        band(_PLAZA, 0, world, 0),
        band(_POOL_RIM, 0, _PLAZA, 0),
        band(_POOL_FLOOR, _POOL_FLOOR_Y, _POOL_RIM, 0),
        heightfield(_POOL_FLOOR, np.full((2, 2), _POOL_FLOOR_Y)),
        heightfield(_ROUGH, _bumps()),
        extrusion(-6, 6, _bank(degrees=15, height=1.5)),
        extrusion(10, 22, _bank(degrees=30, height=2.0)),
        extrusion(-22, -10, _stairs()),
        extrusion(-6, 6, _quarter_pipe()),
    ]
    # Rounding keeps the last digits of sines, which differ between platforms, out of the mesh.
    corners = np.concatenate(pieces).reshape(-1, 3).round(4) + 0.0
    vertices, triangles = np.unique(corners, axis=0, return_inverse=True)
    return GameMap(
        "park",
        vertices.astype(np.float32),
        triangles.reshape(-1, 3).astype(np.uint32),
        water=(_POOL,),
    )


def _bank(degrees: float, height: float) -> list[tuple[float, float]]:
    """Up from z = 20, over a deck of 6 m, and down again."""
    run = height / math.tan(math.radians(degrees))
    return [(20, 0), (20 + run, height), (26 + run, height), (26 + 2 * run, 0)]


def _stairs(steps: int = 6, rise: float = 0.17, tread: float = 0.35) -> list[tuple[float, float]]:
    """Up from z = 20 to a deck, with a slope behind it."""
    flight = [(20 + n * tread, (n + up) * rise) for n in range(steps) for up in (0, 1)]
    return [*flight, (26, steps * rise), (32, 0)]


def _quarter_pipe(radius: float = 3.0, facets: int = 16) -> list[tuple[float, float]]:
    """It faces the player's start, and curves up from z = -20 until it is vertical."""
    angles = [math.pi / 2 * n / facets for n in range(facets, -1, -1)]
    curve = [(-20 - radius * math.sin(a), radius * (1 - math.cos(a))) for a in angles]
    back = -22 - radius
    return [(back, 0), (back, radius), *curve]


def _bumps(points: int = 41, highest: float = 0.6) -> np.ndarray:
    """Waves of unrelated lengths, which fade out towards the edges."""
    x, z = np.meshgrid(np.arange(points), np.arange(points))
    waves = np.sin(0.9 * x + 0.4 * z) + np.sin(0.7 * z - 0.3 * x + 1) + np.sin(1.7 * x + 1.3 * z)
    from_edge = np.minimum.reduce([x, z, points - 1 - x, points - 1 - z])
    return highest * (waves + 3) / 6 * np.minimum(from_edge / 3, 1)
