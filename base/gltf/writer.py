"""Writing nodes as a self-contained GLB that the game's loader takes."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pygltflib

from ..geometry.transforms import Array
from .scene import HALF_TURN, Json, Material, Primitive, SceneNode, Texture
from .schema import FLOAT, UNSIGNED_INT, UNSIGNED_SHORT

_VERTEX_DATA, _INDEX_DATA = 34962, 34963
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}


def write_glb(roots: Sequence[SceneNode], asset: Json) -> bytes:
    """The nodes as a GLB. Of each matrix only the translation and a `HALF_TURN` are written."""
    writer = GlbWriter()
    return writer.finish([writer.node(root) for root in roots], asset)


def drawn_attributes(primitive: Primitive) -> dict[str, Array]:
    """The attributes that the game reads, with values that the format allows."""
    source = {
        name: np.where(np.isfinite(rows), rows, 0).astype("<f4")
        for name, rows in primitive.attributes.items()
    }
    drawn = {"POSITION": source["POSITION"]}
    if "NORMAL" in source and source["NORMAL"].any():
        drawn["NORMAL"] = _directions(source["NORMAL"], (0, 1, 0))
        if (tangents := source.get("TANGENT")) is not None:
            handedness = np.where(tangents[:, 3] < 0, np.float32(-1), np.float32(1))
            drawn["TANGENT"] = np.c_[_directions(tangents[:, :3], (1, 0, 0)), handedness]
    if "COLOR_0" in source:
        drawn["COLOR_0"] = source["COLOR_0"].clip(0, 1)
    textures = primitive.material.textures.values() if primitive.material else ()
    needed = [texture.uv_set for texture in textures]
    needed += [number for number in (0, 1) if f"TEXCOORD_{number}" in source]
    for number in range(max(needed, default=-1) + 1):
        blank = np.zeros((len(primitive.positions), 2), "<f4")
        drawn[f"TEXCOORD_{number}"] = source.get(f"TEXCOORD_{number}", blank)
    return drawn


def _directions(vectors: Array, otherwise: tuple[int, int, int]) -> Array:
    # Not `unit`: its last bit depends on the processor, and peers compare a model's bytes.
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors = vectors / np.where(lengths > 0, lengths, 1)
    vectors[np.abs(np.einsum("ij,ij->i", vectors, vectors) - 1) > 1e-4] = otherwise
    return vectors


class _Glb(pygltflib.GLTF2):
    """pygltflib's document, which lays out the file and leaves out empty fields."""

    def gltf_to_json(self, separators: Any = None, indent: Any = None) -> str:
        # Empty values in the asset's extras are data, and the game refuses half a surrogate pair.
        document = json.loads(super().gltf_to_json(separators, indent)) | {"asset": self.asset}
        text = json.dumps(document, ensure_ascii=False, separators=separators)
        return text.encode("utf-8", "replace").decode("utf-8")


