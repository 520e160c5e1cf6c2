"""Lines that `explore` skates with keys, on the game's test world."""

import math

from ...sim.maps.test_world import FLOOR_Y
from .steps import GameCall

Line = tuple[GameCall, ...]


def _run(ticks: int) -> GameCall:
    return GameCall("run", (ticks,))


def _holding(ticks: int, *keys: str) -> Line:
    down, up = ([GameCall(method, (key,)) for key in keys] for method in ("hold", "release"))
    return (*down, _run(ticks), *up)


def _rolling(x: float, z: float, velocity: tuple[float, float]) -> Line:
    """Start on the floor, facing along a velocity in x and z."""
    return (
        GameCall("place", ((x, FLOOR_Y, z), round(math.atan2(*velocity), 4))),
        GameCall("set_on_board", (True,)),
        GameCall("set_velocity", ((velocity[0], 0, velocity[1]),)),
    )


_AT_THE_LOW_RAIL = _rolling(-6.5, 5, (0, 6))
_IN_THE_OPEN = _rolling(25, -30, (0, 6))
TO_THE_TEST_WORLD: Line = (GameCall("change_map", ("test-world",)), _run(3))
LINES: tuple[Line, ...] = (
    # A 50-50 to the end of the rail, and a boardslide with a flip out of it.
    (*_AT_THE_LOW_RAIL, *_holding(1, "Space"), _run(150)),
    (
        *(*_AT_THE_LOW_RAIL, *_holding(10, "Space", "KeyD"), _run(50)),
        *(*_holding(3, "Space", "KeyL"), _run(70)),
    ),
    # A flip into a manual into a spin, and a landing that is too far round.
    (
        *(*_IN_THE_OPEN, *_holding(3, "Space", "KeyJ"), _run(25), *_holding(50, "KeyK")),
        *(*_holding(20, "Space", "KeyD"), _run(40)),
    ),
    (*_IN_THE_OPEN, *_holding(11, "Space", "KeyA"), _run(50), GameCall("recover")),
    # A grab above the half pipe, and a powerslide.
    (*_rolling(13, 0, (9.5, 0)), _run(45), *_holding(20, "KeyN"), _run(70)),
    (*_IN_THE_OPEN, *_holding(30, "KeyS", "KeyA"), _run(10)),
)
"""Each begins with the skater anywhere in the test world."""
