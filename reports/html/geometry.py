"""Scenes as the page's renderer reads them: JSON that points into one block of bytes."""

from functools import cache

import numpy as np

from ...base.geometry.transforms import Array
from ...base.gltf.scene import BASE_COLOUR, PBR, Json, Material, Picture, Primitive
from ...base.gltf.writer import drawn_attributes
from ...sim.recording.tracks import Track
from ..replay.keys import Keys, finite
from ..replay.node import STEPPED, ReplayNode

_COARSEST_STEP = 2e-4
_LEVELS = 2**14
_EMISSIVE = ("emissiveTexture",)
_REPEAT = 10497


class Geometry:
    """The meshes, materials and images of a page. Each is stored once, and known by its index."""

    def __init__(self) -> None:
        self.tables: dict[str, list[Json]] = {"meshes": [], "materials": [], "images": []}
        self.binary = bytearray()
        self._mesh = cache(self._add_mesh)
        self._material = cache(self._add_material)
        self._image = cache(self._add_image)
        self._spans: dict[bytes, list[int]] = {}

    def nodes(self, root: ReplayNode) -> list[Json]:
        """The scene as a list, parents first."""
        entries: list[Json] = []
        parents = {root: -1}
        for node in root.walk():
            parents |= dict.fromkeys(node.children, len(entries))
            entry = {
                "name": node.name,
                "parent": parents[node],
                "layer": node.layer,
                "meshes": [self._mesh(primitive) for primitive in node.primitives],
                "channels": {name: _packed(name, keys) for name, keys in node.channels.items()},
            }
            if node.outline is not None:
                entry["outline"] = self._floats(node.outline)
            if node.actor and "touches" in node.actor.tracks:
                entry["touches"] = _touches(node.actor.tracks["touches"])
            entries.append(entry)
        return entries

    def _add(self, table: str, entry: Json) -> int:
        self.tables[table].append(entry)
        return len(self.tables[table]) - 1

    def _span(self, data: bytes) -> list[int]:
        if data not in self._spans:
            self._spans[data] = [len(self.binary), len(data)]
            self.binary += data + bytes(-len(data) % 4)
        return self._spans[data]

    def _floats(self, rows: Array) -> list[int]:
        return self._span(rows.astype("<f4").tobytes())

    def _add_mesh(self, primitive: Primitive) -> int:
        attributes, material = drawn_attributes(primitive), primitive.material
        positions = attributes["POSITION"]
        entry = {
            "position": self._floats(positions),
            "indices": self._span(primitive.triangles.astype("<u4").tobytes()),
            "material": self._material(material),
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
        return self._add("meshes", entry)

    def _add_material(self, material: Material | None) -> int:
        material = material or Material({})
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
                entry[name] = {"image": self._image(texture.picture), "wrap": wrap, "filter": sharp}
        return self._add("materials", entry)

    def _add_image(self, picture: Picture) -> int:
        return self._add("images", {"data": self._span(picture.data), "type": picture.mime_type})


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
    centimetres = [np.rint(100 * values).astype(int).tolist() for values in points]
    return {"ticks": differences(track.ticks), "values": centimetres}
