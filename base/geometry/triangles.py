"""Triangles as an array of `corners`: n by 3 corners by 3 coordinates."""

import numpy as np
from numpy.typing import ArrayLike


def face_normals(corners: np.ndarray) -> np.ndarray:
    """Each triangle's normal, with a length of twice its area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def halves(corners: np.ndarray, edge: np.ndarray) -> np.ndarray:
    """Each triangle cut in two across the edge that starts at its corner `edge`."""
    rows = np.arange(len(corners))
    a, b, c = (corners[rows, (edge + turn) % 3] for turn in range(3))
    middle = (a + b) / 2
    return np.concatenate([np.stack([a, middle, c], axis=1), np.stack([middle, b, c], axis=1)])


def welded(corners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct vertices, and the triangles as indices of them, in 32 bits."""
    points = corners.reshape(-1, 3).astype(np.float32) + np.float32(0)  # -0 becomes 0
    vertices, indices = np.unique(points, axis=0, return_inverse=True)
    return vertices, indices.reshape(-1, 3).astype(np.uint32)


def grid_triangles(rows: int, columns: int) -> np.ndarray:
    """Upward triangles over a grid of points whose rows go along +Z and columns along +X."""
    near = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).ravel()
    far = near + columns
    return np.stack([near, far + 1, near + 1, near, far, far + 1], axis=1).reshape(-1, 3)


def grid_points(xs: ArrayLike, zs: ArrayLike, heights: ArrayLike) -> np.ndarray:
    x, z = np.meshgrid(xs, zs)
    return np.stack([x, np.broadcast_to(heights, x.shape), z], axis=-1).reshape(-1, 3)
