"""The search: differential evolution to a vehicle that meets the goals, then back towards the
author's own values for as far as it still does.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
from scipy.optimize import differential_evolution

from ...sim.trials.driver import Driver
from ...sim.trials.manoeuvres import UPRIGHT_DEGREES
from .goals import Goal
from .space import Knob, Settings, Space

AIMED_TILT_DEGREES = UPRIGHT_DEGREES * 2 / 3
"""Results near a limit are ragged, so the search leaves a margin."""
_POPULATION = 10
_GENERATIONS = (3, 6, 20)
"""For each round. A round has more knobs than the one before."""
_HALVINGS = 3


class _Found(Exception):
    """Ends the optimiser in mid-generation."""


class Search:
    def __init__(
        self,
        driver: Driver,
        space: Space,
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
        knobs = self._space.knobs
        rounds = [[k for k in knobs if k.field in fields] for fields in (likeliest, possible)]
        with suppress(_Found):
            for chosen, generations in zip([*rounds, knobs], _GENERATIONS, strict=True):
                if chosen:
                    self._evolve(chosen, generations)
        return self._retreat(self._best) if self._score(self._best) == 0 else self._best

    def _score(self, settings: Settings) -> float:
        """0 if all goals are met; else how many come after the first miss, plus part of one."""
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

    def _evolve(self, knobs: list[Knob], generations: int) -> None:
        base = self._best

        def objective(shares: np.ndarray) -> float:
            values = zip(knobs, shares.tolist(), strict=True)
            settings = {**base, **{knob.name: knob.value_at(share) for knob, share in values}}
            score = self._score(settings)
            if score < self._score(self._best) or score == 0:
                self._best = settings
            if score == 0:
                raise _Found
            return score

        # Each knob's range is covered evenly, and one member is the best vehicle so far.
        strata = np.linspace(0, 1, _POPULATION - 1)
        spread = np.column_stack([self._random.permutation(strata) for _ in knobs])
        population = np.vstack([[knob.share_of(base[knob.name]) for knob in knobs], spread])
        differential_evolution(
            objective,
            [(0, 1)] * len(knobs),
            init=population,  # pyright: ignore[reportArgumentType]
            maxiter=generations,
            rng=self._random,
            polish=False,
            tol=0,
        )

    def _retreat(self, settings: Settings) -> Settings:
        """Undo each change that is not needed, then shrink the others."""
        start = self._space.start
        for knob in self._space.knobs:
            undone = {**settings, knob.name: start[knob.name]}
            if self._score(undone) == 0:
                settings = undone
        for knob in self._space.knobs:
            if settings[knob.name] != start[knob.name]:
                settings = self._shrink(settings, knob)
        return settings

    def _shrink(self, settings: Settings, knob: Knob) -> Settings:
        good, bad = knob.share_of(settings[knob.name]), knob.share_of(knob.start)
        for _ in range(_HALVINGS):
            between = (good + bad) / 2
            candidate = {**settings, knob.name: knob.value_at(between)}
            if self._score(candidate) == 0:
                settings, good = candidate, between
            else:
                bad = between
        return settings
