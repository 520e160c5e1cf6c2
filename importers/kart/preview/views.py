"""Cameras that frame a vehicle, and the shaded picture that each one sees."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from PIL import Image

from ....base.geometry.transforms import Array, unit
from ....base.gltf.pictures import GAMMA
from ...models.raster import Painter, rasterise
from ...models.surface import Surface

SIZE = (640, 440)
BACKGROUND = (226, 230, 236)
_MARGIN = 0.84
_LIGHT = unit(np.array([0.35, 0.8, 0.5]))


def box_corners(low: Array, high: Array) -> Array:
    return np.array(list(product(*zip(low, high, strict=True))))


@dataclass
class Camera:
    title: str
    axes: Array
    """Its rows point right, up and towards the eye."""
    target: Array
    distance: float | None
    """None for a parallel view."""
    pixels_per_metre: float = 1.0

    @staticmethod
    def framing(
        title: str, eye: tuple[float, ...], up: tuple[float, ...], box: Array, perspective: bool
    ) -> "Camera":
        towards = unit(np.array(eye, float))
        right = unit(np.cross(up, towards))
        axes = np.array([right, np.cross(towards, right), towards])
        distance = 1.6 * float(np.linalg.norm(np.ptp(box, axis=0))) if perspective else None
        camera = Camera(title, axes, box.mean(axis=0), distance)
        reach = np.abs(camera.project(box)[:, :2] - np.divide(SIZE, 2)).max(axis=0)
        camera.pixels_per_metre = float((_MARGIN * np.divide(SIZE, 2) / reach).min())
        return camera

    def project(self, points: Array) -> Array:
        """Pixel x and y, and a depth that is linear across the picture."""
        x, y, z = self.axes @ (points - self.target).T
        nearness = self.distance / (self.distance - z) if self.distance else 1.0
        zoom = self.pixels_per_metre * nearness
        depth = -nearness if self.distance else -z
        return np.column_stack([SIZE[0] / 2 + x * zoom, SIZE[1] / 2 - y * zoom, depth])


def shaded(surface: Surface, painter: Painter, camera: Camera) -> Image.Image:
    raster = rasterise(camera.project(surface.vertices), surface.triangles, SIZE)
    normals = surface.normals[raster.triangles] @ camera.axes.T
    facing = normals * np.where(normals[:, 2:] < 0, -1, 1)
    light = 0.3 + 0.8 * np.maximum(facing @ _LIGHT, 0)
    # The lift keeps the shape of black tyres and paint visible.
    colours = (painter.colours(raster.triangles, raster.weights) + 0.025) * light[:, None]
    pixels = np.full((SIZE[1], SIZE[0], 3), BACKGROUND, np.uint8)
    pixels[raster.covered] = colours.clip(0, 1).astype(np.float32) ** (1 / GAMMA) * 255
    return Image.fromarray(pixels)
