"""Blocks that the built-in maps are made of, as the corners of their triangles."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...base.geometry.triangles import face_normals
from ...base.geometry.vectors import Vec3
from ...base.gltf.builders import box

Profile = Sequence[tuple[float, float]]
"""Points of a cross-section, each a distance and a height."""


def extrusion(low_x: float, high_x: float, profile: Profile) -> np.ndarray:
    """The corners of a block whose top follows the (z, y) points of `profile` along +Z."""
    faces: list[tuple[Vec3, Vec3, Vec3]] = []
    for (z0, y0), (z1, y1) in pairwise(profile):
        faces += _quad((low_x, y0, z0), (low_x, y1, z1), (high_x, y1, z1), (high_x, y0, z0))
        faces += _quad((low_x, 0, z0), (low_x, 0, z1), (low_x, y1, z1), (low_x, y0, z0))
        faces += _quad((high_x, y0, z0), (high_x, y1, z1), (high_x, 0, z1), (high_x, 0, z0))
    corners = np.array(faces)
    return corners[face_normals(corners).any(axis=1)]


def extrusion_along_z(low_z: float, high_z: float, profile: Profile) -> np.ndarray:
    """The corners of a block whose top follows the (x, y) points of `profile` along +X."""
    return extrusion(low_z, high_z, profile)[:, ::-1, ::-1]


def block(low: Vec3, high: Vec3) -> np.ndarray:
    """The corners of a box."""
    solid = box([(b - a) / 2 for a, b in zip(low, high, strict=True)])
    return solid.positions[solid.triangles] + np.add(low, high) / 2


def _quad(a: Vec3, b: Vec3, c: Vec3, d: Vec3) -> list[tuple[Vec3, Vec3, Vec3]]:
    return [(a, b, c), (a, c, d)]
