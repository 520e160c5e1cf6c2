"""What a mod lets a player do: its inputs, its menu items and the values of its settings."""

import re

from ...game.formats.manifest import MAX_STRING_CHARACTERS, Setting
from ...game.sdk.inputs import KEY_NAMES
from ...project.mod import Mod
from ...sim.core.options import SettingValue
from .steps import GameCall

_TEXTS = ("", "100% [a (b", "Zoë 滑板", "W" * MAX_STRING_CHARACTERS)


def setting_values(setting: Setting) -> list[SettingValue]:
    """The values to try. For a number: a fraction, the extremes, nearby steps, more fractions."""
    if setting.type == "boolean":
        return [not setting.default, setting.default]
    if setting.type == "choice":
        return sorted(setting.choices, key=lambda choice: choice == setting.default)
    if setting.type == "string":
        return list(_TEXTS)
    assert setting.min is not None and setting.max is not None
    default, step = float(setting.default), setting.step or 1
    low, high = float(setting.min), float(setting.max)
    # A half is the plainest in a test, but doubles to a whole number; the others do not.
    near_the_ends = (round(low + share * (high - low), 4) for share in (0.0371, 0.9713))
    fractions = [
        value
        for value in (default + 0.5 if default + 0.5 <= high else default - 0.5, *near_the_ends)
        if setting.accepts(value) and value % 1
    ]
    whole = (low, high, default, default + step, default - step, 0.0)
    return [v for v in dict.fromkeys([*fractions[:1], *whole, *fractions]) if setting.accepts(v)]


def setting_steps(mod: Mod) -> dict[str, list[GameCall]]:
    return {
        key: [GameCall("set", (key, value)) for value in setting_values(setting)]
        for key, setting in sorted(mod.manifest.settings.items())
    }


def keys_named_in(source: str) -> list[str]:
    """The key names in a mod's source, which include those that it polls only in some states."""
    return sorted(set(re.findall(r"""["'.{,]\s*(\w+)""", source)).intersection(KEY_NAMES))
