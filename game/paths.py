"""The game's rules for the path of a file inside a package."""

import re

from .limits import PATH_BYTES

AUDIO_FILE = "audio.json"
"""The file in which a mod adds sounds to the game's own, or replaces them."""
CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f]")
PATH_HELP = "write the path from the mod's root folder with forward slashes, as in models/kart.glb"


def package_path_problem(path: str) -> str | None:
    """Why `path` cannot name a vehicle, model, clip file or sound, as a phrase; None if it can."""
    if not path:
        return "is empty"
    if len(path.encode()) > PATH_BYTES:
        return f"is longer than {PATH_BYTES} bytes"
    if forbidden := re.search(r"[:\\#]", path):
        return f"contains `{forbidden.group()}`"
    if CONTROL_CHARACTER.search(path):
        return "contains a control character"
    for part in path.split("/"):
        if part in ("", ".", ".."):
            return f"has a `{part}` part" if part else "has a leading, trailing or doubled `/`"
    return None


def resolve(path: str) -> str | None:
    """The file that a read of `path` opens, or None if the game refuses the path as unsafe."""
    parts = path.split("/")
    if ":" in path or path.startswith("/") or ".." in parts or parts[0] == ".":
        return None
    return "/".join(part for part in parts if part not in ("", "."))
