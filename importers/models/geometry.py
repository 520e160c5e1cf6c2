"""Moving a scene's meshes into one space."""

from dataclasses import dataclass

import numpy as np

from .limits import check_complexity
from .scene import Array, Node, Primitive, Scene, Skin

_NEXT, _LAST = (1, 2, 0), (2, 0, 1)


@dataclass(eq=False)
class Part:
    """One primitive of one node, in world space."""

    node: Node
    primitive: Primitive


def unit(vectors: Array) -> Array:
    """Each vector at length 1. A zero vector stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)


def compose(translation: Array, rotation: Array, scale: Array) -> Array:
    """The 4x4 matrix of a translation, an (x, y, z, w) quaternion and a scale."""
    x, y, z, w = unit(rotation)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * scale
    matrix[:3, 3] = translation
    return matrix


def transformed(primitive: Primitive, matrix: Array) -> Primitive:
    """`primitive` under one matrix, or one for each vertex. Mirrored faces still face outward."""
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


def _skin_matrices(primitive: Primitive, skin: Skin, world: dict[Node, Array]) -> Array:
    """Each vertex's matrix, with the joints where the file leaves them."""
    joints = (
        np.array([world.get(joint, joint.matrix) for joint in skin.joints]) @ skin.inverse_binds
    )
    blended = np.zeros((len(primitive.positions), 4, 4))
    for name, indices in primitive.attributes.items():
        if name.startswith("JOINTS_"):
            weights = primitive.attributes[name.replace("JOINTS", "WEIGHTS")]
            for column in range(4):
                blended += joints[indices[:, column]] * weights[:, column, None, None]
    blended[blended[:, 3, 3] <= 0] = joints[0]
    return blended / blended[:, 3:, 3:]


def world_parts(scene: Scene) -> list[Part]:
    """Every instance of every primitive, skinned ones in their rest pose."""
    world = scene.world_matrices()
    used = [(node, primitive) for node in world for primitive in node.primitives]
    # Counting vertices too stops many instances of a mesh that uses few of its own.
    check_complexity(sum(max(len(p.triangles), len(p.positions) // 3) for _, p in used), len(used))
    parts = []
    with np.errstate(all="ignore"):
        for node, primitive in used:
            matrix = world[node]
            if node.skin and "JOINTS_0" in primitive.attributes:
                matrix = _skin_matrices(primitive, node.skin, world)
            placed = transformed(primitive, matrix)
            in_range = np.abs(placed.positions).max(axis=1) < 1e15
            if not in_range.all():
                scene.warnings.append(f"{node.label}: left out faces whose corners are not numbers")
                placed = placed.subset(in_range[placed.triangles].all(axis=1))
            # Exporters hide a node by scaling it to nothing.
            if len(placed.triangles) and (placed.positions != placed.positions[0]).any():
                parts.append(Part(node, placed))
    return parts
