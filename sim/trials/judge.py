"""Turns the measurements of the manoeuvres into results."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ...game.codes.trials import FELL_SHORT, ON_ITS_SIDE, OVERTURNS, STALLS, TIPS
from . import causes
from .driver import Driver, Starter
from .manoeuvres import (
    LEAN_DEGREES,
    OVERTURNED_DEGREES,
    RAMP_TOP_Z,
    UPRIGHT_DEGREES,
    Climb,
    Straight,
    Swerve,
    incline_name,
    steer_name,
)
from .result import Finding, TrialResult
from .stance import FALLS_OVER, height_problem, support_problem, tilt_problem

_OWN_LUA_HELP = "look at the mod's own handling; `skatemod sim --report run.html` replays the trial"


class Causes:
    """Explains a failure by the numbers of the vehicle's definition."""

    def __init__(self, driver: Driver, straight: Straight) -> None:
        self._driver, self._definition, self._straight = driver, driver.definition, straight
        self.stands = straight.rest.passes
        self.unsupported = self._true(support_problem(driver.definition, straight.rest))
        """If the vehicle cannot stand, that is the cause of everything else."""

    def _true(self, finding: Finding | None) -> Finding | None:
        """`finding`, unless it says that nothing balances a two-wheeler that is balanced."""
        if finding != FALLS_OVER or not self._driver.balances:
            return finding
        help = "lower center_of_mass, and keep the collider clear of the ground when it leans"
        return Finding(OVERTURNS, "it fell over", help, ("center_of_mass", "half_extents"))

    def settle(self) -> Finding:
        return height_problem(self._straight.rest)

    def accelerate(self) -> Finding:
        return causes.launch_failure(self._driver, self._straight)

    def brake(self) -> Finding:
        return causes.brake_failure(self._definition, self._straight)

    def steer(self, turn: Swerve) -> Finding:
        cause = causes.steering_failure(self._definition, turn, self._straight.accelerates)
        return self._true(cause) or cause

    def climb(self, attempt: Climb) -> Finding:
        cause = causes.climb_failure(self._driver, attempt)
        return self._true(cause) or cause

    def tilt(self, degrees: float, under: str) -> Finding | None:
        problem = self._true(tilt_problem(self._definition, degrees, under))
        return problem and (self.unsupported or problem)


class PlayedCauses:
    """Says only what happened, as no number of ours explains a mod's own handling."""

    unsupported = None

    def __init__(self, straight: Straight) -> None:
        self._straight = straight
        self.stands = straight.rest.tilt < UPRIGHT_DEGREES and straight.rest.height > 0

    def _short(self, what: str) -> Finding:
        return Finding(FELL_SHORT, f"with the mod's own Lua, {what}", _OWN_LUA_HELP, ())

    def settle(self) -> Finding:
        rest = self._straight.rest
        return self._short(f"it rests at y = {rest.height:.2f}, tilted by {rest.tilt:.0f}°")

    def accelerate(self) -> Finding:
        return self._short(f"W and RT bring it to only {self._straight.launch.speed:.1f} m/s")

    def brake(self) -> Finding:
        before, after = self._straight.launch.speed, self._straight.stop.speed
        return self._short(f"Space slows it from {before:.1f} to only {after:.1f} m/s")

    def steer(self, turn: Swerve) -> Finding:
        return self._short(f"it ends {turn.left * turn.side:.2f} m to that side of its line")

    def climb(self, attempt: Climb) -> Finding:
        return self._short(f"it gets no further than z = {attempt.max_z:.1f}")

    def tilt(self, degrees: float, under: str) -> Finding | None:
        if degrees < UPRIGHT_DEGREES:
            return None
        code = OVERTURNS if degrees > OVERTURNED_DEGREES else TIPS
        return Finding(
            code, f"it {code} under {under}, tilting by {degrees:.0f}°", _OWN_LUA_HELP, ()
        )


