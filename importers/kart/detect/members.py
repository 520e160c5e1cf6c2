"""Which triangles turn with a wheel."""

from dataclasses import dataclass, replace

import numpy as np

from ....base.geometry.transforms import Array
from ...models.surface import Surface, per_triangle
from .discs import SECTORS, Disc

_RADIAL_SLACK = 1.04
_CUT_SLACK = 1.08
_MIN_TREAD, _MAX_TREAD = 1.005, 1.6
_MAX_IMBALANCE = 0.12
"""All of these are distances from the axis, in radii."""


@dataclass(frozen=True, eq=False)
class DetectedWheel:
    disc: Disc
    triangles: Array
    """True for each of the surface's triangles that is part of it."""
    node: str
    """The source node that holds its tyre."""


def gather_wheel(surface: Surface, disc: Disc, free: Array) -> DetectedWheel:
    """Take the wheel's tyre, rim, spokes and nuts from the `free` triangles."""
    disc = _with_loose_tread(surface, disc)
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
        inside = (out < _CUT_SLACK) & (beside < 0.15 * disc.radius)
        triangles |= per_triangle(np.logical_and, inside, surface.triangles)
    return DetectedWheel(disc, triangles & free, surface.owner(disc.triangles).label)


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
    turning[aside] = balanced(parts) | balanced(alike) | marking
    return turning
