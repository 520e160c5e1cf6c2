"""A rig's body at rest, turned to stand along +Y and to face +Z."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...base.geometry.transforms import Array, assemble
from ...base.hints import quote
from .names import ARM, LEG, SIDES
from .sources.rig import SourceRig

_SAME_POSE = 0.002
"""As a share of the leg's length, and in radians."""
_BIND_AGAIN = "apply the armature's scale, bind the mesh in a T-pose or an A-pose, and export again"


@dataclass(frozen=True, eq=False)
class Humanoid:
    rig: SourceRig
    bones: dict[str, int]
    """The node of each of the skater's bones that the rig has."""
    rest: dict[str, Array]
    """Without scale in the axes, and in the file's units."""
    upright: Array
    """The 4×4 rotation from the space that the file is animated in."""


def find_humanoid(rig: SourceRig, bones: dict[str, int], warnings: list[str]) -> Humanoid:
    nodes = list(bones.values())
    still = _by_bone(bones, rigid(rig, nodes, rig.world(nodes), "in the file's own pose"))
    skin = max(rig.skins, key=lambda skin: len(skin.keys() & nodes), default={})
    if skin.keys() & nodes:
        bound = _by_bone(bones, rigid(rig, nodes, _bind_pose(rig, skin, nodes), "as it was bound"))
        warnings += _disagreements(rig, skin, nodes, leg_length(bound))
    else:
        bound = still
        warnings.append(
            f"{rig.file} has no skin with a bind pose, so the pose that its bones were saved in "
            "counts as their rest pose; if the result is twisted, export it with its skin"
        )
    for side in SIDES:
        for upper, lower in (*pairwise(ARM), *pairwise(LEG)):
            if _distance(bound, side + upper, side + lower) <= leg_length(bound) * 1e-3:
                name = quote(rig.names[bones[side + upper]])
                raise rig.unusable(f"the bone {name} has no length at rest", _BIND_AGAIN)
    # A bind pose may be in its mesh's space, so the nodes' own pose is better if it is the same.
    if _same_shape(still, bound):
        rest = still
        standing = upright = _upright(still)
    else:
        scale = leg_length(still) / leg_length(bound)
        rest = {bone: assemble(at[:3, :3], at[:3, 3] * scale) for bone, at in bound.items()}
        standing = _upright(bound)
        upright = standing if standing[1, :3] @ rig.up > 0.9 else _upright(still, rig.up)
    return Humanoid(rig, bones, {b: standing @ at for b, at in rest.items()}, upright)


def rigid(rig: SourceRig, nodes: Sequence[int], matrices: Array, when: str) -> Array:
    """The nearest transforms that have no scale and no shear."""
    linear = matrices[..., :3, :3]
    is_valid = (np.abs(matrices) < 1e12).all(axis=(-1, -2)) & (np.linalg.det(linear) > 1e-30)
    if not is_valid.all():
        name = quote(rig.names[nodes[np.argwhere(~is_valid)[0][-1]]])
        fault = "is mirrored, scaled to nothing or not a number"
        raise rig.unusable(f"the bone {name} {fault} {when}", _BIND_AGAIN)
    left, _, right = np.linalg.svd(linear)
    return assemble(left @ right, matrices[..., :3, 3])


def leg_length(pose: Mapping[str, Array]) -> float:
    return sum(_distance(pose, s + a, s + b) for s in SIDES for a, b in pairwise(LEG)) / 2


def _distance(pose: Mapping[str, Array], start: str, end: str) -> float:
    """The distance between two joints. With several frames, the median."""
    return float(np.median(np.linalg.norm((pose[end] - pose[start])[..., :3, 3], axis=-1)))


def _by_bone(bones: Mapping[str, int], matrices: Array) -> dict[str, Array]:
    return dict(zip(bones, matrices, strict=True))


def _bind_pose(rig: SourceRig, skin: dict[int, Array], nodes: list[int]) -> Array:
    """The bind matrices of `nodes`. A node that the skin leaves out follows its nearest joint."""
    matrices = []
    for node in nodes:
        near = next(n for n in (*rig.lineage(node)[::-1], *nodes) if n in skin)
        near_world, world = rig.world([near, node])
        matrices.append(
            skin[near] @ np.linalg.pinv(near_world) @ world if near != node else skin[node]
        )
    return np.array(matrices)


def _disagreements(
    rig: SourceRig, skin: dict[int, Array], nodes: list[int], size: float
) -> list[str]:
    """A warning if another skin binds the same bones in a different pose."""
    for other in rig.skins:
        shared = [node for node in nodes if node in skin and node in other]
        if not shared or not all(np.isfinite(other[node]).all() for node in shared):
            continue
        into_skin = skin[shared[0]] @ np.linalg.pinv(other[shared[0]])
        for node in shared:
            if np.linalg.norm((into_skin @ other[node] - skin[node])[:3, 3]) > 0.02 * size:
                return [
                    f"the skins of {rig.file} were bound in different poses, as at "
                    f"{quote(rig.names[node])}; the one with the most bones was used"
                ]
    return []


def _same_shape(one: dict[str, Array], other: dict[str, Array]) -> bool:
    def shape(pose: dict[str, Array]) -> Array:
        from_hips = np.linalg.solve(pose["HIPS"], np.array(list(pose.values())))
        return assemble(from_hips[:, :3, :3], from_hips[:, :3, 3] / leg_length(pose))

    return bool(np.abs(shape(one) - shape(other)).max() < _SAME_POSE)


def _upright(pose: dict[str, Array], up: Array | None = None) -> Array:
    """The quarter turns that bring a body's head to +Y and its left to +X."""
    at = {bone: matrix[:3, 3] for bone, matrix in pose.items()}
    if up is None:
        up = _nearest_axis(at["HEAD"] - (at["LEFTFOOT"] + at["RIGHTFOOT"]) / 2, np.ones(3))
    left = _nearest_axis(at["LEFTUPLEG"] - at["RIGHTUPLEG"], 1 - np.abs(up))
    return assemble([left, up, np.cross(left, up)], (0, 0, 0))


def _nearest_axis(direction: Array, allowed: Array) -> Array:
    axis = np.where(allowed > 0, np.abs(direction), -1).argmax()
    return np.eye(3)[axis] * np.copysign(1, direction[axis])
