"""glTF meshes as plain triangles."""

import re

import numpy as np

from ..limits import CorruptModel, check_complexity
from ..native import run_decoder
from ..scene import POINTS_AND_LINES, Array, Primitive
from . import schema
from .document import Document, as_floats, item
from .materials import Materials

_TRIANGLES, _FAN = 4, 6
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

Decoded = tuple[Array, dict[str, Array]]


def read_meshes(
    document: Document, wanted: set[int], warnings: list[str]
) -> dict[int, list[Primitive]]:
    materials = Materials(document, warnings)
    meshes = {index: item(document.gltf.meshes, index, "mesh") for index in sorted(wanted)}
    unpacked = _decode_draco(document, [p for mesh in meshes.values() for p in mesh.primitives])
    result: dict[int, list[Primitive]] = {index: [] for index in meshes}
    for index, mesh in meshes.items():
        for source in mesh.primitives:
            if source.mode < _TRIANGLES or "POSITION" not in source.attributes:
                warnings.append(POINTS_AND_LINES)
                continue
            try:
                primitive = _primitive(document, source, mesh.weights, unpacked.get(id(source)))
            except CorruptModel as fault:
                raise CorruptModel(f"mesh {index}: {fault}") from fault
            primitive.material = None if source.material is None else materials[source.material]
            result[index].append(primitive)
    return result


def _decode_draco(document: Document, primitives: list[schema.Primitive]) -> dict[int, Decoded]:
    jobs = {}
    for primitive in primitives:
        if primitive.extensions and (draco := primitive.extensions.KHR_draco_mesh_compression):
            document.charge(len(data := document.view(draco.buffer_view)))
            jobs[id(primitive)] = (bytes(data), draco.attributes)
    return dict(zip(jobs, run_decoder("Draco", list(jobs.values())), strict=True)) if jobs else {}


def _primitive(
    document: Document, source: schema.Primitive, weights: list[float], draco: Decoded | None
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
    for weight, target in zip(weights, source.targets, strict=False):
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
    document.charge(sum(rows.nbytes for rows in primitive.attributes.values()))
    return primitive


def _triangles(
    document: Document, source: schema.Primitive, count: int, draco: Decoded | None
) -> Array:
    if draco:
        return np.asarray(draco[0], np.int64).reshape(-1, 3)
    if source.indices is not None:
        count = item(document.gltf.accessors, source.indices, "accessor").count
    check_complexity(count // 3 if source.mode == _TRIANGLES else count)
    indices = np.arange(count) if source.indices is None else document.values(source.indices)[:, 0]
    if indices.dtype.kind == "f":
        raise CorruptModel("its indices are not integers")
    indices = indices.astype(np.int64)
    if source.mode == _TRIANGLES:
        return indices[: count // 3 * 3].reshape(-1, 3)
    first = np.arange(max(count - 2, 0))
    if source.mode == _FAN:
        return indices[np.column_stack([first + 1, first + 2, 0 * first])]
    return indices[np.column_stack([first, first + 1 + first % 2, first + 2 - first % 2])]
