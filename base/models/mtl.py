"""The options of an MTL file's texture statements, which Assimp's binding does not pass on."""

import re

from ..gltf.scene import BASE_COLOUR, Material, Slot

_SLOTS: dict[str, Slot] = {
    "map_kd": BASE_COLOUR,
    "map_ke": ("emissiveTexture",),
    "norm": ("normalTexture",),
    "map_kn": ("normalTexture",),
}
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d\d?)?"
_OPTION = re.compile(rf"\s+(-[a-z]+)((?:\s+(?:{_NUMBER}|on|off|[rgbmlz])(?=\s))+)")
_MAP_STATEMENT = re.compile(r"(?im)^[ \t]*(?:map_\w+|norm|bump|disp)[ \t].*")
_WITHOUT_EFFECT = ("-blendu", "-blendv", "-boost", "-cc", "-texres")
_CLAMP_TO_EDGE = 33071


def without_texture_options(mtl: str) -> str:
    """The text for Assimp, which loses a texture's name after an option with too few numbers."""
    return _MAP_STATEMENT.sub(lambda line: _OPTION.sub("", line[0]), mtl)


def apply_texture_options(mtl: str, materials: list[Material], warnings: list[str]) -> None:
    """Give each texture its scale, offset, clamping and strength, and name any other option."""
    by_name, material = {each.name: each for each in materials}, None
    for line in mtl.splitlines():
        keyword, rest = [*line.split(None, 1), "", ""][:2]
        if keyword == "newmtl":
            material = by_name.get(rest.strip())
        elif material and (texture := material.textures.get(_SLOTS.get(keyword.lower(), ()))):
            options = {name: words.split() for name, words in _OPTION.findall(f" {rest.lower()}")}
            (su, sv), (ou, ov) = _pair(options.pop("-s", []), 1), _pair(options.pop("-o", []), 0)
            if (su, sv, ou, ov) != (1, 1, 0, 0):
                # OBJ counts v from the bottom, and glTF from the top.
                transform = {"scale": [su, sv], "offset": [ou, 1 - sv - ov]}
                texture.usage["extensions"] = {"KHR_texture_transform": transform}
            if options.pop("-clamp", None) == ["on"]:
                texture.sampler |= {"wrapS": _CLAMP_TO_EDGE, "wrapT": _CLAMP_TO_EDGE}
            if "-bm" in options and _SLOTS[keyword.lower()] == ("normalTexture",):
                texture.usage["scale"] = _pair(options.pop("-bm"), 1)[0]
            warnings += [
                f"the option {name} of the texture {texture.picture.name} is left out"
                for name in options
                if name not in _WITHOUT_EFFECT
            ]


def _pair(words: list[str], default: float) -> tuple[float, float]:
    numbers = [float(word) for word in words if re.fullmatch(_NUMBER, word)]
    first, second, *_ = (*numbers, default, default)
    return first, second
