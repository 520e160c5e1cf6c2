"""Pieces of ground."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ...base.geometry.triangles import face_normals
from ...base.geometry.vectors import Vec3


def grid_points(xs: ArrayLike, zs: ArrayLike, heights: ArrayLike) -> np.ndarray:
    x, z = np.meshgrid(xs, zs)
    return np.stack([x, np.broadcast_to(heights, x.shape), z], axis=-1).reshape(-1, 3)


def extrusion(low_x: float, high_x: float, profile: Sequence[tuple[float, float]]) -> np.ndarray:
    """The corners of a block whose top follows the (z, y) points of `profile` along +Z."""
    faces: list[tuple[Vec3, Vec3, Vec3]] = []
    for (z0, y0), (z1, y1) in pairwise(profile):
        faces += _quad((low_x, y0, z0), (low_x, y1, z1), (high_x, y1, z1), (high_x, y0, z0))
        faces += _quad((low_x, 0, z0), (low_x, 0, z1), (low_x, y1, z1), (low_x, y0, z0))
        faces += _quad((high_x, y0, z0), (high_x, y1, z1), (high_x, 0, z1), (high_x, 0, z0))
    corners = np.array(faces)
    return corners[face_normals(corners).any(axis=1)]


def _quad(a: Vec3, b: Vec3, c: Vec3, d: Vec3) -> list[tuple[Vec3, Vec3, Vec3]]:
    return [(a, b, c), (a, c, d)]
