"""API 1's HUD texts and cubes, which share one key space."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from ....game.errors import Refusal
from ...core.commands import Command, Handler
from ...core.host import Host
from ...core.system import System
from ..network.records import MAX_SHARED_RECORDS, SharedRecords

MAX_OBJECTS = 64


class SceneObjects(System):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._objects: defaultdict[str, dict[str, Command]] = defaultdict(dict)

    def handlers(self) -> Mapping[str, Handler]:
        return {"overlay": self._put, "cube": self._put, "remove": self._remove}

    def _put(self, command: Command) -> None:
        objects, key = self._objects[command.mod], command.fields["key"]
        old = objects.get(key)
        if old is None:
            if len(objects) == MAX_OBJECTS:
                raise Refusal(
                    f"{key!r} would be text or cube number {MAX_OBJECTS + 1}",
                    "reuse keys, or free one with sdk.scene.remove; empty text keeps its place",
                )
            self.reporter.usage(command, "texts and cubes", len(objects) + 1, MAX_OBJECTS)
        if command.kind == "cube":
            taken = self.host.system(SharedRecords).take(command.mod, "cube", key)
            self.reporter.usage(command, "shared records", taken, MAX_SHARED_RECORDS)
        elif old is not None and old.kind == "cube":
            self._remove(command)
        objects[key] = command

    def _remove(self, command: Command) -> None:
        old = self._objects[command.mod].pop(command.fields["key"], None)
        if old is not None and old.kind == "cube":
            self.host.system(SharedRecords).give_back(command.mod, "cube", command.fields["key"])

    def release(self, mod: str) -> None:
        self._objects.pop(mod, None)

    def change_world(self) -> None:
        self._objects.clear()

    def describe(self, mod: str) -> dict[str, Any]:
        objects = sorted(self._objects[mod].items())
        return {
            "text": {key: c.fields["text"] for key, c in objects if c.kind == "overlay"},
            "cubes": {
                key: {name: list(c.fields[name]) for name in ("position", "size", "color")}
                for key, c in objects
                if c.kind == "cube"
            },
        }
