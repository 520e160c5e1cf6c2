"""A figure of capsules on the rider's joints. Only their places are used, as bone axes vary."""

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
_HEAD, _HAND = (Sphere(0.105), 0.08), (Sphere(0.045), 0.045)
"""Each shape, and how far its centre lies beyond its joint."""


def rider_nodes(joints: Keys, material: Material) -> list[ReplayNode]:
    places = dict(zip(BODY, np.split(joints.values, len(BODY), axis=1), strict=True))

    def part(name: str, of: str, shape: Shape, centres: Array) -> ReplayNode:
        surface = draw_solids((ColliderSpec(shape),), material)[0]
        tint = Keys.constant(colour_of(garment_on(of)))
        return ReplayNode(
            name, {"translation": joints.with_values(centres), "tint": tint}, [surface]
        )

    def ball(bone: str, shape: Shape, beyond_m: float) -> ReplayNode:
        onward = unit(places[bone] - places[BODY[bone] or bone])
        return part(bone.lower(), bone, shape, places[bone] + beyond_m * onward)

    def limb(name: str, of: str, start: Array, end: Array, radius: float) -> ReplayNode:
        span = end - start
        shape = Capsule(float(np.median(np.linalg.norm(span, axis=1))) / 2, radius)
        node = part(name, of, shape, start + span / 2)
        node.channels["rotation"] = joints.with_values(_pointing(unit(span)))
        return node

    nodes = [ball("HEAD", *_HEAD)]
    for bone, parent in BODY.items():
        if parent:
            radius = _RADII_M[bone.removeprefix("LEFT").removeprefix("RIGHT")]
            nodes.append(limb(bone, parent, places[parent], places[bone], radius))
    for side in ("LEFT", "RIGHT"):
        chest = (places[side + "ARM"] + places["SPINE3"]) / 2
        waist = places["SPINE"] + (places[side + "UPLEG"] - places["HIPS"]) / 2
        nodes.append(limb(f"{side.lower()} flank", "SPINE", waist, chest, _FLANK_RADIUS_M))
        nodes.append(ball(side + "HAND", *_HAND))
    return nodes


def _pointing(directions: Array) -> Array:
    """Rotations from +Y to each direction, by way of the first so that none of them spins."""
    first = directions[:1]
    start = np.append(np.cross(UP, first[0]), 1 + first[0, 1])
    if start[3] < 1e-6:
        start = np.array([*LEFT, 0.0])
    onward = np.column_stack([np.cross(first, directions), 1 + directions @ first[0]])
    return continuous_quaternions(quaternion_product(onward, start))
