"""Checks a folder of mods, such as the game's own: each mod, and clashes between them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ..base.errors import SkatemodError
from ..base.hints import listing
from ..base.source import Span
from ..game.codes import Diagnostic, Group
from ..game.formats.manifest import MANIFEST_FILE
from ..game.limits import MODS_PER_FOLDER
from ..game.package.folder import WHOLE_PACKAGE
from ..project.config import CONFIG_FILE
from ..project.package import scanned_children
from .check import CheckReport, check_mod, in_order

DUPLICATE_ID = Group.PACKAGE.error(
    "duplicate-id",
    """Two mods in one folder have the same id.

    The game then refuses all of them. It is usually a folder and its own ZIP, or two versions.
    """,
)
TOO_MANY_MODS = Group.PACKAGE.error(
    "too-many-mods",
    f"""A mod comes after the first {MODS_PER_FOLDER} in its folder.

    The game looks at no more folders and ZIPs than that, in the order of their names.
    """,
)


def mods_at(path: Path) -> list[Path]:
    """The mods that `path` stands for: itself, unless it is a folder of mods."""
    if not path.is_dir() or _is_mod(path):
        return [path]
    return [child for child in scanned_children(path) if _holds_mod(child)] or [path]


def check_mods(
    paths: Iterable[Path], game: str | None = None
) -> tuple[list[CheckReport], list[SkatemodError]]:
    """The report of each mod at `paths`, and the reason for each that could not be checked."""
    reports, failures = [], []
    for path in paths:
        mods, checked = mods_at(path), []
        for mod in mods:
            try:
                checked.append(check_mod(mod, game))
            except SkatemodError as failure:
                failures.append(failure)
            except OSError as error:
                failures.append(SkatemodError(f"{mod}: {error.strerror or error}"))
        reports += checked if mods == [path] else _with_clashes(path, checked)
    return reports, failures


def _with_clashes(path: Path, reports: list[CheckReport]) -> list[CheckReport]:
    unseen = set(scanned_children(path)[MODS_PER_FOLDER:])
    return [
        replace(r, diagnostics=tuple(in_order([*r.diagnostics, *_clashes(r, reports, unseen)])))
        for r in reports
    ]


def _clashes(
    report: CheckReport, reports: list[CheckReport], unseen: set[Path]
) -> Iterator[Diagnostic]:
    if report.path in unseen:
        message = f"the game looks only at the first {MODS_PER_FOLDER} mods of a folder"
        yield TOO_MANY_MODS.at(WHOLE_PACKAGE, message, "move some mods out")
    others = [r.path.name for r in reports if r is not report and r.id == report.id]
    if report.id and others:
        message = f"the id `{report.id}` is also that of {listing(others)}"
        yield DUPLICATE_ID.at(Span(MANIFEST_FILE), message, "keep one: the game refuses every copy")


def _is_mod(folder: Path) -> bool:
    """Whether a folder is meant as one mod, even if its mod.json is absent or misnamed."""
    names = [child.name.lower() for child in folder.iterdir()]
    return any(n.startswith(MANIFEST_FILE) or n == CONFIG_FILE or n.endswith(".lua") for n in names)


def _holds_mod(candidate: Path) -> bool:
    if not candidate.is_dir():
        return True
    return _is_mod(candidate) or any(candidate.glob(f"*/{MANIFEST_FILE}"))
