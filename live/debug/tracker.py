"""The debugger's side in the worker: it follows a run line by line, and decides where it stops."""

import re
import threading
import time
from collections import deque
from functools import partial
from typing import NamedTuple, NoReturn

from ...base.errors import SkatemodError
from ...base.worker import job
from ...project.bundle.bundler import LOADER_FILE
from ...sim.core.entries import JournalEntry, LogLine, ModError
from ...sim.games.game import SimGame
from ...sim.lua.sandbox import Sandbox
from ...sim.mods.inspector import Inspector
from ...sim.mods.mod_run import ModRun
from ...sim.run.session import Session
from .messages import (
    START,
    Breakpoint,
    Breakpoints,
    Evaluate,
    Goal,
    ListVariables,
    Motion,
    Orders,
    Position,
    Running,
    StackFrame,
    Stop,
    StopReason,
)

_POLL_SECONDS = 0.05
_ANY_DEPTH, _NO_DEPTH = 2**31, -1
_AFTER_LAST_STEP = 2**31
_PLACEHOLDER = re.compile(r"\{((?:[^{}]|\{[^{}]*\})+)\}")


class _Moment(NamedTuple):
    """A line that is about to run, or an error."""

    run: ModRun
    position: Position
    previous: Position | None
    """The line before it in the same function, or else in its caller or an earlier callback."""
    line: int | None = None
    depth: int = 0
    error: ModError | None = None


