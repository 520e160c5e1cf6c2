"""The bike template's motorbike. Its wheels are placed and sized by the template's vehicle.json."""

import json
from pathlib import Path

from ...base.gltf.builders import hull, lathe, rounded_box, tube
from ...base.gltf.scene import Primitive
from .figure import FIGURE, figure_model
from .kart import BODY, FRAME, SEAT, TRIM
from .painted import Paint, painted_glb, painted_node
from .sounds import motorbike_engine
from .wheel import GOLD, RUBBER, STEEL, wheel_shapes

DEFINITION = Path(__file__).parents[1] / "files" / "bike" / "vehicle.json"
_GROUND_Y = -0.5  # where the ground is under the bike at rest; the body is drawn upwards from it
_TYRE_HALF_WIDTH = 0.18  # as a share of the radius


def files() -> dict[str, bytes]:
    definition = json.loads(DEFINITION.read_bytes())
    body: dict[Paint, list[Primitive]] = {}
    for paint, shape in (*_frame(), *_bodywork()):
        body.setdefault(paint, []).append(shape.moved(y=_GROUND_Y))
    nodes = [painted_node("body", body)]
    for wheel in definition["wheels"]:
        x, y, z = wheel["position"]
        shapes = wheel_shapes(wheel["radius"], _TYRE_HALF_WIDTH)
        nodes.append(
            painted_node(wheel["node"], shapes, (x, y - definition["suspension_length"], z))
        )
    model = painted_glb(nodes)
    return {definition["model"]: model, "engine.wav": motorbike_engine(), FIGURE: figure_model()}


def _frame() -> list[tuple[Paint, Primitive]]:
    cradle = [(0.06, 0.92, 0.42), (0.1, 0.3, 0.28), (0.1, 0.28, -0.2), (0.1, 0.72, -0.3)]
    bar = [(0, 1.03, 0.37), (0.12, 1.05, 0.37), (0.2, 1.1, 0.3), (0.27, 1.1, 0.27)]
    pipe = [(0.05, 0.58, 0.2), (0.14, 0.45, 0.34), (0.17, 0.27, 0.15), (0.17, 0.3, -0.35)]
    silencer = lathe([(0, 0.03), (0.05, 0.05), (0.42, 0.055), (0.45, 0.035)], sides=14)
    fins = (
        rounded_box((0.26, 0.016, 0.22), 0.005).moved(y=0.52 + 0.035 * n, z=0.1) for n in range(5)
    )
    return [
        (FRAME, tube(cradle, 0.02).on_both_sides()),
        (FRAME, tube([(0.1, 0.36, -0.2), (0.1, 0.32, -0.7)], 0.025).on_both_sides()),
        (GOLD, tube([(0.11, 0.34, -0.62), (0.11, 0.74, -0.45)], 0.025).on_both_sides()),
        (STEEL, tube([(0.09, 0.32, 0.7), (0.09, 1.03, 0.37)], 0.022).on_both_sides()),
        (STEEL, tube(bar, 0.013).on_both_sides()),
        (RUBBER, tube([bar[-1], (0.38, 1.1, 0.24)], 0.019).on_both_sides()),
        (RUBBER, tube([(0.1, 0.3, -0.02), (0.29, 0.3, -0.02)], 0.016).on_both_sides()),
        (FRAME, rounded_box((0.26, 0.22, 0.42), 0.05).moved(y=0.39, z=0.02)),
        (FRAME, rounded_box((0.18, 0.2, 0.16), 0.02).moved(y=0.58, z=0.1)),
        *((STEEL, fin) for fin in fins),
        (STEEL, tube(pipe, 0.022)),
        (STEEL, silencer.turned("y", 90).turned("x", 10).moved(0.17, 0.3, -0.35)),
    ]


def _bodywork() -> list[tuple[Paint, Primitive]]:
    tank = [
        (-0.1, 0.07, 0.72, 0.82),
        (0.05, 0.13, 0.7, 0.92),
        (0.28, 0.15, 0.72, 0.96),
        (0.38, 0.07, 0.8, 0.92),
    ]
    tail = [(-0.95, 0.05, 0.77, 0.81), (-0.7, 0.11, 0.72, 0.83), (-0.1, 0.12, 0.62, 0.74)]
    mudguard = [(0.5, 0.06, 0.63, 0.65), (0.7, 0.075, 0.69, 0.72), (0.95, 0.06, 0.62, 0.64)]
    lamp = lathe([(-0.07, 0.04), (0, 0.085), (0.04, 0.085), (0.055, 0.05)], sides=18)
    return [
        (BODY, hull(tank, 2.8)),
        (BODY, hull(tail, 3)),
        (BODY, hull(mudguard, 3)),
        (SEAT, rounded_box((0.26, 0.09, 0.6), 0.035).moved(y=0.775, z=-0.38)),
        (TRIM, lamp.turned("y", -90).moved(y=0.92, z=0.53)),
    ]
