"""The game loop: it keeps real time, and does what the pages and the saved files ask for."""

import queue
import threading
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ...base.errors import SkatemodError
from ...game.builds import TICK_SECONDS
from ...game.errors import Refusal
from ...project.mod import open_mod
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
from .sliders import Slider, UnsavedNumbers
from .stored import Version
from .tabs import Tabs, TabState, answer

_MAX_LATE_SECONDS = 0.1
"""A loop that falls further behind slows the game down, and does not rush to catch up."""
_IDLE_SECONDS = 0.1
_MAX_WAITING_STEPS = 200


def peer_ids(options: GameOptions) -> list[str]:
    return [str(n + 1) for n in range(options.peers)] if options.peers > 1 else [OFFLINE_ID]


class GameLoop:
    """One session and its tabs. The clock runs only while a tab is open."""

    def __init__(self, saved: SavedMods, game: str | None, options: GameOptions) -> None:
        self._saved, self._game = saved, game
        self.simulation = Simulation(options, self._show_progress)
        self._step_peers = dict(zip(peer_ids(options), step_peers(options), strict=True))
        self._controls = {id: PlayerControls(peer) for id, peer in self._step_peers.items()}
        self._tabs = Tabs()
        self._versions: Mapping[Path, Version] = {}
        """The mods on disk, as last seen."""
        self._new_files: list[GameCall] = []
        self._waiting: deque[GameCall] = deque()
        """Steps that take a tick each."""
        self._unsaved = UnsavedNumbers()
        self._running = True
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
            now = time.perf_counter()
            due = max(due + TICK_SECONDS, now - _MAX_LATE_SECONDS) if is_ticking else now

    def tick(self) -> None:
        if not self.simulation.is_ready:
            return
        steps = [step for controls in self._controls.values() for step in controls.next_steps()]
        steps, self._new_files = steps + self._new_files, []
        action = self._waiting.popleft() if self._waiting else None
        steps += [action] if action else []
        result = self.simulation.advance(steps, self._tabs.views(with_plots=True))
        if result is None:
            if action:  # another player's game would hang on the same step
                self._waiting = deque(
                    s for s in self._waiting if s._replace(peer=action.peer) != action
                )
            self._resume()
            return
        self._tabs.send_frames(result.messages)
        if action and action.method == "tune":
            field, value, file = action.args
            slider = Slider(action.mod or self._first_mod, file, field)
            self._unsaved.note_result(slider, value, accepted=not result.refusal)
        if result.refusal:
            self._tabs.notify(str(result.refusal), "bad")

    def follow_files(self) -> None:
        """Reload the mods whose files have changed, and turn off those that became invalid."""
        before, self._versions = self._versions, self._saved.versions
        if before != self._versions:
            self._reload_all(unchanged=before)

    def handle(self, event: Event) -> None:
        tab, message = event
        try:
            if message == "opened":
                self._tabs[tab] = TabState()
                self._show()
            elif message == "closed":
                del self._tabs[tab]
                self._controls[tab.peer].release_all()
            else:
                self._obey(tab, message)
        except (SkatemodError, Refusal, OSError) as error:
            self._tabs.notify(str(error), "bad")

    def send_status(self) -> None:
        """Tell the tabs what is not part of the game, if it has changed."""
        self._tabs.send_status(
            running=self._running and self.simulation.is_ready,
            peers=list(self._controls),
            failure=[self.simulation.failure] if self.simulation.failure else [],
            findings=[found for mod in self._saved.findings.values() for found in mod],
            unsaved=list(self._unsaved.values),
            isWaiting=bool(self._new_files),
            isSaving=self._writer is not None,
        )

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
                self._unsaved.values[Slider(mod, file, field)] = value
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
                self._reload_all(unchanged=None)
            case messages.SaveTest(error):
                self._save_test(error)
            case messages.Evaluate(mod, expression):
                self._evaluate(tab, mod, expression)
            case messages.Watch(expressions):
                self._tabs[tab].expressions = tuple(expressions)

    @property
    def _first_mod(self) -> str:
        return next(iter(self.simulation.first_versions.values())).id

    def _require(self, mod: str) -> None:
        if all(version.id != mod for version in self.simulation.first_versions.values()):
            raise SkatemodError(f"no mod has the id {mod!r}")

    def _step(self, method: str, mod: str, *args: object, tab: Tab | None = None) -> GameCall:
        self._require(mod)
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

    def _reload_all(self, unchanged: Mapping[Path, Version] | None) -> None:
        """Restart each mod, unless it is on disk as `unchanged` has it."""
        first, now = self.simulation.first_versions, self._versions
        # A mod with another id or build, or one that was refused at first, needs a new session.
        is_new = any(path not in first or first[path][:2] != now[path][:2] for path in now)
        if now and (is_new or not self.simulation.is_ready):
            self._start_again()
            return
        for path, version in first.items():
            if unchanged is None or unchanged.get(path) != now.get(path):
                self._reload(version.id, now.get(path))

    def _reload(self, mod: str, version: Version | None) -> None:
        """Restart a mod in every game, or turn it off if it has no valid version."""
        if version:
            self._new_files.append(GameCall(FILES, (version.path,), None, mod))
        step = self._step("reload" if version else "disable", mod)
        self._waiting += [step._replace(peer=peer) for peer in self._step_peers.values()]
        if version:
            self._tune_again(mod)

    def _tune_again(self, only: str) -> None:
        for (mod, file, field), value in self._unsaved.values.items():
            if mod == only:
                self._waiting.append(self._step("tune", mod, field, value, file))

    def _start_again(self) -> None:
        self._unsaved = UnsavedNumbers()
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
        for path, first in self.simulation.first_versions.items():
            version = self._versions.get(path)
            if version is None or not self.simulation.runs(version):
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
        folder = next((path for path, version in self._versions.items() if version.id == mod), None)
        if folder is None:
            raise SkatemodError(f"cannot save {file}", "mend what keeps the mod from loading first")
        self._unsaved.save(open_mod(folder, self._game), file)
        self._tabs.notify(f"Saved {file}.")

    def _save_test(self, of_error: bool) -> None:
        simulation = self.simulation
        history = (of_error and simulation.path_to_hang) or simulation.history
        if self._writer or not (simulation.is_ready or (of_error and simulation.first_versions)):
            raise SkatemodError("there is no session to save, or a test is being written")
        paths = list(simulation.first_versions)
        playthrough = playthrough_of(history, paths, simulation.options)
        digest = None if of_error else simulation.call("digest")
        writer = self._writer = SessionSaver(paths[0], self._game, self._first_mod)

        def write() -> None:
            try:
                test = writer.save(playthrough, digest)
                self._tabs.notify(f"Saved {test.path}. {test.summary}")
            except (SkatemodError, OSError) as error:
                self._tabs.notify(f"No test was saved: {error}", "bad")
            finally:
                self._writer = None

        self.saving = threading.Thread(target=write, daemon=True)
        self.saving.start()

    def _evaluate(self, tab: Tab, mod: str, expression: str) -> None:
        try:
            self._require(mod)
            if not self.simulation.is_ready:
                raise SkatemodError("no game is running")
            answer(
                tab, expression, self.simulation.call("console_value", tab.peer, mod, expression)
            )
        except SkatemodError as error:
            answer(tab, expression, str(error), "bad")
        except ModStuck:
            answer(tab, expression, "the expression did not return, and was ended", "bad")
            self.simulation.recover()
            self._resume()

    def _show(self) -> None:
        if self.simulation.is_ready:
            self._tabs.send_frames(self.simulation.call("show", self._tabs.views(with_plots=False)))

    def _show_progress(self, share: float) -> None:
        self._tabs.notify(f"Replaying the session: {share:.0%}")
