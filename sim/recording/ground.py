"""The ground of a frame: the whole map, or of a large one the tiles near the players."""

import math

from ..maps.game_map import GameMap
from ..maps.tiles import TILE_M, Tiles
from ..run.session import Session
from ..systems.skater.player import Player
from .frame import Frame

_VIEW_M = 100.0
_MAX_VISIBLE_TRIANGLES = 300_000
_MAX_TRIANGLES = 2_000_000
"""Of all the tiles that a file holds."""


class GroundCapture:
    """Adds the ground to a frame."""

    def __init__(self, live: bool) -> None:
        self._max_triangles = math.inf if live else _MAX_TRIANGLES
        self.notes: dict[str, None] = {}
        self._pieces: dict[tuple[Tiles, int], GameMap] = {}
        self._triangles = 0
        self._views: dict[tuple[Tiles, float, float], list[int]] = {}

    def add_to(self, frame: Frame, session: Session) -> None:
        ground = session.host.map
        if ground.is_from_game:
            note = f"This holds geometry of the map {ground.name}: share it only if you may."
            self.notes[note] = None
        if (tiles := ground.tiles) is None:
            frame.add("map", ground.name, ground)
            return
        self.notes[f"Of the map, only what is within {_VIEW_M:g} m of a player is shown."] = None
        players = (game.system(Player) for game in session.games.values())
        places = (player.seat().pose[0] if player.seat else player.position for player in players)
        views = (self._view(tiles, x // TILE_M, z // TILE_M) for x, _, z in places)
        for tile in dict.fromkeys(tile for view in views for tile in view):
            if (tiles, tile) not in self._pieces and self._triangles < self._max_triangles:
                mesh = tiles.mesh([tile])
                self._pieces[tiles, tile] = GameMap(ground.name, mesh.vertices, mesh.triangles)
                self._triangles += len(mesh.triangles)
            if piece := self._pieces.get((tiles, tile)):
                frame.add("map", (ground.name, tile), piece)
            else:
                self.notes[f"The map is shown only up to {_MAX_TRIANGLES:,} triangles."] = None

    def _view(self, tiles: Tiles, column: float, row: float) -> list[int]:
        """The tiles to show from one square of the map. The nearest go first."""
        if (tiles, column, row) not in self._views:
            view, count = self._views.setdefault((tiles, column, row), []), 0
            for tile in tiles.near(((column + 0.5) * TILE_M, 0, (row + 0.5) * TILE_M), _VIEW_M):
                if count < _MAX_VISIBLE_TRIANGLES:
                    view.append(tile)
                    count += len(tiles.faces([tile]))
        return self._views[tiles, column, row]
