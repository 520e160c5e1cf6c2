"""Checking that the linked game and the parts of skatemod work on this computer."""

import importlib.util
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ..base.errors import SkatemodError
from ..game.installation import InstalledGame
from ..project.user_settings import linked_game, path_in_variable
from .maps.skate_maps import map_name

_IMPORT_SECONDS = 60
_PARTS = {
    "Lua": ("lupa.lua54", "lupa"),
    "Rapier physics": ("rapier3d", "rapier3d"),
    "OBJ and FBX models": ("assimp_py", "assimp-py"),
    "FBX animations": ("ufbx", "ufbx"),
    "Draco models": ("DracoPy", "DracoPy"),
    "compressed maps": ("zstandard", "zstandard"),
}
"""The native module that each part needs, and its package."""
_OPTIONAL_PARTS = {
    "--engine bullet": ("pybullet", "pybullet"),
    "tests in Python": ("pytest", "pytest"),
}


@dataclass(frozen=True)
class HealthCheck:
    """One thing that `doctor` looked at. A note is something optional that is absent."""

    name: str
    status: Literal["ok", "note", "problem"]
    message: str
    help: str = ""


@dataclass(frozen=True)
class Health:
    game: InstalledGame | None
    checks: list[HealthCheck]

    @property
    def ok(self) -> bool:
        return all(check.status != "problem" for check in self.checks)


def examine() -> Health:
    game = None
    try:
        if game := linked_game():
            checks = list(_check_game(game))
        else:
            help_text = "run `skatemod link DIR` to use its maps and to record sessions in it"
            checks = [HealthCheck("game", "note", "none is linked", help_text)]
    except SkatemodError as error:
        checks = [HealthCheck("game", "problem", error.message, error.help)]
    checks += [_check_part(name, *part) for name, part in (_PARTS | _OPTIONAL_PARTS).items()]
    return Health(game, checks)


def _check_game(game: InstalledGame) -> Iterator[HealthCheck]:
    if game.assets:
        yield HealthCheck("set-up", "ok", f"the assets are in {game.assets}")
    else:
        help_text = "start the game once and finish its set-up, which also makes its maps"
        yield HealthCheck("set-up", "problem", "the game has no prepared assets", help_text)
    if not os.access(game.program, os.X_OK):
        help_text = "`record` needs to start it: make it executable with chmod +x"
        yield HealthCheck("program", "note", f"{game.program} cannot be run", help_text)
    existing = game.mods if game.mods.exists() else game.mods.parent
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        help_text = "move the game to a folder of your own, or give `install` another with --to"
        yield HealthCheck("mods", "problem", f"{game.mods} cannot be written to", help_text)
    if (named := path_in_variable("SKATE3_MODS")) and named.resolve() != game.mods:
        message = f"SKATE3_MODS is set, so `install` writes to {named}"
        yield HealthCheck("mods", "note", message, f"unset it to install into {game.mods}")
    for name, path in game.maps.items():
        try:
            map_name(path)
        except SkatemodError as error:
            yield HealthCheck(f"map {name}", "problem", error.message, error.help)


def _check_part(name: str, module: str, package: str) -> HealthCheck:
    if importlib.util.find_spec(module.partition(".")[0]) is None:
        status = "note" if name in _OPTIONAL_PARTS else "problem"
        return HealthCheck(name, status, f"{package} is not installed", f"pip install {package}")
    # In a process of its own, as a native module that does not fit the system can crash.
    command = [sys.executable, "-P", "-c", f"import {module}"]
    try:
        done = subprocess.run(command, capture_output=True, timeout=_IMPORT_SECONDS)
        if done.returncode == 0:
            return HealthCheck(name, "ok", f"{package} loads")
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it crashes"
    except subprocess.TimeoutExpired:
        reason = f"it takes over {_IMPORT_SECONDS} s"
    help_text = f"pip install --force-reinstall {package}"
    return HealthCheck(name, "problem", f"{package} does not load: {reason}", help_text)
