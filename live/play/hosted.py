"""The session in the worker process. The game loop calls this module's functions there."""

import gc
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from ...base.errors import SkatemodError
from ...base.gltf.scene import Json
from ...base.worker import job
from ...game.builds import COMMANDS_PER_CALLBACK, INSTRUCTIONS_PER_UNIT
from ...reports.html.lists import row_cells
from ...reports.html.page import packed
from ...reports.replay.scenery import Scenery
from ...sim.audio.mixer import Mixer
from ...sim.core.entries import JournalEntry, ModError
from ...sim.core.journal import LISTS
from ...sim.core.options import GameOptions
from ...sim.games.game import SimGame
from ...sim.inspection import evaluate
from ...sim.recording.capture import FrameCapture
from ...sim.recording.frame import Frame
from ...sim.run.session import Session
from ...sim.run.timeline import menus_of
from ...sim.run.tuning import tune
from ...testing.explorer.steps import GameCall
from .history import FILES, History
from .panel import Panel
from .stored import load_version
from .stream import SceneStream
from .views import TabView, TickResult

_TICKS_PER_PANEL = 6
_TICKS_PER_PROGRESS = 600
_MAX_WAITING_ROWS = 300


class _Viewer:
    """What one tab has been sent, and the rows that it has yet to get."""

    def __init__(self, scenery: Scenery, peer: str) -> None:
        self.stream = SceneStream(scenery, peer)
        self.rows: deque[JournalEntry] = deque(maxlen=_MAX_WAITING_ROWS)
        self.panel: Json = {}
        self.flags: Json = {"isFirst": True}


