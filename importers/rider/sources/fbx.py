"""The skins and animations of an FBX file, which ufbx reads and evaluates.

Its binding crashes when it frees an object, so it only runs in a worker, which frees none.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from importlib.util import find_spec
from typing import Any, TypeVar

import numpy as np

from ....base.errors import SkatemodError
from ....base.geometry.transforms import Array, assemble, from_quaternions
from ....base.gltf.limits import CorruptModel
from ....base.models.native import run_decoder
from .rig import SourceAnimation, SourceRig

_T = TypeVar("_T")
_never_freed: list[object] = []


def read_fbx_rig(name: str, data: bytes) -> SourceRig:
    if find_spec("ufbx") is None:
        raise SkatemodError(
            f"cannot read the animation in {name}: the FBX reader, ufbx, is not installed",
            "open the file in Blender and export a GLB, or install skatemod on Python 3.13: ufbx "
            "has no wheel for Windows with Python 3.14",
        )
    return run_decoder("FBX", _describe, name, data)


def _kept(objects: Iterable[_T]) -> list[_T]:
    items = list(objects)
    _never_freed.extend([objects, items])
    return items


def _load(data: bytes) -> Any:
    import ufbx

    scene = ufbx.load_memory(
        data,
        ignore_geometry=True,
        ignore_embedded=True,
        file_format=ufbx.FileFormat.FBX,
        # FBX has ways of inheriting scale that a plain product of matrices lacks.
        inherit_mode_handling=ufbx.InheritModeHandling.HELPER_NODES,
    )
    return _kept([scene])[0]


def _matrix(columns: Sequence[Sequence[float]]) -> Array:
    return assemble(np.transpose(columns[:3]), columns[3])


def _describe(name: str, data: bytes) -> SourceRig:
    scene = _load(data)
    nodes = _kept(scene.nodes)
    skins = [
        {c.bone_node.typed_id: _matrix(c.bind_to_world) for c in _kept(s.clusters) if c.bone_node}
        for s in _kept(scene.skin_deformers)
    ]
    takes = [
        SourceAnimation(
            stack.name or f"animation {number + 1}",
            max(stack.time_end - stack.time_begin, 0.0),
            partial(run_decoder, "FBX", _sample, data, number),
        )
        for number, stack in enumerate(_kept(scene.anim_stacks))
        if any(len(layer.anim_props) for layer in _kept(stack.layers))
    ]
    axis, negative = divmod(int(scene.settings.axes.up), 2)
    return SourceRig(
        name,
        [node.name for node in nodes],
        [node.parent.typed_id if node.parent else -1 for node in nodes],
        np.array([_matrix(node.node_to_parent) for node in nodes]),
        [skin for skin in skins if skin],
        takes,
        np.eye(3)[axis if axis < 3 else 1] * (-1 if negative else 1),
        scene.settings.unit_meters,
    )


def _sample(data: bytes, take: int, nodes: Sequence[int], times: Array) -> Array:
    import ufbx

    scene = _load(data)
    stack, all_nodes = _kept(scene.anim_stacks)[take], _kept(scene.nodes)
    (animation,) = _kept([stack.anim])
    rows = np.array(
        [
            [
                [n for part in ufbx.evaluate_transform(animation, all_nodes[node], t) for n in part]
                for node in nodes
            ]
            for t in (stack.time_begin + times).tolist()
        ]
    )
    translations, rotations, scales = np.split(rows, [3, 7], axis=-1)
    if not (np.isfinite(rows).all() and rotations.any(axis=-1).all()):
        raise CorruptModel("its animation has a key that is not a number")
    return assemble(from_quaternions(rotations) * scales[..., None, :], translations)
