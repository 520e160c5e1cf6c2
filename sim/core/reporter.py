"""Writing to the journal from one player's game."""

from collections.abc import Callable, Mapping
from functools import cached_property

from ...game.codes import Code
from ...game.codes.sim import LIMIT_NEARLY_REACHED
from ...project.mod import Mod
from ...project.suppression import Suppressions
from .commands import CallSite
from .entries import JournalEntry, ModWarning
from .journal import Journal

NEARLY_FULL = 0.9
_MAX_WARNINGS_PER_LINE = 3


class Reporter:
    """Adds one game's entries to the journal, with their tick, peer and source position."""

    def __init__(
        self, journal: Journal, packages: Mapping[str, Mod], clock: Callable[[], int]
    ) -> None:
        self.peer: str | None = None
        """Set once the session has several players."""
        self.muted = False
        """Set while an expression is evaluated, which must leave no trace in the run."""
        self._journal = journal
        self._packages = packages
        self._clock = clock
        self._warned: dict[tuple[str, str | None, int | None], set[str]] = {}
        self._nearly_full: set[tuple[str, str]] = set()

    def add(self, entry: JournalEntry, tick: int | None = None) -> None:
        if self.muted:
            return
        entry.tick, entry.peer = self._clock() if tick is None else tick, self.peer
        self._journal.add(entry)

    def locate(self, mod: str, line: int | None) -> tuple[str, int | None]:
        """The source file and line that a line of the mod's entry file was built from."""
        package = self._packages[mod]
        return (package.manifest.entry, None) if line is None else package.locate(line)

    def warn(self, code: Code, message: str, site: CallSite | None = None) -> None:
        """Report a mistake that the game lets pass, unless it is a repeat or was silenced."""
        mod, line = (site.mod, site.line) if site else (None, None)
        given = self._warned.setdefault((code, mod, line), set())
        if self.muted or message in given or len(given) >= _MAX_WARNINGS_PER_LINE:
            return
        given.add(message)
        file, line = (None, None) if mod is None else self.locate(mod, line)
        # A warning that belongs to no mod can be silenced by any of them.
        owners = self._packages if mod is None else [mod]
        if not any(self._suppressions[owner].cover(code, file, line) for owner in owners):
            self.add(ModWarning(mod, str(code), file, line, message))

    @cached_property
    def _suppressions(self) -> dict[str, Suppressions]:
        return {id: Suppressions(mod.config, mod) for id, mod in self._packages.items()}

    def forget_suppressions(self) -> None:
        """Call this when a mod's files have changed."""
        vars(self).pop("_suppressions", None)

    def usage(self, site: CallSite, what: str, used: int, limit: int, cause: str = "") -> None:
        """Warn, once, when a mod is close to a limit."""
        if used > NEARLY_FULL * limit and (site.mod, what) not in self._nearly_full:
            if self.muted:
                return
            self._nearly_full.add((site.mod, what))
            message = f"{used:,} of {limit:,} {what} used {site.during}; past that the mod stops"
            self.warn(LIMIT_NEARLY_REACHED, f"{message}; {cause}" if cause else message, site)

    def approximate(self, text: str) -> None:
        """Name a part of the game that this run relied on and that we only approximate."""
        if text not in self._journal.approximated and not self.muted:
            self._journal.approximated.append(text)
