"""Writing nodes as a self-contained GLB that the game's loader takes."""

import hashlib
import json
import struct
from collections.abc import Sequence

import numpy as np

from .geometry import unit
from .scene import Array, Json, Material, Node, Picture, Primitive, Texture

_VERTEX_DATA, _INDEX_DATA = 34962, 34963
_FLOAT, _SHORT, _INT = 5126, 5123, 5125
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}


def write_glb(roots: Sequence[Node], asset: Json) -> bytes:
    """Of a node's matrix only the translation is written; the rest belongs in its vertices."""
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
            drawn["TANGENT"] = np.column_stack(
                [_directions(tangents[:, :3], (1, 0, 0)), handedness]
            )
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
    vectors = unit(vectors)
    vectors[np.abs(np.einsum("ij,ij->i", vectors, vectors) - 1) > 1e-4] = otherwise
    return vectors


class GlbWriter:
    def __init__(self) -> None:
        self.tables: dict[str, list[Json]] = {}
        self.binary = bytearray()
        self.extensions: set[str] = set()
        self._known: dict[tuple[str, object], int] = {}

    def finish(self, roots: list[int], asset: Json) -> bytes:
        scene = {"nodes": roots}
        document = {"asset": {**asset, "version": "2.0"}, "scene": 0, "scenes": [scene]}
        document |= self.tables | {"buffers": [{"byteLength": len(self.binary)}]}
        if self.extensions:
            document["extensionsUsed"] = sorted(self.extensions)
        text = json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode(
            "utf-8", "replace"
        )
        text += b" " * (-len(text) % 4)
        chunks = [struct.pack("<I4s", len(text), b"JSON"), text]
        chunks += [struct.pack("<I4s", len(self.binary), b"BIN\0"), self.binary]
        return b"".join([struct.pack("<4sII", b"glTF", 2, 12 + sum(map(len, chunks))), *chunks])

    def node(self, node: Node) -> int:
        entry: Json = {"name": node.name} if node.name else {}
        if node.matrix[:3, 3].any():
            entry["translation"] = node.matrix[:3, 3].tolist()
        if node.primitives:
            primitives = [self.primitive(primitive) for primitive in node.primitives]
            entry["mesh"] = self.add("meshes", {"primitives": primitives})
        if node.children:
            entry["children"] = [self.node(child) for child in node.children]
        return self.add("nodes", entry)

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
        """Equal data is stored once, which wins back most of what instancing saved."""
        key = (hashlib.sha1(data, usedforsecurity=False).digest(), *fields.values())
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **fields}
        if ("bufferViews", key) not in self._known:
            self.binary += data + b"\0" * (-len(data) % 4)
        return self.add("bufferViews", view, key)

    def _accessor(self, rows: Array, component: int, bounded: bool = False) -> int:
        width = rows.shape[1]
        layout = {"target": _VERTEX_DATA, "byteStride": 4 * width}
        view = self.view(rows.tobytes(), **(layout if width > 1 else {"target": _INDEX_DATA}))
        accessor = {"bufferView": view, "componentType": component, "count": len(rows)}
        bounds = (
            {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()} if bounded else {}
        )
        return self.add("accessors", accessor | {"type": _TYPES[width]} | bounds)

    def primitive(self, primitive: Primitive) -> Json:
        short = len(primitive.positions) <= 0xFFFF
        indices = primitive.triangles.reshape(-1, 1).astype("<u2" if short else "<u4")
        entry: Json = {
            "attributes": {
                name: self._accessor(rows, _FLOAT, bounded=name == "POSITION")
                for name, rows in drawn_attributes(primitive).items()
            },
            "indices": self._accessor(indices, _SHORT if short else _INT),
        }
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
        entry = {"source": self._image(texture.picture)}
        if texture.sampler:
            entry["sampler"] = self.add("samplers", texture.sampler, json.dumps(texture.sampler))
        return self.add("textures", entry, tuple(entry.values()))

    def _image(self, picture: Picture) -> int:
        entry: Json = {"name": picture.name} if picture.name else {}
        view = self.view(picture.data)
        return self.add("images", entry | {"bufferView": view, "mimeType": picture.mime_type}, view)


def compacted(primitive: Primitive) -> Primitive:
    """The same triangles in less room: equal vertices joined, and no tangents, which Bevy makes."""
    attributes = drawn_attributes(primitive)
    attributes.pop("TANGENT", None)
    rows = np.ascontiguousarray(np.hstack(list(attributes.values())))
    keys = rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    _, first, number = np.unique(keys, return_index=True, return_inverse=True)
    joined = Primitive(attributes, first[number][primitive.triangles], primitive.material)
    return joined.subset(np.arange(len(primitive.triangles)))
