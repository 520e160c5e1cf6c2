"""Poses a skeleton by each bone's rotation from rest, and by two-bone inverse kinematics."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...base.geometry.transforms import Array, assemble, from_vectors, transposed, unit
from ...base.geometry.vectors import Vec3
from ...game.rider.skeleton import Skeleton
from .names import ARM, LEG

_MAX_EXTENSION = 0.9999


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


@dataclass(frozen=True)
class Limb:
    upper: str
    lower: str
    end: str
    side: int
    """1 for the left, which is +X, and -1 for the right."""
    points_at_rest: Vec3
    """Where the elbow or the knee would stick out if the rest pose bent it."""
    points: Vec3
    """Where it should point when posed, for someone who faces +Z."""

    def mirrored(self, left_point: ArrayLike) -> Array:
        return np.multiply(left_point, (self.side, 1, 1))

    def length(self, skeleton: Skeleton) -> float:
        joints = [skeleton.rest_at(bone) for bone in (self.upper, self.lower, self.end)]
        return float(np.linalg.norm(np.diff(joints, axis=0), axis=1).sum())


def _pair(parts: tuple[str, str, str], at_rest: Vec3, left_points: Vec3) -> tuple[Limb, ...]:
    x, y, z = left_points
    return tuple(
        Limb(name + parts[0], name + parts[1], name + parts[2], side, at_rest, (side * x, y, z))
        for name, side in (("LEFT", 1), ("RIGHT", -1))
    )


ARMS = _pair(ARM, (0, 0, -1), (0.5, -0.6, -0.6))
LEGS = _pair(LEG, (0, 0, 1), (0.15, 0.7, 0.7))


def reach(skeleton: Skeleton, poses: Array, limb: Limb, target: ArrayLike) -> None:
    """Bend `limb` in each pose. It points straight at a target that is too far."""
    root, middle, end = (positions(skeleton, poses, b) for b in (limb.upper, limb.lower, limb.end))
    upper, lower = (
        np.linalg.norm(v, axis=-1, keepdims=True) for v in (middle - root, end - middle)
    )
    wanted = np.asarray(target) - root
    distance = np.linalg.norm(wanted, axis=-1, keepdims=True)
    distance = distance.clip(np.abs(upper - lower) + 1e-6, (upper + lower) * _MAX_EXTENSION)
    along, outward, hinge = np.moveaxis(frame(wanted + 1e-12, limb.points), -1, 0)
    ahead = (distance**2 + upper**2 - lower**2) / (2 * distance)
    to_middle = ahead * along + np.sqrt(np.maximum(upper**2 - ahead**2, 0)) * outward
    for bone, child, direction in (
        (limb.upper, limb.lower, to_middle),
        (limb.lower, limb.end, distance * along - to_middle),
    ):
        # Turning whole frames, not only directions, keeps the joint a hinge for the skin.
        number = skeleton.index[bone]
        turned = poses[:, number, :3, :3] @ transposed(skeleton.rest[number, :3, :3])
        offset = positions(skeleton, poses, child) - positions(skeleton, poses, bone)
        at_rest = frame(np.einsum("nji,nj->ni", turned, offset), limb.points_at_rest)
        bent = frame(direction, np.cross(hinge, direction))
        turn_branch(skeleton, poses, bone, bent @ transposed(at_rest))


def miss_m(skeleton: Skeleton, poses: Array, limb: Limb, target: ArrayLike) -> float:
    """How far from `target` the limb ends, at worst."""
    return float(np.linalg.norm(positions(skeleton, poses, limb.end) - target, axis=-1).max())
