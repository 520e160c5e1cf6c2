"""A mod's GLB as nodes, with its wheels and overridden nodes moving as in the game."""

import posixpath
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from ...base.errors import SkatemodError
from ...base.geometry.vectors import IDENTITY, ZERO
from ...game.errors import Refusal
from ...game.limits import GLB_BYTES
from ...game.models.glb import parse_glb
from ...game.models.scene_load import load_problems
from ...game.package.files import PackageFiles
from ...game.problems import raise_first
from ...importers.models.download import Download
from ...importers.models.gltf.document import Document
from ...importers.models.gltf.reader import read_gltf
from ...importers.models.limits import CorruptModel
from ...importers.models.scene import Array, Node
from ...sim.recording.frame import ABSOLUTE, NO_OVERRIDE
from ...sim.recording.replay import RecordedActor
from .keys import Keys, about, blendable, finite, multiplied, ramps
from .node import ReplayNode

_PLACEMENT = ("translation", "rotation", "scale")


class _PackageDownload(Download):
    """Lets the importers' glTF reader see a mod's files, and only by their exact paths."""

    def __init__(self, files: PackageFiles) -> None:
        super().__init__(Path())
        self._files = files

    def read(self, name: str) -> bytes:
        return self._files.read(name, GLB_BYTES)

    def find(self, reference: str, beside: str, suffixes: Sequence[str] = ()) -> str | None:
        name = posixpath.normpath(posixpath.join(posixpath.dirname(beside), reference))
        return name if name in self._files else None


def load_model(files: PackageFiles, path: str) -> ReplayNode:
    """Scene 0 at rest, with the names that the game gives. Raises `SkatemodError`."""
    download = _PackageDownload(files)
    try:
        glb = parse_glb(download.read(path), path)
        raise_first(load_problems(glb, path))
        with np.errstate(all="ignore"):
            document = Document(download, path)
            document.gltf.scene = 0
            roots = read_gltf(document).roots
    except (Refusal, CorruptModel) as fault:
        raise SkatemodError(str(fault)) from fault

    model = ReplayNode(path)
    waiting = [(root, model) for root in roots]
    for loaded, parent in waiting:
        source = glb.gltf.nodes[loaded.index]
        node = ReplayNode(
            f"GltfNode{loaded.index}" if source.name is None else source.name, _rest(loaded)
        )
        mesh = "Mesh" if source.mesh is None else glb.gltf.meshes[source.mesh].name or "Mesh"
        for primitive in loaded.primitives:
            material = primitive.material.name if primitive.material else ""
            name = f"{mesh}.{material}" if material else mesh
            node.children.append(ReplayNode(name, primitives=[primitive]))
        parent.children.append(node)
        waiting += [(child, node) for child in loaded.children]
    return model


def _rest(node: Node) -> dict[str, Keys]:
    matrix = finite(node.matrix)
    axes = matrix[:3, :3]
    scale = np.linalg.norm(axes, axis=0) * (-1 if np.linalg.det(axes) < 0 else 1, 1, 1)
    turned = scale.all() and np.linalg.det(axes / scale) > 1e-6
    rotation = Rotation.from_matrix(axes / scale).as_quat() if turned else IDENTITY
    values = (matrix[:3, 3], rotation, scale)
    return dict(zip(_PLACEMENT, map(Keys.constant, values), strict=True))


def posed_copy(model: ReplayNode, actor: RecordedActor, stride: int) -> list[ReplayNode]:
    """The model's root nodes, moving as `actor` says."""
    top = replace(model)
    copies = [top]
    for node in copies:
        node.children = [replace(child, channels=dict(child.channels)) for child in node.children]
        copies += node.children
    for node in copies[1:]:
        if node.name in actor.wheels:
            keys = ramps(actor.wheels[node.name], stride)
            _move(node, keys, _as_wheel(_rest_values(node), keys.values))
        elif node.name in actor.overrides:
            keys = ramps(actor.overrides[node.name], stride, before=NO_OVERRIDE)
            _move(node, keys, _overridden(_rest_values(node), keys.values))
    return top.children


def _rest_values(node: ReplayNode) -> list[Array]:
    defaults = zip(_PLACEMENT, (ZERO, IDENTITY, (1, 1, 1)), strict=True)
    return [node.channels.get(name, Keys.constant(rest)).values for name, rest in defaults]


def _as_wheel(rest: list[Array], values: Array) -> list[Array]:
    lift, steering, spin = values.T
    turn = multiplied(about(1, steering), about(0, -spin))
    return [rest[0] + lift[:, None] * (0, 1, 0), multiplied(rest[1], turn), rest[2]]


def _overridden(rest: list[Array], values: Array) -> list[Array]:
    position, rotation, scale, how = np.split(values, (3, 7, 10), axis=1)
    relative = (rest[0] + position, multiplied(rotation, rest[1]), rest[2] * scale)
    pairs = zip((position, rotation, scale), relative, strict=True)
    return [np.where(how == ABSOLUTE, given, composed) for given, composed in pairs]


def _move(node: ReplayNode, keys: Keys, placement: list[Array]) -> None:
    placement[1] = blendable(placement[1])
    node.channels = dict(zip(_PLACEMENT, map(keys.with_values, placement), strict=True))
