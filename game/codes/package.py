"""The codes about a folder or a ZIP as a whole."""

from .. import limits
from ..limits import size_text
from . import Group

WRAPPING_FOLDER = Group.PACKAGE.error(
    "wrapping-folder",
    """mod.json is inside a folder, not at the root.

    This comes from zipping the mod's folder and not its content, or from unpacking into a
    folder of the same name. `skatemod pack` makes a ZIP that the game accepts.
    """,
)
ZIP_DAMAGED = Group.PACKAGE.error(
    "zip-damaged",
    """The ZIP cannot be unpacked.

    It is cut short, fails a checksum, or is another kind of file. The game unpacks everything, so
    one damaged file refuses the mod, used or not.
    """,
)
ZIP_COMPRESSION = Group.PACKAGE.error(
    "zip-compression",
    """A file in the ZIP is encrypted, or compressed with a method that the game lacks.

    Use Deflate or Store. 7-Zip and others also offer LZMA, BZip2 and Deflate64, which fail.
    """,
)
ZIP_ENTRY_NAME = Group.PACKAGE.error(
    "zip-entry-name",
    f"""A name in the ZIP is one that the game refuses.

    No name may lead out of the ZIP. API 1 builds also refuse what Windows cannot create: any
    of `\\ : < > " | ? *`, a control character, a part that ends in a dot or a space, a device
    name such as `aux`, or more than {limits.API1_ZIP_NAME_BYTES} bytes.
    On API 2 those characters are a warning, as the outcome depends on the player's system.
    """,
)
ZIP_NAME_COLLISION = Group.PACKAGE.error(
    "zip-name-collision",
    """Two names in the ZIP are the same, or differ only in letter case.

    On API 2 a difference in case is a warning, as it fails only where the system ignores case.
    """,
)
LINK_IN_PACKAGE = Group.PACKAGE.error(
    "link-in-package",
    """The mod holds a symbolic link.

    API 1 builds refuse a mod with any link. API 2 builds follow links that stay inside the mod;
    one that leads out is a warning, and an error where the mod reads through it.
    """,
)
TOO_MANY_FILES = Group.PACKAGE.error(
    "too-many-files",
    f"""An API 1 mod has more than {limits.API1_PACKAGE_ENTRIES} files and folders.

    In a folder, only what ships is counted.
    """,
)
PACKAGE_TOO_LARGE = Group.PACKAGE.error(
    "package-too-large",
    f"""An API 1 mod is larger than {size_text(limits.API1_PACKAGE_BYTES)}.

    The limit holds for the files together, and for their ZIP. Leave sources such as `.blend` files
    out with `exclude` in `[pack]` of skatemod.toml.
    """,
)
TOO_LARGE_TO_CHECK = Group.PACKAGE.error(
    "too-large-to-check",
    """A package or a file is past a limit of skatemod's own.

    These limits stop a ZIP bomb or a runaway file from using up time and memory, and lie far above
    what real mods bring. What was not read is not known to be fine, so this is an error.
    """,
)
RAW_FOLDER_REFUSED = Group.PACKAGE.note(
    "raw-folder-refused",
    """The packed mod is fine, but an API 1 build would refuse this folder as it is.

    Those builds count everything in the folder, `.git` and `.venv` too. Use `skatemod install` or
    `skatemod pack` instead of working inside the game's mods folder.
    """,
)
SUBFOLDERS_ACROSS_SYSTEMS = Group.RELEASE.warning(
    "subfolders-across-systems",
    """An API 2 mod has subfolders.

    API 2 builds hash a path with the system's own separator, so the same ZIP has one fingerprint
    on Windows and another elsewhere, and those players do not match. Keep every file in the root
    folder, or silence the rule if the mod is not for multiplayer. `check` reports it too, for a
    JSON file that is built into the entry and so need not ship.
    """,
)
SPLITS_PLAYERS = "with a subfolder, players on Windows do not match those on other systems"
