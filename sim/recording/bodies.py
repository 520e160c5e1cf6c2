"""The actors of an API 2 game: bodies, meshes, mesh buffers and volumes."""

from collections.abc import Mapping
from typing import Any

from ...base.geometry.vectors import IDENTITY, ZERO, length
from ..games.game import SimGame
from ..physics.specs import BodyState, ColliderSpec
from ..physics.world import pressed_points
from ..systems.api2.presentation.effects import BufferContents, Effects
from ..systems.api2.presentation.meshes import Meshes, MeshInstance
from ..systems.dynamics.mod_body import ModBody
from ..systems.dynamics.system import Dynamics
from ..systems.skater.volumes import Volumes
from .frame import ABSOLUTE, RELATIVE, Actor, Channels, Colliders, Frame, MeshBuffer, ModelFile
from .looks import CUBE, linear, local_touches

_VERTICES_PER_HALVING = 20_000
_MIN_VERTICES_CHARGED = 200


class Api2Capture:
    """Adds what API 2 mods have made to a frame."""

    def __init__(self, game: SimGame) -> None:
        self._dynamics = game.system(Dynamics)
        self._meshes = game.system(Meshes)
        self._effects = game.system(Effects)
        self._volumes = game.system(Volumes)
        self._bodies: dict[tuple[str, str], Actor] = {}
        self._motions: dict[str, tuple[BodyState, Channels]] = {}
        self._colliders: dict[str, tuple[Colliders, int]] = {}
        self._buffers: dict[tuple[str, str], tuple[MeshBuffer, int]] = {}
        self._vertices = 0

    def add_to(self, frame: Frame) -> None:
        bodies = self._dynamics.bodies
        self._bodies = {key: self._add_body(frame, body) for key, body in bodies.items()}
        for replica in self._dynamics.replicas:
            position, rotation = replica.state.pose
            actor = frame.add(replica.label, "stand-in", channels={"pose": position + rotation})
            self._add_colliders(frame, actor, replica.colliders)
        for mod, key, mesh in self._meshes.meshes:
            if self._is_visible(mod, mesh.fields):
                self._add_mesh(frame, mod, key, mesh)
        for mod, key, buffer in self._effects.buffers:
            if buffer.indices and self._is_visible(mod, buffer.options):
                self._add_buffer(frame, mod, key, buffer)
        for mod, volumes in self._volumes.boxes.items():
            for key, volume in volumes.items():
                if volume.visible:
                    frame.add(key, ("volume", mod), CUBE).channels = {
                        "pose": (*volume.position, *volume.rotation),
                        "scale": volume.size,
                        "tint": linear(volume.color, volume.opacity),
                    }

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
        known = self._colliders.get(body.id[0])
        if known is None or known[0].pieces is not pieces:
            known = self._colliders[body.id[0]] = (Colliders(pieces), hash(pieces))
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
        actor = frame.add(key, ("buffer", mod, since), look, parent, _placement(buffer.options))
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
        if known and tick - known[1] < 2 ** (self._vertices // _VERTICES_PER_HALVING):
            return known
        options = buffer.options
        style = (mod, options["texture"], options["blend"], options["unlit"])
        look = MeshBuffer(*style, buffer.positions, buffer.indices, buffer.colors, buffer.uvs)
        if known is None or look != known[0]:
            grown_to = len(known[0].positions) if known else 0
            self._vertices += max(len(buffer.positions), grown_to, _MIN_VERTICES_CHARGED)
            known = self._buffers[mod, key] = (look, tick)
        return known


def _placement(fields: Mapping[str, Any]) -> Channels:
    pose = (*(fields["position"] or ZERO), *(fields["rotation"] or IDENTITY))
    return {"pose": pose, "scale": fields["scale"]}
