"""Reading frames from a running session."""

from ..games.game import SimGame
from ..run.session import Session
from ..systems.api1.scene import SceneObjects
from ..systems.api2.presentation.screen import Screen
from .bodies import Api2Capture
from .frame import Frame, HudKey
from .ground import GroundCapture
from .skaters import SkaterCapture
from .vehicles import Api1Capture


class FrameCapture:
    """Makes a session's frames. It only reads, so the run's digest stays the same.

    Each player's things come from that player's own game. Unless `live`, mesh buffers that keep
    being rewritten are read less and less often, as a recording has to hold every version.
    """

    def __init__(self, session: Session, *, live: bool = False) -> None:
        self._session, self._live = session, live
        self._ground = GroundCapture(live)
        self._first_peer = session.host.peer
        self._captures: dict[str, tuple[Api1Capture | Api2Capture, SkaterCapture]] = {}
        for game in session.games.values():
            self._captures_of(game)  # now, as the rider's animation follows every tick

    @property
    def showed_rider(self) -> bool:
        return any(skaters.showed_rider for _, skaters in self._captures.values())

    @property
    def ground_notes(self) -> list[str]:
        return list(self._ground.notes)

    def frame(self, tick: int, *, actors: bool = True) -> Frame:
        """What the session shows now. Without `actors`, only the HUDs are read."""
        session, frame = self._session, Frame(tick)
        if actors:
            self._ground.add_to(frame, session)
        for peer, game in session.games.items():
            frame.hud |= _hud(game)
            if actors:
                frame.peer = peer
                things, skaters = self._captures_of(game)
                things.add_to(frame)
                skaters.add_own(frame, is_named=len(session.players) > 1)
        if actors:
            self._captures_of(session.host)[1].add_scripted(frame, but=session.games)
        return frame

    def _captures_of(self, game: SimGame) -> tuple[Api1Capture | Api2Capture, SkaterCapture]:
        if game.peer not in self._captures:
            things = Api1Capture(game) if game.build.api == 1 else Api2Capture(game, self._live)
            skaters = SkaterCapture(game, is_first=game.peer == self._first_peer)
            self._captures[game.peer] = (things, skaters)
        return self._captures[game.peer]


def _hud(game: SimGame) -> dict[HudKey, object]:
    peer = game.peer
    if game.build.api == 1:
        texts = ((mod, game.system(SceneObjects).describe(mod)["text"]) for mod in game.mods)
        return {(peer, "text", mod, key): text for mod, rows in texts for key, text in rows.items()}
    screen = game.system(Screen)
    hud: dict[HudKey, object] = {(peer, "text", mod, key): text for mod, key, text in screen.rows}
    if not (game.paused or game.replay):
        hud |= {(peer, "canvas", m, k): c for m, k, c in screen.canvases if c["visible"]}
    return hud
