"""Redoes the texture coordinates that the game would draw wrongly.

The game loads two UV sets, and applies the base colour's transform to all of a material's textures.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...base.geometry.transforms import Array
from ...base.gltf.placement import Part
from ...base.gltf.scene import BASE_COLOUR, Material, Primitive, Texture

_GAME_UV_SETS = 2


class _Mapping(NamedTuple):
    uv_set: int
    offset: tuple[float, ...]
    rotation: float
    scale: tuple[float, ...]

    @staticmethod
    def of(texture: Texture) -> "_Mapping":
        given = texture.transform
        offset, scale = given.get("offset", (0, 0)), given.get("scale", (1, 1))
        return _Mapping(texture.uv_set, tuple(offset), given.get("rotation", 0), tuple(scale))

    def applied(self, uvs: Array) -> Array:
        cos, sin = np.cos(self.rotation), np.sin(self.rotation)
        return (uvs * self.scale) @ np.array([[cos, -sin], [sin, cos]]) + self.offset


def remap_for_the_game(parts: list[Part], warnings: list[str]) -> list[Part]:
    """The parts, with each mapping that the game gets wrong worked into UV set 0 or 1."""
    remapped: dict[Material, tuple[Material, list[_Mapping]]] = {}
    for material in {part.primitive.material: None for part in parts}:
        if material and _is_misdrawn(material):
            remapped[material] = _remapped(material, warnings)
    return [
        Part(part.node, _with_uvs(part.primitive, *remapped[material]))
        if (material := part.primitive.material) in remapped
        else part
        for part in parts
    ]


def _is_misdrawn(material: Material) -> bool:
    textures = material.textures.values()
    base = material.textures.get(BASE_COLOUR)
    drawn_with = _Mapping.of(base)[1:] if base else ((0, 0), 0, (1, 1))
    return any(
        texture.uv_set >= _GAME_UV_SETS
        or texture.uv_set != texture.usage.get("texCoord", 0)
        or _Mapping.of(texture)[1:] != drawn_with
        for texture in textures
    )


def _remapped(material: Material, warnings: list[str]) -> tuple[Material, list[_Mapping]]:
    slots = sorted(material.textures, key=lambda slot: slot != BASE_COLOUR)
    mappings = list(dict.fromkeys(_Mapping.of(material.textures[slot]) for slot in slots))
    textures = {}
    for slot in slots:
        texture = material.textures[slot]
        uv_set = mappings.index(_Mapping.of(texture))
        if uv_set < _GAME_UV_SETS:
            usage = {key: value for key, value in texture.usage.items() if key != "extensions"}
            textures[slot] = replace(texture, usage=usage | {"texCoord": uv_set})
        else:
            warnings.append(
                f"the {slot[-1]} of {material.name or 'a material'} is left out: it needs a third "
                "UV set, and the game loads two"
            )
    return Material(material.json, textures), mappings[:_GAME_UV_SETS]


def _with_uvs(primitive: Primitive, material: Material, mappings: list[_Mapping]) -> Primitive:
    given, none = primitive.attributes, np.zeros((len(primitive.positions), 2))
    attributes = {name: rows for name, rows in given.items() if not name.startswith("TEXCOORD")}
    for number, mapping in enumerate(mappings):
        uvs = given.get(f"TEXCOORD_{mapping.uv_set}", none)
        attributes[f"TEXCOORD_{number}"] = mapping.applied(uvs)
    return Primitive(attributes, primitive.triangles, material)
