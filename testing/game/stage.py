"""One test's session: it starts the mods, runs the ticks and notices when a mod stops."""

import copy
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from ...base.errors import SkatemodError
from ...base.source import Source
from ...game.errors import Refusal
from ...project.mod import Mod
from ...sim.core.commands import Command
from ...sim.core.entries import JournalEntry, ModError
from ...sim.core.journal import Entry
from ...sim.games.game import SimGame
from ...sim.mods.mod_run import ModRun
from ...sim.run.job import Outcome, Recording, summarise
from ...sim.run.opening import ModsRefused, Opener, open_for_play, open_session
from ...sim.run.result import SimResult
from ...sim.run.session import Session
from ..failures import GameFailure, mod_stopped, out_of_time
from ..setup import Setup
from .history import History

_LOG_LINES_SHOWN = 5


@dataclass
class ForcedRefusal:
    """A command that the test has asked the game to refuse, `left` more times."""

    peer: str
    mod: str
    kind: str
    key: str | None
    error: str
    left: int
    used: bool = False

    def fits(self, peer: str, command: Command) -> bool:
        same = (self.peer, self.mod, self.kind) == (peer, command.mod, command.kind)
        return same and self.left > 0 and self.key in (None, command.fields.get("key"))


class Stage:
    """One test's session. It starts on first use, so that the test can choose its options."""

    def __init__(self, setup: Setup, opener: Opener = open_for_play) -> None:
        self.setup = setup
        self.history = History()
        self.refusals: list[ForcedRefusal] = []
        self.expected_stops: list[tuple[str | None, str]] = []
        """The mod, or None for the one under test, and a part of its error."""
        self.keys_down: dict[str, set[str]] = {}
        """By peer, what is held now."""
        self.were_down: dict[str, set[str]] = {}
        """By peer, what was released since the last tick."""
        self.last_steered: dict[str, tuple[int, float, float, float, tuple[float, float]]] = {}
        """By peer, the tick, x, z, heading and motion at the last `steer_to`."""
        self.text_keys: set[str] = set()
        """The keys of all the text that the mods have written."""
        self.play_test: Callable[[str, str | None], None] | None = None
        """Plays a Lua test in this game. It is set by the code that can run Lua tests."""
        self.failure: GameFailure | None = None
        """The first failure that the test cannot recover from."""
        self.mods: list[Mod] = []
        self.first_peer = ""
        self.ticks_run = 0
        self._open = opener
        self._session: Session | None = None
        self._recordings: Sequence[Recording] = ()
        self._games: list[SimGame] = []
        self._unchecked: list[ModError] = []
        self._refused: Entry | None = None
        self._deadline = time.process_time() + setup.cpu_seconds

    @property
    def session(self) -> Session:
        if self._session is None:
            self.start()
        if self._session is None:
            raise GameFailure("there is no game to play: the mod was refused")
        return self._session

    @property
    def tick(self) -> int:
        return self._session.tick if self._session else 0

    def resolve(self, path: str) -> Path:
        """A path that a test names, taken as relative to the mod's folder."""
        mod = self.setup.mods[0]
        return (mod if mod.is_dir() else mod.parent) / path

    def bundled_sources(self) -> Mapping[str, Source]:
        """The files that the entry of the mod under test is built from."""
        try:
            bundle = self._open(self.setup.mods[0], self.setup.game)[0].bundle
        except Refusal:
            return {}
        return bundle.sources if bundle and not bundle.problems else {}

    def load_problem(self) -> str | None:
        """Why the mod under test cannot be opened or built, if it cannot."""
        try:
            self._open(self.setup.mods[0], self.setup.game)[0].entry_source()
        except Refusal as refusal:
            return f"the mod cannot be loaded: {refusal}"
        return None

    def map_spec(self, name: str) -> str:
        is_file = bool(Path(name).suffix) and not name.startswith(("ramp:", "game:"))
        return str(self.resolve(name)) if is_file else name

    def start(
        self, mods: Sequence[str] = (), peer_ids: Sequence[str] | None = None, **options: Any
    ) -> None:
        self._settle()
        self._session, self._refused = None, None
        self.history.clear()
        self.keys_down, self.were_down, self.last_steered = {}, {}, {}
        self.mods = []
        options["settings"] = {**self.setup.options.settings, **options.get("settings", {})}
        paths = (*self.setup.mods, *map(self.resolve, mods))
        chosen = replace(self.setup.options, **options)
        try:
            session = open_session(
                paths, self.setup.game, chosen, peer_ids, need_all=True, opener=self._open
            )
        except ModsRefused as refused:
            self._refused = refused.errors[0].to_dict()
            raise self._fail(mod_stopped(self._refused)) from None
        self._session, self.first_peer, self.mods = session, session.host_id, list(session.mods)
        session.journal.listeners.append(self._hear)
        for game in session.games.values():
            self.watch(game)
        self._recordings = copy.deepcopy(self.setup.recordings)
        for recording in (*self._recordings, *self.setup.watchers):
            recording.attach(session)
        session.start()
        self.check()

    def watch(self, game: SimGame) -> None:
        self._games.append(game)
        game.before_command.append(partial(self._before_command, game))

    def run(self, ticks: int) -> None:
        session = self.session
        for _ in range(ticks):
            self.were_down.clear()
            session.step()
            self.ticks_run += 1
            if self._unchecked:
                self.check()
            if self.ticks_run % 16 == 0:
                self.check_time()

    def check(self) -> None:
        """Fail if a mod has stopped, unless the test expects that."""
        errors, self._unchecked = self._unchecked, []
        for error in errors:
            for mod, text in self.expected_stops:
                if (mod or self.mods[0].manifest.id) == error.mod and text in error.message:
                    self.expected_stops.remove((mod, text))
                    break
            else:
                raise self._fail(mod_stopped(error.to_dict()))

    def check_time(self, advancing: bool = True) -> None:
        if time.process_time() > self._deadline:
            message = out_of_time(self.setup.cpu_seconds, self.tick if advancing else None)
            raise self._fail(GameFailure(message))

    def finish(self) -> None:
        """End the test. Fails if an expected stop or refusal never happened."""
        if self._session is None and self._refused is None:
            self.start()
        self._settle()
        for _, text in self.expected_stops:
            how = f" with {text!r}" if text else ""
            raise GameFailure(f"the mod was expected to stop{how}, and did not")
        for refusal in self.refusals:
            if not refusal.used:
                raise GameFailure(f"a {refusal.kind} was to be refused, but the mod sent none")

    def coverage(self) -> Counter[int]:
        """How often each line of the tested mod's entry file ran, over all peers and restarts."""
        return sum((run.coverage() for run in self._runs()), Counter())

    def lines_run(self) -> set[int]:
        """The lines that have run since each copy last started. Much quicker than `coverage`."""
        sandboxes = (run.sandbox for run in self._runs())
        return set().union(*(sandbox.lines_run() for sandbox in sandboxes if sandbox))

    def _runs(self) -> list[ModRun]:
        mod = self.mods[0].manifest.id if self.mods else ""
        return [game.mods[mod] for game in self._games if mod in game.mods]

    def entries(self, name: str) -> list[Any]:
        """A list of the present session's journal."""
        return self._session.journal.as_dicts(name) if self._session else []

    def approximated(self) -> list[str]:
        return list(self._session.journal.approximated) if self._session else []

    def last_log(self) -> list[Entry]:
        return self.entries("log")[-_LOG_LINES_SHOWN:]

    @property
    def recordings(self) -> Sequence[Recording]:
        return self._recordings if self._session else ()

    def summary(self) -> SimResult:
        """The run so far, as `sim` reports it. It does not call into Lua, which may be stuck."""
        if self._session is None:
            return SimResult(game=self.setup.game, errors=[self._refused] if self._refused else [])
        return summarise(self._session)

    def outcome(self) -> Outcome:
        return self.summary(), [recording.finish() for recording in self.recordings]

    def _settle(self) -> None:
        if self._session is not None:
            self._session.settle()
            self.check()

    def _fail(self, failure: GameFailure) -> GameFailure:
        self.failure = self.failure or failure
        return failure

    def _hear(self, entry: JournalEntry) -> None:
        self.history.add(entry.section, {"peer": self.first_peer, **entry.to_dict()})
        if isinstance(entry, ModError):
            self._unchecked.append(entry)

    def _before_command(self, game: SimGame, command: Command) -> None:
        if command.kind == "overlay":
            self.text_keys.add(command.fields["key"])
        self.history.add("commands", partial(_command_entry, game, game.tick, command))
        for refusal in self.refusals:
            if refusal.fits(game.peer, command):
                refusal.left -= 1
                refusal.used = True
                raise Refusal(refusal.error, "the test asked for this refusal")

    def peer_game(self, peer: str | None) -> SimGame:
        games = self.session.games
        if (peer := peer or self.first_peer) not in games:
            raise SkatemodError(
                f"no game is running for peer {peer}", f"these have one: {', '.join(games)}"
            )
        return games[peer]


def _command_entry(game: SimGame, tick: int, command: Command) -> Entry:
    file, line = game.reporter.locate(command.mod, command.line)
    return {
        "tick": tick,
        "peer": game.peer,
        "mod": command.mod,
        "kind": command.kind,
        "callback": command.callback,
        "fields": command.fields,
        "file": file,
        "line": line,
    }
