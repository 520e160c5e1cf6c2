"""How a game and its systems write to the journal."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from ...game.codes import Code
from ...game.codes.sim import LIMIT_NEARLY_REACHED
from .journal import Journal
from .system import Command, during

if TYPE_CHECKING:
    from .mod_run import ModRun

NEARLY_FULL = 0.9
_MAX_WARNINGS_PER_LINE = 3


class Recorder:
    mods: Mapping[str, "ModRun"]

    def __init__(self, journal: Journal, peer: str, names_peers: bool) -> None:
        self.journal = journal
        self.peer = peer
        self.names_peers = names_peers
        """Whether journal entries say which peer they come from."""
        self.tick = 0
        self.roots_read: set[str] = set()
        self.unread_receipts: dict[tuple[str, str], tuple[Command, str]] = {}
        """Failed receipts by mod and key, with their command and error."""
        self._first_read_hooks: dict[str, list[Callable[[], None]]] = {}
        self._warned: dict[tuple[str, str | None, int | None], set[str]] = {}
        self._nearly_full: set[tuple[str, str]] = set()

    def record(self, into: str, /, **fields: Any) -> None:
        entry = {"tick": self.tick, **fields}
        if self.names_peers:
            entry["peer"] = self.peer
        self.journal.add(into, entry)

    def record_event(self, name: str, /, **fields: Any) -> None:
        self.record("events", name=name, **fields)

    def record_contact(
        self, phase: str, a: str, b: str, closing_speed: float, impulse: float, **more: Any
    ) -> None:
        self.record(
            "contacts", phase=phase, a=a, b=b, closing_speed=closing_speed, impulse=impulse, **more
        )

    def warn(
        self,
        code: Code,
        message: str,
        command: Command | None = None,
        *,
        mod: str | None = None,
        line: int | None = None,
    ) -> None:
        """Report something that the game lets pass, unless it is a repeat or was silenced."""
        if command is not None:
            mod, line = command.mod, command.line
        given = self._warned.setdefault((code, mod, line), set())
        if message in given or len(given) >= _MAX_WARNINGS_PER_LINE:
            return
        given.add(message)
        file, line = (None, None) if mod is None else self.mods[mod].place(line)
        # A warning that belongs to no mod can be silenced by any of them.
        runs = self.mods.values() if mod is None else [self.mods[mod]]
        if any(run.suppressions.cover(code, file, line) for run in runs):
            return
        self.record("warnings", mod=mod, code=str(code), file=file, line=line, message=message)

    def usage(self, command: Command, what: str, used: int, limit: int) -> None:
        """Warn, once, when a mod is close to a limit."""
        if used > NEARLY_FULL * limit and (command.mod, what) not in self._nearly_full:
            self._nearly_full.add((command.mod, what))
            where = during(command.callback)
            self.warn(
                LIMIT_NEARLY_REACHED,
                f"{used:,} of {limit:,} {what} used {where}; past that the mod stops",
                command,
            )

    def approximate(self, text: str) -> None:
        self.journal.approximate(text)

    def on_first_read(self, root: str, hook: Callable[[], None]) -> None:
        self._first_read_hooks.setdefault(root, []).append(hook)

    def note_root_read(self, root: str) -> None:
        self.roots_read.add(root)
        for hook in self._first_read_hooks.pop(root, ()):
            hook()

    def note_receipt_read(self, mod: str, key: str | None) -> None:
        """`key` is None when the mod looked at all of its receipts."""
        for slot in [s for s in self.unread_receipts if s[0] == mod and key in (None, s[1])]:
            del self.unread_receipts[slot]
