"""Runs a mod in a worker process, forwards and backwards, for a front end."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ...base.errors import SkatemodError
from ...sim.lua.worker import ModStuck, ModWorker
from ...sim.run.job import SimJob, run_job
from ...sim.run.request import RunRequest
from ...sim.run.result import SimResult
from .messages import (
    START,
    Breakpoints,
    Evaluate,
    Goal,
    ListVariables,
    Motion,
    Orders,
    Running,
    Stop,
)
from .sources import DebuggedMod

if TYPE_CHECKING:
    from ...sim.mods.inspector import Variable
    from ...testing.suite import Case

Scenario = tuple["Case", dict[str, str]]


def _run_tracked(
    work: SimJob, scenario: Scenario | None, breakpoints: Breakpoints, goal: Goal | None
) -> SimResult:
    """The worker's job."""
    from .tracker import Tracker

    tracker = Tracker(breakpoints, goal)
    if scenario is None:
        return run_job(replace(work, recordings=(tracker,)))[0]
    from ...testing.scenario import play_scenario

    return play_scenario(work, *scenario, watchers=(tracker,))[0]


class Debugger:
    """One debugging session. `start` and `go` return the next `Stop`, or the run's result.

    Meanwhile they call `while_running` now and then, which may set `breakpoints` or `pause`, and
    `on_output` with each line that the mod or a log point prints.
    """

    def __init__(
        self,
        mod: Path,
        request: RunRequest,
        on_output: Callable[[str], None],
        while_running: Callable[[], None] = lambda: None,
    ) -> None:
        self._work = request.job([mod])
        self.mod = DebuggedMod(mod, request.game)
        self.breakpoints = Breakpoints()
        self.pause = False
        self._on_output, self._while_running = on_output, while_running
        # The spare has done its imports by the time that a step back needs a fresh process.
        self._worker, self._spare = ModWorker(), ModWorker()
        self._scenario: Scenario | None = None
        if request.scenario:
            from ...testing.scenario import choose_case

            with ModWorker() as worker:
                self._scenario = choose_case(worker, self._work, request.scenario, request.keyword)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._worker.close()
        self._spare.close()

    def start(self, stop_on_entry: bool = False) -> Stop | SimResult:
        return self._follow(lambda: self._run_to(START if stop_on_entry else None))

    def check_motion(self, motion: Motion) -> None:
        """Raise `SkatemodError` if the run cannot move that way."""
        if motion.is_backward and self.mod.has_changed():
            raise SkatemodError(
                "cannot go back: the mod's files have changed, so its run would not repeat",
                "undo the change, or start debugging again",
            )

    def go(self, motion: Motion) -> Stop | SimResult:
        self.check_motion(motion)
        return self._follow(lambda: self._answer(Orders(self.breakpoints, motion)))

    def evaluate(self, expression: str, frame: int = 1) -> "Variable":
        """Evaluate in a frame of the stop, counted from 1."""
        return self._ask(Evaluate(expression, frame))

    def variables(self, which: ListVariables) -> list["Variable"]:
        return self._ask(which)

    def _ask(self, question: Evaluate | ListVariables) -> Any:
        try:
            answer = self._answer(question)
        except ModStuck:
            raise RunLost("the expression did not return, and the run had to be ended") from None
        if isinstance(answer, SkatemodError):
            raise answer
        return answer

    def _follow(self, first: Callable[[], object]) -> Stop | SimResult:
        try:
            message = first()
            while not isinstance(message, Stop | SimResult):
                if isinstance(message, Goal):
                    message = self._run_to(message)
                else:
                    assert isinstance(message, Running)
                    self._while_running()
                    message = self._answer(Orders(self.breakpoints, pause=self.pause))
        except ModStuck as stuck:
            return stuck.rescued[0]
        self.pause = False
        if isinstance(message, Stop):
            self._spare.preload(f"{__package__}.tracker")
        return message

    def _run_to(self, goal: Goal | None) -> object:
        self._worker.close()
        self._worker, self._spare = self._spare, self._worker
        job = (self._work, self._scenario, self.breakpoints, goal)
        return self._worker.call(_run_tracked, *job, on_message=self._hear)

    def _answer(self, answer: object) -> Any:
        return self._worker.answer(answer, on_message=self._hear)

    def _hear(self, message: object) -> None:
        if isinstance(message, str):  # The others are progress.
            self._on_output(message)


class RunLost(SkatemodError):
    """The worker has ended at a stop, so the session cannot go on."""
