"""A model with all its data decoded, whatever file it came from. Conventions are glTF's."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Json = dict[str, Any]

POINTS_AND_LINES = "points and lines are left out"
"""A warning: a scene has only triangles."""


@dataclass(eq=False)
class Picture:
    """An encoded image: PNG or JPEG, which are what the game decodes."""

    name: str
    data: bytes
    mime_type: str


@dataclass(eq=False)
class Texture:
    picture: Picture
    sampler: Json = field(default_factory=dict)
    usage: Json = field(default_factory=dict)
    """The rest of glTF's textureInfo: `texCoord`, `scale`, `strength`, `extensions`."""

    @property
    def transform(self) -> Json:
        return self.usage.get("extensions", {}).get("KHR_texture_transform", {})

    @property
    def uv_set(self) -> int:
        return self.transform.get("texCoord", self.usage.get("texCoord", 0))


Slot = tuple[str, ...]
"""Where a texture sits in a material's JSON."""

PBR = "pbrMetallicRoughness"
BASE_COLOUR: Slot = (PBR, "baseColorTexture")


@dataclass(eq=False)
class Material:
    json: Json
    """glTF's material, without its textures."""
    textures: dict[Slot, Texture] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.json.get("name", "")

    @property
    def base_colour(self) -> list[float]:
        return self.json.get(PBR, {}).get("baseColorFactor", [1.0, 1.0, 1.0, 1.0])


@dataclass(eq=False)
class Primitive:
    attributes: dict[str, Array]
    """One row per vertex, by glTF attribute name. All are float32 but `JOINTS_n`."""
    triangles: Array
    material: Material | None = None

    @property
    def positions(self) -> Array:
        return self.attributes["POSITION"]

    def subset(self, chosen: Array) -> "Primitive":
        """The chosen triangles, with only the vertices that they use."""
        triangles = self.triangles[chosen]
        used = np.zeros(len(self.positions), bool)
        used[triangles] = True
        attributes = {name: rows[used] for name, rows in self.attributes.items()}
        return Primitive(attributes, (np.cumsum(used) - 1)[triangles], self.material)


@dataclass(eq=False)
class Skin:
    joints: list["Node"]
    inverse_binds: Array


@dataclass(eq=False)
class Node:
    name: str
    matrix: Array
    """4x4, from this node's space to its parent's."""
    primitives: list[Primitive] = field(default_factory=list)
    children: list["Node"] = field(default_factory=list, repr=False)
    parent: "Node | None" = field(default=None, repr=False)
    skin: Skin | None = field(default=None, repr=False)
    extras: Any = None
    index: int = 0
    """Its number in the file, which is how people can point at a node with no name."""

    @property
    def label(self) -> str:
        return self.name or f"#{self.index}"

    def adopt(self, child: "Node") -> None:
        child.parent = self
        self.children.append(child)

    def descendants(self) -> list["Node"]:
        """This node and all below it, parents first."""
        found: list[Node] = [self]
        for node in found:
            found.extend(node.children)
        return found

    def ancestors(self, levels: int = 16) -> list["Node"]:
        """This node and the nearest above it."""
        found: list[Node] = [self]
        while (parent := found[-1].parent) and len(found) < levels:
            found.append(parent)
        return found


@dataclass
class Scene:
    roots: list[Node]
    credit: Json = field(default_factory=dict)
    """`copyright` and `extras` of glTF's asset."""
    unit_m: float | None = None
    """The length of one unit, where the format states it."""
    up: Array | None = None
    """Where the format says that up is."""
    warnings: list[str] = field(default_factory=list)

    def nodes(self) -> list[Node]:
        return [node for root in self.roots for node in root.descendants()]

    def world_matrices(self) -> dict[Node, Array]:
        world: dict[Node, Array] = {}
        for node in self.nodes():
            world[node] = world[node.parent] @ node.matrix if node.parent else node.matrix
        return world
