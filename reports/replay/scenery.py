"""Turning actors into nodes that can be drawn."""

from collections.abc import Mapping
from functools import cache, lru_cache

import numpy as np

from ...base.errors import SkatemodError
from ...base.geometry.shapes import Box
from ...base.geometry.transforms import continuous_quaternions
from ...base.geometry.vectors import lerp, scale, sub
from ...base.gltf.pictures import UnusableImage, game_picture
from ...base.gltf.scene import BASE_COLOUR, Primitive, Texture
from ...game.errors import Refusal
from ...game.limits import PNG_BYTES
from ...game.package.files import PackageFiles
from ...sim.maps.game_map import GameMap
from ...sim.physics.specs import ColliderSpec
from ...sim.recording.frame import Actor, Colliders, Figure, Marker, MeshBuffer, ModelFile, Solids
from ...sim.recording.replay import RecordedActor, SceneRecording
from .keys import Keys, ramps, steps
from .models import copy_of_nodes, load_model, move_parts
from .node import STEPPED, ReplayNode, paint
from .rider import rider_nodes
from .solids import draw_solids

_CACHED_SOLIDS = 1024
_WHITE = (1.0, 1.0, 1.0, 1.0)
_PLAIN = paint(_WHITE)
_GROUND = paint((0.3, 0.32, 0.35, 1.0), name="ground", doubleSided=True)
_WATER = paint((0.03, 0.25, 0.55, 0.6), name="water")
_COLLIDER = paint((0.05, 0.9, 0.6, 0.25), name="collider")


class Scenery:
    """Makes the nodes of actors. Those of one look share their geometry."""

    def __init__(self, files: Mapping[str, PackageFiles]) -> None:
        self._solids = lru_cache(_CACHED_SOLIDS)(draw_solids)
        self._grounds: dict[tuple[bytes, bytes], Primitive] = {}
        self.use_files(files)

    def use_files(self, files: Mapping[str, PackageFiles]) -> None:
        """Read models and textures from these files, by mod, from now on."""
        self.notes: list[str] = []
        """What could not be drawn."""
        self._files = files
        self._model = cache(self._load_model)
        self._texture = cache(self._load_texture)

    def build(self, recording: SceneRecording) -> ReplayNode:
        """A recorded scene, with its keyframes."""
        root, stride = ReplayNode("replay"), recording.samples.stride
        nodes: dict[RecordedActor | None, ReplayNode] = {None: root}
        for actor in recording.actors.values():
            node = nodes[actor] = self._node_of(actor)
            _animate(node, actor, stride)
            move_parts(node, actor, stride)
            if "joints" in actor.tracks:
                node.children = rider_nodes(
                    ramps(actor.tracks["joints"], stride), _PLAIN, actor.peer
                )
            nodes[actor.parent].children.append(node)
        return root

    def node_at_rest(self, actor: Actor) -> ReplayNode:
        """An actor of a frame, without its channels."""
        node = self._node_of(actor)
        if joints := actor.channels.get("joints"):
            node.children = rider_nodes(Keys.constant(joints), _PLAIN, actor.peer)
        return node

    def _node_of(self, actor: Actor | RecordedActor) -> ReplayNode:
        node = ReplayNode(actor.name, actor=actor)
        match look := actor.look:
            case ModelFile():
                node.children = copy_of_nodes(self._model(*look))
            case Marker(layer):
                node.layer = layer
            case Solids(pieces):
                node.primitives = [self._solids(pieces, _PLAIN)[0]]
            case Figure(garments):
                for name, colour, (pieces,) in garments:
                    tint = {"tint": Keys.constant(colour)}
                    node.children.append(ReplayNode(name, tint, [self._solids(pieces, _PLAIN)[0]]))
            case Colliders(pieces):
                surface, node.outline = self._solids(pieces, _COLLIDER)
                node.primitives, node.layer = [surface], "collider"
            case MeshBuffer() if len(look.indices) >= 3:
                node.primitives = [self._surface(look)]
            case GameMap():
                self._add_ground(node, look)
        return node

    def _load_model(self, mod: str, path: str) -> ReplayNode:
        try:
            return load_model(self._files[mod], path)
        except SkatemodError as error:
            self.notes.append(f"{path} is not drawn: {error}")
            return ReplayNode(path)

    def _load_texture(self, mod: str, path: str) -> Texture | None:
        try:
            return Texture(game_picture(path, self._files[mod].read(path, PNG_BYTES)))
        except (Refusal, UnusableImage) as error:
            self.notes.append(f"{path} is not drawn: {error}")
            return None

    def _surface(self, look: MeshBuffer) -> Primitive:
        material = paint(_WHITE, doubleSided=True, alphaMode="BLEND" if look.blend else "OPAQUE")
        if look.unlit:
            material.json["extensions"] = {"KHR_materials_unlit": {}}
        if look.texture and (texture := self._texture(look.mod, look.texture)):
            material.textures[BASE_COLOUR] = texture
        columns = {"POSITION": look.positions, "COLOR_0": look.colors, "TEXCOORD_0": look.uvs}
        attributes = {
            name: np.array(values, np.float32).reshape(len(look.positions), -1)
            for name, values in columns.items()
        }
        triangles = np.array(look.indices[: len(look.indices) // 3 * 3]).reshape(-1, 3)
        return Primitive(attributes, triangles, material)

    def _add_ground(self, node: ReplayNode, ground: GameMap) -> None:
        key = (ground.vertices.tobytes(), ground.triangles.tobytes())
        surface = Primitive({"POSITION": ground.vertices}, ground.triangles, _GROUND)
        node.primitives, node.layer = [self._grounds.setdefault(key, surface)], "ground"
        for water in ground.water:
            box = Box(scale(sub(water.high, water.low), 0.5))
            piece = ColliderSpec(box, lerp(water.low, water.high, 0.5))
            surface = self._solids((piece,), _WATER)[0]
            node.children.append(ReplayNode("water", primitives=[surface], layer="water"))


def _animate(node: ReplayNode, actor: RecordedActor, stride: int) -> None:
    for name, track in actor.tracks.items():
        if name == "pose":
            keys = ramps(track, stride)
            node.channels["translation"] = keys.with_values(keys.values[:, :3])
            node.channels["rotation"] = keys.with_values(continuous_quaternions(keys.values[:, 3:]))
        elif name in STEPPED:
            node.channels[name] = steps(track, before=(0,))
        elif name not in ("touches", "joints"):
            node.channels[name] = ramps(track, stride)
