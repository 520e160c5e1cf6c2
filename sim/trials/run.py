"""Running the trials on each vehicle of a mod."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...base.errors import SkatemodError
from ...base.geometry.vectors import Pose
from ...base.worker.pool import WorkerPool, cores, result_of
from ...game.formats.vehicle import parse_vehicle
from ...game.limits import VEHICLE_BYTES
from ...project.mod import Mod
from ...project.suppression import Suppressions
from ..lua.worker import ModWorker
from ..maps.catalog import STEEPEST_RAMP_DEGREES
from ..maps.game_map import GameMap
from .driver import Driver, Run, Starter
from .host_driver import HostDriver
from .judge import Causes, Judge, PlayedCauses
from .manoeuvres import Climb, Straight, Swerve, Watcher, climb, drive_straight, full_lock, swerve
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
    measured = _measure(played, inclines, steepest, watcher)
    judge = Judge(played, name, measured.straight, PlayedCauses(measured.straight))
    results = _verdicts(judge, measured)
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
    # Only a car in Lua takes long enough to be worth starting a process.
    if driver.api == 2 and steepest and inclines and watcher is None and cores() > 1:
        measured = _measure_in_two_processes(driver, inclines)
    else:
        measured = _measure(driver, inclines, steepest, watcher)
    judge = Judge(driver, vehicle, measured.straight, Causes(driver, measured.straight))
    return _verdicts(judge, measured)


class _Measurements(NamedTuple):
    straight: Straight
    turns: list[tuple[Swerve, Swerve]]
    """For each side, at half lock and at full lock."""
    climbs: list[Climb]
    steepest_degrees: int | None


def _measure(
    driver: Starter, inclines: Sequence[float], steepest: bool, watcher: Watcher | None
) -> _Measurements:
    straight = drive_straight(driver, watcher)
    turns = [(swerve(driver, side, watcher), full_lock(driver, side)) for side in (1, -1)]
    climbs = [climb(driver, degrees, watcher) for degrees in inclines]
    limit = steepest_incline(driver, climbs) if steepest and climbs else None
    return _Measurements(straight, turns, climbs, limit)


def _measure_in_two_processes(driver: Starter, inclines: Sequence[float]) -> _Measurements:
    """Search for the steepest incline here, while a worker drives the other manoeuvres."""
    gentler = list(inclines)
    place = gentler.index(max(gentler))
    hardest = gentler.pop(place)
    with WorkerPool(ModWorker, 1) as pool:
        others = pool.submit(lambda worker: worker.call(_measure, driver, gentler, False, None))
        attempt = climb(driver, hardest)
        # The search starts from the steepest pass, so after one the gentler climbs do not matter.
        known = [] if attempt.passes else result_of(others).climbs
        limit = steepest_incline(driver, [attempt, *known])
        measured = result_of(others)
    measured.climbs.insert(place, attempt)
    return measured._replace(steepest_degrees=limit)


def _verdicts(judge: Judge, measured: _Measurements) -> list[TrialResult]:
    limit = measured.steepest_degrees
    more_figures = {} if limit is None else {"steepest_degrees": limit}
    return [
        judge.settle(),
        judge.accelerate(),
        judge.brake(),
        *(judge.steer(*turns) for turns in measured.turns),
        *(judge.incline(attempt, more_figures) for attempt in measured.climbs),
    ]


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
