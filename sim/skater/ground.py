"""The piece of the map around the skater."""

import numpy as np

from ...game.geometry.shapes import TriangleMesh
from ...game.geometry.vectors import Vec3
from ..maps.game_map import GameMap

PATCH_REACH_M = 48.0
_LONGEST_EDGE_M = 40.0


def ground_patch(game_map: GameMap, centre: Vec3) -> TriangleMesh | None:
    """The map above and below a square around `centre`, in triangles of a moderate size.

    In 32-bit floats a capsule sinks 15 cm into a triangle that is kilometres wide.
    """
    middle = np.array([centre[0], centre[2]])
    corners = game_map.vertices[game_map.triangles].astype(np.float64)
    kept = []
    while len(corners):
        plan = corners[:, :, ::2] - middle
        inside = (plan.min(axis=1) <= PATCH_REACH_M) & (plan.max(axis=1) >= -PATCH_REACH_M)
        corners = corners[inside.all(axis=1)]
        edges = np.linalg.norm((np.roll(corners, -1, axis=1) - corners)[:, :, ::2], axis=2)
        large = edges.max(axis=1) > _LONGEST_EDGE_M
        kept.append(corners[~large])
        corners = _halves(corners[large], edges[large].argmax(axis=1))
    points = np.concatenate(kept).reshape(-1, 3).astype(np.float32)
    if not len(points):
        return None
    vertices, indices = np.unique(points, axis=0, return_inverse=True)
    return TriangleMesh(vertices, indices.reshape(-1, 3).astype(np.uint32))


def _halves(corners: np.ndarray, edge: np.ndarray) -> np.ndarray:
    """Each triangle cut in two across the edge that starts at its corner `edge`."""
    rows = np.arange(len(corners))
    a, b, c = (corners[rows, (edge + turn) % 3] for turn in range(3))
    middle = (a + b) / 2
    return np.concatenate([np.stack([a, middle, c], axis=1), np.stack([middle, b, c], axis=1)])
