"""What `port` did."""

from dataclasses import dataclass
from pathlib import Path

from ...game.codes import Diagnostic
from ...game.codes.entry import NOT_PORTED
from ...sim.trials.result import TrialResult
from ...validators.check import CheckReport


@dataclass(frozen=True)
class Port:
    """A ported mod, with its check and its trials before and after."""

    folder: Path
    written_for: str
    """The API 1 build that the original is for."""
    written: tuple[str, ...]
    changes: tuple[str, ...]
    """What was added to the original's files, or changed in them."""
    differences: tuple[str, ...]
    """What the mod uses that works on API 2, but not in the same way."""
    before: tuple[TrialResult, ...]
    after: tuple[TrialResult, ...]
    check: CheckReport

    @property
    def not_ported(self) -> tuple[Diagnostic, ...]:
        """The places in the Lua that use what API 2 has no counterpart for."""
        found = (*self.check.diagnostics, *self.check.suppressed)
        return tuple(each for each in found if each.code == NOT_PORTED)

    @property
    def ok(self) -> bool:
        """Whether all was carried over, and the game would load the result."""
        return self.check.ok() and not self.not_ported
