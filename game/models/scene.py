"""The nodes that the game spawns for a model, with their names and places."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ...base.geometry import vectors as v
from ...base.geometry.vectors import Vec3
from .gltf import Gltf, Node
from .gltf_structure import light_index, lights_of


class Frame(NamedTuple):
    """An affine transform, as its axes and origin."""

    x: Vec3 = v.LEFT
    y: Vec3 = v.UP
    z: Vec3 = v.FORWARD
    origin: Vec3 = v.ZERO

    def direction(self, local: Vec3) -> Vec3:
        partial = v.add_scaled(v.scale(self.x, local[0]), self.y, local[1])
        return v.add_scaled(partial, self.z, local[2])

    def point(self, local: Vec3) -> Vec3:
        return v.add(self.origin, self.direction(local))

    def then(self, child: "Frame") -> "Frame":
        x, y, z = map(self.direction, child[:3])
        return Frame(x, y, z, self.point(child.origin))


class Placed(NamedTuple):
    """A node of scene 0, with its own frame and its parent's in the model's space."""

    node: Node
    name: str
    depth: int
    parent: Frame
    frame: Frame


def frame_of(translation: Vec3, rotation: v.Quat, scale: Vec3) -> Frame:
    axes = zip(Frame()[:3], scale, strict=True)
    x, y, z = (v.scale(v.rotate(rotation, axis), size) for axis, size in axes)
    return Frame(x, y, z, translation)


def _local_frame(node: Node) -> Frame:
    if m := node.matrix:
        return Frame(*((m[n], m[n + 1], m[n + 2]) for n in (0, 4, 8, 12)))
    return frame_of(
        node.translation or v.ZERO, node.rotation or v.IDENTITY, node.scale or (1, 1, 1)
    )


def scene_nodes(gltf: Gltf) -> list[Placed]:
    """Scene 0 in depth-first order, so that each node is followed by its descendants."""
    placed: list[Placed] = []
    pending = [(index, 0, Frame()) for scene in gltf.scenes[:1] for index in reversed(scene.nodes)]
    while pending:
        index, depth, parent = pending.pop()
        node = gltf.nodes[index]
        frame = parent.then(_local_frame(node))
        name = f"GltfNode{index}" if node.name is None else node.name
        placed.append(Placed(node, name, depth, parent, frame))
        pending += [(child, depth + 1, frame) for child in reversed(node.children or ())]
    return placed


def spawned_names(gltf: Gltf, placed: list[Placed]) -> dict[str, list[tuple[str, int]]]:
    """For each name, what has it ("node", "mesh" or "light") and at which item of `placed`."""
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


def subtree_centre(gltf: Gltf, placed: list[Placed], index: int) -> Vec3 | None:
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
            corners += [item.frame.point((x, y, z)) for x, y, z in box]
    return v.lerp(*v.bounds(corners), 0.5) if corners else None
