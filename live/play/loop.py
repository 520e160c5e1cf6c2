"""The game loop: it keeps real time, and does what the pages and the saved files ask for."""

import queue
import threading
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec import json

from ...base.errors import SkatemodError
from ...game.builds import TICK_SECONDS
from ...game.errors import Refusal
from ...game.formats.vehicle_numbers import with_number
from ...project.build import update_mod
from ...project.mod import open_mod
from ...project.writing import read_files
from ...reports.html.lists import lines
from ...sim.core.options import GameOptions
from ...sim.lua.worker import ModStuck
from ...sim.systems.network.lobby import OFFLINE_ID
from ...testing.explorer.steps import GameCall
from . import messages
from .controls import PlayerControls
from .history import FILES
from .saved_mods import SavedMods
from .saving import SessionSaver, playthrough_of
from .server import Event, Tab
from .simulation import Simulation, step_peers
from .stored import Version
from .views import TabView

_MAX_LATE_SECONDS = 0.1
"""A loop that falls further behind slows the game down, and does not rush to catch up."""
_IDLE_SECONDS = 0.1
_MAX_WAITING_STEPS = 200
MAX_UNSEEN_FRAMES = 30
"""A page that is slower than the game gets fewer frames, and not ever later ones."""


@dataclass
class _TabState:
    """What a tab plots, and how far behind it is."""

    expressions: tuple[tuple[str, str], ...] = ()
    sent_frames: int = 0
    seen_frames: int = 0
    missed_a_frame: bool = False


def peer_ids(options: GameOptions) -> list[str]:
    return [str(n + 1) for n in range(options.peers)] if options.peers > 1 else [OFFLINE_ID]


