"""Text rows, debug texts and canvases."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ....core.commands import Command, Handler
from ....core.host import Host
from .slots import Limit, Slots, SlotSystem

DEBUG_TEXTS = Limit("multiplayer debug texts", "8 multiplayer debug entries per mod maximum", 8)
CANVASES = Limit("canvases", "8 canvases per mod maximum", 8)
CANVAS_ITEMS = Limit("canvas items", "128 canvas items per mod maximum", 128)


class Screen(SlotSystem):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.rows: Slots[str] = self.slots()
        self.debug_texts: Slots[str] = self.slots(DEBUG_TEXTS)
        self.canvases: Slots[dict[str, Any]] = self.slots(CANVASES)

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "overlay": partial(_set_text, self.rows),
            "multiplayer_debug": partial(_set_text, self.debug_texts),
            "ui_canvas": self._set_canvas,
            "ui_remove": self._remove,
        }

    def _set_canvas(self, command: Command) -> None:
        key, options = command.fields["key"], command.fields["options"]
        self.canvases.check_room(command, key)
        canvases = {**self.canvases.of(command.mod), key: options}
        CANVAS_ITEMS.admit(self.host, command, sum(len(c["items"]) for c in canvases.values()))
        self.canvases.put(command, key, options)

    def _remove(self, command: Command) -> None:
        self.canvases.remove(command.mod, command.fields["key"])
        self.rows.remove(command.mod, command.fields["key"])

    def describe(self, mod: str) -> dict[str, Any]:
        hidden = self.host.paused or self.host.replay
        return {
            "text": dict(sorted(self.rows.of(mod).items())),
            "debug_text": dict(sorted(self.debug_texts.of(mod).items())),
            "canvases": {
                key: {
                    **canvas,
                    "visible": canvas["visible"] and not hidden,
                    "items": {item["key"]: item for item in canvas["items"]},
                }
                for key, canvas in sorted(self.canvases.of(mod).items())
            },
        }


def _set_text(texts: Slots[str], command: Command) -> None:
    key, text = command.fields["key"], command.fields["text"]
    if text:
        texts.put(command, key, text)
    else:
        texts.remove(command.mod, key)
