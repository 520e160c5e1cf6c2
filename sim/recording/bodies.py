"""The actors of an API 2 game: bodies, meshes, mesh buffers, lights, volumes and the camera."""

import math
from collections.abc import Mapping
from typing import Any

from ...base.geometry.vectors import FORWARD, IDENTITY, ZERO, add, length, scale
from ..games.game import SimGame
from ..physics.specs import BodyState, ColliderSpec
from ..physics.world import pressed_points
from ..systems.api2.families.triggers import Triggers
from ..systems.api2.presentation.camera import Camera
from ..systems.api2.presentation.effects import BufferContents, Effects
from ..systems.api2.presentation.meshes import Meshes, MeshInstance
from ..systems.dynamics.mod_body import ModBody
from ..systems.dynamics.system import Dynamics
from ..systems.skater.volumes import Volumes
from .frame import (
    ABSOLUTE,
    RELATIVE,
    Actor,
    Channels,
    Colliders,
    Frame,
    Marker,
    MeshBuffer,
    ModelFile,
)
from .looks import CUBE, USUAL_FOV_DEGREES, add_camera, linear, local_touches

_VERTICES_PER_HALVING = 20_000
_MIN_VERTICES_CHARGED = 200
_EMPTY_TRIGGER = linear((1.0, 0.75, 0.1), 0.22)
_OCCUPIED_TRIGGER = linear((0.1, 0.9, 0.35), 0.3)
_SPARE_CACHE_ENTRIES = 64
_SHADE_PER_LUMEN = 1 / (4 * math.pi**2 * 1000)
"""A white surface 1 m from a light, at Bevy's default exposure of about 1/1000."""


