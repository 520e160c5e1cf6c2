"""Finds the tuned fields that a mod's own `sdk.vehicle.tune` would override in the game."""

import math
import re
from collections.abc import Collection

from ...project.mod import Mod
from ...sim.core.commands import Command
from ...sim.core.options import GameOptions
from ...sim.games.game import SimGame
from ...sim.run.session import Session
from ...sim.systems.api1.vehicles.host import VehicleHost
from .result import Override

_TICKS_PER_KEY = 5
_MAX_KEYS = 32


def played_overrides(package: Mod, path: str, fields: Collection[str]) -> list[Override] | None:
    """Play the tuned mod, pressing each key that it polls. None if it never spawns the vehicle.

    Playing tells a fixed value from one that the mod derives from the definition.
    """
    session = Session([package], GameOptions())
    game = session.host
    host = game.system(VehicleHost)
    found: dict[str, Override] = {}
    spawned = False

    def inspect(command: Command) -> None:
        nonlocal spawned
        spawned |= command.kind == "vehicle_spawn" and command.fields["definition"] == path
        if command.kind != "vehicle_tune":
            return
        hosted = host.vehicles.get((command.mod, command.fields["key"]))
        if hosted is None or hosted.path != path:
            return
        for field in fields:
            value, tuned = command.fields["tuning"][field], getattr(hosted.loaded.definition, field)
            if value is not None and not math.isclose(value, tuned, rel_tol=1e-3):
                file, line = game.reporter.locate(command.mod, command.line)
                message = (
                    f"sdk.vehicle.tune sets {field} to {value:g}, so the tuned {tuned:g} has no "
                    f"effect in the game; {_help_for(package, value, tuned)}"
                )
                found.setdefault(field, Override(field, file, line, message))

    game.before_command.append(inspect)
    session.start()
    _press_polled_keys(game)
    return list(found.values()) if spawned else None


def _press_polled_keys(game: SimGame) -> None:
    pressed: set[str] = set()
    game.run(_TICKS_PER_KEY)
    for _ in range(_MAX_KEYS):
        key = next((key for key in game.input.polled if key not in pressed), None)
        if key is None:
            return
        pressed.add(key)
        game.input.hold(key)
        game.step()
        game.input.release(key)
        game.run(_TICKS_PER_KEY)


def _help_for(package: Mod, value: float, tuned: float) -> str:
    for key, setting in package.manifest.settings.items():
        default = setting.default
        if type(default) in (int, float) and math.isclose(float(default), value, rel_tol=1e-6):
            return f"if it comes from the setting {key!r}, make {tuned:g} its default in mod.json"
    return "change or remove that value"


def suspected_overrides(package: Mod, fields: Collection[str]) -> list[Override]:
    """Guess overrides from the Lua's text, for a mod that could not be played to its vehicle."""
    source = package.entry_source()
    call = re.search(r"\.\s*tune\b", source)
    if call is None:
        return []
    file, line = package.locate(source.count("\n", 0, call.start()) + 1)
    return [
        Override(field, file, line, f"sdk.vehicle.tune may set {field} and undo the tuned value")
        for field in fields
        if field in source or field in package.manifest.settings
    ]
