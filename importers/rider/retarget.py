"""Retargets a rig's animation to the skater, by each bone's rotation from its rest pose."""

from itertools import pairwise

import numpy as np

from ...base.geometry.transforms import Array, transposed
from ...base.hints import quote
from ...game.rider.skeleton import Skeleton
from .humanoid import Humanoid, leg_length, rigid
from .names import ARM, LEG, SIDES
from .posing import posed, shortest_turn
from .sources.rig import SourceAnimation

_SAME_PLACE_M = 0.0005


def retarget(source: Humanoid, take: SourceAnimation, times: Array, skeleton: Skeleton) -> Array:
    """The skater's poses about the source's origin. Travel is scaled by leg length."""
    rig, nodes = source.rig, list(source.bones.values())
    world = rigid(rig, nodes, rig.animated(take, nodes, times), f"in {quote(take.name)}")
    moving = dict(zip(source.bones, (source.upright @ world).swapaxes(0, 1), strict=True))
    rest = dict(zip(skeleton.parents, skeleton.rest, strict=True))
    matched = _matching_turns(source.rest, rest)
    turns = {
        bone: poses[:, :3, :3]
        @ transposed(source.rest[bone][:3, :3])
        @ matched.get(bone, np.eye(3))
        for bone, poses in moving.items()
    }
    own_body = all(
        np.linalg.norm(at[:3, 3] * rig.unit_m - rest[bone][:3, 3]) < _SAME_PLACE_M
        for bone, at in source.rest.items()
    )
    if not own_body and leg_length(moving) == 0:
        raise rig.unusable(f"the legs have no length in {quote(take.name)}", "export it again")
    scale = rig.unit_m if own_body else leg_length(rest) / leg_length(moving)
    poses = posed(skeleton, moving["HIPS"][:, :3, 3] * scale, turns)
    if own_body:  # its stretch and its sliding joints fit too
        for bone, joint in moving.items():
            shift = joint[:, :3, 3] * scale - poses[:, skeleton.index[bone], :3, 3]
            poses[..., :3, 3][:, skeleton.branch(bone)] += shift[:, None]
    return poses


def _matching_turns(source: dict[str, Array], target: dict[str, Array]) -> dict[str, Array]:
    """Rotations from the skater's rest pose to the source's, such as from a T-pose to an A-pose.

    Feet are flat on the ground in every rest pose, so they need none.
    """
    turns = {}
    for side in SIDES:
        for limb in (ARM, LEG):
            turn = np.eye(3)
            for bone, child in pairwise(side + part for part in limb):
                own, wanted = ((pose[child] - pose[bone])[:3, 3] for pose in (target, source))
                turn = turns[bone] = shortest_turn(turn @ own, wanted) @ turn
        turns[side + "HAND"] = turns[side + "FOREARM"]
    return turns
