"""Our shapes as pybullet's."""

from itertools import product

import numpy as np

from ....base.geometry.shapes import Box, Capsule, Compound, Hull, Shape, Sphere, TriangleMesh
from ....base.geometry.triangles import halves, welded
from ....base.geometry.vectors import Pose, Vec3, add_scaled, multiply, normalized
from .client import Client, silenced

Part = Box | Sphere | Capsule | Hull | TriangleMesh

_TRIANGLES_PER_PART = 40_000  # pybullet takes 131,072 vertices at once
_MAX_EDGE_M = 8.0


def parts_of(shape: Shape) -> list[Part]:
    """The pieces that pybullet can take one by one."""
    if isinstance(shape, Compound):
        return list(shape.hulls)
    if not isinstance(shape, TriangleMesh):
        return [shape]
    corners = _subdivided(shape.vertices[shape.triangles].astype(float))
    starts = range(0, len(corners), _TRIANGLES_PER_PART)
    return [TriangleMesh(*welded(corners[n : n + _TRIANGLES_PER_PART])) for n in starts]


def _subdivided(corners: np.ndarray) -> np.ndarray:
    """Bullet's contacts are noisy on huge triangles, so halve them, most finely near the origin."""
    done = []
    while len(corners):
        edges = np.linalg.norm(np.roll(corners, -1, axis=1) - corners, axis=2)
        distance = np.linalg.norm(corners.mean(axis=1)[:, [0, 2]], axis=1)
        long = edges.max(axis=1) > np.maximum(_MAX_EDGE_M, distance / 4)
        done.append(corners[~long])
        corners = halves(corners[long], edges[long].argmax(axis=1))
    return np.concatenate(done)


class Shapes:
    """pybullet never frees a shape that has been used, so equal ones are shared."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._known: dict[tuple[Part, Pose], int] = {}

    def get(self, part: Part, frame: Pose) -> int:
        if (part, frame) not in self._known:
            with silenced():
                self._known[part, frame] = self._client.createCollisionShape(
                    collisionFramePosition=frame[0],
                    collisionFrameOrientation=frame[1],
                    **self._arguments(part),
                )
        return self._known[part, frame]

    def _arguments(self, part: Part) -> dict[str, object]:
        client = self._client
        match part:
            case Box(half_extents, rounding) if rounding:
                return self._arguments(_rounded_box(half_extents, rounding))
            case Box(half_extents):
                return {"shapeType": client.GEOM_BOX, "halfExtents": half_extents}
            case Sphere(radius):
                return {"shapeType": client.GEOM_SPHERE, "radius": radius}
            case Capsule(half_height, radius):
                return {
                    "shapeType": client.GEOM_CAPSULE,
                    "radius": radius,
                    "height": 2 * half_height,
                }
            case Hull(points):
                return {"shapeType": client.GEOM_MESH, "vertices": points}
            case TriangleMesh(vertices, triangles):
                return {
                    "shapeType": client.GEOM_MESH,
                    "vertices": vertices.tolist(),
                    "indices": triangles.ravel().tolist(),
                    "flags": client.GEOM_FORCE_CONCAVE_TRIMESH | client.GEOM_CONCAVE_INTERNAL_EDGE,
                }


def _rounded_box(half_extents: Vec3, rounding: float) -> Hull:
    inner = add_scaled(half_extents, (1, 1, 1), -rounding)
    octant = [normalized((x, y, 4 - x - y)) for x in range(5) for y in range(5 - x)]
    return Hull(
        tuple(
            multiply((x, y, z), add_scaled(inner, direction, rounding))
            for x, y, z in product((-1, 1), repeat=3)
            for direction in octant
        )
    )
