"""Completes a tyre that was cut out of a one-piece model, where a mudguard had swallowed it."""

import numpy as np

from ...base.gltf.scene import Primitive
from .detect.discs import SECTORS, TYRE_FROM

_WHOLE = 0.95
"""A tyre is missing where the wheel reaches less than this share of its radius."""
_OVERLAP = 0.15
"""The copied half is a little more than half, so that no gap opens at its ends."""


def with_whole_tyre(wheel: list[Primitive], radius: float) -> list[Primitive]:
    """A wheel about X, whose better half of the tyre replaces the other if that has a gap."""
    points = np.vstack([primitive.positions for primitive in wheel]) @ (0, 1, 1j)
    furthest = np.zeros(SECTORS)
    sectors = np.floor(np.angle(points) / (2 * np.pi) * SECTORS).astype(int)
    np.maximum.at(furthest, sectors, np.abs(points) / radius)
    if furthest.min() >= _WHOLE:
        return wheel
    bearings = np.exp(2j * np.pi * (np.arange(SECTORS) + 0.5) / SECTORS)
    towards_gap = np.exp(1j * np.angle(np.abs(1 - furthest) @ bearings))
    repaired = []
    for primitive in wheel:
        centres = primitive.positions[primitive.triangles].mean(axis=1) @ (0, 1, 1j)
        tyre = np.abs(centres) > TYRE_FROM * radius
        intact = tyre & ((centres / towards_gap).real < _OVERLAP * np.abs(centres))
        repaired += [primitive.subset(intact | ~tyre), primitive.subset(intact).turned("x", 180)]
    return [primitive for primitive in repaired if len(primitive.triangles)]
