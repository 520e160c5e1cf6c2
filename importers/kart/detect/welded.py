"""Finds wheels that are one mesh with the body, as in a carved, scanned or generated model."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np

from ....base.geometry.transforms import Array, unit
from ...models.surface import Pieces, Surface, connected_labels, per_triangle
from .discs import MIN_ROUNDNESS, SECTORS, Disc, fit_circle, largest, merged, round_outline

_MAX_SIDES = 40
_VOTING_FACES = 40_000
_VOTE_BINS = 120
_PEAKS = 6
_SIDEWALL_FROM = 0.35
"""A face is sidewall if its normal has more than this along the axle, and else tread."""
_SLICES_PER_RADIUS = 16


def sidewall_discs(surface: Surface, allowed: Array) -> list[Disc]:
    """Find wheels by their sidewalls: round patches that face along an axis."""
    sides = []
    for number, axis in enumerate(np.eye(3)):
        for sign in (1, -1):
            facing = np.flatnonzero(allowed & (sign * surface.normals[:, number] > _SIDEWALL_FROM))
            if not len(facing):
                continue
            pieces = Pieces(surface, connected_labels(surface.welded[facing]), facing)
            extents = np.delete(pieces.high - pieces.low, number, axis=1)
            square = extents.min(axis=1) > MIN_ROUNDNESS * extents.max(axis=1)
            for piece in largest(pieces, square)[:_MAX_SIDES]:
                triangles = pieces.triangles(piece)
                if fit := round_outline(surface.points(triangles), axis, triangles):
                    sides.append(fit[1])
    discs = []
    for side in merged(sides)[:_MAX_SIDES]:
        tyres = _tyres_around(surface, allowed, side)
        discs += [t for t in tyres if abs((t.centre - side.centre) @ side.axis) <= t.width]
    return [disc for disc in discs if _is_welded(surface, disc)]


def _is_welded(surface: Surface, disc: Disc) -> bool:
    """Whether a disc is part of a larger island. A smaller island was already judged whole."""
    islands = surface.islands
    return bool(np.median(islands.sizes[islands.of[disc.triangles]]) > 3.6 * disc.radius)


def stands_clear(disc: Disc, up: Array, spread: Array) -> bool:
    """Whether there is empty space ahead of and behind the bottom of the tyre.

    This tells a wheel from a rounded corner of the body. `spread` are points all over the model.
    """
    along, out = disc.polar(spread)
    depth = (disc.centre - spread) @ up / disc.radius
    foot = (np.abs(along) < 0.4 * disc.width) & (depth > 0.8) & (depth < 1.3)
    return bool(np.sum(foot & (out > 1.1) & (out < 1.5)) <= 0.1 * np.sum(foot & (out < 1.1)))


def ground_discs(surface: Surface, allowed: Array, spread: Array) -> list[Disc]:
    """Find wheels by their lower half alone, trying each axis as up and each as the axle.

    A tread face points straight away from the hub, and the hub is one radius above the ground.
    So each face implies one circle, and the faces of a real wheel agree (a Hough transform).
    """
    faces = np.flatnonzero(allowed)
    low, high = np.sort(surface.points(faces), axis=0)[[0, -1]]
    faces = faces[:: len(faces) // _VOTING_FACES + 1]
    discs = []
    for axle, up, length in permutations(range(3)):
        tread = faces[np.abs(surface.normals[faces, axle]) < _SIDEWALL_FROM]
        if len(tread) < SECTORS or high[length] <= low[length]:
            continue
        for sign, ground in ((1, low[up]), (-1, high[up])):
            plane = np.eye(3)[[length, up]] * [[1], [sign]]
            corner = np.array([low[length], sign * ground])
            points, normals = (
                surface.centres[tread] @ plane.T - corner,
                surface.normals[tread] @ plane.T,
            )
            normals = unit(normals)
            span = high[length] - low[length]
            for centre, radius in _voted_circles(points, normals, surface.areas[tread], span):
                circle = Disc((centre + corner) @ plane, np.eye(3)[axle], radius, 0.0, tread)
                tyres = _tyres_on_ground(surface, circle, plane[1], spread)
                discs += [tyre for tyre in tyres if stands_clear(tyre, plane[1], spread)]
    return [disc for disc in discs if _is_welded(surface, disc)]


def _voted_circles(
    points: Array, normals: Array, areas: Array, span: float
) -> Iterator[tuple[Array, float]]:
    # Faces that look nearly straight down fit a circle of any size.
    voters = (normals[:, 1] > -0.85) & (normals[:, 1] < 0.3)
    radii = points[voters, 1] / (1 + normals[voters, 1])
    places = points[voters, 0] - radii * normals[voters, 0]
    step = span / _VOTE_BINS
    edges = np.arange(_VOTE_BINS + 1) * step
    # A wheel is voted for from ahead and from behind; a rounded bumper from one side only.
    ahead, behind = (
        _blurred(np.histogram2d(places, radii, [edges, edges[: _VOTE_BINS // 3]], weights=w)[0])
        for w in (areas[voters] * (sign * normals[voters, 0] > 0) for sign in (1, -1))
    )
    votes = np.minimum(ahead, behind)
    votes[:, :2] = 0
    for _ in range(_PEAKS):
        place, size = map(int, np.unravel_index(votes.argmax(), votes.shape))
        if votes[place, size] <= 0:
            return
        votes[max(place - size, 0) : place + size + 1] = 0
        if circle := _refined(points, normals, (np.array([place, size]) + 0.5) * step):
            yield circle


def _blurred(grid: Array) -> Array:
    for _ in range(2):
        padded = np.pad(grid, ((1, 1), (0, 0)))
        grid = (padded[:-2] + 2 * grid + padded[2:]).T
    return grid


def _refined(points: Array, normals: Array, centre: Array) -> tuple[Array, float] | None:
    """Fit a circle to the tread faces near a voted centre. None if they make no whole arc."""
    radius = float(centre[1])
    offsets = points - centre
    on_tread = np.zeros(len(points), bool)
    for tolerance in (0.25, 0.12, 0.06, 0.05):
        distances = np.linalg.norm(offsets, axis=1)
        on_tread = (np.abs(distances - radius) < tolerance * radius) & (
            offsets[:, 1] < 0.5 * radius
        )
        on_tread &= (offsets * normals).sum(axis=1) > 0.9 * distances
        if on_tread.sum() < SECTORS:
            return None
        centre = fit_circle(points[on_tread])
        offsets = points - centre
        radius = float(np.percentile(np.linalg.norm(offsets[on_tread], axis=1), 75))
    from_below = np.degrees(np.arctan2(offsets[on_tread, 0], -offsets[on_tread, 1]))
    whole = np.histogram(from_below, 5, (-60, 60))[0].all()
    return (centre, radius) if whole and abs(centre[1] - radius) < 0.2 * radius else None


def _tyres_on_ground(surface: Surface, circle: Disc, up: Array, spread: Array) -> Iterator[Disc]:
    """Split a circle into tyres: the stretches along its axis where its lowest part is solid."""
    along, out = circle.polar(spread)
    places = np.sort(along[((circle.centre - spread) @ up > 0.82 * circle.radius) & (out < 1.1)])
    face_along, face_out = circle.polar(surface.centres[circle.triangles])
    for band in np.split(places, np.flatnonzero(np.diff(places) > 0.5 * circle.radius) + 1):
        if len(band) > SECTORS:
            start, end = np.percentile(band, [2, 98])
            tread = (face_along > start) & (face_along < end) & (np.abs(face_out - 1) < 0.05)
            if tread.sum() >= SECTORS:
                yield replace(
                    circle.spanning(start, end), triangles=circle.triangles[tread], welded=True
                )


def _tyres_around(surface: Surface, allowed: Array, circle: Disc) -> Iterator[Disc]:
    """Split a circle into tyres: the stretches along its axis where the surface follows it."""
    along, out = circle.polar(surface.vertices)
    on_ring = per_triangle(np.logical_and, (out > 0.6) & (out < 1.04), surface.triangles)
    ring = np.flatnonzero(allowed & on_ring)
    if not len(ring):
        return
    corners = surface.triangles[ring]
    places = along[corners]
    step = max(circle.radius / _SLICES_PER_RADIUS, np.ptp(places) / 2000)
    slices = ((places - places.min()) / step).astype(int)
    changes = np.zeros((slices.max() + 2, SECTORS), int)
    for points in (surface.centres[ring], surface.vertices[corners[:, 0]]):
        sectors = circle.sectors(points)
        np.add.at(changes, (slices.min(axis=1), sectors), 1)
        np.add.at(changes, (slices.max(axis=1) + 1, sectors), -1)
    coverage = (np.cumsum(changes, axis=0) > 0).sum(axis=1)
    solid = coverage >= max(SECTORS * 0.4, coverage.max() * 0.6)
    for first, end in np.flatnonzero(np.diff(solid, prepend=False)).reshape(-1, 2):
        within = (slices >= first) & (slices < end)
        if end - first > 1 and within.all(axis=1).any():
            tyre = circle.spanning(places[within].min(), places[within].max())
            yield replace(tyre, triangles=ring[within.all(axis=1)], welded=True)
