"""A map: the triangles that things stand on, its water and its rails."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from ...base.geometry.shapes import TriangleMesh, shape_bounds
from ...base.geometry.vectors import IDENTITY, ZERO, Quat, Vec3, bounds

if TYPE_CHECKING:
    import numpy as np

    from .tiles import Tiles


@dataclass(frozen=True)
class Water:
    """A box of water, whose top is the surface. It exerts no force: a mod has to."""

    low: Vec3
    high: Vec3
    current: Vec3 = ZERO
    """The water's velocity."""

    @property
    def level(self) -> float:
        return self.high[1]

    def contains(self, point: Vec3) -> bool:
        (x0, y0, z0), (x1, y1, z1) = self.low, self.high
        return x0 <= point[0] <= x1 and z0 <= point[2] <= z1 and y0 <= point[1] <= y1


@dataclass(frozen=True)
class Rail:
    """A line that can be ground. It is not solid: the map's triangles are."""

    name: str
    points: tuple[Vec3, ...]
    """Along its top. A closed rail ends with its first point."""

    def chords(self) -> Iterator[tuple[Vec3, Vec3]]:
        return pairwise(self.points)


@dataclass(frozen=True)
class TriggerVolume:
    """A box that reports what enters it. `owner` is the mod that made it, or None for a map's."""

    id: str
    name: str
    centre: Vec3
    half_extents: Vec3
    rotation: Quat = IDENTITY
    group: str = "challenge"
    owner: str | None = None
    instance_id: str | None = None
    link_guid: str | None = None


@dataclass(frozen=True, eq=False)
class GameMap:
    name: str
    vertices: "np.ndarray"
    """float32, n by 3."""
    triangles: "np.ndarray"
    """uint32, m by 3, anticlockwise from the side that is solid to stand on."""
    spawn: Vec3 = ZERO
    """Where the player starts: on the ground."""
    water: tuple[Water, ...] = ()
    triggers: tuple[TriggerVolume, ...] = ()
    rails: tuple[Rail, ...] = ()
    heading: float = 0.0
    """The way that the player faces at the start."""
    tiles: "Tiles | None" = None
    """Set for a map that is too large to build or to draw at once."""
    is_from_game: bool = False
    """It was read from a `.skate` file, so its geometry may not be the author's to share."""

    @cached_property
    def bounds(self) -> tuple[Vec3, Vec3]:
        if tiles := self.tiles:
            return bounds([tiles.low.min(axis=0).tolist(), tiles.high.max(axis=0).tolist()])
        return shape_bounds(TriangleMesh(self.vertices, self.triangles))
