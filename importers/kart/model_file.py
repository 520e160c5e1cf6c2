"""The mod's GLB: within the game's size limit, with the credit and a record of the fit."""

from ...base.errors import SkatemodError
from ...base.gltf.pictures import halve
from ...base.gltf.scene import Json, Picture
from ...base.gltf.writer import compacted, write_glb
from ...base.units import MIB
from .record import sealed, with_record
from .rig import Rig
from .source import Source


def write_model(rig: Rig, source: Source, fitted: Json, limit: int, warnings: list[str]) -> bytes:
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
