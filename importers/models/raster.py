"""Drawing a surface without a GPU: a scanline z-buffer, all triangles at once."""

from dataclasses import dataclass

import numpy as np

from ...base.geometry.transforms import Array
from ...base.gltf.pictures import GAMMA, decode, eight_bit
from ...base.gltf.scene import BASE_COLOUR, Json, Picture
from .surface import Surface

_TEXTURE_SIDE = 512
_BATCH_PIXELS = 2_000_000
_MAX_PIXELS = 30_000_000
_EMPTY = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Raster:
    """A drawn picture: the nearest triangle in each pixel."""

    covered: Array
    """Height x width. The other arrays have one row for each true pixel of it."""
    triangles: Array
    weights: Array
    """The share of each of the triangle's corners."""


def _runs(lengths: Array) -> tuple[Array, Array]:
    """For runs of these lengths laid end to end: each item's run, and its place in the run."""
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) - (np.cumsum(lengths) - lengths)[run]


def rasterise(screen: Array, triangles: Array, size: tuple[int, int]) -> Raster:
    """Draw triangles. `screen` has each vertex's pixel x and y, and a screen-linear depth."""
    width, height = size
    x, y, depth = (screen[:, i].astype(np.float32).take(triangles.T) for i in range(3))
    top, bottom = (np.ceil(v - 0.5).clip(0, height) for v in (y.min(axis=0), y.max(axis=0)))
    left, right = (np.ceil(v - 0.5).clip(0, width) for v in (x.min(axis=0), x.max(axis=0)))
    area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
    drawn = np.flatnonzero((bottom > top) & (right > left) & (np.abs(area) > 1e-6))
    cost = np.minimum(np.abs(area[drawn]) / 2, width * height) + (bottom - top)[drawn]
    # No vehicle covers each pixel a hundred times over. A file that does is drawn in part.
    drawn = drawn[:: int(cost.sum() // _MAX_PIXELS) + 1]
    x, y, depth, area = x[:, drawn], y[:, drawn], depth[:, drawn], area[drawn]
    # Each corner's weight is a plane over the screen, measured from the first corner.
    per_x = (y[[1, 2, 0]] - y[[2, 0, 1]]) / area
    per_y = (x[[2, 0, 1]] - x[[1, 2, 0]]) / area
    depth = (depth - screen[:, 2].min()) / (np.ptp(screen[:, 2]) or 1)
    rise = depth - depth[0]
    depth_per_x, depth_per_y = (rise * per_x).sum(axis=0), (rise * per_y).sum(axis=0)
    first_corner = np.array([[1], [0], [0]], np.float32)
    top, rows = top[drawn].astype(int), (bottom - top)[drawn].astype(int)
    work = np.cumsum(rows * (right - left)[drawn].astype(int)) // _BATCH_PIXELS
    nearest = np.full(width * height, _EMPTY)
    for batch in np.split(np.arange(len(drawn)), np.flatnonzero(np.diff(work)) + 1):
        run, row = _runs(rows[batch])
        face = batch[run]
        row += top[face]
        down, x0 = (row + 0.5).astype(np.float32) - y[0, face], x[0, face]
        slope = per_x.take(face, axis=1)
        with np.errstate(all="ignore"):
            crossing = x0 - (first_corner + per_y.take(face, axis=1) * down) / slope
        start = np.ceil(np.where(slope > 0, crossing, 0).max(axis=0) - 0.501).clip(0, width)
        end = np.ceil(np.where(slope < 0, crossing, width).min(axis=0) - 0.499).clip(0, width)
        span, step = _runs(np.maximum(end - start, 0).astype(int))
        slant = depth_per_x[face]
        at_start = depth[0, face] + depth_per_y[face] * down + slant * (start + 0.5 - x0)
        level = ((at_start[span] + slant[span] * step).clip(0, 1) * (1 << 20)).astype(np.int64)
        pixel = (row * width + start.astype(int))[span] + step
        np.minimum.at(nearest, pixel, level << 32 | face[span])
    pixels = np.flatnonzero(nearest != _EMPTY)
    face = nearest[pixels] & 0xFFFFFFFF
    across, down = pixels % width + 0.5 - x[0, face], pixels // width + 0.5 - y[0, face]
    weights = first_corner + per_x.take(face, axis=1) * across + per_y.take(face, axis=1) * down
    return Raster((nearest != _EMPTY).reshape(height, width), drawn[face], weights.T)


class Painter:
    """Looks up the base colour of what a raster shows."""

    def __init__(self, surface: Surface) -> None:
        self._surface = surface
        self._texels: dict[Picture, Array] = {}

    def colours(self, triangles: Array, weights: Array) -> Array:
        """Linear RGB at points given by a triangle of the surface and its corners' weights."""
        colours = np.full((len(triangles), 3), 0.6, np.float32)
        parts = self._surface.part_of[triangles]
        order = np.argsort(parts, kind="stable")
        numbers, starts = np.unique(parts[order], return_index=True)
        for number, points in zip(numbers, np.split(order, starts[1:]), strict=False):
            primitive = self._surface.parts[number].primitive
            corners = primitive.triangles[triangles[points] - self._surface.part_starts[number]]
            at = {
                name: np.nan_to_num(np.einsum("ij,ijk->ik", weights[points], rows[corners]))
                for name, rows in primitive.attributes.items()
                if name.startswith(("COLOR", "TEXCOORD"))
            }
            if material := primitive.material:
                colours[points] = material.base_colour[:3]
                texture = material.textures.get(BASE_COLOUR)
                if texture and (uv := at.get(f"TEXCOORD_{texture.uv_set}")) is not None:
                    colours[points] *= self._sample(texture.picture, _moved(uv, texture.transform))
            if "COLOR_0" in at:
                colours[points] *= at["COLOR_0"][:, :3].clip(0, 1)
        return colours

    def _sample(self, picture: Picture, uv: Array) -> Array:
        if picture not in self._texels:
            image = eight_bit(decode(picture.data, _TEXTURE_SIDE)).convert("RGB")
            self._texels[picture] = np.asarray(image.reduce(max(image.size) // _TEXTURE_SIDE or 1))
        texels = self._texels[picture]
        size = np.array(texels.shape[1::-1])
        column, row = np.minimum((np.nan_to_num(uv % 1) * size).astype(int), size - 1).T
        return (texels[row, column] / np.float32(255)) ** GAMMA


def _moved(uv: Array, transform: Json) -> Array:
    cos, sin = np.cos(transform.get("rotation", 0)), np.sin(transform.get("rotation", 0))
    turned = (uv * transform.get("scale", 1)) @ np.array([[cos, -sin], [sin, cos]])
    return turned + transform.get("offset", 0)
