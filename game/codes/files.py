"""The codes about finding and opening a file that the mod names."""

from .. import limits
from ..limits import size_text
from . import Group

FILE_LIMITS = {
    "mod.json": limits.MANIFEST_BYTES,
    "The entry file": limits.ENTRY_BYTES,
    "A file for `sdk.read_text`": limits.TEXT_BYTES,
    "A vehicle definition": limits.VEHICLE_BYTES,
    "A vehicle's model": limits.VEHICLE_MODEL_BYTES,
    "A vehicle's rider clips": limits.RIDER_BYTES,
    "A file for `sdk.animation.replace`": limits.ANIMATION_BYTES,
    "A model for a collider or `sdk.assets.objects`": limits.GLB_BYTES,
    "A sound": limits.WAV_BYTES,
    "A texture": limits.PNG_BYTES,
}

FILE_MISSING = Group.FILES.error(
    "file-missing",
    """A file that the mod names is not in it.

    Every path starts at the mod's root folder, also one written in a vehicle definition that
    lies in a subfolder. For a model that you cannot commit, see `[stand_ins]` in skatemod.toml.
    """,
)
FILE_CASE = Group.FILES.error(
    "file-case",
    """A path differs from the file's name in letter case, or has backslashes.

    `Kart.glb` opens `kart.glb` on Windows and fails on Linux and the Steam Deck. skatemod refuses
    it on every system, so that your laptop and CI agree. Spell both alike.
    """,
)
FILE_NOT_SHIPPED = Group.FILES.error(
    "file-not-shipped",
    """The mod names a file that is in the folder, but that `pack` leaves out.

    It would work for you and fail for players. Move the file, or ship it:

    ```toml
    [pack]
    include = ["tests/track.json"]
    ```
    """,
)
FILE_TOO_LARGE = Group.FILES.error(
    "file-too-large",
    """A file is larger than the game reads.

    | File | Limit |
    |---|---|
"""
    + "\n".join(f"    | {what} | {size_text(size)} |" for what, size in FILE_LIMITS.items()),
)
FILE_ENCODING = Group.FILES.error(
    "file-encoding",
    """A JSON, Lua or text file is not plain UTF-8.

    Notepad and PowerShell can add a byte order mark (BOM), or save UTF-16 or "ANSI". The game
    refuses all three in JSON and Lua. `--fix` saves the file again as UTF-8, except from "ANSI",
    where the code page would be a guess.
    """,
)
INVALID_PATH = Group.FILES.error(
    "invalid-path",
    f"""A path is written in a way that the game refuses.

    Write it from the mod's root with forward slashes: `models/kart.glb`, and not `./kart.glb`,
    `../kart.glb` or `C:\\mods\\kart.glb`. In a vehicle definition it has at most \
{limits.PATH_BYTES} bytes and no
    `#`, and a model ends in lower-case `.glb`. An API 2 entry has no `..` anywhere.
    """,
)
STAND_IN = Group.FILES.note(
    "stand-in",
    """A file is absent, and skatemod.toml gives it a stand-in.

    The real file was not checked, and the game needs it.
    """,
)
NOT_CHECKED = Group.FILES.note(
    "not-checked",
    """The game tests something that skatemod cannot.

    Replacement clips must have the frame rate and length of the stock clips, which only the
    game knows: see `sdk.animation.info().slots`. The game also parses the banks and other binary
    files that `audio.json` names, of which skatemod tests only the size.
    """,
)
AUDIO_CONTENT = Group.FILES.error(
    "audio-content",
    """`audio.json` breaks one of the game's rules for it.

    Names, keys and numbers each have a form or a range, and the whole file has limits on its
    records and on the size of its sounds. Whether a bank or a sound exists depends on the player's
    disc, so that is not tested.
    """,
)
