"""Specular-glossiness materials as metallic-roughness, which is all that the game draws."""

import numpy as np
from PIL import Image

from ..geometry.transforms import Array
from .pictures import GAMMA, decode, eight_bit, encode
from .scene import BASE_COLOUR, PBR, Material, Texture

SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"
_DIELECTRIC = 0.04
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_MAX_SIDE = 2048


def convert_specular_glossiness(material: Material) -> None:
    factors = material.json["extensions"].pop(SPECULAR_GLOSSINESS)
    if not material.json["extensions"]:
        del material.json["extensions"]
    at = ("extensions", SPECULAR_GLOSSINESS)
    diffuse_map = material.textures.pop((*at, "diffuseTexture"), None)
    specular_map = material.textures.pop((*at, "specularGlossinessTexture"), None)
    material.textures = {slot: t for slot, t in material.textures.items() if slot[0] != PBR}
    diffuse = np.array(factors.get("diffuseFactor", [1] * 4), np.float32)
    gloss = factors.get("glossinessFactor", 1.0)
    specular = np.array([*factors.get("specularFactor", [1] * 3), gloss], np.float32)
    if diffuse_map:
        material.textures[BASE_COLOUR] = diffuse_map
    if specular_map:
        _convert_pixels(material, diffuse, diffuse_map, specular, specular_map)
        return
    colour, metallic = _solve(diffuse[:3], specular[:3])
    material.json[PBR] = {
        "baseColorFactor": [*(diffuse[:3] if diffuse_map else colour).tolist(), float(diffuse[3])],
        "metallicFactor": float(metallic),
        "roughnessFactor": 1 - gloss,
    }


def _convert_pixels(
    material: Material,
    diffuse: Array,
    diffuse_map: Texture | None,
    specular: Array,
    source: Texture,
) -> None:
    maps = [source, diffuse_map] if diffuse_map else [source]
    images = [eight_bit(decode(texture.picture.data)).convert("RGBA") for texture in maps]
    width, height = np.minimum(np.max([i.size for i in images], axis=0), _MAX_SIDE).tolist()
    pixels = [_linear(image, (width, height)) for image in images]
    shine = pixels[0] * specular
    paint = pixels[1] * diffuse if diffuse_map else np.broadcast_to(diffuse, shine.shape)
    colour, metallic = _solve(paint[..., :3], shine[..., :3])

    def texture(like: Texture, suffix: str, *channels: Array) -> Texture:
        image = Image.fromarray(np.rint(np.dstack(channels) * 255).astype(np.uint8))
        return Texture(encode(like.picture.name + suffix, image), like.sampler, like.usage)

    material.textures[PBR, "metallicRoughnessTexture"] = texture(
        source, "-metallic-roughness", np.ones_like(metallic), 1 - shine[..., 3], metallic
    )
    # With next to no metal the diffuse image is the base colour, and its bytes can be kept.
    if metallic.mean() < 0.01:
        material.json[PBR] = {"baseColorFactor": diffuse.tolist()}
    else:
        material.json[PBR] = {}
        material.textures[BASE_COLOUR] = texture(
            diffuse_map or source, "-base", colour ** (1 / GAMMA), paint[..., 3]
        )


def _linear(image: Image.Image, size: tuple[int, int]) -> Array:
    pixels = np.dstack([np.asarray(band.resize(size), np.float32) for band in image.split()]) / 255
    pixels[..., :3] **= GAMMA
    return pixels


def _solve(diffuse: Array, specular: Array) -> tuple[Array, Array]:
    """The base colour and metalness that reflect as much light, diffusely and specularly."""
    diffuse_share = (1 - specular.max(axis=-1)) / (1 - _DIELECTRIC)
    matte, shiny = np.sqrt(diffuse**2 @ _LUMA), np.sqrt(specular**2 @ _LUMA)
    b = matte * diffuse_share + shiny - 2 * _DIELECTRIC
    root = np.sqrt(np.maximum(b * b - 4 * _DIELECTRIC * (_DIELECTRIC - shiny), 0))
    metallic = np.where(shiny < _DIELECTRIC, 0, ((root - b) / (2 * _DIELECTRIC)).clip(0, 1))
    metal = metallic[..., None]
    from_diffuse = diffuse * diffuse_share[..., None] / np.maximum(1 - metal, 1e-4)
    from_specular = (specular - _DIELECTRIC * (1 - metal)) / np.maximum(metal, 1e-4)
    return (from_diffuse + (from_specular - from_diffuse) * metal**2).clip(0, 1), metallic
