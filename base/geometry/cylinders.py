"""Whether a flat-ended cylinder overlaps an oriented box."""

import math
from itertools import combinations, pairwise, product
from typing import NamedTuple

from .vectors import (
    FORWARD,
    LEFT,
    Pose,
    Vec3,
    cross,
    dot,
    lerp,
    multiply,
    normalized,
    sub,
    to_local,
    unrotate,
)

_SIGNS: list[Vec3] = [(x, y, z) for x, y, z in product((-1.0, 1.0), repeat=3)]
_EDGES = [(a, b) for a, b in combinations(range(8), 2) if (a ^ b).bit_count() == 1]
Point = tuple[float, float]


class Cylinder(NamedTuple):
    """`axis` has length 1."""

    centre: Vec3
    axis: Vec3
    half_height: float
    radius: float

    def overlaps_box(self, pose: Pose, half_extents: Vec3) -> bool:
        """Whether the two share a point. Touching counts."""
        centre, axis = to_local(pose, self.centre), unrotate(pose[1], self.axis)
        gaps = [abs(at) - half for at, half in zip(centre, half_extents, strict=True)]
        if max(gaps) <= 0:
            return True
        if max(gaps) > self.half_height + self.radius:
            return False
        # Cut the box at the two ends and look along the axis: the cylinder is then a disc.
        u = normalized(cross(axis, LEFT if abs(axis[0]) < 0.9 else FORWARD))
        v = cross(axis, u)
        offsets = (sub(multiply(signs, half_extents), centre) for signs in _SIGNS)
        corners = [(dot(offset, u), dot(offset, v), dot(offset, axis)) for offset in offsets]
        return _hull_is_within(_between_ends(corners, self.half_height), self.radius)


def _between_ends(corners: list[Vec3], half_height: float) -> list[Point]:
    """The x and y of the corners of the part of a box where |z| is at most `half_height`."""
    points = [corner for corner in corners if abs(corner[2]) <= half_height]
    for first, second in _EDGES:
        a, b = corners[first], corners[second]
        for end in (-half_height, half_height):
            if (a[2] - end) * (b[2] - end) < 0:
                points.append(lerp(a, b, (end - a[2]) / (b[2] - a[2])))
    return [(x, y) for x, y, _ in points]


def _hull_is_within(points: list[Point], radius: float) -> bool:
    """Whether the convex hull of `points` comes within `radius` of the origin."""
    if not points:
        return False
    angles = sorted(math.atan2(y, x) for x, y in points)
    if all(b - a < math.pi for a, b in pairwise([*angles, angles[0] + math.tau])):
        return True  # the points surround the origin
    return any(_segment_distance(a, b) <= radius for a, b in combinations([*points, points[0]], 2))


def _segment_distance(a: Point, b: Point) -> float:
    dx, dy = b[0] - a[0], b[1] - a[1]
    along = min(max(-(a[0] * dx + a[1] * dy) / (dx * dx + dy * dy or 1), 0), 1)
    return math.hypot(a[0] + along * dx, a[1] + along * dy)
