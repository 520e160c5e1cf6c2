"""Maps by name."""

from contextlib import suppress
from dataclasses import replace

from ...base.errors import SkatemodError
from ...game.builds import API2_MAIN, Build
from .game_map import GameMap
from .grounds import flat, level, ramp
from .park import park
from .test_world import game_test_world

RAISED_HEIGHT_M = 68.0
STEEPEST_RAMP_DEGREES = 85
_VOID_FOOTHOLD_M = 1.0


def load_map(spec: str, build: Build = API2_MAIN) -> GameMap:
    """A built-in map, a map of the linked game (`game:NAME`), or a file, as `build` reads it."""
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

    if spec.startswith("game:"):
        from ...project.user_settings import require_game

        spec = str(require_game(f"the map {spec}").find_map(spec.removeprefix("game:")))
    return load_map_file(spec, build)


def map_called(name: str) -> str | None:
    """The built-in or linked map that has this name in `sdk.snapshot`, as `load_map` takes it."""
    from ...project.user_settings import linked_game
    from .skate_maps import map_name

    if name in ("flat", "raised", "void", "park") or name.startswith("ramp:"):
        return name
    if name == game_test_world().name:
        return "test-world"
    for path in game.maps.values() if (game := linked_game()) else ():
        with suppress(SkatemodError):
            if map_name(path) == name:
                return str(path)
    return None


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
