"""The controls beside the picture, as data: inputs, menus, settings and vehicle numbers."""

import re
from contextlib import suppress

from ...base.gltf.scene import Json
from ...game.errors import Refusal
from ...game.formats.vehicle_numbers import tunable_numbers
from ...game.limits import VEHICLE_BYTES
from ...game.sdk.inputs import KEY_NAMES
from ...project.mod import Mod
from ...sim.core.input import PAD_INPUTS
from ...sim.games.game import SimGame
from ...sim.run.timeline import menus_of
from ...sim.systems.skater.movement.controls import SKATER_KEYS
from ...testing.explorer.actions import keys_named_in
from .problems import PageProblem


class Panel:
    """Describes one player's game. What depends only on a mod's files is worked out once."""

    def __init__(self) -> None:
        self.restarts: dict[tuple[str, str], int] = {}
        """By peer and mod, the tick of the last reload."""
        self._known: dict[str, tuple[Mod, list[str], list[Json]]] = {}

    def describe(self, game: SimGame) -> Json:
        mods, inputs = [], dict(game.input.polled)
        for id, run in game.mods.items():
            named_keys, vehicles = self._about_files(id, run.package)
            inputs |= dict.fromkeys(named_keys)
            settings = [
                vars(setting) | {"key": key, "value": run.settings[key]}
                for key, setting in sorted(run.package.manifest.settings.items())
            ]
            name = run.package.manifest.name
            menus = game.describe(id)["menus"] if _has_menus(game, id) else {}
            # As lists, since JavaScript puts the keys that look like numbers first.
            for menu in menus.values():
                menu["items"] = list(menu["items"].items())
            mods.append({
                "id": id, "name": name, "running": run.running, "settings": settings,
                "menus": list(menus.items()), "vehicles": vehicles,
            })  # fmt: skip
        return {
            "facts": [game.build.name, game.map.name],
            "mods": mods,
            "keys": [name for name in inputs if name in KEY_NAMES],
            "pad": [name for name in inputs if name in PAD_INPUTS],
            "readsWholePad": "pad" in game.reads.fields,
            "skaterKeys": SKATER_KEYS,
            "pauseScreen": game.paused,
            "stops": self._stops(game),
            "approximated": list(game.journal.approximated),
        }

    def _about_files(self, id: str, mod: Mod) -> tuple[list[str], list[Json]]:
        if id not in self._known or self._known[id][0] is not mod:
            keys, vehicles = [], []
            with suppress(Refusal):
                keys = _keys_in(mod.entry_source())
            for file in mod.vehicle_definitions():
                with suppress(Refusal):
                    numbers = tunable_numbers(mod.files.read(file, VEHICLE_BYTES), mod.build, file)
                    vehicles.append({"file": file, "numbers": [n._asdict() for n in numbers]})
            self._known[id] = (mod, keys, vehicles)
        return self._known[id][1:]

    def _stops(self, game: SimGame) -> list[PageProblem]:
        """The error that has stopped each mod since its last reload."""
        last = {
            error.mod: error
            for error in game.journal.errors
            if error.peer in (None, game.peer)
            and error.mod not in game.running
            and error.tick >= self.restarts.get((game.peer, error.mod), 0)
        }
        return [PageProblem.of_stop(error.to_dict()) for error in last.values()]


def _has_menus(game: SimGame, mod: str) -> bool:
    return game.build.api == 2 and bool(menus_of(game).menus.of(mod))


def _keys_in(source: str) -> list[str]:
    """The keys that a mod may read later on. A text such as "Pause > Mods" names none."""
    return [
        key
        for key in keys_named_in(source)
        if re.search(rf"""["']{key}["']|\.{key}\b|\b{key}\s*=""", source)
    ]
