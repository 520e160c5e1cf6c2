"""Maps by name."""

from dataclasses import replace

from ...base.errors import SkatemodError
from .game_map import GameMap
from .grounds import flat, level, ramp
from .park import park
from .test_world import game_test_world

RAISED_HEIGHT_M = 68.0
STEEPEST_RAMP_DEGREES = 85
_VOID_FOOTHOLD_M = 1.0


def load_map(spec: str) -> GameMap:
    """A built-in map, or a mesh or heightmap file."""
    if spec == "flat":
        return level("flat", 0.0)
    if spec == "raised":
        return level("raised", RAISED_HEIGHT_M)
    if spec.partition(":")[0] == "ramp":
        return ramp(_ramp_degrees(spec))
    if spec == "void":
        return replace(flat(_VOID_FOOTHOLD_M / 2), name="void")
    if spec == "park":
        return park()
    if spec == "test-world":
        return game_test_world()
    from .files import load_map_file

    return load_map_file(spec)


def _ramp_degrees(spec: str) -> float:
    try:
        degrees = float(spec.partition(":")[2])
        if abs(degrees) <= STEEPEST_RAMP_DEGREES:
            return degrees
    except ValueError:
        pass
    raise SkatemodError(
        f"the map {spec!r} needs an angle from -{STEEPEST_RAMP_DEGREES} to {STEEPEST_RAMP_DEGREES}",
        "write it in degrees, as in ramp:30",
    )
