"""A mod's GLB as nodes, with its wheels and overridden nodes moving as in the game."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from ...base.errors import SkatemodError
from ...base.geometry.transforms import (
    Array,
    axis_quaternions,
    continuous_quaternions,
    quaternion_product,
)
from ...base.geometry.vectors import IDENTITY, ZERO
from ...base.gltf.limits import CorruptModel
from ...base.gltf.reader import read_gltf
from ...base.gltf.scene import SceneNode
from ...game.errors import Refusal
from ...game.models.geometry import PackagedModel
from ...game.models.scene_load import load_problems
from ...game.package.files import PackageFiles
from ...game.problems import raise_first
from ...sim.recording.frame import ABSOLUTE, NO_OVERRIDE
from ...sim.recording.replay import RecordedActor
from .keys import Keys, finite, ramps
from .node import ReplayNode

PLACEMENT = ("translation", "rotation", "scale")


def load_model(files: PackageFiles, path: str) -> ReplayNode:
    """Scene 0 at rest, with the names that the game gives. Raises `SkatemodError`."""
    try:
        document = PackagedModel(files, path)
        raise_first(load_problems(document.glb, path))
        with np.errstate(all="ignore"):
            roots = read_gltf(document, scene_index=0).roots
    except (Refusal, CorruptModel) as fault:
        raise SkatemodError(str(fault)) from fault

    model = ReplayNode(path)
    waiting = [(root, model) for root in roots]
    for loaded, parent in waiting:
        source = document.gltf.nodes[loaded.index]
        node = ReplayNode(
            f"GltfNode{loaded.index}" if source.name is None else source.name, _rest(loaded)
        )
        mesh = "Mesh" if source.mesh is None else document.gltf.meshes[source.mesh].name or "Mesh"
        for primitive in loaded.primitives:
            material = primitive.material.name if primitive.material else ""
            name = f"{mesh}.{material}" if material else mesh
            node.children.append(ReplayNode(name, primitives=[primitive]))
        parent.children.append(node)
        waiting += [(child, node) for child in loaded.children]
    return model


def _rest(node: SceneNode) -> dict[str, Keys]:
    matrix = finite(node.matrix)
    axes = matrix[:3, :3]
    scale = np.linalg.norm(axes, axis=0) * (-1 if np.linalg.det(axes) < 0 else 1, 1, 1)
    turned = scale.all() and np.linalg.det(axes / scale) > 1e-6
    rotation = Rotation.from_matrix(axes / scale).as_quat() if turned else IDENTITY
    values = (matrix[:3, 3], rotation, scale)
    return dict(zip(PLACEMENT, map(Keys.constant, values), strict=True))


def copy_of_nodes(model: ReplayNode) -> list[ReplayNode]:
    """The model's root nodes, copied so that they can move. The geometry is shared."""
    top = replace(model)
    copies = [top]
    for node in copies:
        node.children = [replace(child, channels=dict(child.channels)) for child in node.children]
        copies += node.children
    return top.children


def move_parts(model: ReplayNode, actor: RecordedActor, stride: int) -> None:
    """Give the wheels and the overridden nodes below `model` their keyframes."""
    for node in list(model.walk())[1:]:
        if node.name in actor.wheels:
            keys = ramps(actor.wheels[node.name], stride)
            _move(node, keys, as_wheels(rest_placement(node)[None], keys.values))
        elif node.name in actor.overrides:
            keys = ramps(actor.overrides[node.name], stride, before=NO_OVERRIDE)
            _move(node, keys, overridden(rest_placement(node)[None], keys.values))


def rest_placement(node: ReplayNode) -> Array:
    """A node's position, rotation and scale as ten numbers."""
    defaults = zip(PLACEMENT, (ZERO, IDENTITY, (1, 1, 1)), strict=True)
    channels = node.channels
    return np.hstack(
        [channels[name].values[0] if name in channels else at for name, at in defaults]
    )


def as_wheels(rest: Array, wheels: Array) -> list[Array]:
    """The positions, rotations and scales that rows of `Actor.wheels` give to rest placements."""
    lift, steering, spin = wheels.T
    turn = quaternion_product(axis_quaternions(1, steering), axis_quaternions(0, -spin))
    position = rest[:, :3] + lift[:, None] * (0, 1, 0)
    return [position, quaternion_product(rest[:, 3:7], turn), rest[:, 7:]]


def overridden(rest: Array, overrides: Array) -> list[Array]:
    """As `as_wheels`, for rows of `Actor.overrides`."""
    given = position, rotation, scale = overrides[:, :3], overrides[:, 3:7], overrides[:, 7:10]
    turned = quaternion_product(rotation, rest[:, 3:7])
    pairs = zip(given, (rest[:, :3] + position, turned, rest[:, 7:] * scale), strict=True)
    return [np.where(overrides[:, 10:] == ABSOLUTE, own, composed) for own, composed in pairs]


def _move(node: ReplayNode, keys: Keys, placement: list[Array]) -> None:
    placement[1] = continuous_quaternions(placement[1])
    node.channels = dict(zip(PLACEMENT, map(keys.with_values, placement), strict=True))
