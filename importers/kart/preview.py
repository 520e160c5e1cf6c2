"""Draws the preview PNG: four views, with the pivots, collider and seat marked on them."""

import io
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from ...base.geometry.transforms import Array, unit
from ...base.gltf.pictures import GAMMA
from ...base.gltf.placement import world_parts
from ...base.gltf.scene import Scene
from ...game.formats.vehicle import VehicleDefinition
from ..models.raster import Painter, rasterise
from ..models.surface import Surface
from .model_file import GENERATOR
from .rig import RIDE_HEIGHT_M, KartRig

SIZE = (640, 440)
BACKGROUND = (226, 230, 236)
_MARGIN = 0.84
_LIGHT = unit(np.array([0.35, 0.8, 0.5]))
_VIEWS = (
    ("From the left", (1, 0, 0), (0, 1, 0), False),
    ("From the front", (0, 0, 1), (0, 1, 0), False),
    ("From above", (0, 1, 0), (-1, 0, 0), False),
    ("From the front left", (1, 0.55, 1.1), (0, 1, 0), True),
)
_INK, _GROUND = "#20242c", "#9aa3b0"
_PIVOT, _COLLIDER, _SEAT, _MASS, _FORWARD = "#e0187c", "#0a78e0", "#0c9c46", "#e07400", "#7a3fd0"
_LEGEND = {
    "wheel pivots": _PIVOT,
    "collider": _COLLIDER,
    "seat": _SEAT,
    "centre of mass": _MASS,
    "forward": _FORWARD,
}
_FOOTER = 34
_SIGNATURE = ("Software", GENERATOR)


def box_corners(low: Array, high: Array) -> Array:
    return np.array(list(product(*zip(low, high, strict=True))))


@dataclass
class PreviewCamera:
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
    ) -> "PreviewCamera":
        towards = unit(np.array(eye, float))
        right = unit(np.cross(up, towards))
        axes = np.array([right, np.cross(towards, right), towards])
        distance = 1.6 * float(np.linalg.norm(np.ptp(box, axis=0))) if perspective else None
        camera = PreviewCamera(title, axes, box.mean(axis=0), distance)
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


def shaded(surface: Surface, painter: Painter, camera: PreviewCamera) -> Image.Image:
    raster = rasterise(camera.project(surface.vertices), surface.triangles, SIZE)
    normals = surface.normals[raster.triangles] @ camera.axes.T
    facing = normals * np.where(normals[:, 2:] < 0, -1, 1)
    light = 0.3 + 0.8 * np.maximum(facing @ _LIGHT, 0)
    # The lift keeps the shape of black tyres and paint visible.
    colours = (painter.colours(raster.triangles, raster.weights) + 0.025) * light[:, None]
    pixels = np.full((SIZE[1], SIZE[0], 3), BACKGROUND, np.uint8)
    pixels[raster.covered] = colours.clip(0, 1).astype(np.float32) ** (1 / GAMMA) * 255
    return Image.fromarray(pixels)


def is_own_preview(data: bytes) -> bool:
    return b"tEXt" + "\0".join(_SIGNATURE).encode() in data[:200]


def draw_preview(rig: KartRig, definition: VehicleDefinition) -> bytes:
    surface = Surface(world_parts(Scene(rig.nodes)))
    painter = Painter(surface)
    box = box_corners(surface.vertices.min(axis=0), surface.vertices.max(axis=0))
    sheet = Image.new("RGB", (2 * SIZE[0] + 2, 2 * SIZE[1] + 4 + _FOOTER), "white")
    for index, (title, eye, up, perspective) in enumerate(_VIEWS):
        camera = PreviewCamera.framing(title, eye, up, box, perspective)
        view = shaded(surface, painter, camera)
        _Overlay(view, camera).draw(rig, definition, box, labels=eye[0] == eye[2] == 0)
        sheet.paste(view, (index % 2 * (SIZE[0] + 2), index // 2 * (SIZE[1] + 2)))
    _footer(sheet, rig, len(surface))
    info, stream = PngImagePlugin.PngInfo(), io.BytesIO()
    info.add_text(*_SIGNATURE)
    sheet.save(stream, "PNG", pnginfo=info, compress_level=3)
    return stream.getvalue()


def _footer(sheet: Image.Image, rig: KartRig, triangles: int) -> None:
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(15)
    x, y = 12.0, sheet.height - _FOOTER / 2
    for name, colour in _LEGEND.items():
        pen.rectangle((x, y - 6, x + 12, y + 6), colour)
        pen.text((x + 18, y), name, _INK, font, "lm")
        x += 42 + pen.textlength(name, font)
    width, height, length = rig.extents
    facts = f"{length:.2f} m long, {width:.2f} wide, {height:.2f} high; {triangles:,} triangles"
    pen.text((sheet.width - 12, y), facts, _INK, font, "rm")


class _Overlay:
    def __init__(self, view: Image.Image, camera: PreviewCamera) -> None:
        self._pen, self._camera = ImageDraw.Draw(view), camera
        self._font = ImageFont.load_default(15)

    def draw(self, rig: KartRig, definition: VehicleDefinition, box: Array, labels: bool) -> None:
        self._pen.text((10, 8), self._camera.title, _INK, self._font)
        ground = box[[0, 1, 5, 4, 0]] * (1.06, 0, 1.06) - (0, RIDE_HEIGHT_M, 0)
        if not self._camera.distance:
            self._line(ground, _GROUND, 1)
        nose, step = ground[1] * (0, 1, 1), 0.05 * rig.extents[2]
        self._line(
            nose + step * np.array([[-1, 0, 0], [0, 0, 1], [1, 0, 0], [-1, 0, 0]]), _FORWARD, 3
        )
        centre, half = np.array(definition.collider_offset), np.array(definition.half_extents)
        corners = box_corners(centre - half, centre + half)
        for a, b in combinations(range(8), 2):
            if (a ^ b).bit_count() == 1:
                self._line(corners[[a, b]], _COLLIDER, 1)
        angles = np.linspace(0, 2 * np.pi, 49)
        circle = np.column_stack([0 * angles, np.sin(angles), np.cos(angles)])
        for pivot in rig.pivots:
            self._line(pivot.hub + pivot.radius * circle, _PIVOT, 1)
            self._dot(pivot.hub, _PIVOT, pivot.name if labels else "")
        self._dot(np.array(definition.center_of_mass), _MASS)
        self._dot(np.array(definition.seat), _SEAT)

    def _line(self, points: Array, colour: str, width: int) -> None:
        pixels = self._camera.project(points)[:, :2].clip(-1e4, 1e4)
        self._pen.line(pixels.ravel().tolist(), colour, width)

    def _dot(self, point: Array, colour: str, label: str = "") -> None:
        x, y, _ = self._camera.project(point[None])[0].clip(-1e4, 1e4)
        self._pen.circle((x, y), 5, colour, "white")
        self._pen.text(
            (x, y + 9), label, colour, self._font, "mt", stroke_width=2, stroke_fill=BACKGROUND
        )
