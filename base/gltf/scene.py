"""A model with all its data decoded, whatever file it came from. Conventions are glTF's."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..geometry.transforms import Array, assemble, unit

_NEXT, _LAST = (1, 2, 0), (2, 0, 1)
Json = dict[str, Any]

HALF_TURN = np.diag([-1.0, 1, -1, 1])
"""About Y. It is the one rotation that a written node can have."""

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
    """A triangle mesh of one material. Triangles wind anticlockwise when seen from outside."""

    attributes: dict[str, Array]
    """One row per vertex, by glTF attribute name. All are floats but `JOINTS_n`."""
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

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> "Primitive":
        return transformed(self, assemble(np.eye(3), (x, y, z)))

    def turned(self, axis: str, degrees: float) -> "Primitive":
        """Rotated about the axis `x`, `y` or `z` through the origin."""
        a, b = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        rotation = np.eye(4)
        rotation[[a, a, b, b], [a, b, a, b]] = cos, -sin, sin, cos
        return transformed(self, rotation)

    def on_both_sides(self) -> "Primitive":
        """Joined with its mirror image in X."""
        return joined([self, transformed(self, np.diag([-1.0, 1, 1, 1]))])


def joined(primitives: Sequence[Primitive], material: Material | None = None) -> Primitive:
    """Primitives that have the same attributes, as one."""
    starts = np.cumsum([0] + [len(each.positions) for each in primitives])
    triangles = np.vstack([p.triangles + n for p, n in zip(primitives, starts, strict=False)])
    names = primitives[0].attributes
    attributes = {name: np.vstack([p.attributes[name] for p in primitives]) for name in names}
    return Primitive(attributes, triangles, material)


def transformed(primitive: Primitive, matrix: Array) -> Primitive:
    """`primitive` moved by a matrix, or by one for each vertex. Mirrored faces face outward."""
    linear = matrix[..., :3, :3]
    b, c = linear.take(_NEXT, -2), linear.take(_LAST, -2)
    cofactors = b.take(_NEXT, -1) * c.take(_LAST, -1) - b.take(_LAST, -1) * c.take(_NEXT, -1)
    mirrored = bool(np.vdot(linear, cofactors) < 0)
    sign = -1.0 if mirrored else 1.0

    def apply(by: Array, vectors: Array) -> Array:
        return vectors @ by.T if by.ndim == 2 else np.einsum("nij,nj->ni", by, vectors)

    attributes = dict(primitive.attributes)
    attributes["POSITION"] = apply(linear, primitive.positions) + matrix[..., :3, 3]
    if "NORMAL" in attributes:
        attributes["NORMAL"] = unit(apply(sign * cofactors, attributes["NORMAL"]))
    if (tangents := attributes.get("TANGENT")) is not None:
        along = unit(apply(linear, tangents[:, :3]))
        attributes["TANGENT"] = np.column_stack([along, sign * tangents[:, 3]])
    triangles = primitive.triangles[:, ::-1] if mirrored else primitive.triangles
    return Primitive(attributes, triangles, primitive.material)


@dataclass(eq=False)
class Skin:
    joints: list["SceneNode"]
    inverse_binds: Array


@dataclass(eq=False)
class SceneNode:
    name: str
    matrix: Array
    """4x4, from this node's space to its parent's."""
    primitives: list[Primitive] = field(default_factory=list)
    children: list["SceneNode"] = field(default_factory=list, repr=False)
    parent: "SceneNode | None" = field(default=None, repr=False)
    skin: Skin | None = field(default=None, repr=False)
    extras: Any = None
    index: int = 0
    """Its number in the file, which is how people can point at a node with no name."""
    mesh_name: str = ""

    @property
    def label(self) -> str:
        return self.name or f"#{self.index}"

    def adopt(self, child: "SceneNode") -> None:
        child.parent = self
        self.children.append(child)

    def turned_round(self) -> "SceneNode":
        """A leaf that looks the same, with its own axes turned half round about Y.

        The game spins a wheel's node backwards about its X, so this makes it roll forwards.
        """
        primitives = [transformed(primitive, HALF_TURN) for primitive in self.primitives]
        return replace(self, matrix=self.matrix @ HALF_TURN, primitives=primitives)

    def descendants(self) -> list["SceneNode"]:
        """This node and all below it, parents first."""
        found: list[SceneNode] = [self]
        for node in found:
            found.extend(node.children)
        return found

    def ancestors(self, levels: int = 16) -> list["SceneNode"]:
        """This node and the nearest above it."""
        found: list[SceneNode] = [self]
        while (parent := found[-1].parent) and len(found) < levels:
            found.append(parent)
        return found


@dataclass
class Scene:
    """A tree of nodes, with what the file says of its units, axes and author."""

    roots: list[SceneNode]
    credit: Json = field(default_factory=dict)
    """`copyright` and `extras` of glTF's asset."""
    unit_m: float | None = None
    """The length of one unit, where the format states it."""
    up: Array | None = None
    """Where the format says that up is."""
    warnings: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """The kinds of thing in the file that a scene has no place for, such as cameras."""

    def nodes(self) -> list[SceneNode]:
        return [node for root in self.roots for node in root.descendants()]

    def world_matrices(self) -> dict[SceneNode, Array]:
        world: dict[SceneNode, Array] = {}
        for node in self.nodes():
            world[node] = world[node.parent] @ node.matrix if node.parent else node.matrix
        return world
