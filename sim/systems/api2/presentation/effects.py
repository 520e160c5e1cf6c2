"""Mesh buffers with their textures, and lights."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .....base.geometry.vectors import Vec3
from .....game.errors import Refusal
from .....game.models.png import load_png
from .....game.sdk.api2.mesh_data import INVALID_APPEND, MAX_INDICES, MAX_UV, MAX_VERTICES
from ....core.commands import Command, Handler
from ....core.host import Host
from ...dynamics.system import Dynamics
from .camera import Camera
from .meshes import Meshes
from .slots import Limit, Slots, SlotSystem

BUFFERS = Limit("mesh buffers", "Mesh buffer limit reached (32/mod, 128 total)", 32, 128)
TEXTURES = Limit("textures", "Texture cache limit reached (16/mod, 64 total)", 16, 64)
LIGHTS = Limit("lights", "Light limit reached (16/mod, 64 total)", 16, 64)
_UNKNOWN = "Unknown mesh buffer key"


@dataclass
class BufferContents:
    options: dict[str, Any]
    positions: list[Vec3] = field(default_factory=list)
    indices: list[int] = field(default_factory=list)
    colors: list[float] = field(default_factory=list)
    """Four for each vertex."""
    uvs: list[float] = field(default_factory=list)
    """Two for each vertex."""

    def extend(self, data: Mapping[str, Any]) -> None:
        vertices = len(data["positions"])
        self.positions += data["positions"]
        self.indices += data["indices"]
        self.colors += data["colors"] or [1.0] * 4 * vertices
        self.uvs += data["uvs"] or [0.0] * 2 * vertices


class Effects(SlotSystem):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.buffers: Slots[BufferContents] = self.slots(BUFFERS)
        self.textures: Slots[object] = self.slots(TEXTURES)
        self.lights: Slots[dict[str, Any]] = self.slots(LIGHTS)
        self._seen_revision = 0
        self._dynamics = host.system(Dynamics)
        self._dynamics.on_remove.append(self._remove_key)

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "graphics_mesh_buffer": self._create_buffer,
            "graphics_mesh_buffer_write": self._write,
            "graphics_mesh_buffer_append": self._append,
            "graphics_light": self._set_light,
            "graphics_remove": self._remove,
        }

    def _require_body(self, command: Command) -> None:
        if body := command.fields["options"]["body"]:
            self._dynamics.require(command.mod, body)

    def _create_buffer(self, command: Command) -> None:
        mod, key, options = command.mod, command.fields["key"], command.fields["options"]
        self._require_body(command)
        self.buffers.check_room(command, key)
        self.buffers.remove(mod, key)  # the game loses the old one even if the texture then fails
        if capture := options["capture"]:
            self.host.system(Camera).captures.require(mod, capture, "Unknown capture key")
        elif (path := options["texture"]) and path not in self.textures.of(mod):
            self.textures.check_room(command, path)
            self.textures.put(command, path, load_png(self.host.packages[mod].files, path))
        self.buffers.put(command, key, BufferContents(options))

    def _write(self, command: Command) -> None:
        buffer = self.buffers.require(command.mod, command.fields["key"], _UNKNOWN)
        buffer.positions, buffer.indices, buffer.colors, buffer.uvs = [], [], [], []
        buffer.extend(command.fields["data"])
        self._report_size(command, buffer)

    def _append(self, command: Command) -> None:
        buffer = self.buffers.require(command.mod, command.fields["key"], _UNKNOWN)
        self.host.sdk.check_execution(command.kind, command.fields)
        data = command.fields["data"]
        vertices = len(buffer.positions) + len(data["positions"])
        indices = len(buffer.indices) + len(data["indices"])
        if vertices > MAX_VERTICES or indices > MAX_INDICES:
            raise Refusal(
                INVALID_APPEND,
                f"that would make {vertices:,} vertices and {indices:,} indices, of at most "
                f"{MAX_VERTICES:,} and {MAX_INDICES:,}; go on in another buffer",
            )
        if (highest := max(data["indices"], default=0)) >= vertices:
            raise Refusal(
                INVALID_APPEND,
                f"index {highest} is beyond the buffer's {vertices} vertices, which count from 0",
            )
        buffer.extend(data)
        self._report_size(command, buffer)

    def _report_size(self, command: Command, buffer: BufferContents) -> None:
        self.reporter.usage(command, "vertices of one buffer", len(buffer.positions), MAX_VERTICES)
        self.reporter.usage(command, "indices of one buffer", len(buffer.indices), MAX_INDICES)
        farthest = max(map(abs, command.fields["data"]["uvs"] or ()), default=0)
        self.reporter.usage(command, "units of a texture coordinate", int(farthest), MAX_UV)

    def _set_light(self, command: Command) -> None:
        self._require_body(command)
        self.lights.put(command, command.fields["key"], command.fields["options"])

    def _remove(self, command: Command) -> None:
        self._remove_key(command.mod, command.fields["key"])
        self.host.system(Meshes).meshes.remove(command.mod, command.fields["key"])

    def _remove_key(self, mod: str, key: str) -> None:
        self.buffers.remove(mod, key)
        self.lights.remove(mod, key)

    def end_frame(self, dt: float) -> None:
        # Only now, so that these outlive a body that is removed and spawned again in one frame.
        if self._seen_revision == self._dynamics.revision:
            return
        self._seen_revision = self._dynamics.revision
        for mod, key, buffer in self.buffers:
            if self._lost_body(mod, buffer.options):
                self.buffers.remove(mod, key)
        for mod, key, light in self.lights:
            if self._lost_body(mod, light):
                self.lights.remove(mod, key)

    def _lost_body(self, mod: str, options: Mapping[str, Any]) -> bool:
        return options["body"] is not None and not self._dynamics.find(mod, options["body"])

    def describe(self, mod: str) -> dict[str, Any]:
        return {
            "buffers": {
                key: {**b.options, "vertices": len(b.positions), "indices": len(b.indices)}
                for key, b in sorted(self.buffers.of(mod).items())
            },
            "textures": sorted(self.textures.of(mod)),
            "lights": dict(sorted(self.lights.of(mod).items())),
        }
