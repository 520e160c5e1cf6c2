"""Posing a skeleton by how far each bone is turned from rest, which needs no bone axes."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from ...base.geometry.transforms import Array, assemble, from_vectors, unit
from ...game.rider.skeleton import Skeleton


def posed(skeleton: Skeleton, hips_at: Array, turns: Mapping[str, Array]) -> Array:
    """A pose for each row of `hips_at`. Turns are in the model's space, and HIPS needs one.

    A bone with no turn goes with its parent.
    """
    poses = np.tile(skeleton.rest, (len(hips_at), 1, 1, 1))
    hips = skeleton.index["HIPS"]
    poses[:, hips, :3, 3] = hips_at
    local, body = skeleton.to_local(skeleton.rest), skeleton.branch("HIPS")
    for bone, parent in skeleton.parents.items():
        number = skeleton.index[bone]
        if number in body and parent:
            poses[:, number] = poses[:, skeleton.index[parent]] @ local[number]
        if bone in turns:
            poses[:, number, :3, :3] = turns[bone] @ skeleton.rest[number, :3, :3]
    return poses


def turn_branch(skeleton: Skeleton, poses: Array, bone: str, turn: Array) -> None:
    """Give `bone` this turn from rest in each pose. All that hangs from it comes along."""
    number, branch = skeleton.index[bone], skeleton.branch(bone)
    wanted = assemble(turn @ skeleton.rest[number, :3, :3], poses[:, number, :3, 3])
    poses[:, branch] = (wanted @ np.linalg.inv(poses[:, number]))[:, None] @ poses[:, branch]


def positions(skeleton: Skeleton, poses: Array, bone: str) -> Array:
    return poses[..., skeleton.index[bone], :3, 3]


def about(axis: ArrayLike, degrees: ArrayLike) -> Array:
    return from_vectors(np.radians(degrees)[..., None] * unit(np.asarray(axis, float)))


def frame(along: Array, across: ArrayLike) -> Array:
    """The rotation whose first axis is `along`, and whose second is nearest to `across`."""
    first = unit(along)
    third = np.cross(first, np.asarray(across))
    spare = np.cross(first, np.eye(3)[np.abs(first).argmin(axis=-1)])
    third = unit(np.where(np.linalg.norm(third, axis=-1, keepdims=True) > 1e-6, third, spare))
    return np.stack(np.broadcast_arrays(first, np.cross(third, first), third), axis=-1)


def shortest_turn(start: Array, end: Array) -> Array:
    """The least rotation from one direction to another."""
    axis = np.cross(unit(start), unit(end))
    return frame(end, axis) @ frame(start, axis).T
