"""Writing an imported model as a GLB that keeps its credit and fits a size limit."""

import json

from ...base.errors import SkatemodError
from ...base.gltf.pictures import halve
from ...base.gltf.scene import Json, Picture, SceneNode
from ...base.gltf.writer import compacted, write_glb
from ...base.units import MIB

_MAX_CREDIT_CHARACTERS = 100_000


def credited_asset(credit: Json, licence: str, generator: str) -> Json:
    """A glTF `asset` with the author's credit and the text of the model's licence."""
    given = credit.get("extras", {})
    extras: Json = dict(given) if isinstance(given, dict) else {"source": given}
    try:
        # With the indent, this also bounds the nesting, which the game limits.
        usable = len(json.dumps(extras, allow_nan=False, indent=8)) < _MAX_CREDIT_CHARACTERS
    except (ValueError, RecursionError):
        usable = False
    if not usable:
        extras = {key: value for key, value in extras.items() if isinstance(value, str)}
    if licence:
        extras["license_file"] = licence
    return {**credit, "generator": generator, "extras": extras}


def glb_within(roots: list[SceneNode], asset: Json, limit: int, warnings: list[str]) -> bytes:
    """The GLB, made smaller if it is over `limit` bytes. `warnings` gets what that took."""
    nodes = [node for root in roots for node in root.descendants()]
    materials = [p.material for node in nodes for p in node.primitives if p.material]
    pictures = list(dict.fromkeys(t.picture for m in materials for t in m.textures.values()))
    data = write_glb(roots, asset)
    if len(data) <= limit:
        return data
    too_large = f"the model was {len(data) / MIB:.1f} MiB, over the game's {limit // MIB}"
    if len(data) - _size(pictures) > 0.75 * limit:
        for node in nodes:
            node.primitives = [compacted(primitive) for primitive in node.primitives]
        data = write_glb(roots, asset)
        warnings.append(f"{too_large}, so equal vertices were joined and tangents left to the game")
    geometry = len(data) - _size(pictures)
    shrunk: dict[Picture, tuple[int, int]] = {}
    # A little is kept back for the padding and the longer or shorter numbers of the next pass.
    room = limit - geometry - 4096
    shrinkable = list(pictures) if room > 0 else []
    while shrinkable and _size(pictures) > room:
        largest = max(shrinkable, key=lambda picture: len(picture.data))
        if size := halve(largest):
            shrunk[largest] = size
        else:
            shrinkable.remove(largest)
    if shrunk:
        data = write_glb(roots, asset)
        sizes = ", ".join(f"{p.name or 'a texture'} to {w} x {h}" for p, (w, h) in shrunk.items())
        warnings.append(f"{too_large}, so textures were shrunk: {sizes}")
    if len(data) > limit:
        raise SkatemodError(
            f"{too_large}, and its triangles alone take {geometry / MIB:.1f}",
            "decimate it in a 3D editor",
        )
    return data


def _size(pictures: list[Picture]) -> int:
    return sum(map(len, {picture.data for picture in pictures}))
