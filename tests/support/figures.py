"""Where the game would draw a model's nodes, worked out from a mod's graphics commands alone."""

import numpy as np
from scipy.spatial.transform import Rotation

from .gltf_files import GltfFile


def matrix(position=(0, 0, 0), rotation=(0, 0, 0, 1), scale=(1, 1, 1)):
    result = np.eye(4)
    result[:3, :3], result[:3, 3] = Rotation.from_quat(rotation).as_matrix() * scale, position
    return result


def node_matrices(folder, mesh):
    """Each node's matrix in the frame of its body, by name. `mesh` is from `game.describe`."""
    nodes = GltfFile.parse((folder / mesh["path"]).read_bytes()).json["nodes"]
    children = {child for node in nodes for child in node.get("children", ())}
    root = matrix(mesh["position"], mesh["rotation"], mesh["scale"])
    waiting, found = [(n, root) for n in range(len(nodes)) if n not in children], {}
    for index, parent in waiting:
        node = nodes[index]
        local = matrix(
            node.get("translation", (0, 0, 0)),
            node.get("rotation", (0, 0, 0, 1)),
            node.get("scale", 1),
        )
        if "matrix" in node:
            local = np.reshape(node["matrix"], (4, 4)).T
        if moved := mesh["nodes"].get(node.get("name")):
            local[:3, :3] = matrix(rotation=moved["rotation"])[:3, :3] @ local[:3, :3]
            local[:3, 3] += moved["position"]
        found[node.get("name")] = world = parent @ local
        waiting += [(child, world) for child in node.get("children", ())]
    return found
