"""Rules about finding and opening a file that the mod names."""

from ..base.source import Span
from ..game import limits
from ..game.limits import size_text
from ..game.problems import FileRefusal
from .rules import Diagnostic, Group, Severity, diagnose, rule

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

FILE_MISSING = rule(
    "file-missing",
    Severity.ERROR,
    Group.FILES,
    """A file that the mod names is not in it.

    Every path starts at the mod's root folder, also one written in a vehicle definition that
    lies in a subfolder. For a model that you cannot commit, see `[stand_ins]` in skatemod.toml.
    """,
)
rule(
    "file-case",
    Severity.ERROR,
    Group.FILES,
    """A path differs from the file's name in letter case, or has backslashes.

    `Kart.glb` opens `kart.glb` on Windows and fails on Linux and the Steam Deck. skatemod refuses
    it on every system, so that your laptop and CI agree. Spell both alike.
    """,
)
rule(
    "file-not-shipped",
    Severity.ERROR,
    Group.FILES,
    """The mod names a file that is in the folder, but that `pack` leaves out.

    It would work for you and fail for players. Move the file, or ship it:

    ```toml
    [pack]
    include = ["tests/track.json"]
    ```
    """,
)
rule(
    "file-too-large",
    Severity.ERROR,
    Group.FILES,
    """A file is larger than the game reads.

    | File | Limit |
    |---|---|
"""
    + "\n".join(f"    | {what} | {size_text(size)} |" for what, size in FILE_LIMITS.items()),
)
rule(
    "file-encoding",
    Severity.ERROR,
    Group.FILES,
    """A JSON, Lua or text file is not plain UTF-8.

    Notepad and PowerShell can add a byte order mark (BOM), or save UTF-16 or "ANSI". The game
    refuses all three in JSON and Lua. `--fix` saves the file again as UTF-8, except from "ANSI",
    where the code page would be a guess.
    """,
)
rule(
    "invalid-path",
    Severity.ERROR,
    Group.FILES,
    f"""A path is written in a way that the game refuses.

    Write it from the mod's root with forward slashes: `models/kart.glb`, and not `./kart.glb`,
    `../kart.glb` or `C:\\mods\\kart.glb`. In a vehicle definition it has at most \
{limits.PATH_BYTES} bytes and no
    `#`, and a model ends in lower-case `.glb`. An API 2 entry has no `..` anywhere.
    """,
)
STAND_IN = rule(
    "stand-in",
    Severity.NOTE,
    Group.FILES,
    """A file is absent, and skatemod.toml gives it a stand-in.

    The real file was not checked, and the game needs it.
    """,
)
NOT_CHECKED = rule(
    "not-checked",
    Severity.NOTE,
    Group.FILES,
    """The game tests something that skatemod cannot.

    Replacement clips must have the frame rate and length of the stock clips, which only the
    game knows: see `sdk.animation.info().slots`. Late API 2 builds also test `audio.json`.
    """,
)

_ABOUT_THE_PATH = ("file-missing", "file-case", "file-not-shipped", "invalid-path")


def refused_at(refusal: FileRefusal, named_at: Span) -> Diagnostic:
    """A failed read: a fault of the path is shown where the path is written."""
    problem = refusal.problem
    if problem.code in _ABOUT_THE_PATH or problem.code == "link-in-package":
        problem = problem._replace(span=named_at)
    return diagnose([problem])[0]
