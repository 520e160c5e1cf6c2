"""The boat template's models: a small motor boat around its collider, and a ring of foam."""

from ...base.gltf.builders import Section, hull, lathe, rounded_box, tube
from .painted import Paint, painted_glb, painted_node

HULL = Paint("hull", (0.9, 0.88, 0.82), roughness=0.3)
STRIPE = Paint("stripe", (0.85, 0.09, 0.02), roughness=0.3)
WOOD = Paint("wood", (0.4, 0.2, 0.07), roughness=0.6)
MOTOR = Paint("motor", (0.03, 0.035, 0.045), roughness=0.4)
GLASS = Paint("glass", (0.2, 0.45, 0.6), roughness=0.1)
FOAM = Paint("foam", (0.95, 0.98, 1.0), roughness=1.0)

_SECTIONS: list[Section] = [
    (-1.6, 0.62, -0.22, 0.24),
    (-0.8, 0.7, -0.26, 0.24),
    (0.2, 0.7, -0.26, 0.25),
    (0.9, 0.55, -0.21, 0.27),
    (1.4, 0.28, -0.06, 0.29),
    (1.7, 0.03, 0.2, 0.31),
]


def files() -> dict[str, bytes]:
    stripe = [(z * 1.015, half + 0.03, top - 0.13, top - 0.05) for z, half, _, top in _SECTIONS]
    deck = [(z, half * 0.78, top - 0.06, top + 0.012) for z, half, _, top in _SECTIONS[:-1]]
    shapes = {
        HULL: [hull(_SECTIONS, 3.5), rounded_box((0.8, 0.22, 0.3), 0.06).moved(y=0.35, z=0.25)],
        STRIPE: [
            hull(stripe, 8),
            rounded_box((0.9, 0.12, 0.42), 0.04).moved(y=0.31, z=-0.5),
            rounded_box((0.9, 0.36, 0.1), 0.04).turned("x", -12).moved(y=0.47, z=-0.74),
        ],
        WOOD: [hull(deck, 12).moved(z=0.02)],
        GLASS: [rounded_box((0.76, 0.28, 0.025), 0.01).turned("x", -28).moved(y=0.57, z=0.29)],
        MOTOR: [
            rounded_box((0.26, 0.3, 0.4), 0.08).moved(y=0.42, z=-1.7),
            tube([(0, 0.3, -1.72), (0, -0.3, -1.72)], 0.05),
            lathe([(-0.02, 0.12), (0.02, 0.12)], sides=12).turned("y", 90).moved(y=-0.28, z=-1.79),
        ],
    }
    ring = lathe([(0, 0.42), (0.12, 0.47), (0, 0.5), (0, 0.42)]).turned("z", 90)
    return {
        "boat.glb": painted_glb([painted_node("boat", shapes)]),
        "foam.glb": painted_glb([painted_node("foam", {FOAM: [ring]})]),
    }
