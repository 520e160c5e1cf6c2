"""A figure of capsules on the rider's joints. Only their places are used, as bone axes vary."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...base.geometry.shapes import Capsule, Shape, Sphere
from ...base.geometry.transforms import Array, continuous_quaternions, quaternion_product, unit
from ...base.geometry.vectors import LEFT, UP
from ...base.gltf.scene import Material
from ...game.rider.skeleton import BODY
from ...sim.physics.specs import ColliderSpec
from ...sim.recording.looks import colour_of, garment_on
from .keys import Keys
from .node import ReplayNode
from .solids import draw_solids

_RADII_M = {
    **{"SPINE": 0.105, "SPINE1": 0.105, "SPINE3": 0.115, "NECK": 0.06, "HEAD": 0.045},
    **{"SHOULDER": 0.06, "ARM": 0.062, "FOREARM": 0.052, "HAND": 0.038},
    **{"UPLEG": 0.09, "LEG": 0.075, "FOOT": 0.055, "TOEBASE": 0.045},
}
"""Each capsule's radius, by the joint at which it ends."""
_FLANK_RADIUS_M = 0.08
_HEAD, _HAND = (0.105, 0.08), (0.045, 0.045)
"""Each ball's radius, and how far its centre lies beyond its joint."""


class _Part(NamedTuple):
    """A capsule between two places, or a ball at one. Each has a row for every key."""

    name: str
    bone: str
    """The bone whose garment it wears."""
    radius: float
    start: Array
    end: Array | None = None


def _parts(joints: Array) -> list[_Part]:
    places = dict(zip(BODY, joints.reshape(len(joints), -1, 3).swapaxes(0, 1), strict=True))

    def ball(bone: str, radius: float, beyond_m: float) -> _Part:
        onward = unit(places[bone] - places[BODY[bone] or bone])
        return _Part(bone.lower(), bone, radius, places[bone] + beyond_m * onward)

    parts = [ball("HEAD", *_HEAD)]
    for bone, parent in BODY.items():
        if parent:
            radius = _RADII_M[bone.removeprefix("LEFT").removeprefix("RIGHT")]
            parts.append(_Part(bone, parent, radius, places[parent], places[bone]))
    for side in ("LEFT", "RIGHT"):
        chest = (places[side + "ARM"] + places["SPINE3"]) / 2
        waist = places["SPINE"] + (places[side + "UPLEG"] - places["HIPS"]) / 2
        parts.append(_Part(f"{side.lower()} flank", "SPINE", _FLANK_RADIUS_M, waist, chest))
        parts.append(ball(side + "HAND", *_HAND))
    return parts


def rider_nodes(joints: Keys, material: Material, peer: str) -> list[ReplayNode]:
    """The figure's parts, with a key for each key of `joints`."""
    nodes = []
    for name, bone, radius, start, end in _parts(joints.values):
        channels = {"tint": Keys.constant(colour_of(garment_on(bone), peer))}
        shape: Shape = Sphere(radius)
        if end is not None:
            shape = Capsule(float(np.median(np.linalg.norm(end - start, axis=1))) / 2, radius)
            channels["rotation"] = joints.with_values(_pointing(unit(end - start)))
        channels["translation"] = joints.with_values(start if end is None else (start + end) / 2)
        nodes.append(ReplayNode(name, channels, [draw_solids((ColliderSpec(shape),), material)[0]]))
    return nodes


def limb_poses(joints: Sequence[float]) -> list[list[float]]:
    """The position and the rotation of each of `rider_nodes`, for one frame's joints."""
    parts = _parts(np.array([joints]))
    starts = np.vstack([part.start for part in parts])
    ends = np.vstack([part.start + UP if part.end is None else part.end for part in parts])
    centres = np.where([[part.end is None] for part in parts], starts, (starts + ends) / 2)
    axes = unit(ends - starts)
    x, y, z = (axes * np.where(axes[:, 1:2] < 0, -1, 1)).T  # a capsule is the same upside down
    return np.hstack([centres, unit(np.column_stack([z, 0 * y, -x, 1 + y]))]).tolist()


def _pointing(directions: Array) -> Array:
    """Rotations from +Y to each direction, by way of the first so that none of them spins."""
    first = directions[:1]
    start = np.append(np.cross(UP, first[0]), 1 + first[0, 1])
    if start[3] < 1e-6:
        start = np.array([*LEFT, 0.0])
    onward = np.column_stack([np.cross(first, directions), 1 + directions @ first[0]])
    return continuous_quaternions(quaternion_product(onward, start))
