"""glTF meshes as plain triangles."""

import re
from collections.abc import Iterable, Sequence
from operator import itemgetter

import numpy as np

from ..geometry.transforms import Array
from .document import Decompressed, GltfDocument, as_floats, item, triangle_list
from .limits import CorruptModel, check_complexity
from .materials import Materials
from .scene import POINTS_AND_LINES, Primitive
from .schema import TRIANGLES, GltfPrimitive

_WIDTHS = {
    "POSITION": (3,),
    "NORMAL": (3,),
    "TANGENT": (4,),
    "TEXCOORD": (2,),
    "COLOR": (3, 4),
    "JOINTS": (4,),
    "WEIGHTS": (4,),
}
_KNOWN = re.compile(r"POSITION|NORMAL|TANGENT|COLOR_0|(TEXCOORD|JOINTS|WEIGHTS)_\d")


MeshUse = tuple[int, tuple[float, ...] | None]
"""A mesh's index, and the morph weights of the node that shows it, if that has its own."""


def read_meshes(
    document: GltfDocument, wanted: Iterable[MeshUse], warnings: list[str]
) -> dict[MeshUse, list[Primitive]]:
    materials = Materials(document, warnings)
    result: dict[MeshUse, list[Primitive]] = {use: [] for use in sorted(wanted, key=itemgetter(0))}
    meshes = {index: item(document.gltf.meshes, index, "mesh") for index, _ in result}
    unpacked = document.decompress([p for mesh in meshes.values() for p in mesh.primitives])
    for (index, weights), primitives in result.items():
        mesh = meshes[index]
        for source in mesh.primitives:
            if source.mode < TRIANGLES or "POSITION" not in source.attributes:
                warnings.append(POINTS_AND_LINES)
                continue
            try:
                primitive = _primitive(
                    document, source, weights or mesh.weights or (), unpacked.get(id(source))
                )
            except CorruptModel as fault:
                raise CorruptModel(f"mesh {index}: {fault}") from fault
            primitive.material = None if source.material is None else materials[source.material]
            primitives.append(primitive)
    return result


def _primitive(
    document: GltfDocument,
    source: GltfPrimitive,
    weights: Sequence[float],
    draco: Decompressed | None,
) -> Primitive:
    attributes: dict[str, Array] = {}
    for name, index in source.attributes.items():
        if not _KNOWN.fullmatch(name):
            continue
        if draco and name in draco[1]:
            normalized = item(document.gltf.accessors, index, "accessor").normalized
            rows = as_floats(draco[1][name], normalized)
        else:
            rows = document.floats(index)
        if rows.ndim != 2 or rows.shape[1] not in _WIDTHS[name.partition("_")[0]]:
            raise CorruptModel(f"{name} has the wrong number of components")
        attributes[name] = np.nan_to_num(rows).astype(np.int32) if "JOINTS" in name else rows
    count = len(attributes["POSITION"])
    for name, rows in attributes.items():
        if len(rows) != count:
            raise CorruptModel(f"{name} has {len(rows):,} rows and POSITION has {count:,}")
        if "JOINTS" in name and name.replace("JOINTS", "WEIGHTS") not in attributes:
            raise CorruptModel(f"{name} has no weights")
    for weight, target in zip(weights, source.targets or (), strict=False):
        for name in ("POSITION", "NORMAL"):
            if weight and name in target and name in attributes:
                if len(shift := document.floats(target[name], 3)) != count:
                    raise CorruptModel("a morph target has the wrong number of rows")
                attributes[name] = attributes[name] + weight * shift
    triangles = _triangles(document, source, count, draco)
    if triangles.size and not 0 <= triangles.min() <= triangles.max() < count:
        raise CorruptModel(f"a triangle uses vertex {triangles.max():,}, but there are {count:,}")
    # Exporters often give every primitive of a mesh the whole mesh's vertices.
    primitive = Primitive(attributes, triangles).subset(np.arange(len(triangles)))
    document.charge(sum(rows.nbytes for rows in (triangles, *primitive.attributes.values())))
    return primitive


def _triangles(
    document: GltfDocument, source: GltfPrimitive, count: int, draco: Decompressed | None
) -> Array:
    if draco:
        return np.asarray(draco[0], np.int64).reshape(-1, 3)
    if source.indices is not None:
        count = item(document.gltf.accessors, source.indices, "accessor").count
    check_complexity(count // 3 if source.mode == TRIANGLES else count)
    indices = np.arange(count) if source.indices is None else document.values(source.indices)[:, 0]
    if indices.dtype.kind == "f":
        raise CorruptModel("its indices are not integers")
    return triangle_list(indices.astype(np.int64), source.mode)
