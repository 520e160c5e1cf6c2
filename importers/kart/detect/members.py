"""Which triangles turn with a wheel."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.ndimage import binary_dilation

from ....base.geometry.transforms import Array
from ...models.surface import Surface, per_triangle
from .discs import SECTORS, Disc, fit_circle, plane_of

_RADIAL_SLACK = 1.04
_CUT_SLACK = 1.08
_MIN_TREAD, _MAX_TREAD = 1.005, 1.6
_MAX_IMBALANCE = 0.12
_TYRE_SLACK = 1.03
_ON_TYRE = 0.015
_RING = 0.04
"""All of these are in radii."""
_RING_SAMPLES = 20_000
_BEARINGS = 24
_MIN_SPOKES = 3
_MAX_LOPSIDEDNESS = 0.25


@dataclass(frozen=True, eq=False)
class DetectedWheel:
    disc: Disc
    triangles: Array
    """True for each of the surface's triangles that is part of it."""
    node: str
    """The source node that holds its tyre."""


def gather_wheel(surface: Surface, disc: Disc, free: Array) -> DetectedWheel:
    """Take the wheel's tyre, rim, spokes and nuts from the `free` triangles."""
    disc = _with_loose_tread(surface, _without_mudguard(surface, disc) if disc.welded else disc)
    along, out = disc.polar(surface.vertices)
    own = np.zeros(len(surface), bool)
    own[disc.triangles] = True
    patches = surface.patches
    beside = np.abs(along) - disc.width / 2
    inside = (out < _RADIAL_SLACK) & (beside < 0.5 * disc.radius)
    enclosed = patches.reduce(
        np.logical_and, per_triangle(np.logical_and, inside, surface.triangles)
    )
    triangles = own | _turning(surface, disc, enclosed)[patches.of]
    if disc.welded:
        inside = (out < _TYRE_SLACK) & (beside < 0.5 * disc.radius)
        within = np.flatnonzero(per_triangle(np.logical_and, inside, surface.triangles))
        triangles &= per_triangle(np.maximum, out, surface.triangles) < _TYRE_SLACK
        triangles[_all_the_way_round(surface, disc, within)] = True
    return DetectedWheel(disc, triangles & free, surface.owner(disc.triangles).label)


