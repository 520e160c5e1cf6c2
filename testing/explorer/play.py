"""One run of `explore`. These functions run in a worker."""

from contextlib import suppress
from random import Random

from ...game.errors import Refusal, SkatemodError
from ...sim.worker import job
from ..cases import open_once
from ..failures import GameFailure
from ..game.api import Game
from ..game.stage import Stage
from ..setup import Setup
from .moves import Chooser
from .steps import Memory, Script, Step, Trace

MOVES_PER_RUN = 16
_FIRST_RUN_IDLE_TICKS = 3600


class _Run:
    def __init__(self, setup: Setup) -> None:
        self.stage = Stage(setup, open_once)
        self.trace = Trace(Script({}))
        self._game = Game(self.stage)
        self._recorded = bool(setup.recordings)
        job.on_stuck(self._hung)

    def begin(self, script: Script) -> None:
        self.trace.script = Script(script.start)
        self._game.start(**script.start)
        for step in script.steps:
            self.take(step)

    def take(self, step: Step) -> None:
        """A step that is not possible now, such as a trick in a bail, is left out."""
        before, ticks = self.trace.script, self.stage.session.tick
        self.trace.script = before._replace(steps=(*before.steps, step))
        try:
            actor = self._game.peer(step.peer) if step.peer else self._game
            getattr(actor, step.method)(*step.args)
        except (GameFailure, SkatemodError):
            if self.stage.failure or self.stage.session.tick != ticks:
                raise
            self.trace.script = before

    def end(self) -> Trace:
        stage, trace = self.stage, self.trace
        if stage.failure is None and not trace.hung:
            with suppress(GameFailure):
                stage.finish()
        trace.error = trace.error or (stage.failure and stage.failure.error)
        trace.ticks, trace.approximated = stage.tick, stage.entries("approximated")
        trace.outcome = stage.outcome() if self._recorded else None
        return trace

    def _hung(self) -> Trace:
        self.trace.hung, self.trace.error = True, self.stage.entries("errors")[-1]
        return self.end()


def replay(setup: Setup, script: Script) -> Trace:
    run = _Run(setup)
    with suppress(GameFailure):
        run.begin(script)
    return run.end()


def wander(setup: Setup, prefix: Script | None, memory: Memory, seed: int, number: int) -> Trace:
    """Play `prefix`, or start afresh, and go on from there at random."""
    try:
        mod, _ = open_once(setup.mods[0], setup.game)
        chooser = Chooser(mod, memory, Random(f"{seed}/{number}"))
    except Refusal:
        return replay(setup, Script({}))
    run = _Run(setup)
    stage, trace = run.stage, run.trace
    trace.memory, known = memory, set(memory.hits)

    def take(step: Step) -> None:
        run.take(step)
        if step.method == "run" and (new := stage.coverage().keys() - known):
            known.update(new)
            trace.discoveries.append(len(trace.script.steps))
            causes = [s for s in trace.script.steps[-2:-1] if s.method in ("press", "click")]
            memory.fruitful += [Step(s.method, s.args) for s in causes]

    with suppress(GameFailure):
        run.begin(prefix or Script(chooser.start(number)))
        take(Step("run", (2 if number else _FIRST_RUN_IDLE_TICKS,)))
        for _ in range(MOVES_PER_RUN):
            for step in chooser.next_steps(stage.session, stage.first_peer):
                take(step)
    run.end()
    memory.hits += stage.coverage()
    return trace
