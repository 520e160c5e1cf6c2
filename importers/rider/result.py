"""What `import-rider` did."""

from dataclasses import dataclass
from pathlib import Path

from ...validators.check import CheckReport


@dataclass(frozen=True)
class WrittenClip:
    name: str
    slot: str
    frames: int
    fps: float
    replaced: bool

    @property
    def seconds(self) -> float:
        return self.frames / self.fps


@dataclass(frozen=True)
class RiderImport:
    folder: Path
    vehicle: str
    file: str
    """The clip file. Like `vehicle`, its path is from the mod's folder."""
    clips: list[WrittenClip]
    kept: list[str]
    """The slots that were left alone because they had a clip."""
    take: str | None
    bones: dict[str, str]
    """The source's node for each of the skater's bones that it moves."""
    preview_only: bool
    """The clips were not made on the game's own skeleton."""
    warnings: list[str]
    check: CheckReport
