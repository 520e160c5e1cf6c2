"""What a simulation found."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..core.journal import LISTS, Entry

if TYPE_CHECKING:
    from ..trials.result import TrialResult


def _finite(value: Any) -> Any:
    """`value` as JSON data, which has no NaN or infinity."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


@dataclass
class SimResult:
    """The fields are those of `skatemod sim --format json`."""

    ticks: int = 0
    game: str | None = None
    engine: str = "rapier"
    digest: str | None = None
    log: list[Entry] = field(default_factory=list)
    errors: list[Entry] = field(default_factory=list)
    warnings: list[Entry] = field(default_factory=list)
    receipts: list[Entry] = field(default_factory=list)
    contacts: list[Entry] = field(default_factory=list)
    events: list[Entry] = field(default_factory=list)
    mods: dict[str, dict[str, Any]] = field(default_factory=dict)
    trials: list["TrialResult"] = field(default_factory=list)
    approximated: list[str] = field(default_factory=list)
    cut: dict[str, int] = field(default_factory=dict)
    """How many entries were left out of the middle of each list that grew too long."""
    polled: list[str] = field(default_factory=list)
    """The keys and pad inputs that the mods looked at."""
    clickable: list[str] = field(default_factory=list)
    """The menu items that were enabled at the end, as MENU/ITEM."""
    input_ignored: bool = False
    """Whether no mod answered the staged input with a new command. It is not in the JSON."""
    profile: dict[str, Any] | None = None
    """With `--profile`: its `functions` and the `worst` callback."""
    traces: dict[str, list[Entry]] = field(default_factory=dict)
    """With `--trace`: each expression's changes."""
    output: list[str] = field(default_factory=list)
    """The last lines that a scenario printed."""
    comparison: dict[str, Any] | None = None
    """With `--recording`: how the run differs from the game's."""

    @property
    def ok(self) -> bool:
        differs = self.comparison and self.comparison["first_difference"]
        return not self.errors and not differs and all(trial.ok for trial in self.trials)

    @property
    def warning_count(self) -> int:
        """The run's warnings, and the trials that have any."""
        return len(self.warnings) + sum(bool(trial.warnings) for trial in self.trials)

    def passes(self, strict: bool) -> bool:
        """Whether it is `ok`, and with `strict` has no warning either."""
        return self.ok and not (strict and self.warning_count)

    def to_json(self) -> dict[str, Any]:
        names = ("ticks", "game", "engine", "digest", *LISTS, "mods")
        fields = {name: getattr(self, name) for name in names}
        fields["trials"] = [trial.to_json() for trial in self.trials]
        fields |= {n: getattr(self, n) for n in ("approximated", "cut", "polled", "clickable")}
        fields |= {
            n: getattr(self, n)
            for n in ("profile", "traces", "output", "comparison")
            if getattr(self, n)
        }
        return _finite(fields)
