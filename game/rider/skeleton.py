"""A skeleton and its poses. A pose has one transform for each bone, in the model's space."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...base.geometry.transforms import Array, assemble, from_vectors
from .bones import BONES, MIXAMO_BONES, PARENTS

_TRUNK = {
    "HIPS": 0.97,
    "SPINE": 1.04,
    "SPINE1": 1.13,
    "SPINE2": 1.22,
    "SPINE3": 1.32,
    "NECK": 1.48,
    "NECK1": 1.53,
    "HEAD": 1.59,
}
_LEFT_SIDE = {
    "SHOULDER": (0.04, 1.44, 0.0),
    "ARM": (0.18, 1.44, 0.0),
    "FOREARM": (0.47, 1.44, 0.0),
    "HAND": (0.73, 1.44, 0.0),
    "UPLEG": (0.1, 0.92, 0.0),
    "LEG": (0.1, 0.51, 0.0),
    "FOOT": (0.1, 0.09, 0.0),
    "TOEBASE": (0.1, 0.03, 0.13),
}
_JOINT_AXES = assemble(from_vectors((-np.pi / 2, 0, 0)), (0, 0, 0)).round()
"""The game's renderer puts this on the right of a clip's matrix to get the joint's transform."""


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Bones and their rest pose. The game's bones come first, and parents before their children."""

    parents: dict[str, str | None]
    rest: Array
    """The rest pose, standing on y = 0 and facing +Z."""

    @cached_property
    def index(self) -> dict[str, int]:
        return {bone: number for number, bone in enumerate(self.parents)}

    @cached_property
    def links(self) -> list[tuple[int, int]]:
        """The number of each bone that has a parent, and of that parent."""
        return [(self.index[b], self.index[parent]) for b, parent in self.parents.items() if parent]

    def rest_at(self, bone: str) -> Array:
        return self.rest[self.index[bone], :3, 3]

    def branch(self, bone: str) -> list[int]:
        """The numbers of `bone` and of all that hangs from it."""
        found = [self.index[bone]]
        for child, parent in self.links:
            if parent in found:
                found.append(child)
        return found

    def to_local(self, poses: Array) -> Array:
        """The poses with each joint relative to its parent."""
        children, parents = map(list, zip(*self.links, strict=True))
        local = poses.astype(float)
        local[..., children, :, :] = np.linalg.solve(
            poses[..., parents, :, :], poses[..., children, :, :]
        )
        return local

    def to_model(self, local: Array) -> Array:
        poses = local.copy()
        for child, parent in self.links:
            poses[..., child, :, :] = poses[..., parent, :, :] @ local[..., child, :, :]
        return poses

    def from_clip(self, frames: Array, bones: Sequence[str]) -> Array:
        """The poses in a clip's frames. A bone that `bones` lacks goes with its parent."""
        stored = frames.reshape(len(frames), -1, 4, 4).swapaxes(-1, -2) @ _JOINT_AXES
        columns = {bone.upper(): number for number, bone in enumerate(bones)}
        poses = np.tile(np.eye(4), (len(frames), len(self.parents), 1, 1))
        for number, (bone, parent) in enumerate(self.parents.items()):
            if bone in columns:
                poses[:, number] = stored[:, columns[bone]]
            elif parent:
                poses[:, number] = poses[:, self.index[parent]]
        return poses

    def to_clip(self, poses: Array, bones: Sequence[str]) -> Array:
        """A clip's frames, with the identity for any of `bones` that this skeleton lacks."""
        stored = np.tile(np.eye(4), (len(poses), len(bones), 1, 1))
        for column, bone in enumerate(bones):
            if bone.upper() in self.index:
                stored[:, column] = poses[:, self.index[bone.upper()]] @ _JOINT_AXES.T
        return stored.swapaxes(-1, -2).reshape(len(poses), len(bones), 16)


def _stand_in() -> Skeleton:
    places = {bone: (0.0, height, 0.0) for bone, height in _TRUNK.items()}
    for part, (x, y, z) in _LEFT_SIDE.items():
        places |= {f"LEFT{part}": (x, y, z), f"RIGHT{part}": (-x, y, z)}
    return Skeleton(PARENTS, assemble(np.eye(3), [places.get(b, (0, 0, 0)) for b in BONES]))


def _body_parent(bone: str) -> str | None:
    parent = PARENTS[bone]
    return parent if parent is None or parent in MIXAMO_BONES.values() else _body_parent(parent)


STAND_IN = _stand_in()
"""The default skeleton: an adult of 1.78 m in a T-pose. The game's own cannot be shipped."""

BODY = {bone: _body_parent(bone) for bone in BONES if bone in MIXAMO_BONES.values()}
"""The bones that every skater model has, each mapped to its nearest ancestor among them."""
