"""What is in the file but is not the vehicle: helper shapes and scenery."""

import re
from collections.abc import Sequence

import numpy as np

from ...models.geometry import Part
from ...models.scene import Array, Node
from ...models.surface import Surface, touching
from .names import words
from .stance import Stance

_HELPER_WORDS = frozenset(
    ("collision", "collider", "colliders", "hitbox", "colonly", "convcolonly", "ucx", "ubx")
)
_DETAIL_LEVEL = re.compile(r"(?<![a-z])lod[ _]?(\d)", re.IGNORECASE)
_LOOSE_PART_GAP = 0.06


def _is_marked_helper(node: Node) -> bool:
    tags = node.extras.values() if isinstance(node.extras, dict) else ()
    if any(isinstance(tag, str) and tag.lower() in _HELPER_WORDS for tag in tags):
        return True
    return any(_HELPER_WORDS.intersection(words(above.name)) for above in node.ancestors())


def _is_invisible(part: Part) -> bool:
    material = part.primitive.material
    see_through = material is not None and material.json.get("alphaMode", "OPAQUE") != "OPAQUE"
    return material is not None and see_through and material.base_colour[3] == 0


def _detail_level(part: Part) -> int | None:
    found = (_DETAIL_LEVEL.search(node.name) for node in part.node.ancestors())
    return next((int(match[1]) for match in found if match), None)


def _is_bare_solid(part: Part) -> bool:
    """A box or a ball with no material, which is how engines' collision shapes get exported."""
    points = part.primitive.positions
    if part.primitive.material or "COLOR_0" in part.primitive.attributes:
        return False
    extents = np.ptp(points, axis=0)
    distances = np.linalg.norm(points - points.min(axis=0) - extents / 2, axis=1)
    is_box = len(part.primitive.triangles) == 12
    is_ball = extents.min() > 0.9 * extents.max() > 1.6 * distances.max()
    return bool(distances.min() > 0.9 * distances.max() and (is_box or is_ball))


def split_helpers(parts: Sequence[Part]) -> tuple[list[Part], list[Part]]:
    """What is meant to be seen; and collision shapes, invisible meshes and coarser copies."""
    levels = [_detail_level(part) for part in parts]
    finest = min((level for level in levels if level is not None), default=0)
    painted = sum(len(p.primitive.triangles) for p in parts if p.primitive.material)
    mostly_painted = painted > sum(len(part.primitive.triangles) for part in parts) / 4
    shown, helpers = [], []
    for part, level in zip(parts, levels, strict=True):
        is_helper = (
            _is_marked_helper(part.node)
            or _is_invisible(part)
            or (level or 0) > finest
            or (mostly_painted and _is_bare_solid(part))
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
    candidates = ~(underfoot | shadow | oversize | buried)
    return ~touching(low, high, start, candidates, _LOOSE_PART_GAP)[islands.of]
