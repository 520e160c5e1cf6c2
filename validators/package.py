"""Rules about a package as a whole."""

from collections.abc import Iterator

from ..base.errors import SkatemodError
from ..base.hints import quote
from ..base.source import Span
from ..game import limits
from ..game.limits import size_text
from ..game.package.folder import WHOLE_PACKAGE, FolderFiles
from ..project.package import Package
from .files import NOT_CHECKED
from .rules import Diagnostic, Group, Severity, diagnose, rule

rule(
    "wrapping-folder",
    Severity.ERROR,
    Group.PACKAGE,
    """mod.json is inside a folder, not at the root.

    This comes from zipping the mod's folder and not its content, or from unpacking into a
    folder of the same name. `skatemod pack` makes a ZIP that the game accepts.
    """,
)
rule(
    "zip-damaged",
    Severity.ERROR,
    Group.PACKAGE,
    """The ZIP cannot be unpacked.

    It is cut short, fails a checksum, or is another kind of file. The game unpacks everything, so
    one damaged file refuses the mod, used or not.
    """,
)
rule(
    "zip-compression",
    Severity.ERROR,
    Group.PACKAGE,
    """A file in the ZIP is encrypted, or compressed with a method that the game lacks.

    Use Deflate or Store. 7-Zip and others also offer LZMA, BZip2 and Deflate64, which fail.
    """,
)
rule(
    "zip-entry-name",
    Severity.ERROR,
    Group.PACKAGE,
    f"""A name in the ZIP is one that the game refuses.

    No name may lead out of the ZIP. API 1 builds also refuse what Windows cannot create: any
    of `\\ : < > " | ? *`, a control character, a part that ends in a dot or a space, a device
    name such as `aux`, or more than {limits.API1_ZIP_NAME_BYTES} bytes.
    On API 2 those characters are a warning, as the outcome depends on the player's system.
    """,
)
rule(
    "zip-name-collision",
    Severity.ERROR,
    Group.PACKAGE,
    """Two names in the ZIP are the same, or differ only in letter case.

    On API 2 a difference in case is a warning, as it fails only where the system ignores case.
    """,
)
rule(
    "link-in-package",
    Severity.ERROR,
    Group.PACKAGE,
    """The mod holds a symbolic link.

    API 1 builds refuse a mod with any link. API 2 builds follow links that stay inside the mod;
    one that leads out is a warning, and an error where the mod reads through it.
    """,
)
rule(
    "too-many-files",
    Severity.ERROR,
    Group.PACKAGE,
    f"""An API 1 mod has more than {limits.API1_PACKAGE_ENTRIES} files and folders.

    In a folder, only what ships is counted.
    """,
)
rule(
    "package-too-large",
    Severity.ERROR,
    Group.PACKAGE,
    f"""An API 1 mod is larger than {size_text(limits.API1_PACKAGE_BYTES)}.

    The limit holds for the files together, and for their ZIP. Leave sources such as `.blend` files
    out with `exclude` in `[pack]` of skatemod.toml.
    """,
)
rule(
    "too-large-to-check",
    Severity.ERROR,
    Group.PACKAGE,
    """A package or a file is past a limit of skatemod's own.

    These limits stop a ZIP bomb or a runaway file from using up time and memory, and lie far above
    what real mods bring. What was not read is not known to be fine, so this is an error.
    """,
)
RAW_FOLDER = rule(
    "raw-folder-refused",
    Severity.NOTE,
    Group.PACKAGE,
    """The packed mod is fine, but an API 1 build would refuse this folder as it is.

    Those builds count everything in the folder, `.git` and `.venv` too. Use `skatemod install` or
    `skatemod pack` instead of working inside the game's mods folder.
    """,
)
CLUTTER = rule(
    "zip-clutter",
    Severity.WARNING,
    Group.PACKAGE,
    """The ZIP holds `__MACOSX`, which the Finder adds.

    It counts toward API 1's limits, where it also changes the fingerprint by which players match
    their mods. Use `skatemod pack`.
    """,
)
CASE_COLLISION = rule(
    "case-collision",
    Severity.WARNING,
    Group.PACKAGE,
    """Two files of a folder differ only in letter case.

    Windows can hold only one of them, and API 1 builds refuse a ZIP with both.
    """,
)


def check_package(package: Package) -> Iterator[Diagnostic]:
    yield from diagnose(package.problems)
    names = package.files.names()
    if package.path.is_dir():
        yield from _case_collisions(names)
        yield from _raw_folder(package)
    elif package.zip_has_clutter:
        help = "make the ZIP with `skatemod pack`"
        yield CLUTTER.at(Span("__MACOSX"), "the ZIP holds the Finder's __MACOSX folder", help)
    if package.build.late and "audio.json" in names:
        message = "this build tests audio.json and the files it names, and skatemod does not"
        yield NOT_CHECKED.at(Span("audio.json"), message, "try it in the game")


def _case_collisions(names: list[str]) -> Iterator[Diagnostic]:
    seen: dict[str, str] = {}
    for name in names:
        if (other := seen.setdefault(name.lower(), name)) != name:
            message = f"{quote(name)} and {quote(other)} differ only in letter case"
            yield CASE_COLLISION.at(Span(name), message, "rename or remove one of them")


def _raw_folder(package: Package) -> Iterator[Diagnostic]:
    if package.build.api != 1:
        return
    try:
        raw = FolderFiles(package.path, lambda *_: True, limits.API1_PACKAGE_ENTRIES + 1)
    except SkatemodError:  # an unreadable folder that does not ship is no reason to stop
        return
    reported = {problem.code for problem in package.problems}
    for problem in raw.problems(package.build):
        if problem.code not in reported:
            message = f"with the files that do not ship, {problem.message}"
            help = "give the game a copy made by `skatemod install` or `skatemod pack`"
            yield RAW_FOLDER.at(WHOLE_PACKAGE, message, help)
            return
