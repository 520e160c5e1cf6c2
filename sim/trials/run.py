"""Running the trials on each vehicle of a mod."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ...base.errors import SkatemodError
from ...base.geometry.vectors import Pose
from ...game.formats.vehicle import parse_vehicle
from ...game.limits import VEHICLE_BYTES
from ...project.mod import Mod
from ...project.suppression import Suppressions
from ..maps.catalog import STEEPEST_RAMP_DEGREES
from ..maps.game_map import GameMap
from .driver import Driver, Run, Starter
from .host_driver import HostDriver
from .judge import Causes, Judge, PlayedCauses
from .manoeuvres import Climb, Watcher, climb, drive_straight
from .result import TrialResult

TrialHook = Callable[[str, str, GameMap, float, Pose, Run], None]
"""A `Watcher` with the path of the vehicle's definition as an added first argument."""


def run_trials(
    package: Mod,
    inclines: Sequence[float] | None = None,
    engine: str = "rapier",
    *,
    steepest: bool = True,
    record: TrialHook | None = None,
) -> list[TrialResult]:
    """The trials of every vehicle definition in the package, each in worlds of its own."""
    inclines = required_inclines(package, inclines)
    suppressions = Suppressions(package.config)

    def without_silenced(result: TrialResult) -> TrialResult:
        kept = (w for w in result.warnings if not suppressions.cover(w.code, result.vehicle))
        return replace(result, warnings=tuple(kept))

    paths = package.vehicle_definitions()
    if package.config.start and package.build.api == 2:
        results = _played_trials(package, paths, inclines, engine, steepest, record)
    else:
        results = [
            result
            for path in paths
            for result in run_vehicle_trials(
                driver_for(package, path, engine), path, inclines, steepest=steepest, record=record
            )
        ]
    return list(map(without_silenced, results))


def _played_trials(
    package: Mod,
    paths: list[str],
    inclines: Sequence[float],
    engine: str,
    steepest: bool,
    record: TrialHook | None,
) -> list[TrialResult]:
    """The trials of the mod's own Lua. Where the definition alone fails too, it gives the cause."""
    from .played import PlayedMod

    driver = driver_for(package, paths[0], engine) if len(paths) == 1 else None
    name = paths[0] if driver else package.manifest.entry
    played = PlayedMod(package, engine, bool(driver and driver.balances))
    watcher = partial(record, name) if record and driver else None
    straight = drive_straight(played, watcher)
    judge = Judge(played, name, straight, PlayedCauses(straight))
    results = _all_trials(played, judge, inclines, steepest, watcher)
    if driver is None or all(result.ok for result in results):
        return results
    alone = run_vehicle_trials(driver, name, inclines, steepest=False)
    return [
        replace(result, failure=result.failure and (other.failure or result.failure))
        for result, other in zip(results, alone, strict=True)
    ]


def required_inclines(package: Mod, asked: Sequence[float] | None) -> tuple[float, ...]:
    inclines = package.config.inclines if asked is None else asked
    for degrees in inclines:
        if not 0 < degrees <= STEEPEST_RAMP_DEGREES:
            raise SkatemodError(
                f"an incline cannot be {degrees:g} degrees",
                f"use more than 0 and at most {STEEPEST_RAMP_DEGREES}",
            )
    return tuple(dict.fromkeys(inclines))


def driver_for(package: Mod, path: str, engine: str = "rapier") -> Driver:
    if package.build.api == 2:
        from .lua_car import LuaCar

        return LuaCar(package, path, engine)
    definition = parse_vehicle(package.files.read(path, VEHICLE_BYTES), package.build, path)
    return HostDriver(definition, package.build, engine)


def run_vehicle_trials(
    driver: Driver,
    vehicle: str,
    inclines: Sequence[float],
    *,
    steepest: bool = True,
    record: TrialHook | None = None,
) -> list[TrialResult]:
    """The trials of one vehicle. `steepest` adds the steepest passed incline to their figures."""
    watcher = partial(record, vehicle) if record else None
    straight = drive_straight(driver, watcher)
    judge = Judge(driver, vehicle, straight, Causes(driver, straight))
    return _all_trials(driver, judge, inclines, steepest, watcher)


def _all_trials(
    driver: Starter,
    judge: Judge,
    inclines: Sequence[float],
    steepest: bool,
    watcher: Watcher | None,
) -> list[TrialResult]:
    results = [judge.settle(), judge.accelerate(), judge.brake()]
    results += [judge.steer(side, watcher) for side in (1, -1)]
    climbs = [climb(driver, degrees, watcher) for degrees in inclines]
    limit = {"steepest_degrees": steepest_incline(driver, climbs)} if steepest and climbs else {}
    return results + [judge.incline(attempt, limit) for attempt in climbs]


def steepest_incline(driver: Starter, known: Sequence[Climb] = ()) -> int:
    """The steepest incline passed, in whole degrees; 0 if not even 1° passes.

    It bisects, so if results near the limit are erratic, a steeper one may still pass.
    """
    passed = max((int(attempt.degrees) for attempt in known if attempt.passes), default=0)
    failures = [a.degrees for a in known if not a.passes and a.degrees >= passed + 1]
    failed = math.ceil(min(failures, default=STEEPEST_RAMP_DEGREES + 1))
    while failed - passed > 1:
        # A failing attempt costs the full time, and few vehicles get far beyond a known pass.
        degrees = min((passed + failed) // 2, passed + 8) if passed else failed // 2
        if climb(driver, degrees, until="mark").passes:
            passed = degrees
        else:
            failed = degrees
    return passed
