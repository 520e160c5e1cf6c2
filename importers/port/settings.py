"""The skatemod.toml of a ported mod: the author's own, with `written_for` in place of `game`."""

import re

from ...game.errors import Refusal
from ...project.config import CONFIG_FILE, parse_config

_NEW_FILE = (
    "# Settings for the skatemod tool. This file is not part of the packed mod.\nversion = 1\n"
)
_GAME = re.compile(r"""^[ \t]*["']?game["']?[ \t]*=.*\n?""", re.MULTILINE)
_BUILD_TABLE = re.compile(r"^[ \t]*\[[ \t]*build[ \t]*\].*\n", re.MULTILINE)
_WHY = "# The Lua in src/ is for this build of API 1. `skatemod build` wraps it to run on API 2.\n"


def ported_settings(old: str, build: str) -> str:
    text = _GAME.sub("", old.replace("\r\n", "\n").rstrip("\n") + "\n" if old else _NEW_FILE, 1)
    setting = f'{_WHY}written_for = "{build}"\n'
    text, found = _BUILD_TABLE.subn(lambda table: table[0] + setting, text, 1)
    if not found:
        if parse_config(text.encode()).build:
            raise Refusal(f"{CONFIG_FILE} has `build` as a value", "write [build] on its own line")
        text += f"\n[build]\n{setting}"
    return text.replace("\n", "\r\n") if "\r\n" in old else text
