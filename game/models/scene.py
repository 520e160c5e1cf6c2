"""The nodes that the game spawns for a model, with their names and places."""

from collections.abc import Iterator
from itertools import product

from ...base.geometry import vectors as v
from ...base.geometry.vectors import Vec3
from ...base.gltf.nodes import PlacedNode, walk
from ...base.gltf.schema import Gltf
from .gltf_structure import light_index, lights_of


def scene_nodes(gltf: Gltf) -> list[PlacedNode]:
    """Scene 0 in depth-first order, so that each node is followed by its descendants."""
    return list(walk(gltf, gltf.scenes[0].nodes if gltf.scenes else ()))


def spawned_names(gltf: Gltf, placed: list[PlacedNode]) -> dict[str, list[tuple[str, int]]]:
    """For each name, its owners: the kind ("node", "mesh" or "light") and index in `placed`."""
    primitives = [list(_primitive_names(gltf, index)) for index in range(len(gltf.meshes))]
    lights = lights_of(gltf)
    names: dict[str, list[tuple[str, int]]] = {}
    for n, item in enumerate(placed):
        names.setdefault(item.name, []).append(("node", n))
        for name in primitives[item.node.mesh] if item.node.mesh is not None else ():
            names.setdefault(name, []).append(("mesh", n))
        if (light := light_index(item.node)) is not None and (name := lights[light].name):
            names.setdefault(name, []).append(("light", n))
    return names


def _primitive_names(gltf: Gltf, index: int) -> Iterator[str]:
    mesh = gltf.meshes[index]
    for primitive in mesh.primitives:
        material = None if primitive.material is None else gltf.materials[primitive.material].name
        yield (mesh.name or "Mesh") + ("" if material is None else f".{material}")


def subtree_centre(gltf: Gltf, placed: list[PlacedNode], index: int) -> Vec3 | None:
    """The middle of the box around a node's meshes and its descendants'; None without any."""
    corners = []
    for n, item in enumerate(placed[index:]):
        if n and item.depth <= placed[index].depth:
            break
        for primitive in (
            gltf.meshes[item.node.mesh].primitives if item.node.mesh is not None else ()
        ):
            accessor = gltf.accessors[primitive.attributes["POSITION"]]
            box = product(*zip(accessor.min, accessor.max, strict=True))
            corners += [item.transform.point((x, y, z)) for x, y, z in box]
    return v.lerp(*v.bounds(corners), 0.5) if corners else None
