"""The game's own test world: a platform, a ramp, a half pipe and two rails."""

import math
from functools import cache

import numpy as np

from ...base.geometry.triangles import welded
from .game_map import GameMap, Rail
from .grounds import flat
from .surfaces import Profile, block, extrusion, extrusion_along_z

FLOOR_Y = -1.535
_PLATFORM_HEIGHT_M = 1.5
_PIPE_RADIUS_M = 2.5
_BARS = (
    ("near coping", 7.5, (-6, 6), _PIPE_RADIUS_M, 0.08),
    ("far coping", 16.5, (-6, 6), _PIPE_RADIUS_M, 0.08),
    ("low rail", -7, (7, 15), 0.45, 0.1),
    ("high rail", 4.5, (8, 16), 0.7, 0.1),
)
"""The name, x, the ends in z, the height of the top and the thickness of each square bar."""


@cache
def game_test_world() -> GameMap:
    floor = flat(half_size=50)
    pieces = [
        floor.vertices[floor.triangles],
        extrusion(-3, 3, _platform_and_ramp()),
        extrusion_along_z(-6, 6, _half_pipe()),
        block((-9, 0, -2), (-5, 2.2, 2)),
        *(
            block((x - side / 2, top - side, near), (x + side / 2, top, far))
            for _, x, (near, far), top, side in _BARS
        ),
    ]
    deck = round(FLOOR_Y + _PLATFORM_HEIGHT_M, 4)
    edges = ((-3, deck, 4), (-3, deck, -4), (3, deck, -4), (3, deck, 4))
    rails = (
        Rail("platform", edges),
        *(
            Rail(name, ((x, FLOOR_Y + top, near), (x, FLOOR_Y + top, far)))
            for name, x, (near, far), top, _ in _BARS
        ),
    )
    corners = np.add(np.concatenate(pieces), (0, FLOOR_Y, 0)).round(4)
    return GameMap("Test world", *welded(corners), spawn=(0.0, deck, 0.0), rails=rails)


def _platform_and_ramp(strips: int = 48) -> Profile:
    shares = [strip / strips for strip in range(strips + 1)]
    ramp = [(4 + 12 * t, _PLATFORM_HEIGHT_M * (1 - t * t * (3 - 2 * t))) for t in shares]
    return [(-4, 0), (-4, _PLATFORM_HEIGHT_M), *ramp]


def _half_pipe(strips: int = 32) -> Profile:
    radius = _PIPE_RADIUS_M
    angles = [math.pi / 2 * strip / strips for strip in range(strips + 1)]
    curve = [(radius * math.sin(a), radius * (1 - math.cos(a))) for a in angles]
    near = [(6.5, 0), (6.5, radius), *((10 - run, y) for run, y in reversed(curve))]
    return [*near, *((14 + run, y) for run, y in curve), (17.5, radius), (17.5, 0)]
