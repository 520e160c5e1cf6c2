"""Renders a vehicle from four sides, for judging which end is its front."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....base.geometry.transforms import Array
from ....base.gltf.pictures import GAMMA
from ...models.raster import Painter, rasterise
from ...models.surface import Surface
from .discs import Disc
from .stance import Stance

_PIXELS = 96
SLICES = 24


def slice_of(z: Array) -> Array:
    """The lengthwise slice that each z, from -1 to 1, falls in."""
    return ((z + 1) * SLICES / 2).astype(int).clip(0, SLICES - 1)


@dataclass(frozen=True)
class RenderedView:
    """One rendered view, with a row for each covered pixel, in the stance's frame."""

    points: Array
    normals: Array
    colours: Array
    on_body: Array


class VehicleViews:
    """The views and measurements of a vehicle that the heading clues read."""

    def __init__(
        self,
        painter: Painter,
        surface: Surface,
        stance: Stance,
        body: Array,
        shown: Array,
        discs: list[Disc],
    ) -> None:
        self.surface, self.stance, self.body, self._painter = surface, stance, body, painter
        self._shown = np.flatnonzero(shown)
        self.discs = [disc for disc in discs if body[disc.triangles[0]]]
        self._vertices = stance.local(surface.vertices)
        points = stance.local(surface.points(self._shown))
        self.low, self.high = points.min(axis=0), points.max(axis=0)
        self.size = np.maximum(self.high - self.low, stance.radius / 100)
        self.axles = sorted(stance.axles, key=lambda axle: axle.middle @ stance.frame[2])
        self.top, self.side = self._look(1, 1), self._look(0, 1)
        self.ahead, self.behind = self._look(2, 1), self._look(2, -1)

    def place(self, points: Array) -> Array:
        """Scale points from the stance's frame so that the vehicle's box spans -1 to 1."""
        return 2 * (points - self.low) / self.size - 1

    @cached_property
    def roof_line(self) -> Array:
        """The height along the middle of the vehicle, from 0 to 1, for each slice."""
        x, y, z = self.place(self.top.points).T
        steps = slice_of(z)
        heights = [(y[(steps == step) & (np.abs(x) < 0.6)] + 1) / 2 for step in range(SLICES)]
        return np.array([np.percentile(step, 70) if len(step) else 0 for step in heights])

    @cached_property
    def steering_wheel(self) -> Disc | None:
        """A thin disc that is high, near the middle, and on an axis that leans fore and aft."""
        for disc in self.discs:
            x, y, _ = self.stance.frame @ disc.axis
            centre = self.stance.local(disc.centre)
            _, height, along = self.place(centre)
            within_reach = height > -0.4 and centre[1] < 0.85 * self.size[0] and abs(along) < 0.8
            sized = 0.05 < disc.radius / self.size[0] < 0.2 and disc.width < disc.radius
            if sized and within_reach and abs(x) < 0.1 and 0.1 < abs(y) < 0.95:
                return disc
        return None

    def _look(self, axis: int, sign: int) -> RenderedView:
        screen = (self.place(self._vertices) + 1) / 2 * _PIXELS
        screen = screen[:, [(axis + 1) % 3, (axis + 2) % 3, axis]] * (1, 1, -sign)
        raster = rasterise(screen, self.surface.triangles[self._shown], (_PIXELS, _PIXELS))
        faces = self._shown[raster.triangles]
        corners = self._vertices[self.surface.triangles[faces]]
        normals = self.surface.normals[faces] @ self.stance.frame.T
        return RenderedView(
            np.einsum("ij,ijk->ik", raster.weights, corners),
            normals * np.sign(sign * normals[:, [axis]]),
            self._painter.colours(faces, raster.weights) ** (1 / GAMMA),
            self.body[faces],
        )
