"""The skater's true rest pose, from the player's own skater.glb."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...base.errors import SkatemodError
from ...base.geometry.transforms import assemble
from ...game.rider.bones import PARENTS
from ...game.rider.skeleton import BODY, Skeleton
from .bones import MAPPABLE, map_bones
from .humanoid import Humanoid, find_humanoid, leg_length, rigid
from .sources.load import opened_rig

_GIVE_SKATER = "give the skater.glb of your own installation of the game, or leave it out"
_MIN_LEG_M, _MAX_LEG_M = 0.1, 3.0


class ReferenceSkeleton(NamedTuple):
    skeleton: Skeleton
    is_skater: bool
    """Whether it has the game's bone names. Any other humanoid only serves for a preview."""
    warnings: list[str]


def read_reference(path: Path, clip_bones: Sequence[str]) -> ReferenceSkeleton:
    """Read a skeleton's rest pose. `clip_bones` may name bones beyond the built-in list."""
    with opened_rig(path) as rig:
        named = {name.upper(): node for node, name in enumerate(rig.names)}
        named |= {rig.names[node].upper(): node for node in sorted(rig.joints)}
        is_skater = BODY.keys() <= named.keys()
        # The game goes by the names alone, whatever hangs from what.
        exact = {bone: named[bone] for bone in MAPPABLE if bone in named}
        warnings: list[str] = []
        try:
            bones = exact if is_skater else map_bones(rig, {}, warnings)
        except SkatemodError as error:
            raise SkatemodError(f"--reference: {error.message}", _GIVE_SKATER) from error
        body = find_humanoid(rig, bones, warnings)
        leg_m = leg_length(body.rest) * rig.unit_m
        if not _MIN_LEG_M < leg_m < _MAX_LEG_M:
            raise rig.unusable(
                f"its legs are {leg_m:.3g} m long", "give the game's skater.glb, which is in metres"
            )
        others = [bone for bone in (*PARENTS, *map(str.upper, clip_bones)) if bone not in MAPPABLE]
        skeleton = skeleton_of(body, {bone: named[bone] for bone in others if bone in named})
    return ReferenceSkeleton(skeleton, is_skater, warnings)


def skeleton_of(body: Humanoid, others: dict[str, int]) -> Skeleton:
    """The body in metres, with the `others` of its nodes as further bones."""
    rig, rest, parents = body.rig, dict(body.rest), dict(PARENTS)
    bone_of = {node: bone for bone, node in (body.bones | others).items()}
    for bone, node in sorted(others.items(), key=lambda pair: len(rig.lineage(pair[1]))):
        above = next((bone_of[n] for n in rig.lineage(node)[-2::-1] if n in bone_of), None)
        parents.setdefault(bone, above)
        rest[bone] = body.upright @ rigid(rig, [node], rig.world([node]), "at rest")[0]
    for bone, parent in parents.items():
        rest.setdefault(bone, rest[parent] if parent else np.eye(4))
    matrices = np.array([rest[bone] for bone in parents])
    return Skeleton(parents, assemble(matrices[:, :3, :3], matrices[:, :3, 3] * rig.unit_m))
