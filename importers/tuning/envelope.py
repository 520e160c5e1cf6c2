"""The room that a vehicle visibly takes up, which keeps tuning honest."""

from dataclasses import dataclass

import numpy as np

from ...base.errors import SkatemodError
from ...base.geometry.vectors import (
    Vec3,
    affine_from,
    bounds,
    from_heading,
)
from ...game.formats.vehicle import VehicleDefinition
from ...game.models.geometry import PackagedModel
from ...game.models.scene import scene_nodes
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
    model = PackagedModel(package.files, definition.model)
    size, yaw = definition.model_scale, from_heading(definition.model_yaw)
    placement = affine_from(definition.model_offset, yaw, (size, size, size))
    clouds = [
        model.positions(primitive, placement.then(placed.transform))
        for placed in scene_nodes(model.gltf)
        if placed.node.mesh is not None
        for primitive in model.gltf.meshes[placed.node.mesh].primitives
    ]
    points = np.concatenate([np.zeros((0, 3)), *clouds])
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        raise SkatemodError(
            f"{definition.model} shows nothing, so there is no telling where the mass may sit",
            "give the vehicle its model before tuning it",
        )
    return Envelope(*bounds([points.min(axis=0).tolist(), points.max(axis=0).tolist()]))