class _Hosted:
    """The running session, and the state of its viewers, which outlasts a rewind."""

    def __init__(self) -> None:
        self.session: Session
        self._scenery = Scenery({})
        self._viewers: dict[int, _Viewer] = {}
        self._panel = Panel()
        self._sounds: dict[str, bytearray] = {}
        self._budgets: dict[str, dict[str, list[int]]] = {}
        self._has_error = False

    def begin(self, versions: Sequence[str], options: GameOptions, history: History) -> None:
        if hasattr(self, "session"):
            del self.session, self._capture
            gc.collect()  # the old session is a cycle, which holds physics worlds and Lua states
        loaded = [load_version(path) for path in versions]
        session = self.session = Session([mod for mod, _ in loaded], options)
        session.journal.approximated += [note for _, notes in loaded for note in notes]
        self._capture, self._panel = FrameCapture(session, live=True), Panel()
        session.start()
        for tick, steps in history:
            self._run_to(tick - 1, history.tick)
            for step in steps:
                self._apply(step)
        self._run_to(history.tick, history.tick)
        for game in session.games.values():
            self._listen_to(game)
        session.journal.listeners.append(self._hear)
        self._draw_afresh()
        for viewer in self._viewers.values():
            self._catch_up(viewer)

    def advance(self, steps: Sequence[GameCall], views: Mapping[int, TabView]) -> TickResult:
        self._has_error, refusal = False, None
        for step in steps:
            try:
                self._apply(step)
            except SkatemodError as error:
                refusal = error
        self.session.step()
        messages = self.show(views, with_panel=bool(steps) or self._has_error)
        return TickResult(messages, refusal)

    def show(self, views: Mapping[int, TabView], with_panel: bool = True) -> dict[int, bytes]:
        self._viewers = {
            id: self._viewers.get(id) or self._new_viewer(v) for id, v in views.items()
        }
        wanted = {id: view for id, view in views.items() if view.wants_frame}
        messages = {}
        if wanted:
            frame = self._capture.frame(self.session.tick)
            with_panel |= frame.tick % _TICKS_PER_PANEL == 0
            for id, view in wanted.items():
                messages[id] = self._message(self._viewers[id], view, frame, with_panel)
        for peer, sound in self._sounds.items():
            sound.clear()
            for peaks in self._budgets[peer].values():
                peaks[:] = 0, 0
        return messages

    def _run_to(self, tick: int, last: int) -> None:
        while self.session.tick < tick:
            self.session.step()
            if self.session.tick % _TICKS_PER_PROGRESS == 0:
                job.tell(self.session.tick / last)

    def _apply(self, step: GameCall) -> None:
        """Do what the test method of that name does, without its tick."""
        session = self.session
        game = session.games[step.peer] if step.peer else session.host
        mod = step.mod or session.mods[0].manifest.id
        if step.method == FILES:
            session.replace_mod(load_version(*step.args)[0])
            return self._draw_afresh()
        if step.method == "reload":
            self._panel.restarts[game.peer, mod] = game.tick
        actions: dict[str, Callable[..., object]] = {
            "hold": game.input.hold,
            "release": game.input.release,
            "click": lambda menu, item: menus_of(game).click(mod, menu, item),
            "set": lambda key, value: game.set(f"{mod}/{key}", value),
            "pause": partial(setattr, game, "paused"),
            "reload": partial(game.reload, mod),
            "disable": partial(game.disable, mod),
            "tune": partial(tune, session, mod),
        }
        actions[step.method](*step.args)
        return None

    def _draw_afresh(self) -> None:
        self._scenery.use_files({id: mod.files for id, mod in self.session.host.packages.items()})
        for viewer in self._viewers.values():
            viewer.stream.send_all_again()

    def _listen_to(self, game: SimGame) -> None:
        sound = self._sounds[game.peer] = bytearray()
        Mixer(game, sound.extend)
        budgets = self._budgets[game.peer] = {mod: [0, 0] for mod in game.mods}
        for mod, run in game.mods.items():
            run.meters.append(partial(_note_peaks, budgets[mod]))

    def _hear(self, entry: JournalEntry) -> None:
        self._has_error |= isinstance(entry, ModError)
        for viewer in self._viewers.values():
            viewer.rows.append(entry)

    def _new_viewer(self, view: TabView) -> _Viewer:
        viewer = _Viewer(self._scenery, view.peer)
        self._catch_up(viewer)
        return viewer

    def _catch_up(self, viewer: _Viewer) -> None:
        """Start a page's lists afresh, with the latest entries of the journal."""
        lists = (getattr(self.session.journal, name)[-_MAX_WAITING_ROWS:] for name in LISTS)
        viewer.rows.clear()
        viewer.rows += sorted((entry for part in lists for entry in part), key=lambda e: e.tick)
        viewer.flags["hasJumped"] = True

    def _message(self, viewer: _Viewer, view: TabView, frame: Frame, with_panel: bool) -> bytes:
        game, geometry = self.session.games[view.peer], viewer.stream.geometry
        content = {"tick": frame.tick, **viewer.flags, **viewer.stream.update(frame)}
        name_mods = len(game.mods) > 1
        content["rows"] = [
            (entry.section, row_cells(entry.section, entry.to_dict(), name_mods))
            for entry in viewer.rows
        ]
        content["budgets"] = self._budget_shares(game)
        content["traces"] = [_traced(game, *expression) for expression in view.expressions]
        if with_panel or viewer.flags:
            panel = self._panel.describe(game) | {"notes": list(self._scenery.notes)}
            if panel != viewer.panel:
                content["panel"] = viewer.panel = panel
        sound = bytes(self._sounds[view.peer])
        if sound.strip(b"\0"):
            content["sound"] = geometry.span(sound)
        viewer.rows.clear()
        viewer.flags = {}
        return packed(content, geometry)

    def _budget_shares(self, game: SimGame) -> dict[str, tuple[float, float, float]]:
        """By mod, the percentages of its limits on instructions, commands and memory."""
        build = game.build
        return {
            mod: (
                round(100 * instructions / (build.instruction_units * INSTRUCTIONS_PER_UNIT), 1),
                round(100 * commands / COMMANDS_PER_CALLBACK, 1),
                round(100 * game.mods[mod].peak_memory / build.memory_bytes, 1),
            )
            for mod, (instructions, commands) in self._budgets[game.peer].items()
        }


def _note_peaks(peaks: list[int], instructions: int, commands: int) -> None:
    peaks[:] = max(peaks[0], instructions), max(peaks[1], commands)


def _traced(game: SimGame, mod: str, expression: str) -> tuple[str, object]:
    with suppress(SkatemodError):
        return expression, evaluate(game, mod, expression).value
    return expression, None


_hosted = _Hosted()


def begin(versions: Sequence[str], options: GameOptions, history: History) -> None:
    """Start a session on stored versions of the mods, and run it to the end of `history`."""
    _hosted.begin(versions, options, history)


def advance(steps: Sequence[GameCall], views: Mapping[int, TabView]) -> TickResult:
    """Take the steps and run one tick."""
    return _hosted.advance(steps, views)


def show(views: Mapping[int, TabView]) -> dict[int, bytes]:
    """The present tick, for each tab."""
    return _hosted.show(views)


def digest() -> str:
    return _hosted.session.journal.digest


def console_value(peer: str, mod: str, expression: str) -> str:
    return evaluate(_hosted.session.games[peer], mod, expression).text
