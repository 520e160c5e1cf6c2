"""Finds discs: the pieces of a model that are round about some axis."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ....base.geometry.transforms import Array, unit
from ...models.surface import Pieces, Surface, per_triangle

MIN_ROUNDNESS = 0.83
"""The least radius of an outline over its greatest. A hexagon has 0.87 and a square 0.71."""
TYRE_FROM = 0.72
"""The share of the radius beyond which a wheel is tyre. Hub caps and axles lie within it."""
SECTORS = 12

_MAX_WOBBLE = 0.04
_MAX_TYRES_ON_AXLE = 12
_MAX_PIECES_TRIED = 500
_MAX_TYRE_GAP = 0.3
"""Tyres that are closer along their axis than this many radii are one wheel."""
_ANGLES = np.arange(37) * 2 * np.pi / 37 + 0.05
_DIRECTIONS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


@dataclass(frozen=True, eq=False)
class Disc:
    """A round piece of the model, measured as a cylinder."""

    centre: Array
    axis: Array
    radius: float
    width: float
    triangles: Array
    """The triangles that it was fitted to."""
    welded: bool = False
    """It is one mesh with the body, so it has to be cut out."""

    def polar(self, points: Array) -> tuple[Array, Array]:
        """Each point's place along the axis, and its distance from the axis in radii."""
        offsets = points - self.centre
        along = offsets @ self.axis
        squared = np.einsum("ij,ij->i", offsets, offsets) - along**2
        return along, np.sqrt(np.maximum(squared, 0)) / self.radius

    def sectors(self, points: Array) -> Array:
        u, v = plane_of(self.axis) @ (points - self.centre).T
        return np.floor(np.arctan2(v, u) / (2 * np.pi) * SECTORS + 0.25).astype(int) % SECTORS

    def spanning(self, start: float, end: float) -> "Disc":
        """The same disc, reaching from `start` to `end` along its axis."""
        return replace(self, centre=self.centre + self.axis * (start + end) / 2, width=end - start)


def plane_of(axis: Array) -> Array:
    """Two unit vectors square to `axis` and to each other."""
    first = np.eye(3)[np.argmin(np.abs(axis))]
    x, y, z = first = unit(first - axis * (first @ axis))
    return np.array([first, axis @ np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])])


def fit_circle(points: Array) -> Array:
    """The centre of the least-squares circle through 2-D points."""
    middle = points.mean(axis=0)
    offsets = points - middle
    squares = (offsets**2).sum(axis=1)
    return middle + np.linalg.lstsq(2 * offsets, squares - squares.mean())[0]


def round_outline(points: Array, axis: Array, triangles: Array) -> tuple[float, Disc] | None:
    """Fit a disc to `points` as seen along `axis`. Gives its relative error too, or None."""
    plane = plane_of(axis)
    flat = points @ plane.T
    outermost = flat[(_DIRECTIONS.T @ flat.T).argmax(axis=1)]
    centre = fit_circle(outermost)
    distances = np.linalg.norm(outermost - centre, axis=1)
    radius = float(distances.max())
    reach = ((outermost - centre) * _DIRECTIONS.T).sum(axis=1)
    if (
        radius <= 0
        or reach.min() < MIN_ROUNDNESS * radius
        or distances.std() > _MAX_WOBBLE * radius
    ):
        return None
    along = points @ axis
    disc = Disc(centre @ plane, axis, radius, 0.0, triangles)
    return float(distances.std() / radius), disc.spanning(along.min(), along.max())


def _principal_axes(surface: Surface, triangles: Array) -> tuple[Array, Array]:
    """A piece's second moments and principal axes, as a thin shell. A disc has two equal ones."""
    areas, centres = surface.areas[triangles] + 1e-300, surface.centres[triangles]
    middle = areas @ centres / areas.sum()
    corners = (surface.vertices[surface.triangles[triangles]] - middle).reshape(-1, 3)
    centres = centres - middle
    moments = (corners.T * np.repeat(areas, 3)) @ corners + 9 * (centres.T * areas) @ centres
    spreads, axes = np.linalg.eigh(moments)
    return spreads, axes.T


