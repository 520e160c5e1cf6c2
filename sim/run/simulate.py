"""Simulating mods from Python or the command line."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from ..core.options import DEFAULT_TICKS, GameOptions
from ..lua.worker import ModStuck, ModWorker
from .job import Outcome, SimJob, run_job
from .result import SimResult
from .timeline import Timeline


def run_in_worker(
    work: SimJob, on_progress: Callable[[float], None] = lambda done: None
) -> Outcome:
    with ModWorker() as worker:
        try:
            return worker.call(run_job, work, on_message=on_progress)
        except ModStuck as stuck:
            result, recorded = stuck.rescued
            if stuck.error not in result.errors:  # it hung in a trial, which has its own journal
                result.errors.append(stuck.error)
            return result, recorded


def simulate(
    *mods: str | os.PathLike[str],
    ticks: int = DEFAULT_TICKS,
    press: Sequence[str] = (),
    click: Sequence[str] = (),
    game: str | None = None,
    options: GameOptions | None = None,
    trials: bool = True,
    inclines: Sequence[float] | None = None,
) -> SimResult:
    """Run mods, each a folder or a ZIP, in a process of their own, as `skatemod sim` does.

    `press` and `click` take the forms of the flags, such as `"KeyW@200-600"`. A mod that fails
    or hangs gives a result that is not `ok`. `SkatemodError` means that the run was not possible.
    """
    work = SimJob(
        tuple(map(Path, mods or ["."])),
        Timeline(ticks, press=press, click=click),
        game,
        options or GameOptions(),
        trials,
        tuple(inclines) if inclines else None,
    )
    return run_in_worker(work)[0]
