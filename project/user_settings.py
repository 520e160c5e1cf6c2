"""What skatemod keeps for a user, outside any mod: the linked game, and a cache."""

import json
import os
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path, user_config_path

from ..base.errors import SkatemodError
from ..base.text import decode_text
from ..game.installation import InstalledGame, find_game
from .writing import read_files, write_files

GAME_VARIABLE = "SKATEMOD_GAME_DIR"
HOME_VARIABLE = "SKATEMOD_HOME"
"""A folder for both the settings and the cache, in place of the system's own."""
SETTINGS_VERSION = 1


def path_in_variable(name: str) -> Path | None:
    # `set NAME="C:\Game"` keeps the quotes in the value.
    value = os.environ.get(name, "").strip().strip('"')
    return Path(os.path.expanduser(value)) if value else None  # noqa: PTH111 (never raises)


def settings_path() -> Path:
    folder = path_in_variable(HOME_VARIABLE) or user_config_path("skatemod", appauthor=False)
    return folder / "settings.json"


def cache_folder() -> Path:
    home = path_in_variable(HOME_VARIABLE)
    return home / "cache" if home else user_cache_path("skatemod", appauthor=False)


def linked_game() -> InstalledGame | None:
    """The game that `SKATEMOD_GAME_DIR` or `skatemod link` names. Raises if it is not there."""
    named = path_in_variable(GAME_VARIABLE)
    folder = named or _read_settings().get("game")
    try:
        return find_game(Path(folder)) if folder else None
    except ValueError as error:  # a name that this system cannot spell
        raise SkatemodError(f"cannot look for the game in {folder!a}: {error}") from None
    except SkatemodError as error:
        if named:
            raise SkatemodError(f"{GAME_VARIABLE}: {error.message}", error.help) from None
        help_text = "run `skatemod link` with the game's folder, or with --remove"
        raise SkatemodError(f"the linked game is gone: {error.message}", help_text) from None


def require_game(purpose: str) -> InstalledGame:
    if game := linked_game():
        return game
    raise SkatemodError(
        f"{purpose} needs the game, and none is linked",
        f"run `skatemod link DIR` with the game's folder, or set {GAME_VARIABLE}",
    )


def set_linked_game(game: InstalledGame | None) -> bool:
    """Remember the game, or with None forget it. Returns whether one was linked before."""
    path = settings_path()
    seen, settings = read_files(path.parent, [path.name]), _read_settings()
    was_linked = settings.pop("game", None) is not None
    if game:
        settings["game"] = str(game.path)
    if game or was_linked:
        text = json.dumps(settings, indent=2) + "\n"
        write_files(path.parent, {path.name: text.encode()}, seen)
    return was_linked


def _read_settings() -> dict[str, Any]:
    path = settings_path()
    if not path.is_file():
        return {"version": SETTINGS_VERSION}
    help_text = "mend or delete that file, then run `skatemod link` again"
    try:
        settings = json.loads(decode_text(path.read_bytes()).text)
    except json.JSONDecodeError as error:
        raise SkatemodError(
            f"{path}:{error.lineno}:{error.colno}: {error.msg}", help_text
        ) from None
    match settings:
        case {"version": int(version)} if version > SETTINGS_VERSION:
            raise SkatemodError(f"{path} was written by a newer skatemod", "update skatemod")
        case {"version": 1} if isinstance(settings.get("game", ""), str):
            return settings
    raise SkatemodError(f'{path} needs "version": 1, and a folder as its "game"', help_text)
