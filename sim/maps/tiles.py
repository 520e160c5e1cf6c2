"""A large map in square tiles, so that only those near the action need to be built or drawn."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ...base.geometry.shapes import TriangleMesh
from ...base.geometry.vectors import Vec3

TILE_M = 32.0
_TRIANGLES_AT_ONCE = 2**18


@dataclass(frozen=True, eq=False)
class Tiles:
    """A mesh whose triangles are sorted by the tile in which their centre lies."""

    vertices: np.ndarray
    triangles: np.ndarray
    starts: np.ndarray
    """Each tile's first triangle, and then the number of triangles."""
    low: np.ndarray
    high: np.ndarray
    """With `low`, the box around each tile's triangles, which may reach beyond its square."""

    def near(self, point: Vec3, reach: float) -> list[int]:
        """The tiles within `reach` of a point along X and Z, at any height; nearest first."""
        gaps = np.maximum(self.low - point, np.subtract(point, self.high))[:, ::2].max(axis=1)
        found = np.flatnonzero(gaps <= reach)
        return found[gaps[found].argsort(kind="stable")].tolist()

    def along(self, origin: Vec3, direction: Vec3, reach: float, margin: float) -> list[int]:
        """The tiles that a ray passes within `margin` of."""
        with np.errstate(all="ignore"):
            walls = (np.array([self.low - margin, self.high + margin]) - origin) / direction
        enters, leaves = np.fmin(*walls).max(axis=1), np.fmax(*walls).min(axis=1)
        return np.flatnonzero(np.maximum(enters, 0) <= np.minimum(leaves, reach)).tolist()

    def faces(self, tiles: Iterable[int]) -> np.ndarray:
        pieces = (self.triangles[self.starts[tile] : self.starts[tile + 1]] for tile in tiles)
        return np.vstack([self.triangles[:0], *pieces])

    def mesh(self, tiles: Iterable[int], welded: bool = True) -> TriangleMesh:
        """Some tiles as one mesh, with only their own vertices."""
        used, faces = np.unique(self.faces(tiles), return_inverse=True)
        return TriangleMesh(self.vertices[used], faces.reshape(-1, 3).astype(np.uint32), welded)


def tiled(mesh: TriangleMesh) -> Tiles:
    count = len(mesh.triangles)
    low, high = np.empty((2, count, 3), np.float32)
    for at in range(0, count, _TRIANGLES_AT_ONCE):
        some = slice(at, at + _TRIANGLES_AT_ONCE)
        corners = mesh.vertices[mesh.triangles[some].T]
        low[some], high[some] = corners.min(axis=0), corners.max(axis=0)
    x, z = ((low[:, ::2] + high[:, ::2]) // (2 * TILE_M)).astype(np.int64).T
    keys = x * 2**32 + z
    order = keys.argsort(kind="stable")
    keys = keys[order]
    starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    boxes = np.minimum.reduceat(low[order], starts), np.maximum.reduceat(high[order], starts)
    return Tiles(mesh.vertices, mesh.triangles[order], np.append(starts, count), *boxes)
