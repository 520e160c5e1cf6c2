"""Moving a scene's meshes into one space."""

from dataclasses import dataclass

import numpy as np

from ..geometry.transforms import Array
from .limits import check_complexity
from .scene import Primitive, Scene, SceneNode, Skin, transformed


@dataclass(eq=False)
class Part:
    """One primitive of one node, in world space."""

    node: SceneNode
    primitive: Primitive


def _skin_matrices(primitive: Primitive, skin: Skin, world: dict[SceneNode, Array]) -> Array:
    """Each vertex's skinning matrix, for the joints' rest pose."""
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
