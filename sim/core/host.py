"""What a system may use of the game that it belongs to."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeVar

from ...game.builds import Build
from ...game.errors import Refusal
from ...game.sdk.catalog import Sdk
from ...project.mod import Mod
from ..maps.game_map import GameMap
from .commands import CallSite, Command
from .input import Input
from .options import GameOptions
from .reporter import Reporter

_System = TypeVar("_System")


class SnapshotReads:
    """Which parts of `sdk.snapshot` the mods have read."""

    def __init__(self) -> None:
        self.fields: set[str] = set()
        self.on_receipt: list[Callable[[str, str | None], None]] = []
        """Called with a mod and the key of a failed receipt that it read, or None for all."""
        self._first_read_hooks: dict[str, list[Callable[[], None]]] = {}

    def on_first(self, field: str, hook: Callable[[], None]) -> None:
        self._first_read_hooks.setdefault(field, []).append(hook)

    def drop_first_hooks(self, fields: tuple[str, ...]) -> None:
        for field in fields:
            self._first_read_hooks.pop(field, None)

    def note(self, field: str) -> None:
        self.fields.add(field)
        for hook in self._first_read_hooks.pop(field, ()):
            hook()


class Host(Protocol):
    """One player's game, without its frame loop and its Lua states."""

    build: Build
    sdk: Sdk
    options: GameOptions
    packages: Mapping[str, Mod]
    """The loaded mods, by id."""
    peer: str
    tick: int
    paused: bool
    replay: bool
    map: GameMap
    input: Input
    reporter: Reporter
    reads: SnapshotReads
    standing: dict[str, Any]
    """The fields that each snapshot starts with. A system sets its own when they change."""
    observers: list[Callable[[], None]]
    """Each is called after every tick."""

    @property
    def running(self) -> list[str]:
        """The ids of the mods that are running, in the order in which the game calls them."""
        ...

    def system(self, kind: type[_System]) -> _System:
        """The system of that class. A constructor can ask only for those listed before its own."""
        ...

    def execute(self, command: Command) -> object:
        """Carry a command out now, or raise `Refusal`."""

    def fail(self, site: CallSite, refusal: Refusal) -> None:
        """Stop a mod because the game refused what it did at `site`."""

    def send_event(self, name: str, to: str | None = None, **fields: Any) -> None:
        """Call `on_event` now, in every running mod or only in `to`."""

    def queue_event(self, name: str, to: str | None = None, **fields: Any) -> None:
        """Call `on_event` when the next frame begins."""
