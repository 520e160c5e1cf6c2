"""A template's model: named nodes of solids in plain colours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...base.geometry.transforms import assemble
from ...base.geometry.vectors import ZERO, Vec3
from ...base.gltf.builders import smooth_normals
from ...base.gltf.scene import PBR, Material, Primitive, SceneNode, joined
from ...base.gltf.writer import write_glb


@dataclass(frozen=True)
class Paint:
    name: str
    colour: Vec3
    """Linear RGB."""
    roughness: float = 0.5
    metallic: float = 0.0

    @cached_property
    def material(self) -> Material:
        pbr = {"roughnessFactor": self.roughness, "metallicFactor": self.metallic}
        return Material({"name": self.name, PBR: {"baseColorFactor": [*self.colour, 1.0], **pbr}})

    def applied_to(self, solid: Primitive) -> Primitive:
        attributes = {"POSITION": solid.positions, "NORMAL": smooth_normals(solid)}
        # Rounded, because the last bits of sines differ between machines, and peers compare bytes.
        rounded = {name: rows.round(5) + 0.0 for name, rows in attributes.items()}
        return Primitive(rounded, solid.triangles, self.material)


def painted_node(
    name: str, solids: Mapping[Paint, Sequence[Primitive]], position: Vec3 = ZERO
) -> SceneNode:
    """A node whose solids are relative to `position`, which is also its pivot."""
    primitives = [paint.applied_to(joined(pieces)) for paint, pieces in solids.items()]
    return SceneNode(name, assemble(np.eye(3), position), primitives, mesh_name=f"{name}_mesh")


def painted_glb(nodes: Sequence[SceneNode]) -> bytes:
    return write_glb(nodes, {"generator": "skatemod"})