class GameLoop:
    """One session and its tabs. The clock runs only while a tab is open."""

    def __init__(self, saved: SavedMods, game: str | None, options: GameOptions) -> None:
        self._saved, self._game = saved, game
        self.simulation = Simulation(options, self._show_progress)
        self._step_peers = dict(zip(peer_ids(options), step_peers(options), strict=True))
        self._controls = {id: PlayerControls(peer) for id, peer in self._step_peers.items()}
        self._tabs: dict[Tab, _TabState] = {}
        self._versions: Mapping[Path, Version] = {}
        """The mods on disk, as last seen."""
        self._new_files: list[GameCall] = []
        self._waiting: deque[GameCall] = deque()
        """Steps that take a tick each."""
        self._tuned: dict[tuple[str, str, str], float] = {}
        """The sliders' values that are not saved yet, by mod, file and field."""
        self._running = True
        self._status = b""
        self._writer: SessionSaver | None = None
        self.saving: threading.Thread | None = None
        """The thread that writes, or last wrote, a test. The game goes on meanwhile."""

    def start(self) -> None:
        """Load the mods. Raises `SkatemodError` if the options do not suit them."""
        self._versions = self._saved.versions
        if self._versions:
            self.simulation.start(self._versions)

    def close(self) -> None:
        for owner in filter(None, (self.simulation, self._writer)):
            owner.worker.close()

    def run_forever(self, events: "queue.SimpleQueue[Event]") -> None:
        due = time.perf_counter()
        while True:
            is_ticking = self._running and self._tabs and self.simulation.is_ready
            with suppress(queue.Empty):
                if is_ticking:  # on Windows, only `sleep` waits for less than 15 ms
                    time.sleep(max(due - time.perf_counter(), 0))
                else:
                    self.handle(events.get(timeout=_IDLE_SECONDS))
                for _ in range(events.qsize()):
                    self.handle(events.get_nowait())
            self.follow_files()
            if self._running and self._tabs:
                self.tick()
            self.send_status()
            due = max(
                due + TICK_SECONDS * bool(is_ticking), time.perf_counter() - _MAX_LATE_SECONDS
            )

    def tick(self) -> None:
        if not self.simulation.is_ready:
            return None
        steps = [step for controls in self._controls.values() for step in controls.next_steps()]
        steps, self._new_files = steps + self._new_files, []
        if self._waiting:
            steps.append(self._waiting.popleft())
            if steps[-1].method == "reload":
                self.simulation.failure = None
        result = self.simulation.advance(steps, self._views())
        if result is None:
            self._waiting.clear()
            return self._resume()
        self._deliver(result.messages)
        if result.refusal:
            if steps[-1].method == "tune":
                field, _, file = steps[-1].args
                self._tuned.pop((steps[-1].mod or self._first_mod, file, field), None)
            self._tell_all(str(result.refusal), "bad")
        return None

    def follow_files(self) -> None:
        """Reload the mods whose files have changed, and turn off those that became invalid."""
        before, self._versions = self._versions, self._saved.versions
        if before is self._versions or before == self._versions:
            return None
        simulation, first = self.simulation, self.simulation.first_versions
        # A mod with another id or build, or one that was refused at first, needs a new session.
        is_new = any(
            path not in first or first[path][:2] != v[:2] for path, v in self._versions.items()
        )
        if self._versions and (is_new or not simulation.is_ready):
            return self._start_again()
        for path, version in first.items():
            if before.get(path) != self._versions.get(path):
                self._reload(version.id, self._versions.get(path))
        return None

    def handle(self, event: Event) -> None:
        tab, message = event
        try:
            if message == "opened":
                self._tabs[tab], self._status = _TabState(), b""
                self._show()
            elif message == "closed":
                del self._tabs[tab]
                self._controls[tab.peer].release_all()
            else:
                self._obey(tab, message)
        except (SkatemodError, Refusal, OSError) as error:
            self._tell_all(str(error), "bad")

    def send_status(self) -> None:
        """Tell the tabs what is not part of the game, if it has changed."""
        problems = [self.simulation.failure] if self.simulation.failure else []
        status = {
            "type": "status",
            "running": self._running and self.simulation.is_ready,
            "peers": list(self._controls),
            "failure": problems,
            "findings": [found for mod in self._saved.findings.values() for found in mod],
            "unsaved": list(self._tuned),
            "isWaiting": bool(self._new_files),
            "isSaving": self._writer is not None,
        }
        if (data := json.encode(status)) != self._status:
            self._status = data
            for tab in self._tabs:
                tab.send(data.decode())

    def _obey(self, tab: Tab, message: messages.Message) -> None:
        match message:
            case messages.Inputs(changes):
                self._controls[tab.peer].change(changes, keep_taps=self._running)
            case messages.Seen(frames):
                self._tabs[tab].seen_frames = frames
                if self._tabs[tab].missed_a_frame and not self._running:
                    self._show()
            case messages.Click(mod, menu, item):
                self._queue(self._step("click", mod, menu, item, tab=tab))
            case messages.Set(mod, key, value):
                self._queue(self._step("set", mod, key, value, tab=tab), replaces=True)
            case messages.Tune(mod, file, field, value):
                self._queue(self._step("tune", mod, field, value, file), replaces=True)
                self._tuned[mod, file, field] = value
            case messages.SaveTuning(mod, file):
                self._save_tuning(mod, file)
            case messages.PauseScreen(is_open):
                self._queue(GameCall("pause", (is_open,), self._step_peers[tab.peer]))
            case messages.Run(running):
                self._running = running
            case messages.Advance(ticks):
                for _ in range(ticks):
                    self.tick()
            case messages.Rewind(tick):
                self._rewind(tick)
            case messages.Reload():
                for path, version in self.simulation.first_versions.items():
                    self._reload(version.id, self._versions.get(path))
            case messages.SaveTest(error):
                self._save_test(error)
            case messages.Evaluate(mod, expression):
                self._evaluate(tab, mod, expression)
            case messages.Watch(expressions):
                self._tabs[tab].expressions = tuple(expressions)

    @property
    def _first_mod(self) -> str:
        return next(iter(self.simulation.first_versions.values())).id

    def _step(self, method: str, mod: str, *args: object, tab: Tab | None = None) -> GameCall:
        if all(version.id != mod for version in self.simulation.first_versions.values()):
            raise SkatemodError(f"no mod has the id {mod!r}")
        peer = self._step_peers[tab.peer] if tab else None
        return GameCall(method, args, peer, None if mod == self._first_mod else mod)

    def _queue(self, step: GameCall, replaces: bool = False) -> None:
        """With `replaces`, a waiting step for the same value is dropped: a slider sends many."""
        if replaces:
            target = step._replace(args=(step.args[0], *step.args[2:]))
            same = (s for s in self._waiting if s._replace(args=s.args[:1] + s.args[2:]) == target)
            for outdated in list(same):
                self._waiting.remove(outdated)
        if len(self._waiting) >= _MAX_WAITING_STEPS:
            raise SkatemodError("too many changes are waiting for a tick", "press play")
        self._waiting.append(step)

    def _reload(self, mod: str, version: Version | None) -> None:
        """Restart a mod in every game, or turn it off if it has no valid version."""
        if version:
            self._new_files.append(GameCall(FILES, (version.path,), None, mod))
        step = self._step("reload" if version else "disable", mod)
        self._waiting += [step._replace(peer=peer) for peer in self._step_peers.values()]
        if version:
            self._tune_again(mod)

    def _tune_again(self, only: str | None = None) -> None:
        for (mod, file, field), value in self._tuned.items():
            if only in (None, mod):
                self._waiting.append(self._step("tune", mod, field, value, file))

    def _start_again(self) -> None:
        self._tuned.clear()
        self._waiting.clear()
        self._new_files = []
        try:
            self.start()
        except SkatemodError as error:
            self.simulation.fail(error)
        self._resume()

    def _rewind(self, tick: int) -> None:
        """Go back. What was saved or tuned since then takes effect again with the next tick."""
        self._running = False
        if tick >= self.simulation.history.tick:
            return
        self.simulation.rewind(tick)
        self._waiting.clear()
        self._new_files = []
        stored = self.simulation.stored_files()
        for path, first in self.simulation.first_versions.items():
            version = self._versions.get(path)
            if version is None or version.path not in stored:
                self._reload(first.id, version)
            else:
                self._tune_again(first.id)
        self._resume()

    def _resume(self) -> None:
        """Go on after the worker has replayed the history."""
        for controls in self._controls.values():
            controls.resume_after(self.simulation.steps())
        self._show()

    def _save_tuning(self, mod: str, file: str) -> None:
        fields = {key: value for key, value in self._tuned.items() if key[:2] == (mod, file)}
        folder = next((path for path, version in self._versions.items() if version.id == mod), None)
        package = folder and open_mod(folder, self._game)
        if not (package and fields and file in package.vehicle_definitions()):
            raise SkatemodError(f"there is nothing to save in {file}")
        if not package.path.is_dir():
            raise SkatemodError(f"{file} is in a ZIP", "unpack the mod, and play its folder")
        seen = read_files(package.path, [file])
        data = seen.get(file, b"")
        for (_, _, field), value in fields.items():
            data = with_number(data, field, value, package.build, file)
        update_mod(package, {file: data}, seen)
        self._tuned = {key: value for key, value in self._tuned.items() if key not in fields}
        self._tell_all(f"Saved {file}.")

    def _save_test(self, of_error: bool) -> None:
        simulation = self.simulation
        history = simulation.path_to_error if of_error else simulation.history
        if self._writer or history is None or not (of_error or simulation.is_ready):
            raise SkatemodError("there is no session to save, or a test is being written")
        paths = list(simulation.first_versions)
        script = playthrough_of(history, paths, simulation.options)
        digest = None if of_error else simulation.call("digest")
        writer = self._writer = SessionSaver(paths[0], self._game, self._first_mod)

        def write() -> None:
            try:
                test = writer.save(script, digest)
                self._tell_all(f"Saved {test.path}. {test.summary}")
            except (SkatemodError, OSError) as error:
                self._tell_all(f"No test was saved: {error}", "bad")
            finally:
                self._writer = None

        self.saving = threading.Thread(target=write, daemon=True)
        self.saving.start()

    def _evaluate(self, tab: Tab, mod: str, expression: str) -> None:
        tone = "bad"
        try:
            self._step("eval", mod)
            if not self.simulation.is_ready:
                raise SkatemodError("no game is running")
            text = self.simulation.call("console_value", tab.peer, mod, expression)
            tone = ""
        except SkatemodError as error:
            text = str(error)
        except ModStuck:
            text = "the expression did not return, and was ended"
            self.simulation.recover()
            self._resume()
        answer = {"type": "answer", "expression": expression, "text": lines(text), "tone": tone}
        tab.send(json.encode(answer).decode())

    def _views(self) -> dict[int, TabView]:
        return {
            tab.id: TabView(
                tab.peer,
                state.expressions,
                state.sent_frames - state.seen_frames < MAX_UNSEEN_FRAMES,
            )
            for tab, state in self._tabs.items()
        }

    def _show(self) -> None:
        if self.simulation.is_ready:
            views = {id: view._replace(expressions=()) for id, view in self._views().items()}
            self._deliver(self.simulation.call("show", views))

    def _deliver(self, by_tab: Mapping[int, bytes]) -> None:
        for tab, state in self._tabs.items():
            state.missed_a_frame = tab.id not in by_tab
            if tab.id in by_tab:
                state.sent_frames += 1
                tab.send(by_tab[tab.id])

    def _show_progress(self, share: float) -> None:
        self._tell_all(f"Replaying the session: {share:.0%}")

    def _tell_all(self, text: str, tone: str = "") -> None:
        for tab in list(self._tabs):
            tab.send(json.encode({"type": "notice", "text": lines(text), "tone": tone}).decode())
