"""What API 2 shows: bodies, meshes, mesh buffers and volumes."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ...base.geometry.vectors import IDENTITY, ZERO, length
from ..physics.specs import ColliderSpec
from ..systems.api2.presentation.effects import Buffer, Effects
from ..systems.api2.presentation.meshes import Mesh, Meshes
from ..systems.dynamics.mod_body import ModBody
from ..systems.dynamics.system import Dynamics
from ..systems.skater.volumes import Volumes
from .cast import Cast, pressed_points, put_touches
from .looks import cube, linear
from .replay import ABSOLUTE, NO_OVERRIDE, RELATIVE, Actor, Colliders, Model, Surface

if TYPE_CHECKING:
    from ..core.game import Game

_VERTICES_PER_HALVING = 20_000
_MIN_VERTICES_CHARGED = 200


class Api2Scene:
    def __init__(self, game: "Game", cast: Cast) -> None:
        self._cast = cast
        self._dynamics = game.system(Dynamics)
        self._meshes = game.system(Meshes)
        self._effects = game.system(Effects)
        self._volumes = game.system(Volumes)
        self._bodies: dict[tuple[str, str], Actor] = {}
        self._touched_in: dict[Actor, object] = {}
        self._colliders: dict[Actor, tuple[tuple[ColliderSpec, ...], int]] = {}
        self._surfaces: dict[tuple[str, str], tuple[Surface, int]] = {}
        self._vertices = 0

    def sample(self) -> None:
        self._bodies = {key: self._show_body(body) for key, body in self._dynamics.bodies.items()}
        for stand_in in self._dynamics.stand_ins:
            actor = self._cast.show(stand_in.label, "stand-in")
            actor.tracks["pose"].put(stand_in.state.flat()[:7])
            self._show_colliders(actor, stand_in.colliders)
        for mod, key, mesh in self._meshes.meshes:
            if self._is_visible(mod, mesh.fields):
                self._show_mesh(mod, key, mesh)
        for mod, key, buffer in self._effects.buffers:
            if buffer.indices and self._is_visible(mod, buffer.options):
                self._show_buffer(mod, key, buffer)
        for mod, volumes in self._volumes.boxes.items():
            for key, volume in volumes.items():
                if volume.visible:
                    actor = self._cast.show(key, ("volume", mod), cube)
                    actor.tracks["pose"].put((*volume.position, *volume.rotation))
                    actor.tracks["scale"].put(volume.size)
                    actor.tracks["tint"].put(linear(volume.color, volume.opacity))

    def _is_visible(self, mod: str, fields: Mapping[str, Any]) -> bool:
        body = fields["body"]
        return fields["visible"] and (body is None or (mod, body) in self._bodies)

    def _show_body(self, body: ModBody) -> Actor:
        actor = self._cast.show(body.label, ("body", body.mod))
        self._show_colliders(actor, body.colliders)
        state = body.state
        if self._touched_in.get(actor) is not state:
            self._touched_in[actor] = state
            actor.tracks["pose"].put(state.position + state.rotation)
            if body.kind != "static":
                actor.tracks["speed"].put((round(length(state.linvel), 2),))
            if body.kind == "dynamic":
                put_touches(actor, body.pose, pressed_points(self._dynamics.world, body.body))
        return actor

    def _show_colliders(self, actor: Actor, colliders: tuple[ColliderSpec, ...]) -> None:
        # A hull is slow to hash, so do that only when the tuple is a new one.
        known = self._colliders.get(actor)
        if known is None or known[0] is not colliders:
            known = self._colliders[actor] = (colliders, hash(colliders))
        self._cast.show("collider", known[1], lambda: Colliders(colliders), actor)

    def _show_mesh(self, mod: str, key: str, mesh: Mesh) -> None:
        fields, path = mesh.fields, mesh.fields["path"]
        look = (lambda: Model(mod, path)) if path else cube
        actor = self._cast.show(key, (mod, path), look, self._bodies.get((mod, fields["body"])))
        _place(actor, fields)
        actor.tracks["tint"].put(linear((1, 1, 1) if path else fields["color"], fields["opacity"]))
        for name, node in mesh.nodes.items():
            if mesh.node_names[name] == 1:
                how = RELATIVE if node["relative"] else ABSOLUTE
                values = (*node["position"], *node["rotation"], *node["scale"], how)
                actor.overrides[name].put(values)
        for name in actor.overrides.keys() - mesh.nodes.keys():
            actor.overrides[name].put(NO_OVERRIDE)

    def _show_buffer(self, mod: str, key: str, buffer: Buffer) -> None:
        surface, since = self._surface(mod, key, buffer)
        parent = self._bodies.get((mod, buffer.options["body"]))
        actor = self._cast.show(key, ("buffer", mod, since), lambda: surface, parent)
        _place(actor, buffer.options)
        actor.tracks["tint"].put(linear(buffer.options["tint"]))
        actor.tracks["drawn"].put((len(surface.indices),))

    def _surface(self, mod: str, key: str, buffer: Buffer) -> tuple[Surface, int]:
        """Rewritten geometry is taken less and less often as the recording fills with it."""
        tick, known = self._cast.take.ticks, self._surfaces.get((mod, key))
        if known and known[0].positions is buffer.positions:
            return known
        if known and tick - known[1] < 2 ** (self._vertices // _VERTICES_PER_HALVING):
            return known
        options = buffer.options
        style = (mod, options["texture"], options["blend"], options["unlit"])
        surface = Surface(*style, buffer.positions, buffer.indices, buffer.colors, buffer.uvs)
        if known is None or surface != known[0]:
            grown_to = len(known[0].positions) if known else 0
            self._vertices += max(len(buffer.positions), grown_to, _MIN_VERTICES_CHARGED)
            known = self._surfaces[mod, key] = (surface, tick)
        return known


def _place(actor: Actor, fields: Mapping[str, Any]) -> None:
    actor.tracks["pose"].put((*(fields["position"] or ZERO), *(fields["rotation"] or IDENTITY)))
    actor.tracks["scale"].put(fields["scale"])
