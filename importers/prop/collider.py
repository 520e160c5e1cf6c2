"""Cuts a model into the convex parts of a collider that follows the ridden surface.

The game's own cutting works on voxels, which leaves a ramp with steps. Here the part whose hull
stands furthest off the model is cut in two, until all fit or the game's limit is reached.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull
from trimesh.intersections import slice_faces_plane

from ...base.geometry.shapes import TriangleMesh
from ...base.geometry.transforms import Array
from ...base.geometry.triangles import face_normals
from ...base.geometry.vectors import UP
from ...sim.physics.engines import new_world
from ...sim.physics.specs import BodySpec, ColliderSpec
from ..models.surface import Surface

MAX_PARTS = 64
_MAX_POINTS = 64
"""Of one part. With `MAX_PARTS`, half of what the game allows."""
_TOLERANCE_M = 0.005
_THINNEST_M = 0.02
_SAMPLES = 8000
_ROOM_M = 0.5
_STAND_OFF_M = 0.1
_SHELTERED_WEIGHT = 0.05
"""How much a face under a roof counts, beside one that can be ridden."""
_DECIMALS = 3


class FittedCollider(NamedTuple):
    hulls: list[Array]
    gap_m: float
    """The furthest that the collider is from a sample of the ridden surface."""


class _Samples(NamedTuple):
    """Points on the model that a skater can get at."""

    points: Array
    normals: Array
    weights: Array

    def among(self, chosen: Array) -> "_Samples":
        return _Samples(self.points[chosen], self.normals[chosen], self.weights[chosen])


@dataclass(eq=False)
class _Part:
    corners: Array
    samples: _Samples

    def __post_init__(self) -> None:
        self.points = _hull_points(self.corners)
        self.gaps = _gaps(self.points, self.samples)
        self.errors = self.gaps * self.samples.weights
        self.error = float(self.errors.max(initial=0))


def fit_collider(surface: Surface) -> FittedCollider:
    parts = [_Part(surface.vertices[surface.triangles], _reachable_samples(surface))]
    uncut: list[_Part] = []
    while parts and len(parts) + len(uncut) < MAX_PARTS:
        worst = max(parts, key=lambda part: part.error)
        if worst.error <= _TOLERANCE_M:
            break
        parts.remove(worst)
        if cuts := list(_cuts(worst)):
            parts += min(cuts, key=lambda halves: sum(half.errors.sum() for half in halves))
        else:
            uncut.append(worst)
    parts += uncut
    gap = max(part.gaps[part.samples.weights == 1].max(initial=0) for part in parts)
    return FittedCollider([part.points for part in parts], float(gap))


def _reachable_samples(surface: Surface) -> _Samples:
    """Either side of a face may be its outside, since downloads are wound any way."""
    points, triangles = surface.sample(np.flatnonzero(surface.areas > 0), _SAMPLES)
    normals = surface.normals[triangles]
    mesh = TriangleMesh(surface.vertices.astype(np.float32), surface.triangles.astype(np.uint32))
    world = new_world()
    world.add_body(BodySpec("static", (ColliderSpec(mesh),)))
    world.refresh_queries()
    sky = 2 * float(np.ptp(surface.vertices[:, 1])) + 1

    def weight(point: Array, normal: Array) -> float:
        start, beside = (tuple((point + normal * m).tolist()) for m in (1e-3, _STAND_OFF_M))
        if beside[1] < 0 or world.cast_ray(start, tuple(normal.tolist()), _ROOM_M):
            return 0.0
        ridden = normal[1] > -0.05 and not world.cast_ray(beside, UP, sky)
        return 1.0 if ridden else _SHELTERED_WEIGHT

    front = np.array([weight(p, n) for p, n in zip(points, normals, strict=True)])
    back = np.array([weight(p, -n) == 1 for p, n in zip(points, normals, strict=True)])
    world.close()
    flipped = back & (front < 1)
    normals[flipped] *= -1
    weights = np.where(flipped, 1.0, front)
    return _Samples(points, normals, weights).among(weights > 0)


def _cuts(part: _Part) -> Iterator[tuple[_Part, _Part]]:
    """The part in two, across each axis: in the middle, and where it fits worst."""
    worst = part.samples.points[part.errors.argmax()]
    vertices = part.corners.reshape(-1, 3)
    for axis in range(3):
        levels = np.unique(vertices[:, axis])
        low, high = levels[0] + _THINNEST_M / 2, levels[-1] - _THINNEST_M / 2
        inner = levels[(levels > low) & (levels < high)]
        wanted = (float(low + high) / 2, float(worst[axis]))
        # A cut along one of the model's own edges leaves no sliver.
        at_edges = {float(inner[np.abs(inner - at).argmin()]) for at in wanted if len(inner)}
        for at in sorted(at_edges or ({wanted[0]} if low < high else ())):
            above = part.samples.points[:, axis] > at
            sides = [_beyond(part.corners, axis, at, sign) for sign in (-1, 1)]
            if all(map(len, sides)):
                yield (
                    _Part(sides[0], part.samples.among(~above)),
                    _Part(sides[1], part.samples.among(above)),
                )


def _beyond(corners: Array, axis: int, at: float, sign: int) -> Array:
    """The pieces of the triangles that lie on one side of a plane."""
    normal = np.eye(3)[axis]
    faces = np.arange(corners.size // 3).reshape(-1, 3)
    vertices, faces, _ = slice_faces_plane(
        corners.reshape(-1, 3), faces, sign * normal, at * normal
    )
    pieces = np.asarray(vertices)[np.asarray(faces, int)].reshape(-1, 3, 3)
    return pieces[face_normals(pieces).any(axis=1)]


def _hull_points(corners: Array) -> Array:
    """The corners of the hull, thickened downwards if it is too flat to have a volume."""
    points = corners.reshape(-1, 3)
    offsets = points - points.mean(axis=0)
    for axis in np.linalg.eigh(offsets.T @ offsets)[1].T:
        if np.ptp(offsets @ axis) < _THINNEST_M / 2:
            points = np.vstack([points, points - np.copysign(_THINNEST_M, axis[1]) * axis])
    points = np.unique(points.round(_DECIMALS), axis=0)
    # Qhull adds the furthest point first, so stopping early loses the least.
    hull = ConvexHull(points, qhull_options=f"Qt Q12 TA{_MAX_POINTS - 4}")
    return points[hull.vertices] + 0.0


def _gaps(points: Array, samples: _Samples) -> Array:
    """How far each sample is from the hull's surface, along its own normal."""
    planes = ConvexHull(points, qhull_options="Qt Q12").equations
    heights = samples.points @ planes[:, :3].T + planes[:, 3]
    slopes = samples.normals @ planes[:, :3].T
    # Nearly parallel faces are left out: rounding alone would put them far away.
    depths = np.where(slopes > 0.05, -heights / np.maximum(slopes, 0.05), np.inf).min(axis=1)
    return np.maximum(depths, heights.max(axis=1))
