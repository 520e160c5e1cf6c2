"""Collider shapes from a mod's GLB files, each worked out once."""

from functools import lru_cache
from typing import Any

import numpy as np

from ....base.geometry.shapes import Compound, Hull, TriangleMesh
from ....base.geometry.vectors import Vec3
from ....game.errors import Refusal
from ....game.models.colliders import mesh_hull, model_triangles
from ....game.models.geometry import PackagedModel
from ....game.problems import FileRefusal
from ...core.host import Host
from ...physics.rapier.hulls import decompose
from ...physics.specs import PhysicsError

_APPROXIMATE_PARTS = (
    "a model collider is cut into convex parts with Rapier's default settings, so resolution and "
    "concavity have no effect and its outline differs a little from the game's"
)


class ModelShapes:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.hull = lru_cache(maxsize=256)(self._hull)
        self._compound = lru_cache(maxsize=64)(self._cook)

    def compound(self, mod: str, path: str, name: str, options: dict[str, Any]) -> Compound:
        shape = self._compound(mod, path, name, options["scale"], options["max_hulls"])
        self._host.reporter.approximate(_APPROXIMATE_PARTS)
        return shape

    def _hull(self, mod: str, path: str, name: str) -> Hull:
        return mesh_hull(self._scene(mod, path, "GLB", f"GLB load {path}"), name)

    def _cook(self, mod: str, path: str, name: str, scale: Vec3, most_parts: int) -> Compound:
        mesh = model_triangles(self._scene(mod, path, "model GLB", "render GLB"), name, scale)
        try:
            return _decomposed(mesh.vertices.tobytes(), mesh.triangles.tobytes(), most_parts)
        except PhysicsError:
            raise Refusal(
                "render-model convex decomposition failed", "use a closed mesh that has volume"
            ) from None

    def _scene(self, mod: str, path: str, noun: str, unreadable: str) -> PackagedModel:
        """Open a model. `noun` and `unreadable` go into the game's two error texts."""
        try:
            return PackagedModel(self._host.packages[mod].files, path)
        except FileRefusal as refusal:
            if refusal.problem.code == "file-too-large":
                raise Refusal(f"{noun} exceeds 64 MiB", refusal.help) from None
            if refusal.problem.code.startswith("model-"):
                raise Refusal(f"{unreadable}: {refusal.text}", refusal.help) from None
            raise


@lru_cache(maxsize=16)
def _decomposed(vertices: bytes, triangles: bytes, most_parts: int) -> Compound:
    """The convex parts of a mesh, cached across games because this can take seconds."""
    mesh = TriangleMesh(
        np.frombuffer(vertices, np.float32).reshape(-1, 3),
        np.frombuffer(triangles, np.uint32).reshape(-1, 3),
    )
    return decompose(mesh, most_parts)
