"""The text rows and canvases on the screen."""

from typing import TYPE_CHECKING

from msgspec import json

from ..systems.api1.scene import Scene
from ..systems.api2.presentation.screen import Screen
from .replay import Tracks
from .tracks import Reel, Track

if TYPE_CHECKING:
    from ..core.game import Game

MAX_ELEMENTS = 1000
_MAX_BYTES = 6_000_000


class Hud:
    """It has a reel of its own, so that a busy canvas does not make the motion coarse."""

    def __init__(self, game: "Game") -> None:
        self.reel = Reel(_MAX_BYTES)
        self.tracks: dict[tuple[str, str, str], Track] = Tracks(self.reel)
        self.overflowed = False
        self._game = game
        self._shown: dict[tuple[str, str, str], object] = {}

    def sample(self, tick: int) -> None:
        self.reel.tick = tick
        elements = self._elements()
        if elements != self._shown:
            for key in [*elements, *self._shown.keys() - elements.keys()]:
                if key not in self.tracks and len(self.tracks) >= MAX_ELEMENTS:
                    self.overflowed = True
                elif elements.get(key) != self._shown.get(key):
                    self.tracks[key].put_bytes(json.encode(elements.get(key)))
            self._shown = elements
        self.reel.thin_if_full()

    def _elements(self) -> dict[tuple[str, str, str], object]:
        game = self._game
        if game.build.api == 1:
            texts = ((mod, game.system(Scene).describe(mod)["text"]) for mod in game.mods)
            return {("text", mod, key): text for mod, rows in texts for key, text in rows.items()}
        screen = game.system(Screen)
        elements: dict[tuple[str, str, str], object] = {
            ("text", mod, key): text for mod, key, text in screen.rows
        }
        if not (game.paused or game.replay):
            elements |= {("canvas", m, k): c for m, k, c in screen.canvases if c["visible"]}
        return elements
