"""A figure of capsules on the rider's joints. Only their places are used, as bone axes vary."""

import numpy as np

from ...game.geometry.shapes import Capsule, Shape, Sphere
from ...game.geometry.vectors import LEFT, UP
from ...importers.models.geometry import unit
from ...importers.models.scene import Array, Material
from ...sim.physics.specs import ColliderSpec
from ...sim.rider.skeleton import BODY
from .keys import Keys, blendable, multiplied
from .prop import Prop
from .solids import draw_solids

_LIMB_RADIUS_M = 0.045
_RADII_M = {"SPINE": 0.11, "SPINE1": 0.11, "SPINE3": 0.12, "UPLEG": 0.08, "LEG": 0.07, "FOOT": 0.05}
"""By the joint at which the capsule ends."""
_HEAD = Sphere(0.105)
_HEAD_REACH_M = 0.09


def rider_props(joints: Keys, material: Material) -> list[Prop]:
    places = dict(zip(BODY, np.split(joints.values, len(BODY), axis=1), strict=True))

    def part(name: str, shape: Shape, centres: Array) -> Prop:
        surface = draw_solids((ColliderSpec(shape),), material)[0]
        return Prop(name, {"translation": joints.with_values(centres)}, [surface])

    neck = unit(places["HEAD"] - places["NECK"])
    props = [part("head", _HEAD, places["HEAD"] + _HEAD_REACH_M * neck)]
    for bone, parent in BODY.items():
        if parent is None:
            continue
        span = places[bone] - places[parent]
        radius = _RADII_M.get(bone.removeprefix("LEFT").removeprefix("RIGHT"), _LIMB_RADIUS_M)
        shape = Capsule(float(np.median(np.linalg.norm(span, axis=1))) / 2, radius)
        props.append(part(bone, shape, places[parent] + span / 2))
        props[-1].channels["rotation"] = joints.with_values(_pointing(unit(span)))
    return props


def _pointing(directions: Array) -> Array:
    """Rotations from +Y to each direction, by way of the first so that none of them spins."""
    first = directions[:1]
    start = np.append(np.cross(UP, first[0]), 1 + first[0, 1])
    if start[3] < 1e-6:
        start = np.array([*LEFT, 0.0])
    onward = np.column_stack([np.cross(first, directions), 1 + directions @ first[0]])
    return blendable(multiplied(onward, start))
