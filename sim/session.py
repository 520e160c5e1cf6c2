"""The games of all players in a run."""

from collections.abc import Sequence

from ..project.mod import Mod
from .host.journal import Journal
from .host.start import new_game
from .options import GameOptions


class Session:
    def __init__(self, mods: Sequence[Mod], options: GameOptions) -> None:
        self.journal = Journal()
        self.host = new_game(mods, options, self.journal)
        self.games = {self.host.peer: self.host}

    def start(self) -> None:
        """Load the mods. Apart from the constructor, so that a mod stuck here has a report."""
        self.host.start()

    def step(self) -> None:
        self.host.step()
