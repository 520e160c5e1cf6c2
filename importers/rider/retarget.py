"""Retargets a rig's animation to the skater, by each bone's rotation from its rest pose."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...base.geometry.transforms import Array, transposed
from ...base.geometry.vectors import LEFT
from ...base.hints import quote
from ...game.rider.skeleton import STAND_IN, Skeleton
from .humanoid import Humanoid, leg_length, rigid
from .names import ARM, LEG, SIDES
from .posing import ARMS, LEGS, frame, posed, positions, reach, shortest_turn, turn_branch
from .sources.rig import SourceAnimation

_SAME_PLACE_M = 0.0005
_BEND_HINT_M = 0.01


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


def following(skeleton: Skeleton, others: Array) -> Array:
    """Poses that put the hips, wrists and ankles where they are in the poses of another body.

    Only the joints' positions are read, so the other body's bone axes need not be known.
    """

    def at(bone: str) -> Array:
        # A trace of the rest pose gives directions to a body whose joints all coincide.
        return positions(STAND_IN, others, bone) + 1e-5 * skeleton.rest_at(bone)

    def turn(low: str, high: str, part: str) -> Array:
        """The rotation from rest of the trunk between two bones, with a pair of limbs across it."""
        axes = [
            frame(place(high) - place(low), place(f"LEFT{part}") - place(f"RIGHT{part}"))
            for place in (at, skeleton.rest_at)
        ]
        return axes[0] @ transposed(axes[1])

    chest = turn("HIPS", "NECK", "ARM")
    turns = {"HIPS": turn("HIPS", "NECK", "UPLEG"), "SPINE1": chest, "SPINE3": chest}
    poses = posed(skeleton, at("HIPS"), turns | {"NECK": turn("NECK", "HEAD", "ARM")})
    for limb in (*ARMS, *LEGS):
        bend = at(limb.lower) - (at(limb.upper) + at(limb.end)) / 2
        # A straight limb shows no direction of bending, so the usual one settles it.
        pointing = replace(limb, points=bend + _BEND_HINT_M * np.array(limb.points))
        reach(skeleton, poses, pointing, at(limb.end))
    for side, leg in zip(SIDES, LEGS, strict=True):
        toes, rest = (place(f"{side}TOEBASE") - place(leg.end) for place in (at, skeleton.rest_at))
        if rest.any():
            across = at("LEFTUPLEG") - at("RIGHTUPLEG")
            turn_branch(skeleton, poses, leg.end, frame(toes, across) @ frame(rest, LEFT).T)
    return poses
