"""A run as an animated GLB."""

import copy
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...base.gltf.scene import PBR, Json, Material, Primitive
from ...base.gltf.writer import GlbWriter
from ...game.builds import TICKS_PER_SECOND
from ...game.errors import Refusal
from ...game.models.glb import read_json_chunk
from ...project.outputs import Output, OutputKind
from ...sim.recording.replay import Replay
from .keys import Keys
from .node import ReplayNode, paint
from .scenery import Scenery

_GENERATOR = "skatemod replay"
_UNTINTED = (1.0, 1.0, 1.0, 1.0)
_AT_REST = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


def _is_replay(path: Path) -> bool:
    """Whether a GLB names us as its generator, which may stand anywhere in its JSON."""
    with suppress(Refusal):
        match read_json_chunk(path.read_bytes(), path.name):
            case {"asset": {"generator": generator}}:
                return generator == _GENERATOR
    return False


REPLAY = OutputKind("replay", _is_replay, (".glb",))


def write_replay(output: Output, replay: Replay) -> list[str]:
    """Write the GLB, and return notes on what it leaves out."""
    scenery = Scenery(replay.files)
    output.write(_ReplayWriter(replay.run.ticks).write(scenery.build(replay.run)))
    return replay.notes + scenery.notes


class _ReplayWriter:
    def __init__(self, ticks: int) -> None:
        self._ticks = ticks
        self._glb = GlbWriter()
        self._animation: Json = {"name": "run", "channels": [], "samplers": []}
        self._meshes: dict[object, int] = {}
        self._materials: dict[object, Material] = {}

    def write(self, root: ReplayNode) -> bytes:
        tints = {root: _UNTINTED}
        peer = next((n.actor.peer for n in root.children if n.actor and n.name == "player"), None)
        for node in root.walk():
            node.children = _worth_showing(node.children, peer)
            if "tint" in node.channels:
                tints[node] = tuple(node.channels["tint"].values[0].tolist())
            tints |= dict.fromkeys(node.children, tints[node])
        indices: dict[ReplayNode, int] = {}
        for node in reversed(tints):
            indices[node] = self._node(
                node, tints[node], [indices[child] for child in node.children]
            )
        if self._animation["channels"]:
            self._glb.add("animations", self._animation)
        return self._glb.finish([indices[root]], {"generator": _GENERATOR})

    def _node(self, node: ReplayNode, tint: tuple[float, ...], children: list[int]) -> int:
        entry: Json = {"name": node.name, "children": children}
        if node.primitives:
            entry["mesh"] = self._mesh(node.primitives, tint)
        index = self._glb.add("nodes", entry)
        for path, rest in _AT_REST.items():
            if keys := node.channels.get(path):
                if keys.values[0].tolist() != rest:
                    entry[path] = keys.values[0].tolist()
                self._animate(index, path, keys, "LINEAR")
        shown = node.channels.get("shown")
        if shown is None or shown.values.all():
            return index
        # Core glTF cannot hide a node, so a parent shrinks it to nothing.
        sizes = Keys(shown.ticks, shown.values.repeat(3, axis=1))
        switch = {
            "name": f"{node.name} shown",
            "children": [index],
            "scale": sizes.values[0].tolist(),
        }
        index = self._glb.add("nodes", switch)
        self._animate(index, "scale", sizes, "STEP")
        return index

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

    def _animate(self, index: int, path: str, keys: Keys, interpolation: str) -> None:
        ticks, values = keys
        if len(ticks) == 1:
            return
        if ticks[-1] < self._ticks:  # so that the animation lasts as long as the run
            ticks, values = np.append(ticks, self._ticks), np.vstack([values, values[-1]])
        samplers = self._animation["samplers"]
        target = {"node": index, "path": path}
        self._animation["channels"].append({"sampler": len(samplers), "target": target})
        seconds = self._glb.accessor((ticks[:, None] / TICKS_PER_SECOND).astype("<f4"), True)
        output = self._glb.accessor(values.astype("<f4"))
        samplers.append({"input": seconds, "output": output, "interpolation": interpolation})


def _worth_showing(siblings: list[ReplayNode], peer: str | None) -> list[ReplayNode]:
    """What the first player sees, without colliders unless there is nothing else to show."""
    siblings = [
        node
        for node in siblings
        if node.layer not in ("tag", "camera", "light")
        and not (node.actor and node.actor.private and node.actor.peer != peer)
    ]
    others = [node for node in siblings if node.layer != "collider"]
    return others if any(p.primitives for node in others for p in node.walk()) else siblings
