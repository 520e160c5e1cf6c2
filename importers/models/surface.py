"""All of a model's triangles in one set of arrays, and the connected pieces that they form."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ...base.geometry.transforms import Array, unit
from ...base.gltf.placement import Part
from ...base.gltf.scene import SceneNode

_WELD_SHARE = 1e-5
_HASH = np.array([0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x14057B7EF767814F], np.int64)


def per_triangle(combine: np.ufunc, values: Array, triangles: Array) -> Array:
    """A per-vertex value combined over each triangle's corners."""
    a, b, c = (values.take(triangles[:, corner], axis=0) for corner in range(3))
    return combine(combine(a, b), c)


def connected_labels(triangles: Array) -> Array:
    """The same number for triangles that are joined through shared vertex numbers."""
    size = int(triangles.max()) + 1
    starts, ends = np.repeat(triangles[:, 0], 2), triangles[:, 1:].ravel()
    links = coo_array((np.ones(len(starts), bool), (starts, ends)), shape=(size, size))
    return connected_components(links, directed=False)[1][triangles[:, 0]]


class Surface:
    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        primitives = [part.primitive for part in parts]
        offsets = np.cumsum([0, *(len(primitive.positions) for primitive in primitives)])
        counts = [len(primitive.triangles) for primitive in primitives]
        self.vertices = np.concatenate(
            [primitive.positions for primitive in primitives], dtype=float
        )
        self.triangles = np.concatenate(
            [p.triangles + offset for p, offset in zip(primitives, offsets, strict=False)]
        )
        self.part_starts = np.cumsum([0, *counts])
        self.part_of = np.repeat(np.arange(len(parts)), counts)
        a, b, c = (self.vertices.take(self.triangles[:, corner], axis=0) for corner in range(3))
        cross = np.cross(b - a, c - a)
        self.normals = unit(cross)
        self.areas = np.einsum("ij,ij->i", cross, self.normals) / 2
        self.centres = (a + b + c) / 3

    def __len__(self) -> int:
        return len(self.triangles)

    def owner(self, triangles: Array) -> SceneNode:
        """The node that most of some triangles belong to."""
        return self.parts[int(np.bincount(self.part_of[triangles]).argmax())].node

    def points(self, triangles: Array) -> Array:
        """The vertices of some triangles, each once if there are many."""
        corners = self.triangles[triangles].ravel()
        if len(corners) > len(self.vertices) // 50:
            corners = np.flatnonzero(np.bincount(corners))
        return self.vertices.take(corners, axis=0)

    def sample(self, triangles: Array, count: int) -> tuple[Array, Array]:
        """Points spread over some triangles, and the triangle of each. The same on every run.

        Triangles are weighted by the square root of their area, so that neither a large floor
        nor a finely modelled badge gets all the points.
        """
        weights = np.cumsum(np.sqrt(self.areas[triangles]))
        chosen = triangles[np.searchsorted(weights, np.linspace(0, weights[-1], count + 2)[1:-1])]
        shares = np.random.default_rng(0).dirichlet((1, 1, 1), count)
        return np.einsum("ij,ijk->ik", shares, self.vertices[self.triangles[chosen]]), chosen

    @cached_property
    def welded(self) -> Array:
        """`triangles`, with one number for all the vertices at one place."""
        low, high = np.percentile(self.vertices[:: len(self.vertices) // 5000 + 1], [5, 95], axis=0)
        step = _WELD_SHARE * (np.max(high - low) or np.ptp(self.vertices))
        cells = np.rint(((self.vertices - low) / step).clip(-1e18, 1e18)).astype(np.int64)
        return np.unique(cells @ _HASH, return_inverse=True)[1][self.triangles]

    @cached_property
    def islands(self) -> "Pieces":
        """The pieces that are connected, across nodes and materials."""
        return Pieces(self, connected_labels(self.welded))

    @cached_property
    def patches(self) -> "Pieces":
        """The pieces that are connected within one part."""
        keys = np.zeros(len(self.vertices), np.int64)
        keys[self.triangles] = self.welded + self.part_of[:, None] * len(self.vertices)
        return Pieces(
            self, connected_labels(np.unique(keys, return_inverse=True)[1][self.triangles])
        )

    @cached_property
    def nodes(self) -> "Pieces":
        numbers = {part.node: index for index, part in enumerate(self.parts)}
        return Pieces(self, np.array([numbers[part.node] for part in self.parts])[self.part_of])


class Pieces:
    """A division of a surface's triangles, or of those in `among`, into numbered pieces."""

    def __init__(self, surface: Surface, labels: Array, among: Array | None = None) -> None:
        self._surface = surface
        used = np.bincount(labels) > 0
        self.of = (np.cumsum(used) - 1)[labels]
        """Each triangle's piece."""
        self.counts = np.bincount(self.of)
        order = np.argsort(self.of, kind="stable")
        self._order = order if among is None else among[order]
        self._starts = np.cumsum(self.counts) - self.counts
        self.low, self.high = self.bounds(surface.vertices)
        self.sizes = np.linalg.norm(self.high - self.low, axis=1)

    def __len__(self) -> int:
        return len(self.counts)

    def triangles(self, piece: int) -> Array:
        return self._order[self._starts[piece] :][: self.counts[piece]]

    def reduce(self, combine: np.ufunc, values: Array) -> Array:
        """A per-triangle value combined over each piece."""
        return combine.reduceat(values.take(self._order, axis=0), self._starts)

    def bounds(self, values: Array) -> tuple[Array, Array]:
        """The least and the greatest of a per-vertex value in each piece."""
        corners = values.take(self._surface.triangles[self._order].ravel(), axis=0)
        starts = 3 * self._starts
        return np.minimum.reduceat(corners, starts), np.maximum.reduceat(corners, starts)

    @cached_property
    def areas(self) -> Array:
        return self.reduce(np.add, self._surface.areas) + 1e-300

    @cached_property
    def centres(self) -> Array:
        weighted = self._surface.centres * self._surface.areas[:, None]
        return self.reduce(np.add, weighted) / self.areas[:, None]


def touching(low: Array, high: Array, start: Array, free: Array, margin: float) -> Array:
    """Which boxes connect to those in `start`, through a chain of nearby `free` boxes."""
    reached = start.copy()
    for _ in range(64):
        around_low, around_high = low[reached].min(axis=0), high[reached].max(axis=0)
        gap = margin * np.linalg.norm(around_high - around_low)
        near = (
            free & ~reached & ((low <= around_high + gap) & (high >= around_low - gap)).all(axis=1)
        )
        if not near.any():
            break
        reached |= near
    return reached
