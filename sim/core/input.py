"""The keyboard and the pad, and the 18 actions that the game derives from the pad."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from ...base.errors import SkatemodError
from ...base.hints import closest, propose
from ...game.numbers import f32
from ...game.sdk.inputs import ACTIONS, KEY_NAMES, PAD_BUTTONS, suggest_key

_DEAD_ZONE, _LIVE_RANGE = 0.25, 0.7


def _pad_name(control: str) -> str:
    return "Pad" + control.removeprefix("DPad").replace("Stick", "")


_BUTTONS = {_pad_name(name): bit for name, bit in PAD_BUTTONS.items()}
_TRIGGERS = ("PadLT", "PadRT")
_STICKS = ("PadLeftX", "PadLeftY", "PadRightX", "PadRightY")
PAD_INPUTS = (*_BUTTONS, *_TRIGGERS, *_STICKS)
ANALOGUE_INPUTS = {**dict.fromkeys(_TRIGGERS, 0), **dict.fromkeys(_STICKS, -1)}
"""The lowest value of each input that is not just down or up. The highest is 1."""
ACTION_INPUTS = {action: _pad_name(control) for action, control in sorted(ACTIONS.items())}


class Pad(NamedTuple):
    """Raw values, as XInput reports them."""

    buttons: int = 0
    triggers: tuple[float, float] = (0.0, 0.0)
    left: tuple[float, float] = (0.0, 0.0)
    right: tuple[float, float] = (0.0, 0.0)


def check_input(name: str, value: float = 1.0) -> None:
    """Raise unless `name` is a key or a pad input that can take `value`."""
    if name not in KEY_NAMES and name not in PAD_INPUTS:
        pad_like = name.lower().startswith("pad")
        guess = (None if pad_like else suggest_key(name)) or closest(name, PAD_INPUTS)
        raise SkatemodError(
            f"{name!r} is not a key or a pad input",
            propose(
                guess,
                "keys have Bevy's names, such as KeyW, Digit1, F10 and Space; "
                f"pad inputs are {', '.join(PAD_INPUTS)}",
            ),
        )
    if (lowest := ANALOGUE_INPUTS.get(name)) is not None:
        if not lowest <= value <= 1:
            raise SkatemodError(f"{name} cannot be {value:g}", f"use {lowest} to 1")
    elif value != 1:
        raise SkatemodError(f"{name} is either down or up", "only sticks and triggers take a value")


def _without_dead_zone(x: float, y: float) -> tuple[float, float]:
    length = math.hypot(x, y)
    if length < 0.001:
        return 0.0, 0.0
    scale = min(max((length - _DEAD_ZONE) / _LIVE_RANGE, 0.0), 1.0) / length
    return f32(x * scale), f32(y * scale)


class Input:
    """What the player holds down, and the actions derived from it."""

    def __init__(self, snapshot_fields: dict[str, Any], shows_pad: bool) -> None:
        """It keeps `keys`, `actions` and perhaps `pad` current in `snapshot_fields`."""
        self._fields, self._shows_pad = snapshot_fields, shows_pad
        self.keys: frozenset[str] = frozenset()
        self.pad = Pad()
        self.overrides: dict[int, float] = {}
        """Action values that mods have forced."""
        self.actions: tuple[float, ...] = (0.0,) * len(ACTION_INPUTS)
        """As of the last fixed tick, overrides included."""
        self.polled: dict[str, None] = {}
        """The inputs that mods have looked at, in the order of their first look."""
        self.ignored = False
        """Whether a run had staged input, and no mod answered it with a new command."""
        snapshot_fields.update(keys={}, actions=self.actions)
        self._set_pad(self.pad)
        self._pad_values: dict[str, float] = {}
        self._published: tuple[Pad, dict[int, float]] = (self.pad, {})

    def hold(self, name: str, value: float = 1.0) -> None:
        check_input(name, value)
        if name in KEY_NAMES:
            self._set_keys(self.keys | {name})
        else:
            self._pad_values[name] = value
            self._read_pad()

    def release(self, name: str) -> None:
        check_input(name)
        if name in KEY_NAMES:
            self._set_keys(self.keys - {name})
        else:
            self._pad_values.pop(name, None)
            self._read_pad()

    def replace(self, keys: Iterable[str], pad: Pad) -> None:
        """Set all the input at once."""
        if (keys := frozenset(keys)) != self.keys:
            self._set_keys(keys)
        if pad != self.pad:
            self._set_pad(pad)

    def watch(self, *names: str) -> None:
        self.polled.update(dict.fromkeys(names))

    def publish(self) -> None:
        """Update the actions, which the game does once per fixed tick."""
        if self._published == (self.pad, self.overrides):
            return
        self._published = (self.pad, dict(self.overrides))
        pad = self.pad
        sticks = (*_without_dead_zone(*pad.left), *_without_dead_zone(*pad.right))
        values = {name: float(bool(pad.buttons & bit)) for name, bit in _BUTTONS.items()}
        values.update(zip((*_STICKS, *_TRIGGERS), (*sticks, *pad.triggers), strict=True))
        self.actions = self._fields["actions"] = tuple(
            self.overrides.get(action, values[name]) for action, name in ACTION_INPUTS.items()
        )

    def _set_keys(self, keys: frozenset[str]) -> None:
        self.keys = keys
        self._fields["keys"] = dict.fromkeys(sorted(keys), True)

    def _set_pad(self, pad: Pad) -> None:
        self.pad = pad
        if self._shows_pad:
            self._fields["pad"] = pad._asdict()

    def _read_pad(self) -> None:
        held = self._pad_values
        left, right = (f32(round(held.get(name, 0) * 255) / 255) for name in _TRIGGERS)
        axes = [min(round(held.get(name, 0) * 32768), 32767) / 32768 for name in _STICKS]
        buttons = sum(bit for name, bit in _BUTTONS.items() if name in held)
        self._set_pad(Pad(buttons, (left, right), (axes[0], axes[1]), (axes[2], axes[3])))