class Judge:
    """The verdicts on one vehicle.

    The game's own tests, which API 1 is held to, pass a vehicle that ends up lying down. On API 2
    that is a failure.
    """

    def __init__(
        self, starter: Starter, vehicle: str, straight: Straight, why: Causes | PlayedCauses
    ) -> None:
        self._starter, self._vehicle, self._straight, self._why = starter, vehicle, straight, why

    def _result(
        self,
        name: str,
        figures: dict[str, float],
        cause: Callable[[], Finding] | None,
        ends_down: bool,
        warnings: Sequence[Finding | None],
    ) -> TrialResult:
        """`cause` is None if the trial's mark was met."""
        failure = cause and (self._why.unsupported or cause())
        kept = [warning for warning in warnings if warning and warning != failure]
        if ends_down and self._starter.api == 2 and not failure:
            failure = _on_its_side(kept.pop(0) if kept else None)
        rounded = {key: round(value, 4) for key, value in figures.items()}
        return TrialResult(self._vehicle, name, rounded, failure, tuple(kept))

    def settle(self) -> TrialResult:
        rest, why = self._straight.rest, self._why
        figures = {"height": rest.height}
        if rest.wheels_down:
            figures["wheels_down"] = sum(rest.wheels_down)
        cause = None if why.stands else why.settle
        return self._result("settle", figures, cause, rest.is_down, [why.unsupported])

    def accelerate(self) -> TrialResult:
        leg = self._straight.launch
        return self._result(
            "accelerate",
            {"speed": leg.speed, "distance": leg.distance, "max_tilt_degrees": leg.tilt},
            None if self._straight.accelerates else self._why.accelerate,
            leg.ends_down,
            [self._why.tilt(leg.tilt, "throttle")],
        )

    def brake(self) -> TrialResult:
        straight, leg = self._straight, self._straight.stop
        was_on_its_wheels = straight.launch.tilt <= OVERTURNED_DEGREES and not leg.left_ground
        return self._result(
            "brake",
            {"speed": leg.speed, "distance": leg.distance, "max_tilt_degrees": leg.tilt},
            None if straight.brakes else self._why.brake,
            leg.ends_down,
            [self._why.tilt(leg.tilt, "brake") if was_on_its_wheels else None],
        )

    def steer(self, turn: Swerve, hard: Swerve) -> TrialResult:
        """`turn` is at half lock, and `hard` at full lock."""
        tilt = max(turn.tilt, hard.tilt)
        is_a_lean = self._starter.balances and tilt <= LEAN_DEGREES
        return self._result(
            steer_name(turn.side),
            {"left": turn.left, "max_tilt_degrees": tilt},
            None if turn.passes else partial(self._why.steer, turn),
            turn.ends_down or hard.ends_down,
            [self._why.tilt(tilt, "steering") if turn.passes and not is_a_lean else None],
        )

    def incline(self, attempt: Climb, more_figures: dict[str, int]) -> TrialResult:
        why, warning = self._why, None
        if attempt.passes and (attempt.tilt > OVERTURNED_DEGREES or not attempt.reaches_top):
            warning = _passed_with_trouble(attempt, why.unsupported or why.climb(attempt))
        figures = {"max_y": attempt.max_y, "max_z": attempt.max_z, **more_figures}
        if attempt.top_seconds is not None:
            figures["top_seconds"] = attempt.top_seconds
        return self._result(
            incline_name(attempt.degrees),
            figures,
            None if attempt.passes else partial(why.climb, attempt),
            attempt.ends_down,
            [warning],
        )


def _on_its_side(cause: Finding | None) -> Finding:
    what = "it ends the trial on its side or its roof"
    if cause is None:
        return Finding(ON_ITS_SIDE, what, "see the trial before this one", ("center_of_mass",))
    return replace(cause, code=ON_ITS_SIDE, message=f"{what}: {cause.message}")


def _passed_with_trouble(attempt: Climb, cause: Finding) -> Finding:
    if attempt.tilt > OVERTURNED_DEGREES:
        code, what = OVERTURNS, "overturns on the ramp"
    else:
        code, what = STALLS, f"stops short of the top, which is at z = {RAMP_TOP_Z:g}"
    return replace(cause, code=code, message=f"it passes the mark but {what}: {cause.message}")
