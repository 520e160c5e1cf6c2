"""What an import did."""

from dataclasses import dataclass
from pathlib import Path

from ...sim.trials.result import TrialResult
from ...validators.check import CheckReport
from .choices import Decision


@dataclass(frozen=True)
class ImportedWheel:
    node: str
    radius: float
    source_node: str
    source_centre: tuple[float, ...]
    """In the input's world frame and units, as is `source_radius`."""
    source_radius: float


@dataclass(frozen=True)
class KartImport:
    folder: Path
    created: bool
    """False if the mod was there already."""
    sources: tuple[str, ...]
    written: tuple[str, ...]
    up: str
    forward: str
    scale: float
    size: tuple[float, ...]
    """Width, height and length in metres."""
    triangles: int
    wheels: tuple[ImportedWheel, ...]
    decisions: dict[str, Decision]
    """For `wheels`, `up`, `forward` and `scale`."""
    credit: str
    kept: tuple[str, ...]
    """The fields of vehicle.json in which the user's own value stays."""
    warnings: tuple[str, ...]
    check: CheckReport
    trials: tuple[TrialResult, ...]
    kind: str = "car"
    """`car`, `motorbike` or `bicycle`, which decides the mass, the speed and the sound."""
    api: int = 1

    @property
    def ok(self) -> bool:
        """Whether the game would load the mod, and its vehicle passes the trials.

        An API 1 two-wheeler cannot stand whatever its numbers, so its trials do not count.
        """
        drives = bool(self.trials) and all(trial.ok for trial in self.trials)
        return self.check.ok() and (drives or (len(self.wheels) == 2 and self.api == 1))
