"""The names by which the game finds the parts of a loaded model."""

from collections import Counter

from .glb import Glb


def scene_names(glb: Glb) -> Counter[str]:
    """How many things in scene 0 carry each name. The loader names primitives too."""
    gltf = glb.gltf
    names = Counter[str]()
    pending = list(gltf.scenes[0].nodes) if gltf.scenes else []
    seen = set()
    while pending:
        index = pending.pop()
        if index in seen:
            continue
        seen.add(index)
        node = gltf.nodes[index]
        pending += node.children or ()
        names[f"GltfNode{index}" if node.name is None else node.name] += 1
        if node.mesh is not None:
            mesh = gltf.meshes[node.mesh]
            stem = "Mesh" if mesh.name is None else mesh.name
            for primitive in mesh.primitives:
                paint = None if primitive.material is None else gltf.materials[primitive.material]
                names[stem if paint is None or paint.name is None else f"{stem}.{paint.name}"] += 1
    return names