class GlbWriter:
    """Collects glTF's tables and binary data for one GLB."""

    def __init__(self) -> None:
        self.tables: dict[str, list[Json]] = {}
        self.binary = bytearray()
        self.extensions: set[str] = set()
        self._known: dict[tuple[str, object], int] = {}

    def finish(self, roots: list[int], asset: Json) -> bytes:
        tables: Json = {"asset": {**asset, "version": "2.0"}, "scenes": [{"nodes": roots}]}
        tables |= self.tables | {"buffers": [pygltflib.Buffer()]}
        tables["bufferViews"] = [pygltflib.BufferView(**v) for v in tables.get("bufferViews", ())]
        glb = _Glb(scene=0, extensionsUsed=sorted(self.extensions), **tables)
        glb.set_binary_blob(self.binary)
        return b"".join(glb.save_to_bytes())

    def node(self, node: SceneNode) -> int:
        entry: Json = {"name": node.name}
        if node.matrix[:3, 3].any():
            entry["translation"] = node.matrix[:3, 3].tolist()
        if (node.matrix[:3, :3] == HALF_TURN[:3, :3]).all():
            entry["rotation"] = [0.0, 1.0, 0.0, 0.0]
        if primitives := [self.primitive(primitive) for primitive in node.primitives]:
            entry["mesh"] = self.add("meshes", {"name": node.mesh_name, "primitives": primitives})
        return self.add("nodes", entry | {"children": [self.node(c) for c in node.children]})

    def add(self, table: str, entry: Json, key: object = None) -> int:
        """The entry's index. With a `key`, an earlier entry of that key is used instead."""
        if (table, key) in self._known:
            return self._known[table, key]
        entries = self.tables.setdefault(table, [])
        entries.append(entry)
        if key is not None:
            self._known[table, key] = len(entries) - 1
        return len(entries) - 1

    def view(self, data: bytes, **fields: int) -> int:
        """A buffer view of `data`. Equal data, such as an instanced mesh's, is stored once."""
        key = (hashlib.sha1(data, usedforsecurity=False).digest(), *fields.values())
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **fields}
        if ("bufferViews", key) not in self._known:
            self.binary += data
        return self.add("bufferViews", view, key)

    def accessor(self, rows: Array, bounded: bool = False, **layout: int) -> int:
        """An accessor of float32, uint16 or uint32 rows. `layout` has its buffer view's fields."""
        kind = {"f4": FLOAT, "u2": UNSIGNED_SHORT, "u4": UNSIGNED_INT}[rows.dtype.str[1:]]
        view, width = self.view(rows.tobytes(), **layout), rows.shape[1]
        entry = {"bufferView": view, "componentType": kind, "count": len(rows)}
        if bounded:
            entry |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        return self.add("accessors", entry | {"type": _TYPES[width]}, (view, kind, width, bounded))

    def primitive(self, primitive: Primitive) -> Json:
        short = len(primitive.positions) <= 0xFFFF
        indices = primitive.triangles.reshape(-1, 1).astype("<u2" if short else "<u4")
        attributes = {
            name: self.accessor(
                rows, name == "POSITION", target=_VERTEX_DATA, byteStride=rows[0].nbytes
            )
            for name, rows in drawn_attributes(primitive).items()
        }
        entry = {"attributes": attributes, "indices": self.accessor(indices, target=_INDEX_DATA)}
        if primitive.material:
            entry["material"] = self._material(primitive.material)
        return entry

    def _material(self, material: Material) -> int:
        if ("materials", material) in self._known:
            return self._known["materials", material]
        entry = json.loads(json.dumps(material.json))
        for (*path, name), texture in material.textures.items():
            holder = entry
            for step in path:
                holder = holder.setdefault(step, {})
            holder[name] = {"index": self._texture(texture), **texture.usage}
            self.extensions.update(texture.usage.get("extensions", ()))
        self.extensions.update(entry.get("extensions", ()))
        # The files of a folder of parts each bring their own copy of one material.
        index = self.add("materials", entry, json.dumps(entry) if material.name else material)
        self._known["materials", material] = index
        return index

    def _texture(self, texture: Texture) -> int:
        picture, view = texture.picture, self.view(texture.picture.data)
        image = {"name": picture.name, "bufferView": view, "mimeType": picture.mime_type}
        entry = {"source": self.add("images", image, view)}
        if texture.sampler:
            entry["sampler"] = self.add("samplers", texture.sampler, json.dumps(texture.sampler))
        return self.add("textures", entry, tuple(entry.values()))


def compacted(primitive: Primitive) -> Primitive:
    """The same triangles in less room: equal vertices joined, and no tangents, which Bevy makes."""
    attributes = drawn_attributes(primitive)
    attributes.pop("TANGENT", None)
    rows = np.ascontiguousarray(np.hstack(list(attributes.values())))
    keys = rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    _, first, number = np.unique(keys, return_index=True, return_inverse=True)
    joined = Primitive(attributes, first[number][primitive.triangles], primitive.material)
    return joined.subset(np.arange(len(primitive.triangles)))
