"""Rules about a package as a whole."""

from collections.abc import Iterator

from ..base.errors import SkatemodError
from ..base.hints import quote
from ..base.source import Span
from ..game import limits
from ..game.codes import Diagnostic, Group
from ..game.codes.package import RAW_FOLDER_REFUSED
from ..game.package.folder import WHOLE_PACKAGE, FolderFiles
from ..project.package import Package
from .findings import diagnose

ZIP_CLUTTER = Group.PACKAGE.warning(
    "zip-clutter",
    """The ZIP holds `__MACOSX`, which the Finder adds.

    It counts toward API 1's limits, where it also changes the fingerprint by which players match
    their mods. Use `skatemod pack`.
    """,
)
CASE_COLLISION = Group.PACKAGE.warning(
    "case-collision",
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
        yield ZIP_CLUTTER.at(Span("__MACOSX"), "the ZIP holds the Finder's __MACOSX folder", help)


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
            yield RAW_FOLDER_REFUSED.at(WHOLE_PACKAGE, message, help)
            return
