"""The search: random runs that play on from where new lines were reached, and sweeps."""

import os
import re
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from ...base.errors import SkatemodError
from ...base.worker.pool import WorkerPool, result_of
from ...game.errors import Refusal
from ...project.mod import open_mod
from ...project.package import inspect_package
from ...project.writing import write_files
from ...sim.core.journal import Entry
from ...sim.core.options import GameOptions
from ...sim.lua.worker import ModStuck, ModWorker
from ...sim.run.job import Outcome, Recording, SimJob
from ...sim.run.timeline import Timeline
from ..failures import place_of
from ..runner import coverage_of, in_worker, play_case
from ..scenario import choose_case
from ..setup import Setup
from ..suite import FOLDER, SUFFIX
from .findings import Exploration, Finding
from .shrink import shrink
from .steps import GameCall, Memory, Playthrough, RunLog, lua_calls, lua_test
from .sweeps import Sweep, Sweeps

DEFAULT_RUNS = 60
_FRESH_RUNS_AT_FIRST = 5
# The sweeps' work is counted in idle ticks, as a clock would make the search unrepeatable.
_SWEEP_WORK_PER_RUN = 900
_WORK_PER_START = 50
_INSTRUCTIONS_PER_WORK = 2000
_MAX_PREFIX_LENGTH = 120
_MAX_UNDER_WAY = 8
"""Runs are planned this far ahead of the results, on any number of cores, so that all agree."""
_SHRINK_ATTEMPTS = 400
# Each hang takes the watchdog's seconds and a new process.
_HANG_SHRINK_ATTEMPTS, _MAX_HANGS = 24, 3
_MAX_FAULTS_A_LINE = 8
_KNOWN_FAULT_TRIES = 10
"""Counted as tries of each step that leads to a known fault, so that later runs avoid it."""


def error_identity(error: Entry) -> tuple[Any, ...]:
    """What makes two errors the same fault.

    A budget error ignores its line, which may be any of a loop. Other errors include their
    message, as one line can fail for several reasons.
    """
    if error["line"] is None or "budget" in error["message"]:
        return error["callback"], error["message"]
    return error["file"], error["line"], re.sub(r"0x\w+|-?\d[\d.]*", "", error["message"])


@dataclass
class _Lead:
    """Steps that reached a new line, and how often a run has continued from them."""

    playthrough: Playthrough
    uses: int = 0


class _Task(NamedTuple):
    """A run that has been handed to the workers."""

    log: Future[RunLog]
    sweep: Sweep | None = None

    @property
    def expected_work(self) -> int:
        return _WORK_PER_START + self.sweep.ticks if self.sweep else 0


def _play(function: str, arguments: tuple[object, ...], worker: ModWorker) -> RunLog:
    try:
        return worker.call(in_worker, f"explorer.play.{function}", *arguments)
    except ModStuck as stuck:
        return stuck.rescued


def _first_test(
    mod: Path, game: str | None, file: Path | None, keyword: str | None
) -> tuple[str, str] | None:
    """The test that `--from` and `-k` choose. It has to pass, or there is no end to start from."""
    if file is None:
        if keyword is not None:
            raise SkatemodError("-k chooses among the tests of --from", "add --from FILE")
        return None
    with ModWorker() as worker:
        case, sources = choose_case(worker, SimJob((mod,), Timeline(0), game), file, keyword)
        seconds = inspect_package(mod, game).config.timeout
        result = play_case(worker, Setup((mod,), game, cpu_seconds=seconds), case, sources).result
    if not result.ok or result.skipped:
        message = f"cannot start from the test {case.name!r}: {result.message or 'it is pending'}"
        raise SkatemodError(message, "choose one that passes")
    is_in_mod = file.resolve().is_relative_to(mod.resolve())
    return case.file if is_in_mod else file.resolve().as_posix(), case.name


