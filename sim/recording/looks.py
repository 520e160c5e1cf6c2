"""How the things look that have no model."""

from collections.abc import Sequence
from functools import cache

from ...game.geometry.shapes import Box, Capsule
from ...game.geometry.vectors import ZERO
from ..physics.specs import ColliderSpec
from ..skater.rig.anatomy import MEMBERS
from ..skater.rig.posture import Stance, shape_pose
from .replay import Solids

OWN_SKATER = (0.86, 0.87, 0.9, 1.0)
OTHER_SKATER = (0.95, 0.55, 0.1, 1.0)
BOARD = (0.75, 0.06, 0.12, 1.0)


def linear(srgb: Sequence[float], opacity: float = 1.0) -> tuple[float, ...]:
    channels = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in srgb)
    return (*channels, opacity)


@cache
def cube() -> Solids:
    return Solids((ColliderSpec(Box((0.5, 0.5, 0.5))),))


@cache
def capsule(half_height: float, radius: float) -> Solids:
    return Solids((ColliderSpec(Capsule(half_height, radius)),))


@cache
def standing(kind: str, on_board: bool) -> Solids:
    """The rig's `skater` or `board` in the rest pose, from the feet."""
    states = Stance(ZERO, 0.0, ZERO, ZERO, on_board).states()
    members = [member for member in MEMBERS if member.collides and member.kind == kind]
    return Solids(tuple(ColliderSpec(m.shape, *shape_pose(m, states)) for m in members))
