"""Finding the straight pieces of a map's rails that are near the skater."""

import math
from collections import defaultdict
from itertools import product
from typing import NamedTuple
from weakref import WeakKeyDictionary

from .....base.geometry.vectors import Vec3, add_scaled, dot, normalized, sub
from ....maps.game_map import GameMap

SEARCH_M = 1.2
MAX_SEGMENTS = 40
_CELL_M = 8.0
_JOINED_M = 0.1


class Segment(NamedTuple):
    """A straight piece of a rail, in one of its two directions."""

    start: Vec3
    direction: Vec3
    length: float

    @property
    def end(self) -> Vec3:
        return self.point(self.length)

    def point(self, distance: float) -> Vec3:
        return add_scaled(self.start, self.direction, distance)

    def distance_along(self, point: Vec3) -> float:
        return dot(sub(point, self.start), self.direction)

    def nearest(self, point: Vec3) -> Vec3:
        return self.point(min(max(self.distance_along(point), 0.0), self.length))

    def towards(self, travel: Vec3) -> "Segment":
        """This segment, or its reverse if that runs more like `travel`."""
        if dot(travel, self.direction) >= 0:
            return self
        return Segment(self.end, sub((0.0, 0.0, 0.0), self.direction), self.length)


class RailIndex:
    """A map's segments, sorted into a grid that is seen from above."""

    def __init__(self, game_map: GameMap) -> None:
        self._cells: dict[tuple[int, int], dict[Segment, None]] = defaultdict(dict)
        for rail in game_map.rails:
            for start, end in rail.chords():
                segment = Segment(start, normalized(sub(end, start)), math.dist(start, end))
                if math.hypot(*segment.direction[::2]) > 0.1:  # nobody grinds up a pole
                    for step in range(int(segment.length / (_CELL_M / 2)) + 1):
                        self._cells[_cell(segment.point(step * _CELL_M / 2))][segment] = None

    def near(self, point: Vec3, reach: float = SEARCH_M) -> list[Segment]:
        """The segments within `reach`, which is at most half a cell. The nearest is first."""
        if not self._cells:
            return []
        x, z = _cell(point)
        cells = (
            self._cells.get(cell, ()) for cell in product((x - 1, x, x + 1), (z - 1, z, z + 1))
        )
        gaps = {s: math.dist(s.nearest(point), point) for cell in cells for s in cell}
        return sorted((s for s in gaps if gaps[s] <= reach), key=gaps.__getitem__)[:MAX_SEGMENTS]

    def after(self, segment: Segment) -> Segment | None:
        """The segment that goes on from this one's end most nearly straight, short of a corner."""
        ways = [other.towards(segment.direction) for other in self.near(segment.end, _JOINED_M)]
        onward = [
            way
            for way in ways
            if way.length - way.distance_along(segment.end) > min(_JOINED_M, way.length / 2)
            and dot(way.direction, segment.direction) > 0.01
        ]
        return max(onward, key=lambda way: dot(way.direction, segment.direction), default=None)


_INDEXES = WeakKeyDictionary[GameMap, RailIndex]()


def rail_index(game_map: GameMap) -> RailIndex:
    if game_map not in _INDEXES:
        _INDEXES[game_map] = RailIndex(game_map)
    return _INDEXES[game_map]


def _cell(point: Vec3) -> tuple[int, int]:
    return int(point[0] // _CELL_M), int(point[2] // _CELL_M)