class Explorer:
    """Runs `explore` on one mod, and writes a test for each fault that it finds."""

    def __init__(
        self,
        mod: Path,
        game: str | None,
        seed: int,
        recordings: tuple[Recording, ...] = (),
        map: str | None = None,
        from_test: Path | None = None,
        keyword: str | None = None,
    ) -> None:
        if map and from_test:
            raise SkatemodError("--map does not go with --from", "let the test choose the map")
        inspect_package(mod, game)  # raises if this is no mod at all
        self.outcomes: dict[str, Outcome] = {}
        """With recordings, the run of each finding, by its test."""
        self._mod, self._seed, self._recordings = mod, seed, recordings
        options = GameOptions(map=map) if map else GameOptions()
        first_test = _first_test(mod, game, from_test, keyword)
        self._setup = Setup((mod,), game, options, first_test=first_test)
        self._map_option = {"map": _as_a_test_names_it(map, mod)} if map else {}
        self._under_way: deque[_Task] = deque()
        self._random = Random(seed)
        self._memory = Memory()
        self._leads: list[_Lead] = []
        self._faults: dict[tuple[Any, ...], RunLog] = {}
        self._done = Counter[str]()
        self._approximated: dict[str, None] = {}
        self._covered = replace(self._setup, options=replace(self._setup.options, coverage=True))
        self._sweeps: Sweeps | None = None
        with suppress(Refusal):  # the first run will report it
            opened = open_mod(mod, game)
            opened.entry_source()
            self._sweeps = Sweeps(opened, Random(seed))

    def run(
        self, runs: int, on_progress: Callable[[float], None], jobs: int | None = 1
    ) -> Exploration:
        if runs < 1:
            raise SkatemodError(f"cannot make {runs} runs", "use 1 or more")
        done = self._done
        with WorkerPool(ModWorker, jobs) as self._pool:
            while done["hangs"] < _MAX_HANGS:
                # At first each result changes the plan, so the plan runs ahead only gradually.
                while len(self._under_way) < min(1 + done["tasks"], _MAX_UNDER_WAY):
                    if (task := self._next_task(runs)) is None:
                        break
                    self._under_way.append(task)
                if not self._under_way:
                    break
                self._finish(self._under_way.popleft())
                on_progress(done["runs"] / runs)
            findings = tuple(map(self._write_up, self._faults.values()))
        return Exploration(
            findings=findings,
            runs=done["runs"],
            ticks=done["ticks"],
            seed=self._seed,
            combinations=done["trials"],
            untried=self._sweeps.trials_left(self._memory.actions) if self._sweeps else 0,
            coverage=coverage_of({self._mod: self._memory.hits}, self._setup.game),
            approximated=tuple(self._approximated),
        )

    def _next_task(self, runs: int) -> _Task | None:
        """A sweep if the random runs so far have earned one, or else the next random run."""
        done, memory = self._done, self._memory
        number = done["runs"] + sum(task.sweep is None for task in self._under_way)
        work = done["work"] + sum(task.expected_work for task in self._under_way)
        is_earned = work < number * _SWEEP_WORK_PER_RUN
        if is_earned and self._sweeps and (sweep := self._sweeps.next(memory.actions)):
            lines = Memory(hits=memory.hits.copy())  # a sweep chooses nothing
            return _Task(self._start("sweep", self._covered, sweep, lines), sweep)
        if number == runs:
            return None
        prefix = self._prefix() if number >= _FRESH_RUNS_AT_FIRST else None
        return _Task(
            self._start("wander", self._covered, prefix, memory.copy(), self._seed, number)
        )

    def _finish(self, task: _Task) -> None:
        log = result_of(task.log)
        self._done.update(tasks=1, runs=int(task.sweep is None))
        if task.sweep and self._sweeps:
            self._sweeps.note_played(task.sweep, log.trials)
            in_lua = log.instructions // _INSTRUCTIONS_PER_WORK
            self._done.update(work=_WORK_PER_START + log.ticks + in_lua, trials=log.trials)
        self._learn(log)

    def _start(self, function: str, *arguments: object) -> Future[RunLog]:
        return self._pool.submit(partial(_play, function, arguments))

    def _play(self, function: str, *arguments: object) -> RunLog:
        return result_of(self._start(function, *arguments))

    def _prefix(self) -> Playthrough | None:
        if not self._leads or self._random.random() < 0.4:
            return None
        weights = [rank / (1 + lead.uses) ** 2 for rank, lead in enumerate(self._leads, 1)]
        lead = self._random.choices(self._leads, weights)[0]
        lead.uses += 1
        return lead.playthrough

    def _learn(self, log: RunLog) -> None:
        known = set(self._memory.hits)
        self._memory.add(log.learned)
        self._done.update(ticks=log.ticks, hangs=log.hung)
        self._approximated |= dict.fromkeys(log.approximated)
        playthrough = log.playthrough
        for length, lines in log.discoveries.items():
            if lines <= known:  # another run got there while this one was under way
                continue
            steps = playthrough.steps[:length]
            if self._sweeps:
                self._sweeps.note_discovery(playthrough._replace(steps=steps))
            if length <= _MAX_PREFIX_LENGTH and not any(_is_long_wait(step) for step in steps):
                self._leads.append(_Lead(playthrough._replace(steps=steps)))
        if log.error is None:
            return
        identity = error_identity(log.error)
        if identity not in self._faults:
            if sum(known[:2] == identity[:2] for known in self._faults) >= _MAX_FAULTS_A_LINE:
                return
            if (shrunk := self._shrunk(log, identity)) is None:
                return
            self._faults[identity] = shrunk
        elif len(playthrough.steps) < len(self._faults[identity].playthrough.steps):
            self._faults[identity] = self._shrunk(log, identity) or self._faults[identity]
        cause = self._faults[identity].playthrough
        if self._sweeps:
            self._sweeps.note_fault(cause)
        settings = [GameCall("set", item) for item in cause.start.get("settings", {}).items()]
        for step in (*settings, *cause.steps):
            self._memory.tries[step] += _KNOWN_FAULT_TRIES

    def _shrunk(self, log: RunLog, identity: tuple[Any, ...]) -> RunLog | None:
        """The shortest run with the same fault, or None if it fails only under coverage."""
        best = log

        def attempt(playthrough: Playthrough) -> Playthrough | None:
            nonlocal best
            again = self._play("replay", self._setup, playthrough)
            if again.error is None or error_identity(again.error) != identity:
                return None
            best = again
            return again.playthrough

        if not log.hung and attempt(log.playthrough) is None:
            return None
        shrink(log.playthrough, attempt, _HANG_SHRINK_ATTEMPTS if log.hung else _SHRINK_ATTEMPTS)
        return best

    def _write_up(self, log: RunLog) -> Finding:
        error, playthrough = log.error, log.playthrough
        assert error is not None
        shown = playthrough = playthrough._replace(start=playthrough.start | self._map_option)
        if first := self._setup.first_test:
            shown = Playthrough({}, (GameCall("play_test", first), *playthrough.steps))
        test = write_new_test(
            self._mod,
            f"explore_{place_stem(error)}",
            lua_test(shown, f"does not stop at {place_of(error)}", error["message"]),
        )
        if self._recordings:
            recorded = replace(self._setup, recordings=self._recordings)
            if outcome := self._play("replay", recorded, playthrough).outcome:
                self.outcomes[test] = outcome
        steps = tuple(lua_calls(shown))
        return Finding(error["file"], error["line"], error["message"], test, steps, error)


