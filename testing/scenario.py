"""`sim --scenario`: one test script in the place of the staged input, with the full report."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..base.errors import SkatemodError
from ..base.hints import listing
from ..base.worker import job
from ..game.limits import SOURCE_BYTES, size_text
from ..project.config import DEFAULT_TEST_SECONDS
from ..sim.core.entries import ModError
from ..sim.lua.worker import ModStuck, ModWorker
from ..sim.run.job import Outcome, Recording, SimJob, add_trials
from .failures import out_of_time
from .runner import in_worker, list_file
from .setup import Setup
from .suite import FOLDER, Case, lua_text, matching, read_sources

_CPU_SECONDS = 5 * DEFAULT_TEST_SECONDS
"""A scenario may be a long run, and is recorded as it goes."""


def _setup(work: SimJob) -> Setup:
    return Setup(work.mods, work.game, work.options, work.recordings, _CPU_SECONDS)


def play_scenario(
    work: SimJob, case: Case, sources: Mapping[str, str], watchers: tuple[Recording, ...] = ()
) -> Outcome:
    """Play the scenario and report it as `sim` does. This runs in the worker."""
    from .cases import CaseRun

    run = CaseRun(replace(_setup(work), watchers=watchers), case, sources)
    job.on_stuck(run.stage.outcome)
    verdict = run.play()
    if verdict.status == "skipped":
        raise SkatemodError(f"the test {case.name!r} is pending", "choose another with -k")
    stage = run.stage
    expected = 0
    if verdict.status == "passed":
        expected = len(stage.session.journal.errors)
        stage.session.host.try_unloading()
    result = stage.summary()
    result.output = run.printed
    result.warnings += run.typos()
    if verdict.status == "failed" and not (stage.failure and stage.failure.error):
        message = "; ".join(" ".join(row.split()) for row in verdict.message.split("\n"))
        place = next(iter(verdict.places), (case.file, case.line))
        mod = stage.mods[0].manifest.id if stage.mods else case.mod.resolve().name
        result.errors.append(ModError(mod, "scenario", *place, message, tick=stage.tick).to_dict())
    elif verdict.status == "passed":
        # Stops that the script expected are no errors, but a later failure of on_unload is one.
        result.events += [{**error, "name": "expected_stop"} for error in result.errors[:expected]]
        del result.errors[:expected]
    if work.trials and result.mods:
        mods = [each.package for each in stage.session.host.mods.values()]
        add_trials(result, mods, replace(work, recordings=tuple(stage.recordings)))
    return result, [recording.finish() for recording in stage.recordings]


def choose_case(
    worker: ModWorker, work: SimJob, script: Path, keyword: str | None
) -> tuple[Case, dict[str, str]]:
    """The one test in `script`, or the one that `keyword` picks, and the files that it may use."""
    mod = work.mods[0]
    if not script.is_file():
        raise SkatemodError(f"the scenario {script} is not a file", "name a Lua test file")
    if script.stat().st_size > SOURCE_BYTES:
        raise SkatemodError(f"{script} is over {size_text(SOURCE_BYTES)}", "name a Lua test file")
    file = script.as_posix()
    with suppress(ValueError):
        file = script.resolve().relative_to(mod.resolve()).as_posix()
    sources = {**read_sources(mod, work.game), file: lua_text(file, script.read_bytes())}
    cases = list_file(worker, _setup(work), file, sources)
    if not cases:
        help_text = f"write it as in {FOLDER}/, or end it with `return function(game) ... end`"
        raise SkatemodError(f"{script} holds no test", help_text)
    cases = [case for case in cases if case.name == keyword] or matching(cases, keyword)
    if len(cases) > 1:
        help_text = f"choose one with -k: {listing(case.name for case in cases)}"
        raise SkatemodError(f"{script} holds {len(cases)} tests", help_text)
    return cases[0], sources


def run_scenario(work: SimJob, script: Path, keyword: str | None = None) -> Outcome:
    """Run a test of `script` in place of staged input."""
    with ModWorker() as worker:
        case, sources = choose_case(worker, work, script, keyword)
        try:
            arguments = ("scenario.play_scenario", work, case, sources)
            return worker.call(in_worker, *arguments, timeout=_CPU_SECONDS + 2)
        except ModStuck as stuck:
            if stuck.rescued is None:
                raise SkatemodError(out_of_time(_CPU_SECONDS)) from None
            result, recorded = stuck.rescued
            if stuck.error not in result.errors:  # it hung in a trial
                result.errors.append(stuck.error)
            return result, recorded
