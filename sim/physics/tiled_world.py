"""A physics world on a large map, which gets each tile when something first comes near it."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, cast

from ...base.geometry.shapes import Shape, shape_bounds
from ...base.geometry.vectors import Pose, Vec3
from ..maps.game_map import GameMap
from ..maps.tiles import Tiles
from .engines import new_world
from .specs import BodySpec, ColliderSpec
from .world import EVERYTHING, Body, Collider, Filter, Hit, PhysicsWorld, add_ground

TILES_NOTE = "map: it is built in tiles, and a fast body can catch on a seam that the game lacks"
_MARGIN_M = 16.0
"""Further than a body travels in one step, or a wheel reaches."""


def world_with_ground(
    engine: str, game_map: GameMap, tag: Any, welded: bool = True
) -> tuple[PhysicsWorld, Body]:
    """A new world, and the map as its first body."""
    world = new_world(engine)
    if game_map.tiles is None:
        return world, add_ground(world, game_map, tag, welded)
    tiled = TiledWorld(world, game_map.tiles, game_map.spawn, tag, welded)
    return cast(PhysicsWorld, tiled), tiled.ground


def _radius(shape: Shape) -> float:
    return max(math.hypot(*corner) for corner in shape_bounds(shape))


def _extent(collider: ColliderSpec) -> float:
    return math.hypot(*collider.offset) + _radius(collider.shape)


class TiledWorld:
    """Wraps a world. Each call that could meet the ground first adds the tiles that it needs."""

    def __init__(
        self, world: PhysicsWorld, tiles: Tiles, start: Vec3, tag: Any, welded: bool
    ) -> None:
        self._world, self._tiles, self._welded = world, tiles, welded
        first = tiles.near(start, 3 * _MARGIN_M) or tiles.near(start, math.inf)[:1]
        self.ground = world.add_body(BodySpec("static", (self._collider(first),)), tag)
        self._loaded = set(first)
        self._covered: set[tuple[float, ...]] = set()
        self._radii: dict[Body, float] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._world, name)

    def add_body(self, spec: BodySpec, tag: Any = None) -> Body:
        body = self._world.add_body(spec, tag)
        if spec.kind != "static":
            self._radii[body] = max(map(_extent, spec.colliders), default=0.0)
            self._cover(spec.position, self._radii[body])
        return body

    def add_collider(self, body: Body, spec: ColliderSpec) -> Collider:
        if body in self._radii:
            self._radii[body] = max(self._radii[body], _extent(spec))
        return self._world.add_collider(body, spec)

    def remove_body(self, body: Body) -> None:
        self._radii.pop(body, None)
        self._world.remove_body(body)

    def step(self, seconds: float) -> Sequence[Body]:
        for body, radius in self._radii.items():
            self._cover(body.pose()[0], radius)
        return self._world.step(seconds)

    def cast_ray(
        self, origin: Vec3, direction: Vec3, reach: float, only: Filter = EVERYTHING
    ) -> Hit | None:
        self._cover_path(origin, direction, reach, 0.0)
        return self._world.cast_ray(origin, direction, reach, only)

    def cast_shape(
        self, shape: Shape, start: Pose, direction: Vec3, reach: float, only: Filter = EVERYTHING
    ) -> Hit | None:
        self._cover_path(start[0], direction, reach, _radius(shape))
        return self._world.cast_shape(shape, start, direction, reach, only)

    def overlaps(self, shape: Shape, pose: Pose, only: Filter = EVERYTHING) -> list[Collider]:
        self._cover(pose[0], _radius(shape))
        return self._world.overlaps(shape, pose, only)

    def _cover_path(self, origin: Vec3, direction: Vec3, reach: float, radius: float) -> None:
        if reach * math.hypot(direction[0], direction[2]) <= _MARGIN_M:
            self._cover(origin, radius)
        else:
            self._load(self._tiles.along(origin, direction, reach, radius + 1))

    def _cover(self, point: Vec3, radius: float) -> None:
        """Load the tiles around a point. The answer is the same all over a small square."""
        square = (point[0] // _MARGIN_M, point[2] // _MARGIN_M, radius // _MARGIN_M)
        if square not in self._covered:
            self._covered.add(square)
            self._load(self._tiles.near(point, (square[2] + 3) * _MARGIN_M))

    def _load(self, tiles: Iterable[int]) -> None:
        if new := [tile for tile in tiles if tile not in self._loaded]:
            self._world.add_collider(self.ground, self._collider(new))
            self._loaded.update(new)
            self._world.refresh_queries()

    def _collider(self, tiles: list[int]) -> ColliderSpec:
        return ColliderSpec(self._tiles.mesh(tiles, self._welded), friction=1.0)
