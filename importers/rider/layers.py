"""Fits an animation to the seat: places it, blends it over a clip, and pins hands and feet."""

from collections.abc import Sequence

import numpy as np

from ...base.geometry.transforms import Array, assemble, mix, smoothstep
from ...base.geometry.vectors import LEFT, UP
from ...game.rider.skeleton import Skeleton
from .choices import Anchor
from .posing import LEGS, Limb, about, positions, reach, turn_branch

_TAKING_HOLD_S = 0.4


def placed(skeleton: Skeleton, poses: Array, anchor: Anchor, turn_degrees: float) -> Array:
    """The poses turned left about the vertical, then moved so that the hips meet the seat."""
    body, poses = skeleton.branch("HIPS"), poses.copy()
    poses[:, body] = assemble(about(UP, turn_degrees), (0, 0, 0)) @ poses[:, body]
    hips = positions(skeleton, poses, "HIPS")
    on_seat = {Anchor.START: hips[0], Anchor.END: hips[-1], Anchor.MEAN: hips.mean(axis=0)}
    poses[:, body, :3, 3] -= on_seat.get(anchor, np.zeros(3)).copy()
    return poses


def envelope(times: Array, blend_in_s: float, blend_out_s: float) -> Array:
    """A weight that rises from 0 at the first of `times` and falls to 0 at the last."""
    weights = np.ones(len(times))
    for seconds, elapsed in ((blend_in_s, times - times[0]), (blend_out_s, times[-1] - times)):
        if seconds:
            weights *= smoothstep(elapsed / seconds)
    return weights


def layered(
    skeleton: Skeleton, base: Array, top: Array, weights: Array, mask: Sequence[str], additive: bool
) -> Array:
    """`top` over `base`, bone by bone. An additive layer adds its change from its first frame."""
    under, over = skeleton.to_local(base), skeleton.to_local(top)
    if additive:
        turned = under[..., :3, :3] @ np.linalg.solve(over[0, :, :3, :3], over[..., :3, :3])
        over = assemble(turned, (under + over - over[0])[..., :3, 3])
    shown = np.zeros(len(skeleton.parents))
    for bone in mask or ("HIPS",):
        shown[skeleton.branch(bone)] = 1
    return skeleton.to_model(mix(under, over, np.outer(weights, shown)))


def hold_weights(slot: str, times: Array) -> Array:
    """How strongly IK applies at each time. It fades in to end `enter`, and out to start `exit`."""
    if slot not in ("enter", "exit"):
        return np.ones(len(times))
    from_seated = times[-1] - times if slot == "enter" else times - times[0]
    return 1 - smoothstep(from_seated / _TAKING_HOLD_S)


def holding(
    skeleton: Skeleton, poses: Array, targets: dict[Limb, Array], weights: Array, foot_pitch: float
) -> Array:
    held = poses.copy()
    for limb, target in targets.items():
        reach(skeleton, held, limb, target)
        if limb in LEGS:
            turn_branch(skeleton, held, limb.end, about(LEFT, foot_pitch))
    return layered(skeleton, poses, held, weights, (), additive=False)
