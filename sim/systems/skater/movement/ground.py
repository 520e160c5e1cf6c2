"""The piece of the map around the skater."""

from functools import lru_cache

import numpy as np

from .....base.geometry.shapes import TriangleMesh
from .....base.geometry.triangles import halves, welded
from .....base.geometry.vectors import Vec3
from ....maps.game_map import GameMap

PATCH_REACH_M = 48.0
_MAX_EDGE_M = 40.0


def ground_patch(game_map: GameMap, centre: Vec3) -> TriangleMesh | None:
    """The map above and below a square around `centre`, in triangles of a moderate size.

    In 32-bit floats a capsule sinks 15 cm into a triangle that is kilometres wide.
    """
    # Every game of a test or a search begins on the same spot. A large map must not be kept.
    return (_cut_out if game_map.tiles else _remembered)(game_map, centre)


def _cut_out(game_map: GameMap, centre: Vec3) -> TriangleMesh | None:
    middle = np.array([centre[0], centre[2]])
    triangles = game_map.triangles
    if tiles := game_map.tiles:
        triangles = tiles.faces(tiles.near(centre, PATCH_REACH_M))
    corners = game_map.vertices[triangles].astype(np.float64)
    kept = [corners[:0]]
    while len(corners):
        plan = corners[:, :, ::2] - middle
        inside = (plan.min(axis=1) <= PATCH_REACH_M) & (plan.max(axis=1) >= -PATCH_REACH_M)
        corners = corners[inside.all(axis=1)]
        edges = np.linalg.norm((np.roll(corners, -1, axis=1) - corners)[:, :, ::2], axis=2)
        large = edges.max(axis=1) > _MAX_EDGE_M
        kept.append(corners[~large])
        corners = halves(corners[large], edges[large].argmax(axis=1))
    patch = np.concatenate(kept)
    return TriangleMesh(*welded(patch)) if len(patch) else None


_remembered = lru_cache(maxsize=8)(_cut_out)
