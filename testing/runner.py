"""Running mods' tests, over one or more worker processes."""

import math
import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from ..base.errors import SkatemodError
from ..base.worker.pool import WorkerPool, cores, result_of
from ..project.package import inspect_package
from ..sim.core.options import GameOptions
from ..sim.inspection.profiler import Profile, Profiler
from ..sim.lua.worker import ModStuck, ModWorker
from ..sim.run.job import Recording
from .failures import out_of_time
from .results import CaseResult, Coverage, SuiteResult
from .setup import Setup
from .suite import (
    UNLOADED,
    Case,
    Played,
    files_with_tests,
    matching,
    no_tests,
    notes_on_untested,
    parse_shard,
    read_sources,
    shard_of,
)

_GRACE_SECONDS = 2
"""Added to the worker's limit, so that a slow test first ends itself and says where it was."""


def in_worker(name: str, *arguments: object) -> Any:
    """Call `module.function` of this package, named so that only workers import the simulator."""
    module, _, function = name.rpartition(".")
    return getattr(import_module(f".{module}", __package__), function)(*arguments)


def list_file(worker: ModWorker, setup: Setup, file: str, sources: Mapping[str, str]) -> list[Case]:
    try:
        limit = setup.cpu_seconds + _GRACE_SECONDS
        return worker.call(in_worker, "cases.list_cases", setup, file, sources, timeout=limit)
    except ModStuck:
        return [Case(setup.mods[0], file, UNLOADED, 1, None)]


def play_case(worker: ModWorker, setup: Setup, case: Case, sources: Mapping[str, str]) -> Played:
    try:
        limit = setup.cpu_seconds + _GRACE_SECONDS
        return worker.call(in_worker, "cases.run_case", setup, case, sources, timeout=limit)
    except ModStuck as stuck:
        if stuck.rescued is not None:
            return stuck.rescued
        cause = out_of_time(setup.cpu_seconds)
    except SkatemodError as error:  # the process died
        cause = str(error)
    message = f"{cause}\ntest {case.file}:{case.line}"
    failed = CaseResult(case.mod, case.file, case.name, case.line, ok=False, message=message)
    return Played(failed, Counter())


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Which tests to run, and how."""

    mods: Sequence[Path]
    keyword: str | None = None
    shard: str | None = None
    jobs: int | None = 1
    """None is one for each core."""
    game: str | None = None
    timeout: float | None = None
    options: GameOptions = field(default_factory=GameOptions)
    recordings: tuple[Recording, ...] = ()
    profile: bool = False

    def setup(self, mod: Path) -> Setup:
        seconds = self.timeout or inspect_package(mod, self.game).config.timeout
        watchers = (Profiler(),) if self.profile else ()
        return Setup((mod,), self.game, self.options, watchers=watchers, cpu_seconds=seconds)


def _check(plan: Plan) -> None:
    if plan.timeout is not None and not (math.isfinite(plan.timeout) and plan.timeout > 0):
        raise SkatemodError(f"the timeout cannot be {plan.timeout:g}", "give seconds above 0")


def run_plan(
    plan: Plan, on_played: Callable[[Played, float], object] = lambda played, done: None
) -> SuiteResult:
    """Run the tests. `on_played` is called for each in order, with the fraction done."""
    _check(plan)
    shard = parse_shard(plan.shard) if plan.shard is not None else (1, 1)
    sources = {mod: read_sources(mod, plan.game) for mod in plan.mods}
    setups = {mod: plan.setup(mod) for mod in sources}
    results: list[CaseResult] = []
    profile = Profile()
    hits: dict[Path, Counter[int]] = {mod: Counter() for mod in sources}

    def play(worker: ModWorker, case: Case) -> Played:
        setup, texts = setups[case.mod], sources[case.mod]
        played = play_case(worker, setup, case, texts)
        if plan.recordings and not played.result.ok:  # recording is slow, and a test repeats
            again = play_case(worker, replace(setup, recordings=plan.recordings), case, texts)
            return played._replace(outcome=again.outcome)
        return played

    with WorkerPool(ModWorker, plan.jobs) as pool:
        workers = pool.workers
        for spare in workers[1 : cores() if plan.jobs else 0]:  # while the first lists the tests
            spare.preload(f"{__package__}.cases")
        cases: list[Case] = []
        for mod, texts in sources.items():
            files = files_with_tests(texts)
            found = [c for f in files for c in list_file(workers[0], setups[mod], f, texts)]
            if not found:
                raise no_tests(mod, texts)
            cases += found
        cases = shard_of(matching(cases, plan.keyword), shard)
        for played in map(result_of, [pool.submit(partial(play, case=case)) for case in cases]):
            results.append(played.result)
            hits[played.result.mod] += played.hits
            for made in played.watched:
                assert isinstance(made, Profile)
                profile.add(made)
            on_played(played, len(results) / len(cases))
    coverage = coverage_of(hits, plan.game) if plan.options.coverage else None
    notes = tuple(
        n for mod, texts in sources.items() for n in notes_on_untested(mod, plan.game, texts)
    )
    return SuiteResult(tuple(results), coverage, notes, profile.to_json() if plan.profile else None)


def coverage_of(hits: Mapping[Path, Counter[int]], game: str | None) -> Coverage:
    from .coverage import file_coverage

    return Coverage(tuple(f for mod in hits for f in file_coverage(mod, game, hits[mod])))


def run_tests(
    *mods: str | os.PathLike[str],
    keyword: str | None = None,
    coverage: bool = False,
    jobs: int = 1,
    shard: str | None = None,
    game: str | None = None,
    timeout: float | None = None,
) -> SuiteResult:
    """Run each mod's `tests/*_test.lua`, as `skatemod test` does.

    A failing test gives a result that is not `ok`. Finding no test raises `SkatemodError`.
    """
    plan = Plan(
        mods=[Path(mod) for mod in mods or ["."]],
        keyword=keyword,
        shard=shard,
        jobs=jobs,
        game=game,
        timeout=timeout,
        options=GameOptions(coverage=coverage),
    )
    return run_plan(plan)
