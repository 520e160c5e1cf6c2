"""Walking a glTF document's nodes. It needs no numpy, which `check` does not load."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..geometry.vectors import IDENTITY, NO_TRANSFORM, ZERO, Affine, affine_from
from .schema import Gltf, GltfNode


@dataclass(eq=False, slots=True)
class PlacedNode:
    """A node as a walk reaches it."""

    node: GltfNode
    index: int
    parent: "PlacedNode | None"
    depth: int
    transform: Affine
    """From the node's space to the space that the walk began in."""

    @property
    def name(self) -> str:
        """The node's name, or the one that Bevy gives a node without any."""
        return f"GltfNode{self.index}" if self.node.name is None else self.node.name

    def is_within(self, name: str) -> bool:
        """Whether the file gives that name to this node or to one above it."""
        return self.node.name == name or bool(self.parent and self.parent.is_within(name))


def local_transform(node: GltfNode) -> Affine:
    if m := node.matrix:
        return Affine(*((m[n], m[n + 1], m[n + 2]) for n in (0, 4, 8, 12)))
    return affine_from(node.translation or ZERO, node.rotation or IDENTITY, node.scale or (1, 1, 1))


def walk(gltf: Gltf, roots: Sequence[int], start: Affine = NO_TRANSFORM) -> Iterator[PlacedNode]:
    """The nodes depth first, in the file's order. A node with two parents is visited twice."""
    waiting: list[tuple[int, PlacedNode | None]] = [(index, None) for index in reversed(roots)]
    while waiting:
        index, parent = waiting.pop()
        node = gltf.nodes[index]
        depth, above = (parent.depth + 1, parent.transform) if parent else (0, start)
        yield (placed := PlacedNode(node, index, parent, depth, above.then(local_transform(node))))
        waiting += [(child, placed) for child in reversed(node.children or ())]
