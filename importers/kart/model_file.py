"""Writes the mod's GLB within the game's size limit, with the credit and a record of the fit.

The record lets the next import tell its own work from the user's edits.
"""

import hashlib
import json

from ...base.errors import SkatemodError
from ...base.gltf.pictures import halve
from ...base.gltf.scene import Json, Picture
from ...base.gltf.writer import compacted, write_glb
from ...base.units import MIB
from ...game.errors import Refusal
from ...game.models.glb import read_json_chunk
from .rig import KartRig
from .source import SourceModel

GENERATOR = "skatemod import-kart"
_VERSION = 1
_UNSEALED = "unsealed".ljust(64, "-")
_MAX_CREDIT_CHARACTERS = 100_000


def write_model(
    rig: KartRig, source: SourceModel, fitted: Json, limit: int, warnings: list[str]
) -> bytes:
    asset = with_record(source.credit, source.licence, fitted)
    nodes = [node for root in rig.nodes for node in root.descendants()]
    materials = [p.material for node in nodes for p in node.primitives if p.material]
    pictures = list(dict.fromkeys(t.picture for m in materials for t in m.textures.values()))
    data = write_glb(rig.nodes, asset)
    if len(data) <= limit:
        return sealed(data)
    too_large = f"the model was {len(data) / MIB:.1f} MiB, over the game's {limit // MIB}"
    if len(data) - _size(pictures) > 0.75 * limit:
        for node in nodes:
            node.primitives = [compacted(primitive) for primitive in node.primitives]
        data = write_glb(rig.nodes, asset)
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
        data = write_glb(rig.nodes, asset)
        sizes = ", ".join(f"{p.name or 'a texture'} to {w} x {h}" for p, (w, h) in shrunk.items())
        warnings.append(f"{too_large}, so textures were shrunk: {sizes}")
    if len(data) > limit:
        raise SkatemodError(
            f"{too_large}, and its triangles alone take {geometry / MIB:.1f}",
            "decimate it in a 3D editor",
        )
    return sealed(data)


def _size(pictures: list[Picture]) -> int:
    return sum(map(len, {picture.data for picture in pictures}))


def with_record(credit: Json, licence: str, fitted: Json) -> Json:
    """A glTF `asset` with the author's credit and the fitted definition."""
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
    extras["skatemod"] = {"version": _VERSION, "sha256": _UNSEALED, "fitted": fitted}
    return {**credit, "generator": GENERATOR, "extras": extras}


def sealed(model: bytes) -> bytes:
    """The GLB with its own hash in its record."""
    return model.replace(_UNSEALED.encode(), hashlib.sha256(model).hexdigest().encode(), 1)


def recorded_fit(model: bytes) -> Json | None:
    """The definition that was fitted to this GLB, if it is still exactly as we wrote it."""
    try:
        document = read_json_chunk(model, "")
    except Refusal:
        return None
    match document:
        case {"asset": {"extras": {"skatemod": {"sha256": str(seal), "fitted": dict(fitted)}}}}:
            unsealed = model.replace(seal.encode(), _UNSEALED.encode(), 1)
            return fitted if hashlib.sha256(unsealed).hexdigest() == seal else None
    return None
