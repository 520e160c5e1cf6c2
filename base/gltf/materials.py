"""glTF materials, reduced to what is valid and what the game's renderer knows."""

from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from .document import GltfDocument, item, member
from .limits import CorruptModel
from .pictures import UnusableImage, game_picture
from .scene import PBR, Json, Material, Picture, Slot, Texture
from .schema import GltfTexture
from .specular import SPECULAR_GLOSSINESS, convert_specular_glossiness

_Cleaner = Callable[[Any], Any]
"""Gives a field's valid value, or None to leave the field out."""


def _number(low: float = 0.0, high: float = 1.0) -> _Cleaner:
    return lambda value: float(min(max(value, low), high)) if type(value) in (int, float) else None


def _numbers(count: int, each: _Cleaner) -> _Cleaner:
    def clean(value: Any) -> list[float] | None:
        numbers = [each(number) for number in value[:count]] if isinstance(value, list) else []
        return numbers if len(numbers) == count and None not in numbers else None

    return clean


def _one_of(*allowed: object) -> _Cleaner:
    return lambda value: next((option for option in allowed if option == value), None)


_FRACTION, _AMOUNT, _ANY = _number(), _number(0, 1e30), _number(-1e30, 1e30)
_RGB, _RGBA = _numbers(3, _FRACTION), _numbers(4, _FRACTION)
_UV_SET = _one_of(*range(10))
_TRANSFORM = {"offset": _numbers(2, _ANY), "rotation": _ANY, "scale": _numbers(2, _ANY)}
_TEXTURE = {
    "texCoord": _UV_SET,
    "extensions": {"KHR_texture_transform": {**_TRANSFORM, "texCoord": _UV_SET}},
}
_WRAP = _one_of(33071, 33648, 10497)
_SAMPLER = {
    "magFilter": _one_of(9728, 9729),
    "minFilter": _one_of(9728, 9729, 9984, 9985, 9986, 9987),
    "wrapS": _WRAP,
    "wrapT": _WRAP,
}
_EXTENSIONS = {
    "KHR_materials_unlit": {},
    "KHR_materials_emissive_strength": {"emissiveStrength": _AMOUNT},
    "KHR_materials_ior": {"ior": _number(1, 1e30)},
    "KHR_materials_transmission": {
        "transmissionFactor": _FRACTION,
        "transmissionTexture": _TEXTURE,
    },
    "KHR_materials_volume": {
        "thicknessFactor": _AMOUNT,
        "thicknessTexture": _TEXTURE,
        "attenuationDistance": _number(1e-9, 1e30),
        "attenuationColor": _RGB,
    },
    "KHR_materials_clearcoat": {
        "clearcoatFactor": _FRACTION,
        "clearcoatTexture": _TEXTURE,
        "clearcoatRoughnessFactor": _FRACTION,
        "clearcoatRoughnessTexture": _TEXTURE,
    },
    "KHR_materials_specular": {
        "specularFactor": _FRACTION,
        "specularTexture": _TEXTURE,
        "specularColorFactor": _numbers(3, _AMOUNT),
        "specularColorTexture": _TEXTURE,
    },
    SPECULAR_GLOSSINESS: {
        "diffuseFactor": _RGBA,
        "diffuseTexture": _TEXTURE,
        "specularFactor": _RGB,
        "glossinessFactor": _FRACTION,
        "specularGlossinessTexture": _TEXTURE,
    },
}
_MATERIAL = {
    "name": lambda value: value if isinstance(value, str) else None,
    PBR: {
        "baseColorFactor": _RGBA,
        "baseColorTexture": _TEXTURE,
        "metallicFactor": _FRACTION,
        "roughnessFactor": _FRACTION,
        "metallicRoughnessTexture": _TEXTURE,
    },
    "normalTexture": {**_TEXTURE, "scale": _ANY},
    "occlusionTexture": {**_TEXTURE, "strength": _FRACTION},
    "emissiveTexture": _TEXTURE,
    "emissiveFactor": _RGB,
    "alphaMode": _one_of("OPAQUE", "MASK", "BLEND"),
    "alphaCutoff": _AMOUNT,
    "doubleSided": _one_of(True, False),
    "extensions": _EXTENSIONS,
}


class Materials:
    """A document's materials, each read when first used, so that unused images cost nothing."""

    def __init__(self, document: GltfDocument, warnings: list[str]) -> None:
        self._document, self._gltf, self._warnings = document, document.gltf, warnings
        self._sources = member(document.json, "materials", list[Json]) or []
        self._samplers = member(document.json, "samplers", list[Json]) or []
        self._materials: dict[int, Material] = {}
        self._pictures: dict[int, Picture | UnusableImage] = {}

    def __getitem__(self, index: int) -> Material:
        if index not in self._materials:
            source = item(self._sources, index, "material")
            textures: dict[Slot, Texture] = {}
            material = Material(self._clean(source, _MATERIAL, (), textures), textures)
            if isinstance(extensions := source.get("extensions"), dict):
                self._warnings.extend(
                    f"{name} is left out of the materials: the game does not draw it"
                    for name in extensions
                    if name not in _EXTENSIONS
                )
            if SPECULAR_GLOSSINESS in material.json.get("extensions", {}):
                convert_specular_glossiness(material)
            self._materials[index] = material
        return self._materials[index]

    def _clean(self, source: Json, rules: Json, at: Slot, textures: dict[Slot, Texture]) -> Json:
        """The fields of `source` that `rules` knows. Its textures go into `textures`."""
        cleaned = {}
        for key, value in source.items():
            rule = rules.get(key)
            if callable(rule):
                if (valid := rule(value)) is not None:
                    cleaned[key] = valid
            elif rule is not None and isinstance(value, dict):
                inner = self._clean(value, rule, (*at, key), textures)
                if key.endswith("Texture"):
                    if texture := self._texture(value.get("index"), inner):
                        textures[*at, key] = texture
                elif inner or key != "extensions":
                    cleaned[key] = inner
        return cleaned

    def _texture(self, index: Any, usage: Json) -> Texture | None:
        if type(index) is not int:
            raise CorruptModel("a material's texture has no index")
        texture = item(self._gltf.textures, index, "texture")
        extended = (
            member(texture.extensions, key, GltfTexture) for key in texture.extensions or ()
        )
        sources = [t.source for t in (texture, *extended) if t and t.source is not None]
        sampler = {}
        if texture.sampler is not None:
            source = item(self._samplers, texture.sampler, "sampler")
            sampler = self._clean(source, _SAMPLER, (), {})
        for source in sources:
            if isinstance(picture := self._picture(source), Picture):
                return Texture(picture, sampler, usage)
        self._warnings.extend(f"{self._picture(source)}, so it is left out" for source in sources)
        return None

    def _picture(self, index: int) -> Picture | UnusableImage:
        if index not in self._pictures:
            image = item(self._gltf.images, index, "image")
            name, uri = image.name or "", image.uri or ""
            try:
                if image.buffer_view is not None:
                    data = bytes(self._document.view(image.buffer_view))
                    self._document.charge(len(data))
                else:
                    if not uri.startswith("data:"):
                        name = unquote(uri).replace("\\", "/").rpartition("/")[2]
                    data = self._document.read_image(uri)
                self._pictures[index] = game_picture(image.name or name, data)
            except UnusableImage as problem:
                self._pictures[index] = UnusableImage(f"the texture {name or index} {problem}")
        return self._pictures[index]
