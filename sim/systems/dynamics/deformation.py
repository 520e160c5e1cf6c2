"""A lattice of dents, and the collider that follows it."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from ....base.geometry.shapes import Box, Compound, Hull, Shape, shape_bounds
from ....base.geometry.vectors import Pose, Vec3, sub, to_local, to_world, unrotate
from ....game.errors import Refusal
from ...physics.rapier.hulls import hull_surface, tight_hull
from ...physics.specs import DegenerateShape

_MAX_PARTS = 64
_MAX_POINTS = 8192
_THINNEST_M = 0.001
_MIN_MOVE_M = 0.0005


class Lattice:
    """Offsets on a grid that spans a shape's bounds, in the collider's frame."""

    def __init__(self, shape: Shape, options: dict[str, Any]) -> None:
        self.options = options
        self._low, self._high = (np.array(corner) for corner in shape_bounds(shape))
        self._parts = _small_parts(shape, options["radius"] / 2)
        if (self._high - self._low).min() < _THINNEST_M:
            raise Refusal(
                "deformation requires volumetric geometry",
                f"make the shape at least {_THINNEST_M} m thick on every axis",
            )
        axes = map(np.linspace, self._low, self._high, options["resolution"])
        self._nodes = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
        self.offsets = self._offsets_before = np.zeros_like(self._nodes)
        self.dents = 0

    def dent(
        self,
        frame: Pose,
        point: Vec3,
        inward: Vec3,
        depth: float,
        distance_to_obstacle: Callable[[Vec3, float], float | None],
    ) -> bool:
        """Push in the nodes near `point` that the obstacle reaches. Says whether any moved."""
        radius = self.options["radius"]
        push = np.array(unrotate(frame[1], inward))
        nodes = self._nodes + self.offsets
        from_point = nodes - to_local(frame, point)
        along = from_point @ push
        aside_squared = ((from_point**2).sum(axis=-1) - along**2) / radius**2
        near = (aside_squared < 1) & (abs(along) <= radius)

        starts = (nodes[near] + push * radius).tolist()
        found = [distance_to_obstacle(to_world(frame, start), radius + depth) for start in starts]
        distances = np.array([np.inf if distance is None else distance for distance in found])
        moves = np.zeros_like(along)
        moves[near] = np.clip(radius + depth - distances, 0, depth) * (1 - aside_squared[near]) ** 2

        offsets = self.offsets + moves[..., None] * push
        limit = self.options["max_displacement"]
        offsets *= limit / np.maximum(np.linalg.norm(offsets, axis=-1, keepdims=True), limit)
        moved = np.linalg.norm(offsets - self.offsets, axis=-1, keepdims=True) > _MIN_MOVE_M
        if not moved.any():
            return False
        self._offsets_before, self.offsets = self.offsets, np.where(moved, offsets, self.offsets)
        self.dents += 1
        return True

    def undo(self) -> None:
        """Take back the last dent, which would have crushed a part flat."""
        self.offsets = self._offsets_before
        self.dents -= 1

    def displacement(self, points: np.ndarray) -> np.ndarray:
        """How far each of n points of the undamaged shape has moved."""
        cells = np.array(self.offsets.shape[:3]) - 1
        place = np.clip((points - self._low) / (self._high - self._low), 0, 1) * cells
        cell = np.minimum(place.astype(int), cells - 1)
        within = place - cell
        total = np.zeros(points.shape)
        for corner in product((0, 1), repeat=3):
            weight = np.where(corner, within, 1 - within).prod(axis=1, keepdims=True)
            total += weight * self.offsets[tuple((cell + corner).T)]
        return total

    def shape(self) -> Compound:
        points = np.array([point for part in self._parts for point in part.points])
        moved = iter((points + self.displacement(points)).tolist())
        return Compound(
            tuple(Hull(tuple(tuple(next(moved)) for _ in part.points)) for part in self._parts)
        )

    def deepest(self) -> float:
        return float(np.linalg.norm(self.offsets, axis=-1).max())


@lru_cache(maxsize=8)
def _small_parts(shape: Shape, longest_m: float) -> tuple[Hull, ...]:
    """Split a solid into small hulls, since a single convex hull cannot show a dent."""
    match shape:
        case Box((x, y, z)):
            parts = [Hull(tuple(product((-x, x), (-y, y), (-z, z))))]
        case Hull():
            parts = [shape]
        case Compound(hulls):
            parts = list(hulls)
        case _:
            raise Refusal("deformation requires box, convex or resolved compound geometry")
    whole: list[Hull] = []
    while parts and len(parts) + len(whole) < _MAX_PARTS:
        longest = max(parts, key=lambda part: max(_size(part)))
        if max(_size(longest)) <= longest_m:
            break
        try:
            halves = _halves(longest)
        except DegenerateShape:
            parts.remove(longest)
            whole.append(longest)
            continue
        points = sum(len(part.points) for part in (*parts, *whole, *halves)) - len(longest.points)
        if points > _MAX_POINTS:
            break
        parts.remove(longest)
        parts += halves
    return (*parts, *whole)


def _size(hull: Hull) -> Vec3:
    low, high = shape_bounds(hull)
    return sub(high, low)


def _halves(hull: Hull) -> list[Hull]:
    """Cut a hull across the middle of its longest side."""
    surface = hull_surface(hull)
    corners = surface.vertices.astype(float)
    axis = np.ptp(corners, axis=0).argmax()
    side = corners[:, axis] - (corners[:, axis].min() + corners[:, axis].max()) / 2
    first, second = surface.triangles.ravel(), np.roll(surface.triangles, 1, axis=1).ravel()
    cut = (side[first] < 0) & (side[second] > 0)  # each edge is there once in each direction
    first, second = first[cut], second[cut]
    share = (side[first] / (side[first] - side[second]))[:, None]
    rim = corners[first] + (corners[second] - corners[first]) * share
    return [
        tight_hull(Hull(tuple(map(tuple, np.vstack([corners[kept], rim]).tolist()))))
        for kept in (side <= 0, side >= 0)
    ]
