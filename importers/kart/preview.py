"""Draws a vehicle's preview, with the pivots, collider and seat marked on it."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from ...base.geometry.transforms import Array, assemble, from_vectors
from ...base.gltf.placement import world_parts
from ...base.gltf.scene import Scene
from ...game.formats.vehicle import VehicleDefinition
from ..models.sheet import PreviewSheet, PreviewView, box_corners
from ..models.surface import Surface
from .model_file import GENERATOR
from .rig import RIDE_HEIGHT_M, KartRig

_PIVOT, _COLLIDER, _SEAT, _MASS, _FORWARD = "#e0187c", "#0a78e0", "#0c9c46", "#e07400", "#7a3fd0"
_LEGEND = {
    "wheel pivots": _PIVOT,
    "collider": _COLLIDER,
    "seat": _SEAT,
    "centre of mass": _MASS,
    "forward": _FORWARD,
}
_TURNED_RAD = 2.3
"""Enough to move a mudguard or a fork that wrongly turns with its wheel well out of place."""


def is_own_preview(data: bytes) -> bool:
    return f"tEXtSoftware\0{GENERATOR}".encode() in data[:200]


def draw_preview(rig: KartRig, definition: VehicleDefinition) -> bytes:
    body, *wheels = rig.nodes
    spin = assemble(from_vectors([_TURNED_RAD, 0, 0]), (0, 0, 0))
    turned = [body, *(replace(wheel, matrix=wheel.matrix @ spin) for wheel in wheels)]
    at_rest, posed = (Surface(world_parts(Scene(nodes))) for nodes in (rig.nodes, turned))
    sheet = PreviewSheet(at_rest, -RIDE_HEIGHT_M, (", with the wheels turned", posed))
    for view in sheet.views:
        _mark(view, rig, definition, nose=sheet.ground[1] * (0, 1, 1))
    return sheet.png(_LEGEND, GENERATOR)


def _mark(view: PreviewView, rig: KartRig, definition: VehicleDefinition, nose: Array) -> None:
    from_above = view.camera.axes[2, 1] > 0.99
    step = 0.05 * rig.extents[2]
    view.line(nose + step * np.array([[-1, 0, 0], [0, 0, 1], [1, 0, 0], [-1, 0, 0]]), _FORWARD, 3)
    centre, half = np.array(definition.collider_offset), np.array(definition.half_extents)
    corners = box_corners(centre - half, centre + half)
    for a, b in combinations(range(8), 2):
        if (a ^ b).bit_count() == 1:
            view.line(corners[[a, b]], _COLLIDER, 1)
    angles = np.linspace(0, 2 * np.pi, 49)
    circle = np.column_stack([0 * angles, np.sin(angles), np.cos(angles)])
    for pivot in rig.pivots:
        view.line(pivot.hub + pivot.radius * circle, _PIVOT, 1)
        view.dot(pivot.hub, _PIVOT, pivot.name if from_above else "")
    view.dot(np.array(definition.center_of_mass), _MASS)
    view.dot(np.array(definition.seat), _SEAT)
