"""The room that a vehicle visibly takes up, which keeps tuning honest."""

from dataclasses import dataclass

import numpy as np

from ...base.errors import SkatemodError
from ...base.geometry.vectors import FORWARD, LEFT, UP, Vec3, bounds, from_heading, rotate
from ...game.formats.vehicle import VehicleDefinition
from ...game.models.geometry import Scene
from ...project.mod import Mod


@dataclass(frozen=True)
class Envelope:
    """The box around the model, in the chassis frame."""

    low: Vec3
    high: Vec3

    @property
    def width(self) -> float:
        return self.high[0] - self.low[0]


def model_envelope(package: Mod, definition: VehicleDefinition) -> Envelope:
    model = Scene(package.files, definition.model)
    yaw = from_heading(definition.model_yaw)
    placement = np.identity(4)
    placement[:3, :3] = np.transpose([rotate(yaw, axis) for axis in (LEFT, UP, FORWARD)])
    placement[:3, :3] *= definition.model_scale
    placement[:3, 3] = definition.model_offset
    roots = model.gltf.scenes[0].nodes if model.gltf.scenes else ()
    clouds = [
        model.positions(primitive, matrix)
        for node, matrix, _ in model.walk(roots or (), placement)
        if node.mesh is not None
        for primitive in model.gltf.meshes[node.mesh].primitives
    ]
    points = np.concatenate([np.zeros((0, 3)), *clouds])
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        raise SkatemodError(
            f"{definition.model} shows nothing, so there is no telling where the mass may sit",
            "give the vehicle its model before tuning it",
        )
    return Envelope(*bounds([points.min(axis=0).tolist(), points.max(axis=0).tolist()]))
