"""A preview picture of a model: four shaded views to draw on, above a legend."""

import io
from dataclasses import dataclass
from itertools import product

import numpy as np
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from ...base.geometry.transforms import Array, unit
from ...base.gltf.pictures import GAMMA
from .raster import Painter, rasterise
from .surface import Surface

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
_FOOTER = 34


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
        camera.pixels_per_metre = _MARGIN / float((reach / np.divide(SIZE, 2)).max())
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


class PreviewView:
    """One shaded view, on which lines and dots are drawn at points of the model's space."""

    def __init__(self, image: Image.Image, camera: PreviewCamera) -> None:
        self.image, self.camera = image, camera
        self._pen, self._font = ImageDraw.Draw(image), ImageFont.load_default(15)
        self._pen.text((10, 8), camera.title, _INK, self._font)

    def line(self, points: Array, colour: str, width: int) -> None:
        pixels = self.camera.project(points)[:, :2].clip(-1e4, 1e4)
        self._pen.line(pixels.ravel().tolist(), colour, width)

    def dot(self, point: Array, colour: str, label: str = "") -> None:
        x, y, _ = self.camera.project(point[None])[0].clip(-1e4, 1e4)
        self._pen.circle((x, y), 5, colour, "white")
        self._pen.text(
            (x, y + 9), label, colour, self._font, "mt", stroke_width=2, stroke_fill=BACKGROUND
        )


class PreviewSheet:
    """The four views of a surface that stands on the ground at `ground_y`."""

    def __init__(
        self, surface: Surface, ground_y: float = 0.0, posed: tuple[str, Surface] | None = None
    ) -> None:
        """`posed` is a caption and the same triangles in another pose, for the last view."""
        self._surface, painter = surface, Painter(surface)
        box = box_corners(surface.vertices.min(axis=0), surface.vertices.max(axis=0))
        self.ground = np.add(box[[0, 1, 5, 4, 0]] * (1.06, 0, 1.06), (0, ground_y, 0))
        self.views: list[PreviewView] = []
        for title, eye, up, perspective in _VIEWS:
            caption, shown = posed if posed and perspective else ("", surface)
            camera = PreviewCamera.framing(title + caption, eye, up, box, perspective)
            self.views.append(PreviewView(shaded(shown, painter, camera), camera))
            if not perspective:
                self.views[-1].line(self.ground, _GROUND, 1)

    def png(self, legend: dict[str, str], software: str) -> bytes:
        """`legend` has the colour of each kind of mark. `software` signs the file."""
        sheet = Image.new("RGB", (2 * SIZE[0] + 2, 2 * SIZE[1] + 4 + _FOOTER), "white")
        for index, view in enumerate(self.views):
            sheet.paste(view.image, (index % 2 * (SIZE[0] + 2), index // 2 * (SIZE[1] + 2)))
        self._draw_footer(sheet, legend)
        info, stream = PngImagePlugin.PngInfo(), io.BytesIO()
        info.add_text("Software", software)
        sheet.save(stream, "PNG", pnginfo=info, compress_level=3)
        return stream.getvalue()

    def _draw_footer(self, sheet: Image.Image, legend: dict[str, str]) -> None:
        pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(15)
        x, y = 12.0, sheet.height - _FOOTER / 2
        for name, colour in legend.items():
            pen.rectangle((x, y - 6, x + 12, y + 6), colour)
            pen.text((x + 18, y), name, _INK, font, "lm")
            x += 42 + pen.textlength(name, font)
        width, height, length = np.ptp(self._surface.vertices, axis=0)
        size = f"{length:.2f} m long, {width:.2f} wide, {height:.2f} high"
        pen.text(
            (sheet.width - 12, y), f"{size}; {len(self._surface):,} triangles", _INK, font, "rm"
        )
