"""Pieces of ground, as arrays of triangles: n by 3 corners by 3 coordinates."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...game.geometry.vectors import Vec3

Rectangle = tuple[float, float, float, float]
"""Lowest x, lowest z, highest x, highest z."""


def grid_triangles(rows: int, columns: int) -> np.ndarray:
    """Upward triangles over a grid of points whose rows go along +Z and columns along +X."""
    near = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).ravel()
    far = near + columns
    return np.stack([near, far + 1, near + 1, near, far, far + 1], axis=1).reshape(-1, 3)


def grid_points(area: Rectangle, heights: np.ndarray) -> np.ndarray:
    rows, columns = heights.shape
    x, z = np.meshgrid(np.linspace(area[0], area[2], columns), np.linspace(area[1], area[3], rows))
    return np.stack([x, heights, z], axis=-1).reshape(-1, 3)


def heightfield(area: Rectangle, heights: np.ndarray) -> np.ndarray:
    return grid_points(area, heights)[grid_triangles(*heights.shape)]


def band(inner: Rectangle, inner_y: float, outer: Rectangle, outer_y: float) -> np.ndarray:
    """The four faces between a rectangle and a larger one around it."""
    sides = zip(pairwise(_outline(inner, inner_y)), pairwise(_outline(outer, outer_y)), strict=True)
    return np.array([face for (a, b), (c, d) in sides for face in _quad(a, c, d, b)])


def extrusion(low_x: float, high_x: float, profile: Sequence[tuple[float, float]]) -> np.ndarray:
    """A block on level ground whose top follows the (z, y) points of `profile` along +Z."""
    faces: list[tuple[Vec3, Vec3, Vec3]] = []
    for (z0, y0), (z1, y1) in pairwise(profile):
        faces += _quad((low_x, y0, z0), (low_x, y1, z1), (high_x, y1, z1), (high_x, y0, z0))
        faces += _quad((low_x, 0, z0), (low_x, 0, z1), (low_x, y1, z1), (low_x, y0, z0))
        faces += _quad((high_x, y0, z0), (high_x, y1, z1), (high_x, 0, z1), (high_x, 0, z0))
    corners = np.array(faces)
    return corners[face_normals(corners).any(axis=1)]


def face_normals(corners: np.ndarray) -> np.ndarray:
    """Each is as long as twice its triangle's area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def _outline(area: Rectangle, y: float) -> list[Vec3]:
    x0, z0, x1, z1 = area
    return [(x0, y, z0), (x0, y, z1), (x1, y, z1), (x1, y, z0), (x0, y, z0)]


def _quad(a: Vec3, b: Vec3, c: Vec3, d: Vec3) -> list[tuple[Vec3, Vec3, Vec3]]:
    return [(a, b, c), (a, c, d)]
