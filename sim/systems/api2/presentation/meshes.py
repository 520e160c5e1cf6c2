"""Cubes and GLB models, and overrides of a model's nodes."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from .....base.geometry.vectors import IDENTITY, ZERO, Pose, compose, to_world, unit_quat
from .....base.hints import closest, propose
from .....game.builds import TICKS_PER_SECOND
from .....game.codes.sim import MESH_WITHOUT_BODY, MODEL_NOT_LOADED, NODE_NOT_MATCHED
from .....game.errors import Refusal
from .....game.problems import raise_first
from ....core.commands import Command, Handler
from ....core.host import Host
from ...dynamics.system import Dynamics
from .slots import Limit, Slots, SlotSystem

MESHES = Limit("meshes", "64 graphics instances per owner maximum", 64)
NODES = Limit("node overrides of one mesh", "64 node overrides per graphics instance maximum", 64)
_UNKNOWN = "unknown graphics key"
_PLACEMENT = {"position": ZERO, "rotation": IDENTITY, "scale": (1.0, 1.0, 1.0)}


def given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


@dataclass
class MeshInstance:
    fields: dict[str, Any]
    """Those of `sdk.graphics.mesh`, kept current. The transform is the body's own when bound."""
    command: Command
    node_names: Counter[str]
    nodes: dict[str, dict[str, Any]] = field(default_factory=dict)


class Meshes(SlotSystem):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.meshes: Slots[MeshInstance] = self.slots(MESHES)
        self._models: Slots[Counter[str]] = self.slots()
        self._awaiting_body: Slots[MeshInstance] = self.slots()
        self._dynamics = host.system(Dynamics)
        self._dynamics.on_remove.append(self._body_removed)

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "graphics_mesh": self._create,
            "graphics_transform": self._transform,
            "graphics_node": self._override_node,
            "graphics_reset_node": self._reset_node,
            "graphics_visibility": self._set_visible,
        }

    def _create(self, command: Command) -> None:
        fields = {"body": None, **_PLACEMENT, **given(command.fields)}
        key = fields.pop("key")
        self.meshes.check_room(command, key)
        mesh = MeshInstance(fields, command, self._node_names(command, fields["path"]))
        self.meshes.put(command, key, mesh)
        if self.pose(command.mod, mesh) is None:
            self._awaiting_body.put(command, key, mesh)

    def _node_names(self, command: Command, path: str) -> Counter[str]:
        if path not in self._models.of(command.mod):
            names = _read_node_names(self.host, command, path) if path else Counter[str]()
            self._models.put(command, path, names)
        return self._models.of(command.mod)[path]

    def _transform(self, command: Command) -> None:
        mesh = self.meshes.require(command.mod, command.fields["key"], _UNKNOWN)
        mesh.fields |= given(command.fields["options"])

    def _override_node(self, command: Command) -> None:
        fields = command.fields
        mesh, node = self.meshes.require(command.mod, fields["key"], _UNKNOWN), fields["node"]
        if node not in mesh.nodes:
            NODES.admit(self.host, command, len(mesh.nodes) + 1)
            mesh.nodes[node] = {**_PLACEMENT, "relative": True}
            if mesh.node_names[node] != 1:
                self._warn_of_node(command, mesh, node)
        override = mesh.nodes[node]
        override["linear_velocity"] = override["angular_velocity"] = ZERO
        for name, value in fields["options"].items():
            if value is not None:
                override[name] = value

    def _warn_of_node(self, command: Command, mesh: MeshInstance, node: str) -> None:
        model, matches = mesh.fields["path"] or "a cube", mesh.node_names[node]
        message = f"{model} has {matches or 'no'} nodes named {node!r}, so the override is ignored"
        if not matches and (likely := closest(node, mesh.node_names)):
            message += f"; {propose(likely)}"
        self.reporter.warn(NODE_NOT_MATCHED, message, command)

    def _reset_node(self, command: Command) -> None:
        if mesh := self.meshes.of(command.mod).get(command.fields["key"]):
            mesh.nodes.pop(command.fields["node"], None)

    def _set_visible(self, command: Command) -> None:
        if mesh := self.meshes.of(command.mod).get(command.fields["key"]):
            mesh.fields["visible"] = command.fields["visible"]

    def _body_removed(self, mod: str, body: str) -> None:
        for key, mesh in list(self.meshes.of(mod).items()):
            if mesh.fields["body"] == body:
                self.meshes.remove(mod, key)

    def pose(self, mod: str, mesh: MeshInstance) -> Pose | None:
        """The mesh's place in the world; None while its body does not exist, which hides it."""
        position, rotation = mesh.fields["position"], unit_quat(mesh.fields["rotation"])
        if mesh.fields["body"] is None:
            return position, rotation
        body = self._dynamics.find(mod, mesh.fields["body"])
        return (to_world(body.pose, position), compose(body.rotation, rotation)) if body else None

    def end_frame(self, dt: float) -> None:
        if not self._awaiting_body:
            return
        for mod, key, mesh in self._awaiting_body:
            if self.meshes.of(mod).get(key) is not mesh or self.pose(mod, mesh):
                self._awaiting_body.remove(mod, key)
            elif self.host.tick - mesh.command.tick >= TICKS_PER_SECOND:
                self._awaiting_body.remove(mod, key)
                self.reporter.warn(
                    MESH_WITHOUT_BODY,
                    f"the mesh {key!r} stays hidden: there is no body {mesh.fields['body']!r}",
                    mesh.command,
                )

    def describe(self, mod: str) -> dict[str, Any]:
        return {
            "meshes": {
                key: {
                    **mesh.fields,
                    "visible": mesh.fields["visible"] and self.pose(mod, mesh) is not None,
                    "nodes": {name: dict(node) for name, node in sorted(mesh.nodes.items())},
                }
                for key, mesh in sorted(self.meshes.of(mod).items())
            }
        }


def _read_node_names(host: Host, command: Command, path: str) -> Counter[str]:
    """How many things each name matches in the model. Only a missing file is refused."""
    files = host.packages[command.mod].files
    try:
        name = files.find(path)
    except Refusal as refusal:
        escapes = "escapes" in refusal.text
        text = "GLB escapes its package" if escapes else f"GLB {path}: {refusal.text}"
        raise Refusal(text, refusal.help) from refusal
    try:
        return _node_names_in(files.read(name, files.size(name)), path)
    except Refusal as refusal:
        message = f"the game accepts {path} but will draw nothing: {refusal}"
        host.reporter.warn(MODEL_NOT_LOADED, message, command)
        return Counter()


@lru_cache(maxsize=4)
def _node_names_in(data: bytes, path: str) -> Counter[str]:
    """Cached across games, as each test of a mod starts a new one."""
    # Imported here, as most mods draw no model and glTF's types take a while to build.
    from .....game.models.glb import parse_glb
    from .....game.models.scene import scene_nodes, spawned_names
    from .....game.models.scene_load import load_problems

    glb = parse_glb(data, path)
    raise_first(load_problems(glb, path))
    names = spawned_names(glb.gltf, scene_nodes(glb.gltf))
    return Counter({name: len(matches) for name, matches in names.items()})
