"""Writing a session as a Lua test."""

import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...base.errors import SkatemodError
from ...project.bundle.data import lua_value
from ...sim.core.journal import Entry
from ...sim.core.options import GameOptions
from ...sim.lua.worker import ModStuck, ModWorker
from ...sim.run.result import SimResult
from ...testing.explorer.search import error_identity, place_stem, write_new_test
from ...testing.explorer.shrink import shrink
from ...testing.explorer.steps import GameCall, Playthrough, RunLog, lua_calls, lua_test
from ...testing.failures import place_of
from ...testing.runner import in_worker
from ...testing.setup import Setup
from .history import FILES, INSTANT, History

if TYPE_CHECKING:
    from ...sim.run.session import Session

_SHRINK_ATTEMPTS = 400
_SHRINK_SECONDS = 60
_MAX_ASSERTIONS_OF_A_KIND = 6
_TOLERANCE_M = 0.05


def playthrough_of(history: History, mods: Sequence[Path], options: GameOptions) -> Playthrough:
    """The calls of a test that does what the players did."""
    folder = mods[0] if mods[0].is_dir() else mods[0].parent
    start: dict[str, Any] = {}
    if options.map != GameOptions().map:
        is_file = Path(options.map).is_file()
        start["map"] = _path_from(folder, Path(options.map)) if is_file else options.map
    if options.peers > 1:
        start["peers"] = options.peers
    if options.settings:
        start["settings"] = dict(options.settings)
    if mods[1:]:
        start["mods"] = [_path_from(folder, mod) for mod in mods[1:]]
    return Playthrough(start, tuple(_with_presses(list(_steps_of(history)))))


def _path_from(folder: Path, path: Path) -> str:
    folder, path = folder.resolve(), path.resolve()
    return (Path(os.path.relpath(path, folder)) if path.drive == folder.drive else path).as_posix()


def _steps_of(history: History) -> Iterator[GameCall]:
    done = 0
    for tick, steps in history:
        calls = [step for step in steps if step.method != FILES]
        if calls and tick - 1 > done:
            yield GameCall("run", (tick - 1 - done,))
        if calls:
            yield from calls
            done = tick - 1 + sum(step.method not in INSTANT for step in calls)
    if history.tick > done:
        yield GameCall("run", (history.tick - done,))


def _with_presses(steps: list[GameCall]) -> Iterator[GameCall]:
    """A key that is down for exactly one tick reads better as one `press`."""
    at = 0
    while at < len(steps):
        step = steps[at]
        tap = [step, GameCall("run", (1,)), step._replace(method="release")]
        is_tap = step.method == "hold" and steps[at : at + 3] == tap
        yield step._replace(method="press") if is_tap else step
        at += 3 if is_tap else 1


class _PlayerPosition:
    """A recording of where the player ends, or of None if they are carried."""

    def attach(self, session: "Session") -> None:
        from ...sim.systems.skater.player import Player  # only in the worker

        self._player = session.host.system(Player)

    def trial_hook(self) -> None:
        return None

    def finish(self) -> object:
        return None if self._player.carried else self._player.position


@dataclass
class SavedTest:
    """A test that was written, and what to tell the author about it."""

    path: str
    summary: str


class SessionSaver:
    """Plays a session again on the mods on disk, in a worker of its own, and writes its test."""

    def __init__(self, mod: Path, game: str | None, mod_id: str) -> None:
        self.worker = ModWorker()
        self._setup = Setup((mod,), game)
        self._mod = mod_id

    def save(self, playthrough: Playthrough, live_digest: str | None) -> SavedTest:
        """Write a test that passes, or a shrunk one that fails if the playthrough stops a mod.

        Without `live_digest`, the playthrough is expected to stop one.
        """
        with self.worker:
            log = self._play(replace(self._setup, recordings=(_PlayerPosition(),)), playthrough)
            if log.error:
                return self._save_failure(log, log.error)
        if live_digest is None or log.outcome is None:
            raise SkatemodError("that error does not happen with the files as they are saved now")
        result, (position,) = log.outcome
        text = _session_test(log.playthrough, result, result.mods[self._mod], position, self._setup)
        path = write_new_test(self._setup.mods[0], "play_session", text)
        if result.digest == live_digest:
            return SavedTest(path, f"It reaches the session's digest, {live_digest[:8]}.")
        return SavedTest(
            path,
            "The files changed during the session. The test plays the same input on them as they "
            "are now, so it ends in another state than you saw.",
        )

    def _play(self, setup: Setup, playthrough: Playthrough) -> RunLog:
        try:
            return self.worker.call(in_worker, "explorer.play.replay", setup, playthrough)
        except ModStuck as stuck:
            return stuck.rescued

    def _save_failure(self, log: RunLog, error: Entry) -> SavedTest:
        deadline = time.monotonic() + _SHRINK_SECONDS

        def attempt(playthrough: Playthrough) -> Playthrough | None:
            if time.monotonic() > deadline:
                return None
            again = self._play(self._setup, playthrough)
            same = again.error and error_identity(again.error) == error_identity(error)
            return again.playthrough if same else None

        playthrough, place = shrink(log.playthrough, attempt, _SHRINK_ATTEMPTS), place_of(error)
        text = lua_test(playthrough, f"does not stop at {place}", error["message"], "play")
        path = write_new_test(self._setup.mods[0], f"play_{place_stem(error)}", text)
        steps = f"{len(playthrough.steps)} of {len(log.playthrough.steps)} steps"
        return SavedTest(path, f"It has {steps}, and fails until the error at {place} is mended.")


def _session_test(
    playthrough: Playthrough, result: SimResult, state: dict[str, Any], position: Any, setup: Setup
) -> str:
    def near(point: Sequence[float], reading: str) -> str:
        rounded = [round(value, 2) + 0.0 for value in point]
        return f"assert.near({lua_value(rounded)}, {reading}.position, {_TOLERANCE_M})"

    def some(kind: str) -> list[tuple[str, Any]]:
        items = list(state[kind].items())[:_MAX_ASSERTIONS_OF_A_KIND]
        return [(lua_value(key), value) for key, value in items]

    checks = [f"assert.equal({lua_value(state['running'])}, game:running())"]
    checks += [near(position, "game:player()")] if position else []
    for kind, method in (("vehicles", "vehicle"), ("bodies", "body")):
        checks += [near(item["position"], f"game:{method}({key})") for key, item in some(kind)]
    checks += [f"assert.equal({lua_value(text)}, game:text({key}))" for key, text in some("text")]
    lines = [
        *lua_calls(playthrough),
        "",
        "-- How the session ended. Keep what matters.",
        *checks,
        "-- Any change to the run changes this, and so may another system or version of skatemod.",
        f"assert.equal({lua_value(result.digest)}, game:digest())",
    ]
    build = f" Run it with --game {setup.game}." if setup.game else ""
    body = "".join(f"  {line}\n" if line else "\n" for line in lines)
    title = lua_value(f"plays a session of {result.ticks} ticks")
    return f"-- Written by `skatemod play`.{build}\nit({title}, function(game)\n{body}end)\n"
