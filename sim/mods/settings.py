"""Changing a mod's settings as a player does."""

from collections.abc import Iterable, Mapping

from ...base.errors import SkatemodError
from ...base.hints import closest, propose
from ...project.mod import Mod
from ..core.options import SettingValue

_BOOLEANS = {"true": True, "false": False}


def setting_owners(mods: Iterable[Mod], name: str) -> tuple[list[Mod], str]:
    """The mods that `KEY` or `MOD/KEY` refers to, and the key."""
    mods = list(mods)
    mod_id, _, key = name.rpartition("/")
    owners = [m for m in mods if key in m.manifest.settings and mod_id in ("", m.manifest.id)]
    if owners:
        return owners, key
    prefixed = bool(mod_id) or len(mods) > 1
    known = [f"{m.manifest.id}/{k}" if prefixed else k for m in mods for k in m.manifest.settings]
    guess = closest(name, known)
    listing = f"the settings are {', '.join(known)}" if known else "mod.json declares none"
    raise SkatemodError(f"no setting is named {name!r}", propose(guess, listing))


def menu_value(mod: Mod, key: str, value: SettingValue) -> SettingValue:
    """`value` as the game's menu would store it, where a number is always a float."""
    setting = mod.manifest.settings[key]
    stored = value
    if setting.type == "number" and not isinstance(value, bool):
        try:
            stored = float(value)
        except (ValueError, OverflowError):
            stored = value
    elif setting.type == "boolean" and isinstance(value, str):
        stored = _BOOLEANS.get(value.lower(), value)
    if setting.accepts(stored):
        return stored
    help_texts = {
        "number": f"use a number from {setting.min} to {setting.max}, with '.' before decimals",
        "boolean": "use true or false",
        "choice": f"use one of {', '.join(map(repr, setting.choices or ()))}",
        "string": "use at most 128 characters on one line",
    }
    raise SkatemodError(
        f"Invalid setting value: {key} cannot be {value!r}", help_texts[setting.type]
    )


def starting_settings(
    mods: list[Mod], saved: Mapping[str, SettingValue]
) -> dict[str, dict[str, SettingValue]]:
    """Each mod's defaults, with the saved values on top."""
    values = {
        mod.manifest.id: {key: item.default for key, item in sorted(mod.manifest.settings.items())}
        for mod in mods
    }
    for name, value in saved.items():
        owners, key = setting_owners(mods, name)
        for mod in owners:
            values[mod.manifest.id][key] = menu_value(mod, key, value)
    return values
