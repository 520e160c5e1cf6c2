"""Running the trials on each vehicle of a mod."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ...base.errors import SkatemodError
from ...base.geometry.vectors import Pose
from ...game.codes.trials import OVERTURNS, STALLS
from ...game.formats.vehicle import parse_vehicle
from ...game.limits import VEHICLE_BYTES
from ...project.mod import Mod
from ...project.suppression import Suppressions
from ..maps.catalog import STEEPEST_RAMP_DEGREES
from ..maps.game_map import GameMap
from . import causes
from .driver import Driver, Run
from .host_driver import HostDriver
from .manoeuvres import (
    OVERTURNED_DEGREES,
    RAMP_TOP_Z,
    Climb,
    Straight,
    Watcher,
    climb,
    drive_straight,
    full_lock_tilt,
    incline_name,
    steer_name,
    swerve,
)
from .result import Finding, TrialResult
from .stance import height_problem, support_problem, tilt_problem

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

    return [
        without_silenced(result)
        for path in package.vehicle_definitions()
        for result in run_vehicle_trials(
            driver_for(package, path, engine), path, inclines, steepest=steepest, record=record
        )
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
    judge = _Judge(driver, vehicle, drive_straight(driver, watcher))
    results = [judge.settle(), judge.accelerate(), judge.brake()]
    results += [judge.steer(side, watcher) for side in (1, -1)]
    climbs = [climb(driver, degrees, watcher) for degrees in inclines]
    limit = {"steepest_degrees": steepest_incline(driver, climbs)} if steepest and climbs else {}
    return results + [judge.incline(attempt, limit) for attempt in climbs]


def steepest_incline(driver: Driver, known: Sequence[Climb] = ()) -> int:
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


class _Judge:
    """Turns measurements into results. If the vehicle cannot stand, that is every cause."""

    def __init__(self, driver: Driver, vehicle: str, straight: Straight) -> None:
        self._driver = driver
        self._definition = driver.definition
        self._vehicle = vehicle
        self._straight = straight
        self._unsupported = support_problem(driver.definition, straight.rest)

    def _result(
        self,
        name: str,
        figures: dict[str, float],
        passes: bool,
        cause: Callable[[], Finding],
        *warnings: Finding | None,
    ) -> TrialResult:
        failure = None if passes else self._unsupported or cause()
        kept = tuple(warning for warning in warnings if warning and warning != failure)
        rounded = {key: round(value, 4) for key, value in figures.items()}
        return TrialResult(self._vehicle, name, rounded, failure, kept)

    def settle(self) -> TrialResult:
        rest = self._straight.rest
        figures = {"height": rest.height, "wheels_down": sum(rest.wheels_down)}
        cause = partial(height_problem, rest)
        return self._result("settle", figures, rest.passes, cause, self._unsupported)

    def accelerate(self) -> TrialResult:
        straight, leg = self._straight, self._straight.launch
        return self._result(
            "accelerate",
            {"speed": leg.speed, "distance": leg.distance, "max_tilt_degrees": leg.tilt},
            straight.accelerates,
            partial(causes.launch_failure, self._driver, straight),
            self._tilting(leg.tilt, "throttle"),
        )

    def brake(self) -> TrialResult:
        straight, leg = self._straight, self._straight.stop
        was_on_its_wheels = straight.launch.tilt <= OVERTURNED_DEGREES and not leg.left_ground
        return self._result(
            "brake",
            {"speed": leg.speed, "distance": leg.distance, "max_tilt_degrees": leg.tilt},
            straight.brakes,
            partial(causes.brake_failure, self._definition, straight),
            self._tilting(leg.tilt, "brake") if was_on_its_wheels else None,
        )

    def steer(self, side: int, watcher: Watcher | None) -> TrialResult:
        turn = swerve(self._driver, side, watcher)
        tilt = max(turn.tilt, full_lock_tilt(self._driver, side))
        return self._result(
            steer_name(side),
            {"left": turn.left, "max_tilt_degrees": tilt},
            turn.passes,
            partial(causes.steering_failure, self._definition, turn, self._straight.accelerates),
            self._tilting(tilt, "steering") if turn.passes else None,
        )

    def incline(self, attempt: Climb, more_figures: dict[str, int]) -> TrialResult:
        cause = partial(causes.climb_failure, self._driver, attempt)
        warning = None
        if attempt.passes and (attempt.tilt > OVERTURNED_DEGREES or not attempt.reaches_top):
            warning = _passed_with_trouble(attempt, self._unsupported or cause())
        figures = {"max_y": attempt.max_y, "max_z": attempt.max_z, **more_figures}
        if attempt.top_seconds is not None:
            figures["top_seconds"] = attempt.top_seconds
        return self._result(incline_name(attempt.degrees), figures, attempt.passes, cause, warning)

    def _tilting(self, tilt: float, under: str) -> Finding | None:
        problem = tilt_problem(self._definition, tilt, under)
        return problem and (self._unsupported or problem)


def _passed_with_trouble(attempt: Climb, cause: Finding) -> Finding:
    if attempt.tilt > OVERTURNED_DEGREES:
        code, what = OVERTURNS, "overturns on the ramp"
    else:
        code, what = STALLS, f"stops short of the top, which is at z = {RAMP_TOP_Z:g}"
    return replace(cause, code=code, message=f"it passes the mark but {what}: {cause.message}")
