"""Listing and running tests. These functions run in a worker."""

import time
from collections import Counter
from collections.abc import Mapping
from functools import cache, partial

from ..base.errors import SkatemodError
from ..base.hints import did_you_mean
from ..base.worker import job
from ..sim.core.journal import Entry
from ..sim.run.opening import Opener, open_for_play
from .failures import GameFailure, log_rows, mod_stopped
from .game.stage import Stage
from .lua.script import CaseVerdict, LuaTestFile
from .results import CaseResult
from .setup import Setup
from .suite import UNLOADED, Case, Played, lua_text, read_sources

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


def new_stage(setup: Setup, opener: Opener = open_once) -> Stage:
    """A stage on which `game:play_test` works."""
    stage = Stage(setup, opener)
    stage.play_test = partial(_play_within, stage, [])
    return stage


def _play_within(stage: Stage, playing: list[object], file: str, name: str | None) -> None:
    sources = read_sources(stage.setup.mods[0], stage.setup.game)
    if file not in sources and stage.resolve(file).is_file():
        sources[file] = lua_text(file, stage.resolve(file).read_bytes())
    if file not in sources:
        raise SkatemodError(f"there is no test file {file}", did_you_mean(file, sources))
    if (file, name) in playing:
        raise SkatemodError(f"a test of {file} plays itself", "name another test")
    script = LuaTestFile(file, sources, stage)
    verdict = script.load()
    if verdict.status == "passed":
        names = [declared for declared, _ in script.tests]
        if name not in names and (name is not None or len(names) != 1):
            problem = f"has no test {name!r}" if name else f"holds {len(names)} tests"
            raise SkatemodError(f"{file} {problem}", did_you_mean(name or "", names))
        playing.append((file, name))
        try:
            verdict = script.run(0 if name is None else names.index(name))
        finally:
            playing.pop()
    if verdict.status != "passed":
        place = next(iter(verdict.places), file)
        raise stage.failure or GameFailure(f"{place}: {verdict.message or 'the test is pending'}")


class CaseRun:
    """One run of one test, in a fresh Lua state and a fresh game."""

    def __init__(self, setup: Setup, case: Case, sources: Mapping[str, str]) -> None:
        self.stage = new_stage(setup)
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

    def typos(self) -> list[Entry]:
        """The warnings about the test itself."""
        return self._script.typos.warnings()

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
            warnings=(*stage.entries("warnings"), *self.typos()),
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
