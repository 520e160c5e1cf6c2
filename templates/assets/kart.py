"""The kart template's model. Its wheels are placed and sized by the template's vehicle.json."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...base.gltf.builders import Section, hull, lathe, rounded_box, tube
from ...base.gltf.scene import Primitive, SceneNode
from .painted import Paint, painted_glb, painted_node
from .wheel import GOLD, RUBBER, STEEL, wheel_shapes

DEFINITION = Path(__file__).parents[1] / "files" / "kart" / "vehicle.json"
_GROUND_Y = -0.5  # where the ground is under a kart at rest; the body is drawn upwards from it

BODY = Paint("body", (0.85, 0.09, 0.02), roughness=0.3)
TRIM = Paint("trim", (0.9, 0.88, 0.82), roughness=0.35)
FRAME = Paint("frame", (0.03, 0.035, 0.045), roughness=0.45)
SEAT = Paint("seat", (0.015, 0.05, 0.12), roughness=0.8)


def files() -> dict[str, bytes]:
    definition = json.loads(DEFINITION.read_bytes())
    wheels = [_wheel(wheel, definition["suspension_length"]) for wheel in definition["wheels"]]
    body: dict[Paint, list[Primitive]] = {}
    for paint, shape in (*_frame(), *_bodywork(), *_cockpit(), *_engine()):
        body.setdefault(paint, []).append(shape.moved(y=_GROUND_Y))
    return {definition["model"]: painted_glb([painted_node("body", body), *wheels])}


def _wheel(wheel: dict[str, Any], suspension_length: float) -> SceneNode:
    x, y, z = wheel["position"]
    # The game expects a pivot at the wheel's centre with the suspension fully extended.
    return painted_node(
        wheel["node"], wheel_shapes(wheel["radius"]), (x, y - suspension_length, z)
    ).turned_round()


def _frame() -> list[tuple[Paint, Primitive]]:
    rail = [(0.18, 0.2, 0.95), (0.22, 0.17, 0.4), (0.36, 0.17, 0.1), (0.34, 0.2, -0.85)]
    bumper = [(0.3, 0.24, -0.8), (0.44, 0.3, -1.04), (-0.44, 0.3, -1.04), (-0.3, 0.24, -0.8)]
    hoop = [(0.27, 0.2, -0.52), (0.25, 0.75, -0.58), (0.17, 0.98, -0.6)]
    wishbone = [(0.15, 0.22, 0.5), (0.52, 0.22, 0.65), (0.52, 0.22, 0.66), (0.15, 0.22, 0.8)]
    return [
        (FRAME, rounded_box((0.68, 0.05, 1.25), 0.015).moved(y=0.16, z=-0.1)),
        (FRAME, tube(rail, 0.024).on_both_sides()),
        (FRAME, tube(bumper, 0.028)),
        (STEEL, tube([*hoop, *((-x, y, z) for x, y, z in reversed(hoop))], 0.024)),
        (STEEL, tube(wishbone, 0.018).on_both_sides()),
        (STEEL, tube([(-0.55, 0.26, -0.65), (0.55, 0.26, -0.65)], 0.03)),
    ]


def _stripe(panel: Sequence[Section], half_width: float) -> Primitive:
    """A band along the top of `panel`, a little longer so that their ends do not flicker."""
    middle = (panel[0][0] + panel[-1][0]) / 2
    return hull(
        [(z + 0.01 * (z - middle), half_width, top - 0.03, top + 0.005) for z, _, _, top in panel],
        6,
    )


def _bodywork() -> list[tuple[Paint, Primitive]]:
    nose = [
        (0.26, 0.27, 0.17, 0.55),
        (0.32, 0.29, 0.16, 0.57),
        (0.55, 0.27, 0.17, 0.51),
        (0.85, 0.22, 0.19, 0.41),
        (1.08, 0.16, 0.22, 0.33),
        (1.15, 0.09, 0.24, 0.29),
    ]
    pod = [
        (-0.35, 0.09, 0.2, 0.37),
        (-0.3, 0.135, 0.15, 0.42),
        (0.05, 0.135, 0.15, 0.39),
        (0.3, 0.11, 0.16, 0.31),
        (0.37, 0.06, 0.19, 0.26),
    ]
    strut = [(0.2, 0.24, -0.8), (0.2, 0.82, -0.98)]
    return [
        (BODY, hull(nose, 3.2)),
        (TRIM, _stripe(nose, 0.065)),
        (BODY, hull(pod).moved(x=0.48).on_both_sides()),
        (TRIM, _stripe(pod, 0.04).moved(x=0.48).on_both_sides()),
        (TRIM, rounded_box((1.1, 0.04, 0.2), 0.012).turned("x", 8).moved(y=0.245, z=1.03)),
        (BODY, rounded_box((0.035, 0.13, 0.25), 0.012).moved(0.55, 0.27, 1.03).on_both_sides()),
        (BODY, rounded_box((1.04, 0.04, 0.27), 0.012).turned("x", 14).moved(y=0.83, z=-0.98)),
        (TRIM, rounded_box((0.03, 0.2, 0.33), 0.01).moved(0.52, 0.83, -0.98).on_both_sides()),
        (FRAME, tube(strut, 0.018).on_both_sides()),
    ]


def _cockpit() -> list[tuple[Paint, Primitive]]:
    def on_column(shape: Primitive) -> Primitive:
        return shape.turned("y", 90).turned("x", 30).moved(y=0.66, z=0.13)

    grip = [(0.018, 0.135), (0, 0.153), (-0.018, 0.135), (0, 0.117), (0.018, 0.135)]
    spokes = [tube([(0, 0, 0), (0, -0.13, 0)], 0.012).turned("x", turn) for turn in (0, 105, -105)]
    return [
        (SEAT, rounded_box((0.46, 0.11, 0.46), 0.04).moved(y=0.24, z=-0.2)),
        (SEAT, rounded_box((0.44, 0.52, 0.1), 0.04).turned("x", -14).moved(y=0.48, z=-0.46)),
        (SEAT, rounded_box((0.07, 0.2, 0.4), 0.025).moved(0.24, 0.3, -0.26).on_both_sides()),
        (SEAT, rounded_box((0.24, 0.15, 0.09), 0.035).moved(y=0.8, z=-0.53)),
        (STEEL, tube([(0, 0.5, 0.41), (0, 0.66, 0.13)], 0.016)),
        (RUBBER, on_column(lathe(grip))),
        (GOLD, on_column(lathe([(-0.015, 0.04), (0.015, 0.04)], sides=12))),
        *((STEEL, on_column(spoke)) for spoke in spokes),
    ]


def _engine() -> list[tuple[Paint, Primitive]]:
    fins = [
        rounded_box((0.3, 0.016, 0.2), 0.005).moved(y=0.49 + 0.03 * n, z=-0.76) for n in range(4)
    ]
    pipe = [(0.12, 0.4, -0.75), (0.32, 0.4, -0.78), (0.32, 0.46, -0.92)]
    can = lathe([(0, 0.03), (0.03, 0.055), (0.2, 0.062), (0.22, 0.045)], sides=16)
    return [
        (FRAME, rounded_box((0.4, 0.28, 0.3), 0.04).moved(y=0.34, z=-0.76)),
        (FRAME, rounded_box((0.2, 0.14, 0.14), 0.02).moved(y=0.53, z=-0.76)),
        *((STEEL, fin) for fin in fins),
        (STEEL, tube(pipe, 0.026).on_both_sides()),
        (GOLD, can.turned("y", 90).turned("x", 22).moved(0.32, 0.455, -0.9).on_both_sides()),
    ]
