"""One run of `explore`. These functions run in a worker."""

from contextlib import suppress
from dataclasses import replace
from random import Random

from ...base.errors import SkatemodError
from ...base.worker import job
from ...game.errors import Refusal
from ...sim.core.options import GameOptions
from ..cases import new_stage, open_once
from ..failures import GameFailure
from ..game.api import Game
from ..game.calls import call, method_named
from ..setup import Setup
from .moves import Chooser
from .steps import GameCall, Memory, Playthrough, RunLog
from .sweeps import Sweep
from .watcher import RunWatcher

MOVES_PER_RUN = 16
_FIRST_RUN_IDLE_TICKS = 3600


class _Run:
    def __init__(self, setup: Setup) -> None:
        self.stage = new_stage(setup)
        self.log = RunLog(Playthrough({}))
        self._game = Game(self.stage)
        self._recorded = bool(setup.recordings)
        job.on_stuck(self._hung)

    def begin(self, playthrough: Playthrough) -> None:
        start, steps = playthrough
        if self.stage.setup.options.map != GameOptions.map:  # `--map` beats a map chosen at random
            start = {option: value for option, value in start.items() if option != "map"}
        if test := self.stage.setup.first_test:
            # The test chooses the game's options. Settings can still be changed after it.
            self._game.play_test(*test)
            steps = (*(GameCall("set", item) for item in start.get("settings", {}).items()), *steps)
        else:
            self.log.playthrough = Playthrough(start)
            self._game.start(**start)
        for step in steps:
            self.take(step)

    def take(self, step: GameCall) -> None:
        """Play a step. One that is not possible now, such as a trick in a bail, is left out."""
        before, ticks = self.log.playthrough, self.stage.session.tick
        self.log.playthrough = before._replace(steps=(*before.steps, step))
        try:
            actor = self._game.peer(step.peer) if step.peer else self._game
            actor = actor.mod(step.mod) if step.mod else actor
            call(actor, method_named(Game, step.method), step.args, {})
        except (GameFailure, SkatemodError):
            if self.stage.failure or self.stage.session.tick != ticks:
                raise
            self.log.playthrough = before

    def end(self) -> RunLog:
        stage, log = self.stage, self.log
        if stage.failure is None and not log.hung:
            with suppress(GameFailure):
                stage.finish()
        log.error = log.error or (stage.failure and stage.failure.error)
        log.ticks, log.approximated = stage.tick, stage.approximated()
        log.outcome = stage.outcome() if self._recorded else None
        return log

    def _hung(self) -> RunLog:
        self.log.hung, self.log.error = True, self.stage.entries("errors")[-1]
        return self.end()


def replay(setup: Setup, playthrough: Playthrough) -> RunLog:
    run = _Run(setup)
    with suppress(GameFailure):
        run.begin(playthrough)
    return run.end()


class _GuidedRun(_Run):
    """A run that adds the lines and the actions which it meets to `memory`."""

    def __init__(self, setup: Setup, memory: Memory, random: Random) -> None:
        mod, self._known = open_once(setup.mods[0], setup.game)[0], set(memory.hits)
        self._watcher = RunWatcher(mod, self._known)
        self._plain = replace(setup, options=replace(setup.options, coverage=False))
        super().__init__(replace(setup, watchers=(self._watcher,)))
        self.chooser = Chooser(mod, memory, random)
        self._memory, self._at_start = memory, memory.copy()

    def look_around(self) -> None:
        memory, steps = self._memory, self.log.playthrough.steps
        for game in self.stage.session.games.values():
            memory.actions |= dict.fromkeys(self.chooser.actions(game))
        if new := self.stage.lines_run() - self._known:
            self._known |= new
            self.log.discoveries.setdefault(len(steps), set()).update(new)
            causes = [step for step in steps[-2:-1] if step.method in ("press", "click")]
            memory.productive += [GameCall(step.method, step.args) for step in causes]

    def end(self) -> RunLog:
        log = super().end()
        if not log.hung:
            self._memory.hits += self.stage.coverage()
            if log.error and self._watcher.bytecode:  # the error's own line may be left out
                log.error = replay(self._plain, log.playthrough).error
        log.learned = self._memory.since(self._at_start)
        log.instructions = self._watcher.instructions
        return log


def wander(
    setup: Setup, prefix: Playthrough | None, memory: Memory, seed: int, number: int
) -> RunLog:
    """Play `prefix`, or start afresh, and go on from there at random."""
    try:
        run = _GuidedRun(setup, memory, Random(f"{seed}/{number}"))
    except Refusal:
        return replay(setup, Playthrough({}))
    with suppress(GameFailure):
        run.begin(prefix or Playthrough(run.chooser.start(number)))
        run.take(GameCall("run", (2 if number else _FIRST_RUN_IDLE_TICKS,)))
        run.look_around()
        for _ in range(MOVES_PER_RUN):
            for step in run.chooser.next_steps(run.stage.session, run.stage.first_peer):
                run.take(step)
                if step.method == "run":
                    run.look_around()
    return run.end()


def sweep(setup: Setup, plan: Sweep, memory: Memory) -> RunLog:
    run = _GuidedRun(setup, memory, Random(0))
    with suppress(GameFailure):
        run.begin(plan.opening)
        run.look_around()
        for trial in plan.trials:
            run.log.trials += 1
            for step in trial:
                run.take(step)
            run.look_around()
    return run.end()
