"""The rider's figure for API 2: a rigid part on each bone of the stand-in skeleton."""

from functools import cache

from ...base.gltf.builders import hull, lathe, rounded_box
from ...base.gltf.scene import Primitive, SceneNode
from ...game.rider.skeleton import BODY, STAND_IN
from .painted import Paint, painted_glb, painted_node

FIGURE = "rider.glb"

JACKET = Paint("jacket", (0.02, 0.2, 0.55), roughness=0.8)
TROUSERS = Paint("trousers", (0.03, 0.035, 0.05), roughness=0.9)
HELMET = Paint("helmet", (0.9, 0.88, 0.82), roughness=0.25)
VISOR = Paint("visor", (0.01, 0.012, 0.02), roughness=0.1, metallic=0.6)
LEATHER = Paint("leather", (0.5, 0.2, 0.04), roughness=0.7)

_Solids = dict[Paint, list[Primitive]]


def _limb(length: float, radius: float, end_radius: float) -> Primitive:
    """A tapered capsule along +X. Its round ends hide the gap at a bent joint."""
    cap = ((0.98, 0.2), (0.75, 0.66), (0.35, 0.94), (0, 1))
    start = [(-along * radius, out * radius) for along, out in cap]
    end = [(length + along * end_radius, out * end_radius) for along, out in reversed(cap)]
    return lathe([*start, *end], sides=14)


def _upright(*rings: tuple[float, float, float]) -> Primitive:
    """A piece of trunk through rings of (height, half width, half depth)."""
    return hull([(y, x, -z, z) for y, x, z in rings], 2.6).turned("x", -90)


def _trunk() -> dict[str, _Solids]:
    chest = (-0.1, 0.14, 0.095), (0, 0.165, 0.11), (0.1, 0.185, 0.1), (0.16, 0.11, 0.06)
    visor = rounded_box((0.18, 0.075, 0.12), 0.03).moved(y=0.085, z=0.075)
    helmet = _limb(0.03, 0.115, 0.125).turned("z", 90).moved(y=0.05, z=0.01)
    pelvis = (-0.12, 0.1, 0.07), (-0.07, 0.17, 0.11), (0.02, 0.16, 0.105), (0.1, 0.13, 0.085)
    return {
        "HIPS": {TROUSERS: [_upright(*pelvis)]},
        "SPINE": {JACKET: [_upright((-0.02, 0.155, 0.105), (0.13, 0.145, 0.1))]},
        "SPINE1": {JACKET: [_upright((-0.03, 0.145, 0.1), (0.16, 0.155, 0.105))]},
        "SPINE3": {JACKET: [_upright(*chest)]},
        "NECK": {TROUSERS: [_limb(0.08, 0.052, 0.05).turned("z", 90)]},
        "HEAD": {HELMET: [helmet], VISOR: [visor]},
    }


def _side(side: str) -> dict[str, _Solids]:
    def outward(solid: Primitive) -> list[Primitive]:
        return [solid if side == "LEFT" else solid.turned("y", 180)]

    return {
        f"{side}ARM": {JACKET: outward(_limb(0.29, 0.058, 0.046))},
        f"{side}FOREARM": {JACKET: outward(_limb(0.24, 0.046, 0.034))},
        f"{side}HAND": {LEATHER: outward(_limb(0.06, 0.036, 0.043))},
        f"{side}UPLEG": {TROUSERS: [_limb(0.41, 0.083, 0.06).turned("z", -90)]},
        f"{side}LEG": {TROUSERS: [_limb(0.4, 0.06, 0.042).turned("z", -90)]},
        f"{side}FOOT": {LEATHER: [rounded_box((0.1, 0.1, 0.26), 0.03).moved(y=-0.04, z=0.06)]},
    }


@cache
def figure_model() -> bytes:
    solids = _trunk() | _side("LEFT") | _side("RIGHT")
    nodes: dict[str, SceneNode] = {}
    for bone, parent in BODY.items():
        offset = STAND_IN.rest_at(bone) - (STAND_IN.rest_at(parent) if parent else 0)
        nodes[bone] = painted_node(bone, solids.get(bone, {}), tuple(offset.round(5)))
        if parent:
            nodes[parent].adopt(nodes[bone])
    return painted_glb([nodes["HIPS"]])