def _disc_of(surface: Surface, triangles: Array, extents: Array) -> Disc | None:
    axes = [
        axis
        for axis, a, b in zip(np.eye(3), extents[[1, 2, 0]], extents[[2, 0, 1]], strict=True)
        if min(a, b) > MIN_ROUNDNESS * max(a, b)
    ]
    spreads, principal = _principal_axes(surface, triangles)
    for odd, (less, more) in ((0, spreads[1:]), (2, spreads[:2])):
        if less > 0.7 * more and all(abs(principal[odd] @ axis) < 0.99995 for axis in axes):
            axes.append(principal[odd])
    if not axes:
        return None
    points = surface.points(triangles)
    fits = [fit for axis in axes if (fit := round_outline(points, axis, triangles))]
    if not fits:
        return None
    disc = min(fits, key=lambda fit: fit[0])[1]
    along, out = disc.polar(points)
    is_ball = disc.width > 1.6 * disc.radius and np.hypot(along / disc.radius, out).max() < 1.12
    return None if is_ball else disc


def _tyres(surface: Surface, disc: Disc) -> Iterator[Disc]:
    """Split a disc into its tyres along its axis. An axle with both its wheels gives two."""
    corners = surface.vertices[surface.triangles[disc.triangles]].reshape(-1, 3)
    along, out = disc.polar(corners)
    faces = np.arange(len(corners)).reshape(-1, 3)
    starts, ends = (per_triangle(pick, along, faces) for pick in (np.minimum, np.maximum))
    tyre = np.flatnonzero(per_triangle(np.minimum, out, faces) > TYRE_FROM)
    if not len(tyre):
        yield disc
        return
    tyre = tyre[np.argsort(starts[tyre])]
    gaps = starts[tyre][1:] - np.maximum.accumulate(ends[tyre])[:-1] > _MAX_TYRE_GAP * disc.radius
    for band in np.split(tyre, np.flatnonzero(gaps) + 1)[:_MAX_TYRES_ON_AXLE]:
        start, end, slack = starts[band].min(), ends[band].max(), 0.35 * disc.radius
        within = disc.triangles[(starts >= start - slack) & (ends <= end + slack)]
        if not gaps.any():
            yield replace(disc.spanning(start, end), triangles=within)
        elif fit := round_outline(corners[faces[band].ravel()], disc.axis, within):
            yield fit[1]


def piece_discs(surface: Surface, allowed: Array) -> list[Disc]:
    """The round patches, islands and nodes among the `allowed` triangles."""
    discs: list[Disc] = []
    tried: set[tuple[int, int]] = set()
    for pieces in (surface.patches, surface.islands, surface.nodes):
        for piece in largest(pieces, pieces.reduce(np.logical_and, allowed)):
            triangles = pieces.triangles(piece)
            if (key := (int(triangles[0]), len(triangles))) not in tried:
                tried.add(key)
                if disc := _disc_of(surface, triangles, pieces.high[piece] - pieces.low[piece]):
                    discs += _tyres(surface, disc)
    return merged(discs)


def largest(pieces: Pieces, eligible: Array) -> list[int]:
    """The eligible pieces that have room for the largest circles, largest first."""
    middle_extent = np.sort(pieces.high - pieces.low, axis=1)[:, 1]
    usable = np.flatnonzero(eligible & (pieces.counts >= 4) & (middle_extent > 0))
    return usable[np.argsort(-middle_extent[usable], kind="stable")][:_MAX_PIECES_TRIED].tolist()


def merged(discs: list[Disc]) -> list[Disc]:
    """The discs, largest first, with a tyre, its rim and a twin tyre beside it joined into one."""
    kept: list[Disc] = []
    centres, reaches = np.zeros((len(discs), 3)), np.zeros(len(discs))
    for disc in sorted(discs, key=lambda disc: (-disc.radius, disc.welded)):
        distances = np.linalg.norm(centres[: len(kept)] - disc.centre, axis=1)
        for index in np.flatnonzero(distances < reaches[: len(kept)] + disc.width):
            if both := _as_one(kept[index], disc):
                kept[index] = both
                break
        else:
            centres[len(kept)], reaches[len(kept)] = disc.centre, disc.radius + disc.width
            kept.append(disc)
    return kept


def _as_one(larger: Disc, smaller: Disc) -> Disc | None:
    """The joined disc if the two are parts of one wheel, or else None."""
    (along,), (out,) = larger.polar(smaller.centre[None])
    gap = abs(along) - (larger.width + smaller.width) / 2
    if abs(larger.axis @ smaller.axis) < 0.95 or out > 0.15 or gap > _MAX_TYRE_GAP * larger.radius:
        return None
    if smaller.radius < 0.9 * larger.radius:
        return larger if smaller.radius > 0.3 * larger.radius or gap <= 0 else None
    both = larger.spanning(
        min(-larger.width / 2, along - smaller.width / 2),
        max(larger.width / 2, along + smaller.width / 2),
    )
    triangles = np.concatenate([larger.triangles, smaller.triangles])
    return replace(both, triangles=triangles, welded=larger.welded and smaller.welded)