class Tracker:
    """Watches the first mod in every game of a run. It talks to the debugger with `job.ask`."""

    def __init__(self, breakpoints: Breakpoints, goal: Goal | None) -> None:
        self._breakpoints, self._goal = breakpoints, goal
        self._call = self._errors = 0
        self._last_line: Position | None = None
        self._tick = -1
        self._tick_start = 0
        """The first call of this tick."""
        self._previous_tick = START
        """From the first call to the end of the latest earlier tick in which a line ran."""
        self._due: list[Breakpoint] = []
        """Tick breakpoints that wait for a line to stop on."""
        self._hits: deque[Position] | None = deque(maxlen=2)
        """The last stops at breakpoints; None once the breakpoints have changed during the run."""
        self._stop_depth = _NO_DEPTH
        self._stop_at_next_tick = self._pausing = False
        self._polled = time.monotonic()

    def attach(self, session: Session) -> None:
        mod = session.mods[0].manifest.id
        self._tick = -1
        session.for_each_game(partial(self._watch, mod))
        session.journal.listeners.append(partial(self._hear, session, mod))

    def trial_hook(self) -> None:
        """The debugger runs no trials."""

    def finish(self) -> None:
        """It records nothing."""

    def _watch(self, mod: str, game: SimGame) -> None:
        game.observers.append(self._poll)
        game.mods[mod].on_start.append(partial(self._instrument, game.mods[mod]))

    def _instrument(self, run: ModRun, sandbox: Sandbox) -> None:
        places = run.package.bundle.places if run.package.bundle else ()
        hidden = [n for n, (f, _) in enumerate(places, 1) if f == LOADER_FILE or f[-5:] == ".json"]
        watched: set[int] | None = None

        def orders_for_lua(step: int) -> tuple[int, int]:
            nonlocal watched
            if watched != self._watched_lines():
                watched = self._watched_lines()
                sandbox.call_aside(set_lines, str(watched).encode(), str(hidden).encode())
            return self._stop_step(step), self._stop_depth

        def begin_callback() -> tuple[int, int]:
            self._begin_callback(run.host.tick)
            return orders_for_lua(0)

        def at_line(line: int, step: int, depth: int, previous: int) -> tuple[int, int]:
            before = Position(self._call, previous) if previous else self._last_line
            self._visit(_Moment(run, Position(self._call, step), before, line, depth))
            return orders_for_lua(step)

        hooks = {"begin_callback": begin_callback, "at_line": at_line}
        set_lines = sandbox.load_tool("stepper", {**hooks, "end_callback": self._end_callback})

    def _watched_lines(self) -> set[int]:
        lines = {line for point in self._breakpoints.points for line in point.lines}
        return lines | {self._goal.line} if self._goal and self._goal.line else lines

    def _stop_step(self, step: int) -> int:
        """The next step of this call at which Lua has to ask, whatever its line; or 0."""
        goal = self._goal
        if self._due or self._pausing:
            return step + 1
        if goal is None or goal.line or goal.position.call > self._call:
            return 0
        return max(step + 1, goal.position.step if goal.position.call == self._call else 0)

    def _begin_callback(self, tick: int) -> None:
        self._call, self._errors = self._call + 1, 0
        if self._goal and self._goal.line and self._call >= self._goal.end:
            self._replay_to(Goal(self._goal.position))  # The line did not run in that tick.
        if self._stop_depth != _NO_DEPTH:
            self._stop_depth = _ANY_DEPTH
        if tick == self._tick:
            return
        if self._last_line and self._last_line.call >= self._tick_start:
            self._previous_tick = Goal(Position(self._tick_start, 0), end=self._call)
        points = self._breakpoints.points
        self._due += [p for p in points if p.tick is not None and self._tick < p.tick <= tick]
        self._tick, self._tick_start = tick, self._call
        if self._stop_at_next_tick:
            self._stop_depth = _ANY_DEPTH

    def _end_callback(self, last_step: int) -> None:
        if last_step:
            self._last_line = Position(self._call, last_step)

    def _hear(self, session: Session, mod: str, entry: JournalEntry) -> None:
        if isinstance(entry, LogLine):
            self._print(entry.tick, entry.text)
        # The watchdog reports a hang from its own thread, while Lua is still running.
        in_main_thread = threading.current_thread() is threading.main_thread()
        if isinstance(entry, ModError) and entry.mod == mod and in_main_thread:
            self._errors += 1
            run = session.games.get(entry.peer or "", session.host).mods[mod]
            position = Position(self._call, _AFTER_LAST_STEP + self._errors)
            self._visit(_Moment(run, position, self._last_line, error=entry))

    def _print(self, tick: int, text: str) -> None:
        if self._goal is None:
            job.tell(f"[tick {tick}] {text}")

    def _poll(self) -> None:
        if time.monotonic() - self._polled > _POLL_SECONDS:
            self._obey(job.ask(Running()))

    def _obey(self, orders: Orders) -> None:
        self._polled = time.monotonic()
        if orders.breakpoints != self._breakpoints:
            self._breakpoints, self._hits = orders.breakpoints, None
        self._pausing |= orders.pause and self._goal is None

    def _visit(self, at: _Moment) -> None:
        goal = self._goal
        if goal and goal.seeks_hit and at.position >= goal.position:
            self._replay_to(self._last_hit_before(at.position))
        hit, problem = self._breakpoints_at(at)
        fails = at.error is not None and self._breakpoints.on_error
        if (hit or fails) and self._hits is not None:
            self._hits.append(at.position)
        if goal and (at.position < goal.position or goal.line not in (None, at.line)):
            return
        reason: StopReason
        if at.error:
            if not (goal or fails):
                return
            reason = "exception"
        elif goal:
            reason = "entry" if goal == START else "breakpoint" if goal.is_hit else "step"
        elif at.depth <= self._stop_depth:
            reason = "step"
        elif hit or self._pausing:
            reason = "breakpoint" if hit else "pause"
        else:
            return
        self._goal = None
        self._go_on(at, self._stop(at, reason, hit, problem))

    def _breakpoints_at(self, at: _Moment) -> tuple[tuple[int, ...], str]:
        """Print the log points. Returns those that stop here, and any condition's error."""
        inspector = at.run.inspector
        if at.line is None or inspector is None:
            return (), ""
        points = [*self._due, *(p for p in self._breakpoints.points if at.line in p.lines)]
        self._due = []
        if any(point.condition or point.log for point in points):
            inspector.open_stack()
        file = at.run.package.locate(at.line)[0]
        hit, problem = [], ""
        for point in points:
            try:
                if point.condition and not inspector.holds_in_frame(point.condition, file, 1):
                    continue
            except SkatemodError as error:
                problem = error.message
            if point.log is None:
                hit.append(point.id)
            elif self._goal is None:
                message = _PLACEHOLDER.sub(partial(_filled_in, inspector, file), point.log)
                self._print(at.run.host.tick, problem or message)
        if any(point.condition or point.log for point in points):
            inspector.close_stack()
        return tuple(hit), problem

    def _stop(self, at: _Moment, reason: StopReason, hit: tuple[int, ...], text: str) -> Orders:
        """Answer the debugger's questions until it says how to go on."""
        run, inspector, error = at.run, at.run.inspector, at.error
        frames = [
            StackFrame(inspector.source.function(first).name, *run.package.locate(line))
            for first, line in (inspector.open_stack(failed=bool(error)) if inspector else ())
            if inspector
        ]
        files = [frame.file for frame in frames]
        if error:
            text = "\n".join(filter(None, (error.message, error.help)))
            file = error.file or run.package.manifest.entry
            frames = frames or [StackFrame(error.callback, file, error.line or 1)]
        callback = error.callback if error else run.callback
        peer = run.host.reporter.peer
        asked = job.ask(Stop(reason, run.host.tick, callback, peer, tuple(frames), text, hit))
        while not isinstance(asked, Orders):
            asked = job.ask(_answer(inspector, files, asked))
        if inspector:
            inspector.close_stack()
        return asked

    def _go_on(self, at: _Moment, orders: Orders) -> None:
        self._pausing = False
        self._obey(orders)
        match orders.motion:
            case Motion.STEP_BACK:
                self._replay_to(Goal(at.previous) if at.previous else START)
            case Motion.BACK_A_TICK:
                tick = self._previous_tick
                self._replay_to(Goal(tick.position, at.line if tick.end else None, tick.end))
            case Motion.REVERSE:
                self._replay_to(self._last_hit_before(at.position))
        self._stop_at_next_tick = orders.motion is Motion.NEXT_TICK
        self._stop_depth = {
            Motion.STEP_IN: _ANY_DEPTH,
            Motion.STEP_OVER: at.depth,
            Motion.STEP_OUT: max(at.depth - 1, 0),
        }.get(orders.motion or Motion.CONTINUE, _NO_DEPTH)

    def _last_hit_before(self, position: Position) -> Goal:
        if self._hits is None:
            return Goal(position, seeks_hit=True)
        earlier = [hit for hit in self._hits if hit < position]
        return Goal(earlier[-1], is_hit=True) if earlier else START

    def _replay_to(self, goal: Goal) -> NoReturn:
        job.ask(goal)
        raise AssertionError("the debugger ends this process, and starts the run again")


def _filled_in(inspector: Inspector, file: str, placeholder: re.Match[str]) -> str:
    try:
        value = inspector.evaluate_in_frame(placeholder[1], file, 1)
    except SkatemodError as error:
        return f"<{error.message}>"
    return value.text.removeprefix('"').removesuffix('"') if value.type == "string" else value.text


def _answer(
    inspector: Inspector | None, files: list[str], asked: Evaluate | ListVariables
) -> object:
    """A `Variable`, a list of them, or the `SkatemodError` to raise in the debugger."""
    if isinstance(asked, ListVariables):
        return inspector.variables(asked.kind, asked.number) if inspector else []
    if inspector is None:
        return SkatemodError("the mod has no Lua state to evaluate in")
    frame = asked.frame if 1 <= asked.frame <= len(files) else 0
    file = files[frame - 1] if frame and files[frame - 1] != LOADER_FILE else None
    try:
        return inspector.evaluate_in_frame(asked.expression, file, frame)
    except SkatemodError as error:
        return SkatemodError(error.message, error.help)
