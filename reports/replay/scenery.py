"""Turning the takes of a recording into props."""

from functools import cache

import numpy as np

from ...base.errors import SkatemodError
from ...base.geometry.shapes import Box
from ...base.geometry.vectors import lerp, scale, sub
from ...game.errors import Refusal
from ...game.limits import PNG_BYTES
from ...importers.models.pictures import UnusableImage, game_picture
from ...importers.models.scene import BASE_COLOUR, Primitive, Texture
from ...sim.maps.game_map import GameMap
from ...sim.physics.specs import ColliderSpec
from ...sim.recording.replay import Actor, Colliders, Figure, Model, Replay, Solids, Surface, Take
from .keys import Keys, blendable, ramps, steps
from .models import load_model, posed_copy
from .prop import STEPPED, Prop, paint
from .rider import rider_props
from .solids import draw_solids

_WHITE = (1.0, 1.0, 1.0, 1.0)
_PLAIN = paint(_WHITE)
_GROUND = paint((0.3, 0.32, 0.35, 1.0), name="ground", doubleSided=True)
_WATER = paint((0.03, 0.25, 0.55, 0.6), name="water")
_COLLIDER = paint((0.05, 0.9, 0.6, 0.25), name="collider")


class Scenery:
    """The takes of one replay share their geometry."""

    def __init__(self, replay: Replay) -> None:
        self.notes: list[str] = []
        """What could not be drawn."""
        self._files = replay.files
        self._model = cache(self._load_model)
        self._texture = cache(self._load_texture)
        self._solids = cache(draw_solids)
        self._grounds: dict[tuple[bytes, bytes], Primitive] = {}

    def build(self, take: Take) -> Prop:
        root = Prop("replay")
        props: dict[Actor | None, Prop] = {None: root}
        for actor in take.actors:
            prop = props[actor] = Prop(actor.name, actor=actor)
            _animate(prop, actor, take.reel.stride)
            self._dress(prop, actor, take.reel.stride)
            props[actor.parent].children.append(prop)
        return root

    def _dress(self, prop: Prop, actor: Actor, stride: int) -> None:
        match look := actor.look:
            case Model():
                prop.children = posed_copy(self._model(*look), actor, stride)
            case Solids(pieces):
                prop.primitives = [self._solids(pieces, _PLAIN)[0]]
            case Figure(garments):
                for name, colour, (pieces,) in garments:
                    tint = {"tint": Keys.constant(colour)}
                    prop.children.append(Prop(name, tint, [self._solids(pieces, _PLAIN)[0]]))
            case Colliders(pieces):
                surface, prop.outline = self._solids(pieces, _COLLIDER)
                prop.primitives, prop.layer = [surface], "collider"
            case Surface() if len(look.indices) >= 3:
                prop.primitives = [self._surface(look)]
            case GameMap():
                self._lay_out(prop, look)
            case None if "joints" in actor.tracks:
                prop.children = rider_props(ramps(actor.tracks["joints"], stride), _PLAIN)

    def _load_model(self, mod: str, path: str) -> Prop:
        try:
            return load_model(self._files[mod], path)
        except SkatemodError as error:
            self.notes.append(f"{path} is not drawn: {error}")
            return Prop(path)

    def _load_texture(self, mod: str, path: str) -> Texture | None:
        try:
            return Texture(game_picture(path, self._files[mod].read(path, PNG_BYTES)))
        except (Refusal, UnusableImage) as error:
            self.notes.append(f"{path} is not drawn: {error}")
            return None

    def _surface(self, look: Surface) -> Primitive:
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

    def _lay_out(self, prop: Prop, ground: GameMap) -> None:
        key = (ground.vertices.tobytes(), ground.triangles.tobytes())
        surface = Primitive({"POSITION": ground.vertices}, ground.triangles, _GROUND)
        prop.primitives, prop.layer = [self._grounds.setdefault(key, surface)], "ground"
        for water in ground.water:
            box = Box(scale(sub(water.high, water.low), 0.5))
            piece = ColliderSpec(box, lerp(water.low, water.high, 0.5))
            surface = self._solids((piece,), _WATER)[0]
            prop.children.append(Prop("water", primitives=[surface], layer="water"))


def _animate(prop: Prop, actor: Actor, stride: int) -> None:
    for name, track in actor.tracks.items():
        if name == "pose":
            keys = ramps(track, stride)
            prop.channels["translation"] = keys.with_values(keys.values[:, :3])
            prop.channels["rotation"] = keys.with_values(blendable(keys.values[:, 3:]))
        elif name in STEPPED:
            prop.channels[name] = steps(track, before=(0,))
        elif name not in ("touches", "joints"):
            prop.channels[name] = ramps(track, stride)
