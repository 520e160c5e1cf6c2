"""The controllers that are connected."""

from typing import Any

from ....core.host import Host
from ....core.input import Pad
from ....core.system import SnapshotFields, System

_STAND_IN = "controllers: an Xbox 360 pad is connected at the first pad input, unless a test says"
_FACE_LABELS = {
    "xbox": ("A", "B", "X", "Y"),
    "playstation": ("Cross", "Circle", "Square", "Triangle"),
    "nintendo": ("B", "A", "Y", "X"),
}
_STYLES = {"playstation": "playstation", "switch": "nintendo", "joycon": "nintendo"}
_IDLE = Pad()


def typical_controller(family: str) -> dict[str, Any]:
    style = next((style for start, style in _STYLES.items() if family.startswith(start)), "xbox")
    paddles = 4 if family == "xbox_elite" else 0
    return {
        **dict.fromkeys(("name", "summary", "family"), family),
        "prompt_style": style,
        "face_labels": _FACE_LABELS[style],
        "backend": "sdl",
        "driver": "",
        "paddles": paddles,
        "hardware_paddles": paddles,
        "touchpad": family in ("playstation4", "playstation5"),
        "misc_button": family in ("playstation5", "switch_pro"),
    }


class Controllers(System):
    family = "controllers"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._slots: dict[int, dict[str, Any]] = {}
        self._field: dict[str, Any] = {"slots": ()}
        self._ever_connected = False
        host.reads.on_first("controllers", lambda: self.reporter.approximate(_STAND_IN))

    def plug(self, slot: int, controller: dict[str, Any] | None) -> None:
        """Put a controller into a slot, or with None empty it. The lowest slot plays."""
        self._ever_connected = True
        self._slots.pop(slot, None)
        if controller:
            self._slots[slot] = controller
        slots = [self._slots.get(each) for each in range(max(self._slots, default=-1) + 1)]
        self._field = {"active": min(self._slots, default=None), "slots": slots}

    def snapshot(self, fields: SnapshotFields) -> None:
        if not self._ever_connected and self.host.input.pad != _IDLE:
            self.plug(0, typical_controller("xbox360"))
        fields["controllers"] = self._field
