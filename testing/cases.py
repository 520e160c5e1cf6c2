"""Listing and running tests. These functions run in a worker."""

import time
from collections import Counter
from collections.abc import Mapping
from functools import cache

from ..base.errors import SkatemodError
from ..base.worker import job
from ..sim.run.opening import open_for_play
from .failures import GameFailure, log_rows, mod_stopped
from .game.stage import Stage
from .lua.script import CaseVerdict, LuaTestFile
from .results import CaseResult
from .setup import Setup
from .suite import UNLOADED, Case, Played

_PLACES_SHOWN = 4
open_once = cache(open_for_play)
"""Opens each mod once in a worker, which lasts for only one run of the tests."""


def list_cases(setup: Setup, file: str, sources: Mapping[str, str]) -> list[Case]:
    """The tests that a file declares, or one failing case if it cannot be loaded."""
    script = LuaTestFile(file, sources, Stage(setup))
    if script.load().status != "passed":
        return [Case(setup.mods[0], file, UNLOADED, 1, None)]
    return [
        Case(setup.mods[0], file, name, place.line if place.file == file else 1, index)
        for index, (name, place) in enumerate(script.tests)
    ]


class CaseRun:
    """One run of one test, in a fresh Lua state and a fresh game."""

    def __init__(self, setup: Setup, case: Case, sources: Mapping[str, str]) -> None:
        self.stage = Stage(setup, open_once)
        self._case, self._sources = case, sources
        self._script = LuaTestFile(case.file, sources, self.stage)
        self._began = time.perf_counter()

    def play(self) -> CaseVerdict:
        script, stage, case = self._script, self.stage, self._case
        verdict = script.load()
        if verdict.status == "failed":
            return verdict
        if case.index is None or case.name not in [n for n, _ in script.tests[case.index :][:1]]:
            return CaseVerdict("failed", "the file does not declare the same tests every time")
        verdict = script.run(case.index)
        if stage.failure is not None and verdict.message != str(stage.failure):
            return CaseVerdict("failed", str(stage.failure), script.places)  # a pcall hid it
        if verdict.status == "passed":
            try:
                stage.finish()
            except (GameFailure, SkatemodError) as failure:
                return CaseVerdict("failed", str(failure))
        return verdict

    @property
    def printed(self) -> list[str]:
        return list(self._script.printed)

    def hung(self) -> CaseVerdict:
        """The verdict when a mod hangs. It must not call into Lua, which is still running."""
        failure = self.stage.failure = mod_stopped(self.stage.entries("errors")[-1])
        return CaseVerdict("failed", str(failure), self._script.places)

    def result(self, verdict: CaseVerdict) -> CaseResult:
        case, stage = self._case, self.stage
        failed = verdict.status == "failed"
        own_lines = [place.line for place in verdict.places if place.file == case.file]
        return CaseResult(
            mod=case.mod,
            file=case.file,
            name=case.name,
            line=next(iter(own_lines), case.line),
            ok=not failed,
            skipped=verdict.status == "skipped",
            message=self._explain(verdict) if failed else "",
            tick=stage.tick,
            error=stage.failure.error if stage.failure else None,
            output=tuple(self._script.printed),
            warnings=tuple(stage.entries("warnings")),
            approximated=tuple(stage.approximated()),
            seconds=time.perf_counter() - self._began,
        )

    def _explain(self, verdict: CaseVerdict) -> str:
        case = self._case
        rows = [verdict.message]
        when = "" if case.index is None else f", tick {self.stage.tick}"
        for file, line in list(dict.fromkeys(verdict.places))[:_PLACES_SHOWN]:
            code = self._sources.get(file, "").split("\n")[line - 1 : line]
            label = f"test {file}:{line}{when}" if len(rows) == 1 else f"from {file}:{line}"
            rows.append(f"{label}: {''.join(code).strip():.120}")
        if not verdict.places:
            rows.append(f"test {case.file}:{case.line}{when}")
        return "\n".join([*rows, *log_rows(self.stage.last_log())])


def run_case(setup: Setup, case: Case, sources: Mapping[str, str]) -> Played:
    run = CaseRun(setup, case, sources)

    def played(verdict: CaseVerdict, hits: Counter[int]) -> Played:
        recorded = setup.recordings and verdict.status == "failed"
        outcome = run.stage.outcome() if recorded else None
        return Played(run.result(verdict), hits, outcome, tuple(w.finish() for w in setup.watchers))

    job.on_stuck(lambda: played(run.hung(), Counter()))
    verdict = run.play()
    return played(verdict, run.stage.coverage() if setup.options.coverage else Counter())