def _without_mudguard(surface: Surface, disc: Disc) -> Disc:
    """Fit a welded disc again, since its outline may have taken in a mudguard.

    The tyre is the circle that most of the outline lies on, with none of the outline inside it.
    """
    along, out = disc.polar(surface.vertices)
    near = surface.vertices[(np.abs(along) < disc.width / 2) & (out > 0.5) & (out < _CUT_SLACK)]
    plane = plane_of(disc.axis)
    flat = (near - disc.centre) @ plane.T / disc.radius
    flat = flat[np.argsort(-np.linalg.norm(flat, axis=1))]
    bearings = np.floor(np.arctan2(*flat.T) / (2 * np.pi) * _BEARINGS)
    outline = flat[np.unique(bearings, return_index=True)[1]]
    if len(outline) < SECTORS:
        return disc

    def misses(points: Array) -> Array:
        centre = fit_circle(points)
        return np.linalg.norm(outline - centre, axis=1) / np.linalg.norm(points[0] - centre) - 1

    arcs = product(range(len(outline)), range(2, len(outline) // 3 + 1))
    tried = (misses(outline.take([n, n + gap, n + 2 * gap], 0, mode="wrap")) for n, gap in arcs)
    best = max(tried, key=lambda off: np.select([off < -_ON_TYRE, off < _ON_TYRE], [-1, 1]).sum())
    on_tyre = np.abs(best) < _ON_TYRE
    # Points of a rough scan fall anywhere in the band, and the first fit averages them better.
    if np.abs(best[on_tyre]).mean() > _ON_TYRE / 4:
        return disc
    tyre = outline[on_tyre]
    centre = fit_circle(tyre)
    radius = disc.radius * float(np.linalg.norm(tyre - centre, axis=1).mean())
    return replace(disc, centre=disc.centre + centre @ plane * disc.radius, radius=radius)


def _all_the_way_round(surface: Surface, disc: Disc, within: Array) -> Array:
    """Those of some triangles whose shape repeats about the axis, as a tyre's or a spoke's does.

    A mudguard, a fork or a chain is on one side of the wheel only.
    """
    if not len(within):
        return within

    def rings(points: Array) -> tuple[Array, Array]:
        along, out = disc.polar(points)
        return (np.floor(along / disc.radius / _RING) - first).astype(int), (out / _RING).astype(
            int
        )

    first = -np.ceil((disc.width / 2 / disc.radius + 0.5) / _RING) - 1
    points = np.vstack([surface.centres[within], surface.sample(within, _RING_SAMPLES)[0]])
    seen = np.zeros((int(-2 * first) + 1, int(_CUT_SLACK / _RING) + 1, SECTORS), bool)
    seen[*rings(points), disc.sectors(points)] = True
    seen = binary_dilation(seen, np.ones((3, 3, 1), bool))
    counts = seen.sum(axis=2)
    lopsidedness = np.abs(seen @ np.exp(2j * np.pi * np.arange(SECTORS) / SECTORS))
    repeats = (counts >= _MIN_SPOKES) & (lopsidedness < _MAX_LOPSIDEDNESS * counts)
    return within[repeats[rings(surface.centres[within])]]


def _with_loose_tread(surface: Surface, disc: Disc) -> Disc:
    """Grow the disc if separate blocks or segments go all the way round it."""
    patches = surface.patches
    along, out = disc.polar(surface.vertices)
    reach = patches.bounds(np.where(np.abs(along) < 0.8 * disc.width, out, np.inf))[1]
    beyond = np.flatnonzero(((reach > _MIN_TREAD) & (reach < _MAX_TREAD))[patches.of])
    if not len(beyond):
        return disc
    corners = surface.triangles[beyond].ravel()
    furthest = np.zeros(SECTORS)
    np.maximum.at(furthest, disc.sectors(surface.vertices[corners]), out[corners])
    if np.count_nonzero(furthest > _MIN_TREAD) < SECTORS - 1:
        return disc
    tread = beyond[reach[patches.of[beyond]] < 1.05 * np.percentile(furthest, 30)]
    if not len(tread):
        return disc
    radius = disc.radius * float(reach[patches.of[tread]].max())
    return replace(disc, radius=radius, triangles=np.concatenate([disc.triangles, tread]))


def _turning(surface: Surface, disc: Disc, enclosed: Array) -> Array:
    """Which of the patches inside a wheel turn with it: those balanced about its axis."""
    patches = surface.patches
    turning = enclosed & (disc.polar(patches.centres)[1] < _MAX_IMBALANCE)
    aside = np.flatnonzero(enclosed & ~turning)
    if not len(aside):
        return turning
    parts = patches.reduce(np.minimum, surface.part_of)[aside]
    areas, offsets = patches.areas[aside], patches.centres[aside] - disc.centre

    def balanced(groups: Array) -> Array:
        groups = np.unique(groups, return_inverse=True)[1]
        moments = np.array([np.bincount(groups, areas * offset) for offset in offsets.T]).T
        middles = disc.centre + moments / np.bincount(groups, areas)[:, None]
        return (disc.polar(middles)[1] < _MAX_IMBALANCE)[groups]

    small = patches.sizes[aside] < 0.4 * disc.radius
    marking = small & np.isin(parts, surface.part_of[disc.triangles])
    alike = parts * (len(surface) + 1) + patches.counts[aside]
    # Spokes reach equally far in and out, however each one was cut into triangles.
    inner, outer = (
        np.rint(r[aside] / _RING) for r in patches.bounds(disc.polar(surface.vertices)[1])
    )
    turning[aside] = balanced(parts) | balanced(alike) | balanced(inner * 1000 + outer) | marking
    return turning