class Api2Capture:
    """Adds what API 2 mods have made to a frame."""

    def __init__(self, game: SimGame, live: bool) -> None:
        self._live = live
        self._camera = game.system(Camera)
        self._dynamics = game.system(Dynamics)
        self._meshes = game.system(Meshes)
        self._effects = game.system(Effects)
        self._volumes = game.system(Volumes)
        self._triggers = game.system(Triggers) if game.build.has("triggers") else None
        self._bodies: dict[tuple[str, str], Actor] = {}
        self._motions: dict[str, tuple[BodyState, Channels]] = {}
        self._colliders: dict[str, tuple[Colliders, int]] = {}
        self._buffers: dict[tuple[str, str], tuple[MeshBuffer, int]] = {}
        self._vertices = 0

    def add_to(self, frame: Frame) -> None:
        bodies = self._dynamics.bodies
        self._bodies = {key: self._add_body(frame, body) for key, body in bodies.items()}
        if len(self._colliders) > 2 * len(bodies) + _SPARE_CACHE_ENTRIES:
            self._motions, self._colliders = {}, {}
        for mod, key, mesh in self._meshes.meshes:
            if self._is_visible(mod, mesh.fields):
                self._add_mesh(frame, mod, key, mesh)
        for mod, key, buffer in self._effects.buffers:
            if buffer.indices and self._is_visible(mod, buffer.options):
                self._add_buffer(frame, mod, key, buffer)
        if len(self._buffers) > _SPARE_CACHE_ENTRIES:
            present = self._effects.buffers
            self._buffers = {k: v for k, v in self._buffers.items() if k[1] in present.of(k[0])}
        for mod, key, light in self._effects.lights:
            parent = self._bodies.get((mod, light["body"]))
            if parent or not light["body"]:
                frame.add(key, ("light", mod), Marker("light"), parent, _light(light), private=True)
        self._add_camera(frame)
        for mod, volumes in self._volumes.boxes.items():
            for key, volume in volumes.items():
                if volume.visible:
                    frame.add(key, ("volume", mod), CUBE, private=True).channels = {
                        "pose": (*volume.position, *volume.rotation),
                        "scale": volume.size,
                        "tint": linear(volume.color, volume.opacity),
                    }

    def _add_camera(self, frame: Frame) -> None:
        eye, aim = self._camera.view()
        claim = self._camera.claim
        fov = claim.fields["options"]["fov"] if claim and claim.mode == "rig" else USUAL_FOV_DEGREES
        add_camera(frame, eye, aim or add(eye, FORWARD), fov)
        if self._triggers and self._triggers.volumes:
            _add_triggers(frame, self._triggers)

    def _is_visible(self, mod: str, fields: Mapping[str, Any]) -> bool:
        body = fields["body"]
        return fields["visible"] and (body is None or (mod, body) in self._bodies)

    def _add_body(self, frame: Frame, body: ModBody) -> Actor:
        state, known = body.state, self._motions.get(body.label)
        if known is None or known[0] is not state:  # a body at rest keeps its state object
            channels: Channels = {"pose": state.position + state.rotation}
            if body.kind != "static":
                channels["speed"] = (round(length(state.linvel), 2),)
            if body.kind == "dynamic":
                points = pressed_points(self._dynamics.world, body.body)
                channels["touches"] = local_touches(state.pose, points)
            known = self._motions[body.label] = (state, channels)
        actor = frame.add(body.label, ("body", body.mod), channels=known[1])
        self._add_colliders(frame, actor, body.colliders)
        return actor

    def _add_colliders(self, frame: Frame, body: Actor, pieces: tuple[ColliderSpec, ...]) -> None:
        # A hull is slow to hash, so do that only when the tuple is a new one.
        known = self._colliders.get(body.name)
        if known is None or known[0].pieces is not pieces:
            known = self._colliders[body.name] = (Colliders(pieces), hash(pieces))
        frame.add("collider", known[1], known[0], body)

    def _add_mesh(self, frame: Frame, mod: str, key: str, mesh: MeshInstance) -> None:
        fields, path = mesh.fields, mesh.fields["path"]
        look, parent = (
            ModelFile(mod, path) if path else CUBE,
            self._bodies.get((mod, fields["body"])),
        )
        actor = frame.add(key, (mod, path), look, parent, _placement(fields))
        actor.channels["tint"] = linear((1, 1, 1) if path else fields["color"], fields["opacity"])
        actor.overrides = {
            name: (
                *(*node["position"], *node["rotation"], *node["scale"]),
                RELATIVE if node["relative"] else ABSOLUTE,
            )
            for name, node in mesh.nodes.items()
            if mesh.node_names[name] == 1
        }

    def _add_buffer(self, frame: Frame, mod: str, key: str, buffer: BufferContents) -> None:
        look, since = self._buffer_look(frame.tick, mod, key, buffer)
        parent = self._bodies.get((mod, buffer.options["body"]))
        channels = _placement(buffer.options)
        actor = frame.add(key, ("buffer", mod, since), look, parent, channels, private=True)
        actor.channels |= {"tint": linear(buffer.options["tint"]), "drawn": (len(look.indices),)}

    def _buffer_look(
        self, tick: int, mod: str, key: str, buffer: BufferContents
    ) -> tuple[MeshBuffer, int]:
        """A buffer's geometry, and the tick since which it has had it.

        Each rewrite is a new look, so they are read less often the more vertices they have cost.
        """
        known = self._buffers.get((mod, key))
        if known and known[0].positions is buffer.positions:
            return known
        if (
            known
            and not self._live
            and tick - known[1] < 2 ** (self._vertices // _VERTICES_PER_HALVING)
        ):
            return known
        options = buffer.options
        style = (mod, options["texture"], options["blend"], options["unlit"])
        look = MeshBuffer(*style, buffer.positions, buffer.indices, buffer.colors, buffer.uvs)
        if known is None or look != known[0]:
            grown_to = len(known[0].positions) if known else 0
            self._vertices += max(len(buffer.positions), grown_to, _MIN_VERTICES_CHARGED)
            known = self._buffers[mod, key] = (look, tick)
        return known


def _light(options: Mapping[str, Any]) -> Channels:
    colour = [part * options["intensity"] * _SHADE_PER_LUMEN for part in linear(options["color"])]
    angles = (options["inner_angle"], options["outer_angle"])
    cone = map(math.cos, angles) if options["kind"] == "spot" else (-2, -3)  # every direction
    return {
        "pose": (*add(options["position"] or ZERO, options["offset"]), *IDENTITY),
        "light": (*colour[:3], options["range"], *cone, *(options["direction"] or (0, 0, -1))),
    }


def _add_triggers(frame: Frame, triggers: Triggers) -> None:
    """The game does not draw trigger volumes. Here they are faint, and change colour in use."""
    occupied = {id for ids in triggers.inside.values() for id in ids}
    for volume in triggers.volumes:
        if volume.owner or volume.id in occupied:  # a retail map has too many to show them all
            frame.add(volume.name, ("trigger", volume.id), CUBE, private=True).channels = {
                "pose": (*volume.centre, *volume.rotation),
                "scale": scale(volume.half_extents, 2),
                "tint": _OCCUPIED_TRIGGER if volume.id in occupied else _EMPTY_TRIGGER,
            }


def _placement(fields: Mapping[str, Any]) -> Channels:
    pose = (*(fields["position"] or ZERO), *(fields["rotation"] or IDENTITY))
    return {"pose": pose, "scale": fields["scale"]}