def _as_a_test_names_it(map: str, mod: Path) -> str:
    """A test gives a map file's path from the mod's folder."""
    if not Path(map).suffix or map.startswith(("ramp:", "game:")):
        return map
    with suppress(ValueError):  # on Windows, no path leads from one drive to another
        return Path(os.path.relpath(map, mod if mod.is_dir() else mod.parent)).as_posix()
    return Path(map).absolute().as_posix()


def write_new_test(mod: Path, stem: str, text: str) -> str:
    """Write a test into the mod's tests, or beside its ZIP, without replacing another file."""
    in_mod = mod.is_dir()
    for number in count(1):
        name = f"{stem}{f'_{number}' if number > 1 else ''}{SUFFIX}"
        path = mod / FOLDER / name if in_mod else mod.with_name(name)
        if not os.path.lexists(path):
            write_files(path.parent, {name: text.encode()})
        elif not path.is_file() or path.read_bytes().replace(b"\r\n", b"\n") != text.encode():
            continue
        return f"{FOLDER}/{name}" if in_mod else path.as_posix()
    raise AssertionError("the numbers never run out")


def place_stem(error: Entry) -> str:
    """An error's file and line, as part of a file name."""
    return re.sub(r"\W+", "_", place_of(error).replace(".lua", ""), flags=re.ASCII).strip("_")


def _is_long_wait(step: GameCall) -> bool:
    return step.method == "run" and step.args[0] > 1000


def explore(
    mod: str | os.PathLike[str] = ".",
    *,
    runs: int = DEFAULT_RUNS,
    seed: int = 0,
    game: str | None = None,
    from_test: str | os.PathLike[str] | None = None,
    keyword: str | None = None,
) -> Exploration:
    """Play a mod without a script, as `skatemod explore` does. Each finding writes a test."""
    file = Path(from_test) if from_test else None
    explorer = Explorer(Path(mod), game, seed, from_test=file, keyword=keyword)
    return explorer.run(runs, lambda done: None)
