"""Finds what is in the file but is not part of the vehicle: helper shapes and scenery."""

import re
from collections.abc import Sequence
from itertools import compress

import numpy as np

from ....base.geometry.transforms import Array, unit
from ....base.gltf.placement import Part
from ....base.gltf.scene import PBR, Material
from ...models.surface import Surface, touching
from .stance import Stance

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_HELPER_WORDS = frozenset(
    ("collision", "collider", "colliders", "hitbox", "colonly", "convcolonly", "ucx", "ubx")
)
_DETAIL_LEVEL = re.compile(r"(?<![a-z])lod[ _]?(\d)", re.IGNORECASE)
_LOOSE_PART_GAP = 0.06
_MAX_HULL_TRIANGLES = 500


def words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name[:200])]


def _is_marked_helper(part: Part) -> bool:
    node, material = part.node, part.primitive.material
    tags = node.extras.values() if isinstance(node.extras, dict) else ()
    if any(isinstance(tag, str) and tag.lower() in _HELPER_WORDS for tag in tags):
        return True
    # Engines also hang visible meshes under a collider, and those have textures.
    named = node.ancestors(1) if material and material.textures else node.ancestors()
    return any(_HELPER_WORDS.intersection(words(each.name)) for each in named)


def _is_invisible(part: Part) -> bool:
    material = part.primitive.material
    see_through = material is not None and material.json.get("alphaMode", "OPAQUE") != "OPAQUE"
    return material is not None and see_through and material.base_colour[3] == 0


def _detail_level(part: Part) -> int | None:
    found = (_DETAIL_LEVEL.search(node.name) for node in part.node.ancestors())
    return next((int(match[1]) for match in found if match), None)


def _is_bare_solid(part: Part) -> bool:
    """Whether a part is a box or a ball with no material, like an exported collision shape."""
    points = part.primitive.positions
    if part.primitive.material or "COLOR_0" in part.primitive.attributes:
        return False
    extents = np.ptp(points, axis=0)
    distances = np.linalg.norm(points - points.min(axis=0) - extents / 2, axis=1)
    is_box = len(part.primitive.triangles) == 12
    is_ball = extents.min() > 0.9 * extents.max() > 1.6 * distances.max()
    return bool(distances.min() > 0.9 * distances.max() and (is_box or is_ball))


def _is_unpainted(material: Material | None) -> bool:
    return material is None or not (material.textures or material.json.get(PBR))


def _is_hull(part: Part, parts: Sequence[Part]) -> bool:
    """Whether a part is an unpainted, coarse, convex shell around a painted mesh of its size."""
    primitive = part.primitive
    points, count = primitive.positions, len(primitive.triangles)
    plain = _is_unpainted(primitive.material) and "COLOR_0" not in primitive.attributes
    if not plain or not 12 < count <= _MAX_HULL_TRIANGLES or len(points) > 3 * count:
        return False
    a, b, c = points[primitive.triangles].transpose(1, 0, 2)
    normals, extents = unit(np.cross(b - a, c - a)), np.ptp(points, axis=0)
    outside = points @ normals.T - (a * normals).sum(axis=1)
    if np.percentile(outside.max(axis=0), 90) > 0.03 * extents.max():
        return False
    return any(
        len(other.primitive.triangles) > 2 * count
        and not _is_unpainted(other.primitive.material)
        and (np.abs(_box(other) - _box(part)) < 0.15 * extents).all()
        for other in parts
    )


def _box(part: Part) -> Array:
    return np.array([part.primitive.positions.min(axis=0), part.primitive.positions.max(axis=0)])


def _extents(parts: Sequence[Part]) -> Array:
    points = [part.primitive.positions for part in parts]
    return np.ptp(np.vstack(points), axis=0) if points else np.zeros(3)


def split_helpers(parts: Sequence[Part]) -> tuple[list[Part], list[Part]]:
    """Split the visible parts from collision shapes, invisible meshes and coarser LODs."""
    levels = [_detail_level(part) for part in parts]
    finest = min((level for level in levels if level is not None), default=0)
    bare = [_is_bare_solid(part) for part in parts]
    # If only wheels have a material, a bare box is the body itself.
    painted = _extents([part for part in parts if part.primitive.material])
    covered = bool((painted > 0.7 * _extents(list(compress(parts, bare)))).all() and painted.any())
    large = sorted(parts, key=lambda part: -len(part.primitive.triangles))[:8]
    shown, helpers = [], []
    for part, level, is_bare in zip(parts, levels, bare, strict=True):
        is_helper = (
            _is_marked_helper(part)
            or _is_invisible(part)
            or (level or 0) > finest
            or (is_bare and covered)
            or _is_hull(part, large)
        )
        (helpers if is_helper else shown).append(part)
    return (shown, helpers) if shown else (helpers, [])


def find_scenery(surface: Surface, stance: Stance, wheels: Array) -> Array:
    """True for each triangle of a floor, a backdrop or anything that stands apart."""
    islands = surface.islands
    low, high = islands.bounds(stance.local(surface.vertices))
    width, height, length = (high - low).T
    radius, span = stance.radius, stance.span
    underfoot = (high[:, 1] < 0.1 * radius) & (islands.sizes > 2 * radius)
    shadow = (high[:, 1] < 0.3 * radius) & (height < 0.02 * radius) & (width > stance.track)
    shadow &= length > stance.wheelbase
    oversize = (
        (width > stance.track + 1.25 * span) | (length > 4 * span) | (low[:, 1] < -0.5 * span)
    )
    # Terrain and plinths rise above the ground here and there, but lie mostly under it.
    buried = (
        (low[:, 1] < -0.1 * radius) & (high[:, 1] < radius) & (width > 1.2 * stance.track + radius)
    )
    start = islands.reduce(np.logical_or, wheels)
    # A plain box around all the wheels is a bounding box, and would hide the vehicle.
    slack = 0.1 * radius
    around = (low < low[start].min(axis=0) + slack) & (high > high[start].max(axis=0) - slack)
    bounding = around.all(axis=1) & (islands.counts <= 12)
    candidates = ~(underfoot | shadow | oversize | buried | bounding)
    return ~touching(low, high, start, candidates, _LOOSE_PART_GAP)[islands.of]
