"""The pose that stands in for the skater's own animation as it blends with a vehicle's clips."""

from functools import cache

import numpy as np

from .....base.geometry.transforms import Array, assemble, from_vectors
from .....game.rider.skeleton import BODY, STAND_IN

_ARMS_DOWN_RAD = 1.35
_KEEP_TWIST = 1e-6


def standing_like(pose: Array) -> Array:
    """Upright with the arms down, but with the bones' axes and lengths that `pose` has.

    A bone-local blend between skeletons whose axes differ would tie the figure in knots.
    """
    index, wanted, pose = STAND_IN.index, upright()[:, :3, 3], pose.astype(float)
    for bone in BODY:
        children = [index[child] for child, parent in BODY.items() if parent == bone]
        joint, branch = pose[index[bone], :3, 3].copy(), STAND_IN.branch(bone)
        own, goal = pose[children, :3, 3] - joint, wanted[children] - wanted[index[bone]]
        left, _, right = np.linalg.svd(goal.T @ own + _KEEP_TWIST * np.eye(3))
        turn = (left * (1, 1, np.linalg.det(left @ right))) @ right
        place = wanted[index[bone]] if bone == "HIPS" else joint
        pose[branch] = assemble(turn, place - turn @ joint) @ pose[branch]
    return pose


@cache
def upright() -> Array:
    local = STAND_IN.to_local(STAND_IN.rest)
    for bone, sign in (("LEFTARM", -1), ("RIGHTARM", 1)):
        local[STAND_IN.index[bone], :3, :3] = from_vectors((0, 0, sign * _ARMS_DOWN_RAD))
    return STAND_IN.to_model(local)
