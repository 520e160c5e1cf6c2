"""The codes about mod.json."""

from ..keys import KEY_RULE
from ..limits import MAX_STRING_CHARACTERS
from . import Group

MANIFEST_MISSING = Group.MANIFEST.error(
    "manifest-missing",
    """There is no mod.json at the root of the mod.

    On Windows, look for a hidden extension: Notepad saves `mod.json.txt`.
    """,
)
INVALID_ID = Group.MANIFEST.error(
    "invalid-id",
    f"""The mod's id, or the key of a setting, is not a valid name.

    Use {KEY_RULE}. The part before the first dot may not be a Windows device
    name such as `con`, `aux` or `com1`.
    """,
)
API_MISMATCH = Group.MANIFEST.error(
    "api-mismatch",
    """`api` is not the number of the game build.

    A build loads mods of exactly one API: 1 has vehicles, 2 has general physics. The build comes
    from `--game`, else from `game` in skatemod.toml, else from the mod itself.
    """,
)
INVALID_VERSION = Group.MANIFEST.error(
    "invalid-version",
    """`version` is not three whole numbers.

    Write `"1.0.0"`. The game refuses `"1.0"`, `"v1.0.0"` and `"1.0.0-beta"`.
    """,
)
SETTING_RANGE = Group.MANIFEST.error(
    "setting-range",
    """A number setting lacks a usable `min`, `max` or `step`.

    All three are required, with `min` at most `max` and `step` above 0.
    """,
)
SETTING_DEFAULT = Group.MANIFEST.error(
    "setting-default",
    f"""A setting's default is not a value that the setting accepts.

    A number lies from `min` to `max`, a choice is one of `choices`, and a string is one line of at
    most {MAX_STRING_CHARACTERS} characters. `--fix` takes a number or a boolean out of its quotes.
    """,
)
