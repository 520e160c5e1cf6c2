"""The one naming rule for mod ids, setting keys and the keys of a mod's objects."""

import re

MAX_KEY_BYTES = 64
KEY_RULE = f"1 to {MAX_KEY_BYTES} characters from a-z, 0-9, '_', '-' and '.'"
DEVICE_NAMES = frozenset(
    ["con", "prn", "aux", "nul"] + [f"{port}{n}" for port in ("com", "lpt") for n in range(1, 10)]
)
_FORBIDDEN = re.compile(r"[^a-z0-9_.-]")


def key_problem(key: str) -> str | None:
    """Why the game refuses `key`, as a phrase that follows the key, or None if it is valid."""
    if not key:
        return "is empty"
    if forbidden := _FORBIDDEN.search(key):
        return f"contains {forbidden.group()!r}"
    if len(key) > MAX_KEY_BYTES:
        return f"is {len(key)} characters long"
    if key in (".", ".."):
        return "is a folder reference"
    if key.partition(".")[0] in DEVICE_NAMES:
        return "starts with a Windows device name"
    return None
