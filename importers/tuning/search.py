"""Searches by differential evolution for values that meet the goals.

It then moves them back towards the author's own for as long as the goals are still met.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.optimize import differential_evolution

from ...sim.trials import manoeuvres
from ...sim.trials.driver import Driver
from ...sim.trials.manoeuvres import UPRIGHT_DEGREES
from .space import Parameter, SearchSpace, Settings

AIMED_TILT_DEGREES = UPRIGHT_DEGREES * 2 / 3
"""Results near a limit are noisy, so the search leaves a margin."""
_POPULATION = 10
_GENERATIONS = (3, 6, 20)
"""For each round. A round has more parameters than the one before."""
_HALVINGS = 3


class Goal(NamedTuple):
    text: str
    shortfall: Callable[[Driver, float], float]
    """0 when met, given the most tilt that counts as upright; about 1 when it fails outright."""
    suspects: tuple[str, ...]
    """The fields that most often fix it."""


def goals_for(inclines: Sequence[float]) -> list[Goal]:
    braking, steering = ("brake_impulse",), ("center_of_mass", "tire_grip")
    return [
        Goal("stand, accelerate and stop upright", _straight, ()),
        Goal("stay upright under full brake", _emergency_stop, braking),
        Goal("stay upright under full steering", _full_lock, steering),
        Goal("turn both ways", _turns, ("steering_angle",)),
        *(
            Goal(f"climb {degrees:g}° to the top", partial(_climbs, degrees), ())
            for degrees in sorted(inclines, reverse=True)
        ),
    ]


def _lean(tilt: float, upright: float) -> float:
    return max(0.0, tilt - upright) / manoeuvres.OVERTURNED_DEGREES


def _straight(driver: Driver, upright: float) -> float:
    straight = manoeuvres.drive_straight(driver)
    rest, launch, stop = straight.rest, straight.launch, straight.stop
    shortfall = sum(_lean(tilt, upright) for tilt in (rest.tilt, launch.tilt, stop.tilt))
    shortfall += (not rest.stands) + rest.body_down
    if not straight.accelerates:
        return shortfall + 2 + 1 / (1 + abs(launch.speed))
    return shortfall + (0.0 if straight.brakes else abs(stop.speed) / launch.speed)


def _emergency_stop(driver: Driver, upright: float) -> float:
    return _lean(manoeuvres.emergency_stop_tilt(driver), upright)


def _full_lock(driver: Driver, upright: float) -> float:
    upright = manoeuvres.LEAN_DEGREES if driver.balances else upright
    return sum(_lean(manoeuvres.full_lock(driver, side).tilt, upright) for side in (1, -1))


def _turns(driver: Driver, upright: float) -> float:
    upright = manoeuvres.LEAN_DEGREES if driver.balances else upright
    turns = [manoeuvres.swerve(driver, side) for side in (1, -1)]
    missed = sum(1 - turn.left * turn.side for turn in turns if not turn.passes)
    return missed + sum(_lean(turn.tilt, upright) for turn in turns)


def _climbs(degrees: float, driver: Driver, upright: float) -> float:
    attempt = manoeuvres.climb(driver, degrees, until="top")
    overturned = attempt.tilt > manoeuvres.OVERTURNED_DEGREES
    return overturned + max(0.0, 1 - attempt.max_z / manoeuvres.RAMP_TOP_Z)


class _Found(Exception):
    """Raised to stop the optimiser as soon as a candidate meets every goal."""


class TuningSearch:
    def __init__(
        self,
        driver: Driver,
        space: SearchSpace,
        goals: Sequence[Goal],
        seed: int,
        progress: Callable[[float], None],
    ) -> None:
        self._driver = driver
        self._space = space
        self._random = np.random.default_rng(seed)
        self._progress = progress
        self._scores: dict[tuple[float, ...], float] = {}
        self._best = space.start
        self._goals = list(goals)
        self.unmet_at_start = self.unmet(space.start)
        # A candidate is dropped at its first miss, so the likeliest misses come first.
        self._goals.sort(key=lambda goal: goal not in self.unmet_at_start)

    @property
    def tried(self) -> int:
        return len(self._scores)

    def unmet(self, settings: Settings) -> list[Goal]:
        driver = self._driver.changed(self._space.fields(settings))
        return [goal for goal in self._goals if goal.shortfall(driver, UPRIGHT_DEGREES)]

    def run(self, likeliest: set[str], possible: set[str]) -> Settings:
        """The best settings found. The fields that the trials blame are tried first."""
        parameters = self._space.parameters
        rounds = [[k for k in parameters if k.field in fields] for fields in (likeliest, possible)]
        with suppress(_Found):
            for chosen, generations in zip([*rounds, parameters], _GENERATIONS, strict=True):
                if chosen:
                    self._evolve(chosen, generations)
        return self._retreat(self._best) if self._score(self._best) == 0 else self._best

    def _score(self, settings: Settings) -> float:
        """0 if all goals are met; else the count of goals after the first miss, plus a fraction."""
        key = tuple(settings.values())
        if key not in self._scores:
            self._scores[key] = self._measure(self._driver.changed(self._space.fields(settings)))
            self._progress(self.tried / (_POPULATION * (sum(_GENERATIONS) + len(_GENERATIONS))))
        return self._scores[key]

    def _measure(self, driver: Driver) -> float:
        for passed, goal in enumerate(self._goals, 1):
            if shortfall := goal.shortfall(driver, AIMED_TILT_DEGREES):
                return len(self._goals) - passed + shortfall / (1 + shortfall)
        return 0.0

    def _evolve(self, parameters: list[Parameter], generations: int) -> None:
        base = self._best

        def objective(shares: np.ndarray) -> float:
            values = zip(parameters, shares.tolist(), strict=True)
            settings = {
                **base,
                **{parameter.name: parameter.value_at(share) for parameter, share in values},
            }
            score = self._score(settings)
            if score < self._score(self._best) or score == 0:
                self._best = settings
            if score == 0:
                raise _Found
            return score

        # Each parameter's range is covered evenly, and one member is the best vehicle so far.
        strata = np.linspace(0, 1, _POPULATION - 1)
        spread = np.column_stack([self._random.permutation(strata) for _ in parameters])
        population = np.vstack(
            [[parameter.share_of(base[parameter.name]) for parameter in parameters], spread]
        )
        differential_evolution(
            objective,
            [(0, 1)] * len(parameters),
            init=population,  # pyright: ignore[reportArgumentType]
            maxiter=generations,
            rng=self._random,
            polish=False,
            tol=0,
        )

    def _retreat(self, settings: Settings) -> Settings:
        """Undo each change that is not needed, then shrink the others."""
        start = self._space.start
        for parameter in self._space.parameters:
            undone = {**settings, parameter.name: start[parameter.name]}
            if self._score(undone) == 0:
                settings = undone
        for parameter in self._space.parameters:
            if settings[parameter.name] != start[parameter.name]:
                settings = self._shrink(settings, parameter)
        return settings

    def _shrink(self, settings: Settings, parameter: Parameter) -> Settings:
        good, bad = (
            parameter.share_of(settings[parameter.name]),
            parameter.share_of(parameter.start),
        )
        for _ in range(_HALVINGS):
            between = (good + bad) / 2
            candidate = {**settings, parameter.name: parameter.value_at(between)}
            if self._score(candidate) == 0:
                settings, good = candidate, between
            else:
                bad = between
        return settings
