"""A glTF document's node hierarchy as a scene."""

from collections.abc import Iterable

import msgspec
import numpy as np
from msgspec.structs import replace

from ..geometry.transforms import Array, compose, matrix_of
from ..geometry.vectors import IDENTITY, unit_quat
from .document import GltfDocument, item, member
from .limits import CorruptModel, check_complexity
from .meshes import read_meshes
from .nodes import local_transform
from .scene import Scene, SceneNode, Skin
from .schema import Gltf, GltfNode, GltfSkin, Index


class _Instancing(msgspec.Struct):
    attributes: dict[str, Index]


def read_gltf(document: GltfDocument, scene_index: int | None = None) -> Scene:
    """The scene of that index, or else the file's default."""
    gltf = document.gltf
    credit = {"copyright": gltf.asset.copyright, "extras": gltf.asset.extras}
    scene = Scene([], {key: value for key, value in credit.items() if value}, 1.0)
    scene.up = np.array([0.0, 1.0, 0.0])
    chosen = (gltf.scene or 0) if scene_index is None else scene_index
    listed = item(gltf.scenes, chosen, "scene").nodes if gltf.scenes else range(len(gltf.nodes))
    nodes = _hierarchy(gltf, _reached(gltf, listed))
    scene.roots = _roots([item(nodes, index, "node") for index in listed])
    shown = [(node, gltf.nodes[node.index]) for node in scene.nodes()]
    uses = {
        node: (source.mesh, tuple(source.weights) if source.weights else None)
        for node, source in shown
        if source.mesh is not None
    }
    meshes = read_meshes(document, uses.values(), scene.warnings)
    scene.unread = _unread(document, [source for _, source in shown])
    skins = [_skin(document, skin, nodes) for skin in gltf.skins]
    for node, source in shown:
        if source.mesh is None:
            continue
        node.primitives = meshes[uses[node]]
        if source.skin is not None:
            node.skin = item(skins, source.skin, "skin")
            _check_joints(node, node.skin)
        if instancing := member(source.extensions, "EXT_mesh_gpu_instancing", _Instancing):
            _expand_instances(document, node, instancing)
    return scene


def _unread(document: GltfDocument, shown: list[GltfNode]) -> list[str]:
    gltf, json = document.gltf, document.json
    primitives = [
        p for node in shown if node.mesh is not None for p in gltf.meshes[node.mesh].primitives
    ]
    found = {
        "animations": json.get("animations"),
        "cameras": json.get("cameras"),
        "lights": any("KHR_lights_punctual" in (node.extensions or ()) for node in shown),
        "other scenes": gltf.scenes[1:],
        "material variants": "KHR_materials_variants" in str(json.get("extensionsUsed")),
        "morph targets": any(primitive.targets for primitive in primitives),
        "further colour layers": any("COLOR_1" in primitive.attributes for primitive in primitives),
    }
    return [what for what, present in found.items() if present]


def _local_matrix(node: GltfNode) -> Array:
    # Exporters round quaternions, which would scale the node a little.
    return matrix_of(local_transform(replace(node, rotation=unit_quat(node.rotation or IDENTITY))))


def _reached(gltf: Gltf, listed: Iterable[int]) -> set[int]:
    reached, waiting = set(), list(listed)
    while waiting:
        if (index := waiting.pop()) not in reached:
            reached.add(index)
            waiting += item(gltf.nodes, index, "node").children or ()
    return reached


def _hierarchy(gltf: Gltf, reached: set[int]) -> list[SceneNode]:
    """All nodes, linked. Where a node has two parents, one outside the scene is ignored."""
    check_complexity(0, len(gltf.nodes) // 4)
    nodes = [
        SceneNode(node.name or "", _local_matrix(node), extras=node.extras, index=index)
        for index, node in enumerate(gltf.nodes)
    ]
    for parent in sorted(nodes, key=lambda node: node.index not in reached):
        for index in dict.fromkeys(gltf.nodes[parent.index].children or ()):
            if not item(nodes, index, "node").parent:
                parent.adopt(nodes[index])
            elif parent.index in reached:
                raise CorruptModel(f"node {index} has two parents")
    if sum(len(node.descendants()) for node in nodes if not node.parent) < len(nodes):
        raise CorruptModel("a node is its own ancestor")
    return nodes


def _roots(listed: list[SceneNode]) -> list[SceneNode]:
    """The topmost ancestors of `listed`, as some exporters list a node that has a parent."""
    roots: list[SceneNode] = []
    seen: set[SceneNode] = set()
    for start in listed:
        node: SceneNode | None = start
        while node and node not in seen:
            seen.add(node)
            if not node.parent:
                roots.append(node)
            node = node.parent
    return roots


def _skin(document: GltfDocument, skin: GltfSkin, nodes: list[SceneNode]) -> Skin:
    joints = [item(nodes, index, "node") for index in skin.joints]
    if not joints:
        raise CorruptModel("a skin has no joints")
    if skin.inverse_bind_matrices is None:
        return Skin(joints, np.tile(np.eye(4), (len(joints), 1, 1)))
    matrices = document.floats(skin.inverse_bind_matrices, 16)
    if len(matrices) < len(joints):
        raise CorruptModel("a skin has more joints than bind matrices")
    return Skin(joints, matrices[: len(joints)].reshape(-1, 4, 4).transpose(0, 2, 1).astype(float))


def _check_joints(node: SceneNode, skin: Skin) -> None:
    for primitive in node.primitives:
        for name, rows in primitive.attributes.items():
            if name.startswith("JOINTS_") and ((rows < 0) | (rows >= len(skin.joints))).any():
                raise CorruptModel(f"node {node.index} uses a joint that its skin does not have")


def _expand_instances(document: GltfDocument, node: SceneNode, instancing: _Instancing) -> None:
    rest = {"TRANSLATION": [0.0] * 3, "ROTATION": [0.0, 0.0, 0.0, 1.0], "SCALE": [1.0] * 3}
    given = {
        name: document.floats(index, len(rest[name]))
        for name, index in instancing.attributes.items()
        if name in rest
    }
    count = min(map(len, given.values()), default=1)
    check_complexity(0, count)
    document.charge(count * 4096)
    for row in range(count):
        matrix = compose(*(given[name][row] if name in given else rest[name] for name in rest))
        node.adopt(SceneNode(f"{node.label}.{row}", matrix, node.primitives, index=node.index))
    node.primitives = []
