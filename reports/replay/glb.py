"""A run as an animated GLB."""

import copy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...game.builds import TICKS_PER_SECOND
from ...importers.models.glb_writer import GlbWriter
from ...importers.models.scene import PBR, Array, Json, Material, Primitive
from ...project.atomic import write_file
from .destination import check_destination
from .keys import Keys
from .prop import Prop, paint
from .scenery import Scenery

if TYPE_CHECKING:
    from ...sim.recording.replay import Replay

_GENERATOR = "skatemod replay"
_FLOAT = 5126
_UNTINTED = (1.0, 1.0, 1.0, 1.0)
_AT_REST = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


def check_replay_path(path: Path) -> None:
    check_destination(path, "replay", (".glb",), _GENERATOR)


def write_replay(path: Path, replay: "Replay") -> list[str]:
    """Returns notes on what the file leaves out."""
    check_replay_path(path)
    scenery = Scenery(replay)
    write_file(path, _ReplayWriter(replay.run.ticks).write(scenery.build(replay.run)))
    return replay.notes + scenery.notes


class _ReplayWriter:
    def __init__(self, ticks: int) -> None:
        self._ticks = ticks
        self._glb = GlbWriter()
        self._animation: Json = {"name": "run", "channels": [], "samplers": []}
        self._meshes: dict[object, int] = {}
        self._materials: dict[object, Material] = {}

    def write(self, root: Prop) -> bytes:
        tints = {root: _UNTINTED}
        for prop in root.walk():
            prop.children = _worth_showing(prop.children)
            if "tint" in prop.channels:
                tints[prop] = tuple(prop.channels["tint"].values[0].tolist())
            tints |= dict.fromkeys(prop.children, tints[prop])
        nodes: dict[Prop, int] = {}
        for prop in reversed(tints):
            nodes[prop] = self._node(prop, tints[prop], [nodes[child] for child in prop.children])
        if self._animation["channels"]:
            self._glb.add("animations", self._animation)
        return self._glb.finish([nodes[root]], {"generator": _GENERATOR})

    def _node(self, prop: Prop, tint: tuple[float, ...], children: list[int]) -> int:
        entry: Json = {"name": prop.name, **({"children": children} if children else {})}
        if prop.primitives:
            entry["mesh"] = self._mesh(prop.primitives, tint)
        node = self._glb.add("nodes", entry)
        for path, rest in _AT_REST.items():
            if keys := prop.channels.get(path):
                if keys.values[0].tolist() != rest:
                    entry[path] = keys.values[0].tolist()
                self._animate(node, path, keys, "LINEAR")
        shown = prop.channels.get("shown")
        if shown is None or shown.values.all():
            return node
        # Core glTF cannot hide a node, so a parent shrinks it to nothing.
        sizes = Keys(shown.ticks, shown.values.repeat(3, axis=1))
        switch = {
            "name": f"{prop.name} shown",
            "children": [node],
            "scale": sizes.values[0].tolist(),
        }
        node = self._glb.add("nodes", switch)
        self._animate(node, "scale", sizes, "STEP")
        return node

    def _mesh(self, primitives: list[Primitive], tint: tuple[float, ...]) -> int:
        key = (*primitives, tint)
        if key not in self._meshes:
            tinted = [replace(p, material=self._tinted(p.material, tint)) for p in primitives]
            entry = {"primitives": [self._glb.primitive(primitive) for primitive in tinted]}
            self._meshes[key] = self._glb.add("meshes", entry)
        return self._meshes[key]

    def _tinted(self, material: Material | None, tint: tuple[float, ...]) -> Material | None:
        if tint == _UNTINTED:
            return material
        if (material, tint) not in self._materials:
            source = material or paint(_UNTINTED)
            fields = copy.deepcopy(source.json)
            colour = np.multiply(source.base_colour, tint).clip(0, 1)
            fields.setdefault(PBR, {})["baseColorFactor"] = colour.tolist()
            if tint[3] < 1:
                fields["alphaMode"] = "BLEND"
                fields.pop("alphaCutoff", None)
            self._materials[material, tint] = Material(fields, source.textures)
        return self._materials[material, tint]

    def _animate(self, node: int, path: str, keys: Keys, interpolation: str) -> None:
        ticks, values = keys
        if len(ticks) == 1:
            return
        if ticks[-1] < self._ticks:  # so that the animation lasts as long as the run
            ticks, values = np.append(ticks, self._ticks), np.vstack([values, values[-1]])
        samplers = self._animation["samplers"]
        target = {"node": node, "path": path}
        self._animation["channels"].append({"sampler": len(samplers), "target": target})
        seconds, values = self._accessor(ticks[:, None] / TICKS_PER_SECOND), self._accessor(values)
        samplers.append({"input": seconds, "output": values, "interpolation": interpolation})

    def _accessor(self, values: Array) -> int:
        rows = values.astype("<f4")
        view = self._glb.view(rows.tobytes())
        width = rows.shape[1]
        entry = {"bufferView": view, "componentType": _FLOAT, "count": len(rows)}
        entry |= {"type": f"VEC{width}" if width > 1 else "SCALAR"}
        if width == 1:
            entry |= {"min": rows[0].tolist(), "max": rows[-1].tolist()}
        return self._glb.add("accessors", entry, (view, width))


def _worth_showing(siblings: list[Prop]) -> list[Prop]:
    """Colliders stay only on a body that has nothing else to show."""
    others = [prop for prop in siblings if prop.layer != "collider"]
    return others if any(p.primitives for prop in others for p in prop.walk()) else siblings
