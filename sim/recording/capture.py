"""Reading frames from a running game."""

from ..games.game import SimGame
from ..systems.api1.scene import SceneObjects
from ..systems.api2.presentation.screen import Screen
from .bodies import Api2Capture
from .frame import Frame, HudKey
from .skaters import SkaterCapture
from .vehicles import Api1Capture


class FrameCapture:
    """Makes the frames of one player's game. It only reads, so the run's digest stays the same."""

    def __init__(self, game: SimGame) -> None:
        self._game = game
        self._things = (Api1Capture if game.build.api == 1 else Api2Capture)(game)
        self.skaters = SkaterCapture(game)

    def frame(self, tick: int, *, actors: bool = True) -> Frame:
        """What the game shows now. Without `actors`, only the HUD is read."""
        frame = Frame(tick, hud=self._hud())
        if actors:
            frame.add("map", self._game.map.name, self._game.map)
            self._things.add_to(frame)
            self.skaters.add_to(frame)
        return frame

    def _hud(self) -> dict[HudKey, object]:
        game = self._game
        if game.build.api == 1:
            texts = ((mod, game.system(SceneObjects).describe(mod)["text"]) for mod in game.mods)
            return {("text", mod, key): text for mod, rows in texts for key, text in rows.items()}
        screen = game.system(Screen)
        hud: dict[HudKey, object] = {("text", mod, key): text for mod, key, text in screen.rows}
        if not (game.paused or game.replay):
            hud |= {("canvas", m, k): c for m, k, c in screen.canvases if c["visible"]}
        return hud
