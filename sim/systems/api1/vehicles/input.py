"""`sdk.vehicle.input()`: the keys and the pad in a driver's terms. The host never acts on it."""

from .....game.builds import Build
from .....game.numbers import f32
from .....game.sdk.inputs import PAD_BUTTONS
from ....core.host import Host
from ....core.input import Pad
from ....core.system import SnapshotFields, System

STICK_DEAD_ZONE = 0.15
_DRIVING_KEYS = ("KeyE", "KeyW", "KeyS", "KeyA", "KeyD", "Space", "ShiftLeft")


def read_input(keys: frozenset[str], pad: Pad, build: Build) -> dict[str, float | bool]:
    def axis(positive: str, negative: str, analogue: float) -> float:
        return f32(min(max((positive in keys) - (negative in keys) + analogue, -1.0), 1.0))

    def stick(value: float) -> float:
        return value if abs(value) > STICK_DEAD_ZONE else 0.0

    def held(key: str, button: str) -> bool:
        return key in keys or bool(pad.buttons & PAD_BUTTONS[button])

    values = {
        "throttle": axis("KeyW", "KeyS", pad.triggers[1] - pad.triggers[0]),
        "steering": axis("KeyA", "KeyD", -stick(pad.left[0])),
        "brake": float(held("Space", "A")),
        "handbrake": held("ShiftLeft", "B"),
        "interact": held("KeyE", "Y"),
        "pad_buttons": pad.buttons,
    }
    if build.tyres:
        values["pitch"] = axis("ArrowUp", "ArrowDown", stick(pad.left[1]))
    if build.bikes:
        values |= {
            "weight": -values["pitch"],
            "whip": values["steering"],
            "lean": axis("KeyJ", "KeyL", -stick(pad.right[0])),
            "rider_y": axis("KeyI", "KeyK", stick(pad.right[1])),
            "trigger_l": pad.triggers[0],
            "trigger_r": pad.triggers[1],
            "trick_a": held("KeyZ", "LB"),
            "trick_b": held("KeyX", "RB"),
            "clutch": held("KeyC", "A"),
        }
    return values


class VehicleInput(System):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._keys: frozenset[str] | None = None
        self._pad: Pad | None = None
        self._values: dict[str, float | bool] = {}
        host.reads.on_first("vehicle_input", lambda: host.input.watch(*_DRIVING_KEYS))

    def snapshot(self, fields: SnapshotFields) -> None:
        held = self.host.input
        if held.keys is not self._keys or held.pad is not self._pad:
            self._keys, self._pad = held.keys, held.pad
            self._values = read_input(held.keys, held.pad, self.host.build)
        fields["vehicle_input"] = self._values
