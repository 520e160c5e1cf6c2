"""The session as the server sees it: its history, and the worker that runs it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...base.errors import SkatemodError
from ...sim.core.options import GameOptions
from ...sim.lua.worker import ModStuck, ModWorker
from ...testing.explorer.steps import GameCall
from .history import FILES, History
from .problems import PageProblem
from .stored import Version
from .views import TabView, TickResult, in_session


class Simulation:
    """Runs ticks in a worker. As the history is kept here, it outlasts a mod that hangs."""

    def __init__(self, options: GameOptions, on_progress: Callable[[float], None]) -> None:
        self.options = options
        self.worker = ModWorker()
        self.history = History()
        self.first_versions: Mapping[Path, Version] = {}
        """The mods that the session began with."""
        self.is_ready = False
        self.failure: PageProblem | None = None
        """Why the worker had to be started again, or could not be."""
        self.path_to_hang: History | None = None
        """The session with the tick in which a mod hung, which the history leaves out."""
        self._on_progress = on_progress

    def start(self, versions: Mapping[Path, Version]) -> None:
        """Begin a new session. Raises `SkatemodError` if the options do not suit the mods."""
        self.first_versions, self.is_ready = versions, False
        self.history, self.path_to_hang, self.failure = History(), None, None
        try:
            self._replay()
        except ModStuck as stuck:
            self.fail(stuck)

    def fail(self, error: ModStuck | SkatemodError) -> None:
        """Stop until the next save. The first of several causes is the one to show."""
        self.is_ready, self.failure = False, self.failure or _problem_of(error)

    def call(self, function: str, *arguments: object) -> Any:
        """Call a function of `hosted` in the worker."""
        return self.worker.call(in_session, function, *arguments, on_message=self._on_progress)

    def steps(self) -> Iterator[GameCall]:
        return (step for _, steps in self.history for step in steps)

    def runs(self, version: Version) -> bool:
        """Whether the mod has this version now, and is turned on."""
        first = list(self.first_versions.values())
        path, is_on = next(each.path for each in first if each.id == version.id), True
        for step in self.steps():
            if (step.mod or first[0].id) == version.id and step.method == FILES:
                path = step.args[0]
            elif (step.mod or first[0].id) == version.id and step.method in ("reload", "disable"):
                is_on = step.method == "reload"
        return is_on and path == version.path

    def rewind(self, tick: int) -> None:
        self.history, self.failure, self.path_to_hang = self.history.until(tick), None, None
        self.recover()

    def advance(self, steps: Sequence[GameCall], views: Mapping[int, TabView]) -> TickResult | None:
        """Run a tick. If that ends the worker, go on without the mod, and return None."""
        try:
            result = self.call("advance", steps, views)
        except (ModStuck, SkatemodError) as error:
            self._turn_off_after(error, steps)
            return None
        self.history.add(steps[:-1] if result.refusal else steps)
        if any(step.method == "reload" for step in steps):
            self.failure = self.path_to_hang = None
        return result

    def recover(self) -> None:
        """Bring the worker to the end of the history."""
        try:
            self._replay()
        except (ModStuck, SkatemodError) as error:
            self.fail(error)

    def _replay(self) -> None:
        paths = [version.path for version in self.first_versions.values()]
        self.call("begin", paths, self.options, self.history)
        self.is_ready = True

    def _turn_off_after(self, error: ModStuck | SkatemodError, steps: Sequence[GameCall]) -> None:
        self.failure = _problem_of(error)
        self.path_to_hang = self.history.until(self.history.tick)
        self.path_to_hang.add(steps)
        culprit = error.error["mod"] if isinstance(error, ModStuck) and error.error else None
        mods = [culprit] if culprit else [version.id for version in self.first_versions.values()]
        kept = [step for step in steps if step.method == FILES]
        peers = step_peers(self.options)
        self.history.add(
            kept + [GameCall("disable", (), peer, mod) for mod in mods for peer in peers]
        )
        self.recover()


def step_peers(options: GameOptions) -> list[str | None]:
    """Each player as a step names them: None is the first."""
    return [None, *map(str, range(2, options.peers + 1))]


def _problem_of(error: ModStuck | SkatemodError) -> PageProblem:
    if isinstance(error, ModStuck) and error.error:
        return PageProblem.of_stop(error.error)
    return PageProblem.of_exception(error)
