"""Scenes as the page's renderer reads them: JSON that points into one block of bytes."""

from collections.abc import Callable
from itertools import count
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from ...base.geometry.transforms import Array
from ...base.gltf.scene import BASE_COLOUR, PBR, Json, Material, Picture, Primitive
from ...base.gltf.writer import drawn_attributes
from ...sim.recording.replay import RecordedActor
from ...sim.recording.tracks import Track
from ..replay.keys import Keys, finite
from ..replay.node import STEPPED, ReplayNode

_COARSEST_STEP = 2e-4
_LEVELS = 2**14
_EMISSIVE = ("emissiveTexture",)
_REPEAT = 10497
_NO_MATERIAL = Material({})

_Item = TypeVar("_Item", Primitive, Material, Picture)


class Geometry:
    """The meshes, materials and images of a page. Each is given out once, and known by its id."""

    def __init__(self) -> None:
        self._ids: WeakKeyDictionary[Primitive | Material | Picture, int] = WeakKeyDictionary()
        self._next_id = count()
        self._tables: dict[str, list[Json]] = {"meshes": [], "materials": [], "images": []}
        self._binary = bytearray()
        self._spans: dict[bytes, list[int]] = {}

    def nodes(self, root: ReplayNode, first_id: int = 0, parent: int = -1) -> list[Json]:
        """A tree of nodes as a list, parents first."""
        entries: list[Json] = []
        parents = {root: parent}
        for id, node in enumerate(root.walk(), first_id):
            parents |= dict.fromkeys(node.children, id)
            entry = {
                "id": id,
                "name": node.name,
                "parent": parents[node],
                "layer": node.layer,
                "meshes": [self._id("meshes", each, self._mesh) for each in node.primitives],
                "channels": {name: _packed(name, keys) for name, keys in node.channels.items()},
            }
            if node.outline is not None:
                entry["outline"] = self._floats(node.outline)
            if node.actor:
                entry |= {"peer": node.actor.peer, "private": node.actor.private}
            if isinstance(node.actor, RecordedActor) and "touches" in node.actor.tracks:
                entry["touches"] = _touches(node.actor.tracks["touches"])
            entries.append(entry)
        return entries

    def take(self) -> tuple[dict[str, list[Json]], bytearray]:
        """The entries that are new since the last call, and the bytes that they point into."""
        taken = self._tables, self._binary
        self._tables, self._binary = {name: [] for name in self._tables}, bytearray()
        self._spans = {}
        return taken

    def in_use(self) -> list[int]:
        """The ids that a later node may refer to."""
        return list(self._ids.values())

    def span(self, data: bytes) -> list[int]:
        """Add bytes, and return their start and their length."""
        if data not in self._spans:
            self._spans[data] = [len(self._binary), len(data)]
            self._binary += data + bytes(-len(data) % 4)
        return self._spans[data]

    def _id(self, table: str, item: _Item, describe: Callable[[_Item], Json]) -> int:
        if item not in self._ids:
            self._ids[item] = next(self._next_id)
            self._tables[table].append({"id": self._ids[item], **describe(item)})
        return self._ids[item]

    def _floats(self, rows: Array) -> list[int]:
        return self.span(rows.astype("<f4").tobytes())

    def _mesh(self, primitive: Primitive) -> Json:
        attributes, material = drawn_attributes(primitive), primitive.material
        positions = attributes["POSITION"]
        entry = {
            "position": self._floats(positions),
            "indices": self.span(primitive.triangles.astype("<u4").tobytes()),
            "material": self._id("materials", material or _NO_MATERIAL, self._material),
            "reach": float(np.linalg.norm(finite(positions), axis=1).max(initial=0)),
        }
        if "NORMAL" in attributes:
            entry["normal"] = self._floats(attributes["NORMAL"])
        if (colours := attributes.get("COLOR_0")) is not None:
            entry["colour"] = self._floats(np.column_stack([colours, np.ones(len(colours))])[:, :4])
        textures = material.textures if material else {}
        if texture := textures.get(BASE_COLOUR) or textures.get(_EMISSIVE):
            entry["uv"] = self._floats(
                _moved(attributes[f"TEXCOORD_{texture.uv_set}"], texture.transform)
            )
        return entry

    def _material(self, material: Material) -> Json:
        fields, pbr = material.json, material.json.get(PBR, {})
        mode = fields.get("alphaMode", "OPAQUE")
        # The renderer reads no metal or roughness texture; most such surfaces are dull.
        mapped = (PBR, "metallicRoughnessTexture") in material.textures
        entry = {
            "colour": material.base_colour,
            "emissive": fields.get("emissiveFactor", [0, 0, 0]),
            "metallic": 0 if mapped else pbr.get("metallicFactor", 1),
            "roughness": pbr.get("roughnessFactor", 1) * (0.6 if mapped else 1),
            "blend": mode == "BLEND",
            "cutoff": fields.get("alphaCutoff", 0.5) if mode == "MASK" else -1,
            "doubleSided": fields.get("doubleSided", False),
            "unlit": "KHR_materials_unlit" in fields.get("extensions", {}),
        }
        for name, slot in (("colourMap", BASE_COLOUR), ("emissiveMap", _EMISSIVE)):
            if texture := material.textures.get(slot):
                wrap = [texture.sampler.get(axis, _REPEAT) for axis in ("wrapS", "wrapT")]
                sharp = texture.sampler.get("magFilter")
                image = self._id("images", texture.picture, self._image)
                entry[name] = {"image": image, "wrap": wrap, "filter": sharp}
        return entry

    def _image(self, picture: Picture) -> Json:
        return {"data": self.span(picture.data), "type": picture.mime_type}


def _moved(uvs: Array, transform: Json) -> Array:
    """Texture coordinates after a `KHR_texture_transform`."""
    angle = transform.get("rotation", 0)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return (uvs * transform.get("scale", 1)) @ turn + transform.get("offset", 0)


def differences(numbers: object) -> list[int]:
    return np.diff(np.asarray(numbers, np.int64), prepend=0).tolist()


def _packed(name: str, keys: Keys) -> Json | list[float]:
    """A channel for the page: a constant, or quantised differences, which compress well."""
    ticks, values = keys
    if len(ticks) == 1:
        return values[0].tolist()
    stepped = name in STEPPED
    step = 1 if stepped else min(_COARSEST_STEP, float(np.abs(values).max()) / _LEVELS) or 1
    columns = [differences(np.rint(column / step)) for column in values.T]
    return {"ticks": differences(ticks), "step": step, "columns": columns, "stepped": stepped}


def _touches(track: Track) -> Json:
    points = (finite(np.frombuffer(value, np.float32)) for value in track.values)
    return {"ticks": differences(track.ticks), "values": [at.round(2).tolist() for at in points]}
