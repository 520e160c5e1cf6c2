"""What a test's game begins with."""

import math
from dataclasses import dataclass, field
from pathlib import Path

from ..sim.core.options import GameOptions
from ..sim.run.job import Recording


@dataclass(frozen=True)
class Setup:
    """The mods, the build and the options of a test's game. The first mod is under test."""

    mods: tuple[Path, ...]
    game: str | None = None
    options: GameOptions = field(default_factory=GameOptions)
    recordings: tuple[Recording, ...] = ()
    cpu_seconds: float = math.inf
    first_test: tuple[str, str] | None = None
    """For `explore --from`: the file and the name of the test that each run begins with."""
    watchers: tuple[Recording, ...] = ()
    """These see every game that the test starts; the recordings begin afresh with each."""
