"""Checking a mod, then packing or installing exactly the bytes that were checked."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ...base.errors import SkatemodError
from ...game.codes import Diagnostic
from ...game.codes.entry import ENTRY_STALE
from ...game.codes.files import STAND_IN
from ...game.codes.package import RAW_FOLDER_REFUSED
from ...game.errors import Refusal
from ...game.package.archive import ZipFiles
from ...game.package.files import PackageFiles
from ...game.package.fingerprint import fingerprint
from ...project.mod import Mod, open_mod
from ...project.outputs import Output
from ...project.release.archive import write_zip, zip_of, zip_path
from ...project.release.installing import install_copy
from ...project.release.mods_folder import ModsFolder
from ...project.suppression import Suppressions
from ..check import CheckReport, check_mod, in_order
from ..findings import diagnose
from ..suppression import suppress
from .rules import check_release

_ABOUT_THE_WORKING_FOLDER = (ENTRY_STALE, RAW_FOLDER_REFUSED, STAND_IN)
"""The findings that do not apply to a release, which is built afresh from what ships."""


@dataclass(frozen=True)
class Release:
    """A mod that was packed or installed. `check` has its warnings.

    `fingerprint` is the game's on Linux and macOS. On Windows it differs only for an API 2 mod
    with subfolders. `notes` tell of things that were found in the mods folder.
    """

    path: Path
    files: tuple[str, ...]
    fingerprint: int
    windows_fingerprint: int
    check: CheckReport
    changed: bool = True
    notes: tuple[str, ...] = ()


class CheckFailed(Exception):
    """The mod did not pass the check, so nothing was written. `report` says why."""

    def __init__(self, report: CheckReport) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        findings = (f"{d.span}: {d.severity}: {d.message}" for d in self.report.diagnostics)
        return "\n".join([f"{self.report.path} does not pass the check", *findings])


@dataclass(frozen=True)
class _Checked:
    mod: Mod
    fingerprint: int
    report: CheckReport

    def require_same(self, copy: PackageFiles) -> None:
        if fingerprint(copy, self.mod.build.api) != self.fingerprint:
            raise SkatemodError(
                f"{self.mod.path} changed while it was being read; nothing was written",
                "run the command again",
            )

    def released(self, path: Path) -> Release:
        names, on_windows = tuple(self.mod.files.names()), self.mod.fingerprint("\\")
        return Release(path, names, self.fingerprint, on_windows, self.report)


def pack_mod(
    path: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    *,
    game: str | None = None,
    strict: bool = False,
    force: bool = False,
) -> Release:
    """Write a mod's folder as a ZIP at `output`, by default `dist/<id>.zip` in the folder.

    Raises `CheckFailed` if the mod has an error, or with `strict` a warning, and `SkatemodError`
    if the ZIP cannot be written. An older ZIP then stays as it was. Only `force` replaces a file
    that is not an earlier ZIP of this mod.
    """
    if Path(path).is_file() and Path(path).suffix.lower() == ".zip":
        raise SkatemodError(f"{path} is a ZIP already", "name the mod's folder")
    checked = _check(Path(path), game, strict)
    release = checked.released(zip_path(checked.mod, Path(output) if output else None))
    with Output(release.path, zip_of(checked.mod), force).replacing() as scratch:
        write_zip(checked.mod.files, scratch)
        packed = ZipFiles(scratch)
        # Its names were checked in the folder, but the game also limits the size of the ZIP.
        refusals = diagnose(p for p in packed.problems(checked.mod.build) if p.refused)
        _require_ok(_with_findings(checked.report, refusals), strict)
        checked.require_same(packed)
    return release


def install_mod(
    path: str | os.PathLike[str],
    to: str | os.PathLike[str] | None = None,
    *,
    game: str | None = None,
    strict: bool = False,
) -> Release:
    """Put a mod's folder or ZIP into the mods folder `to`, by default `SKATE3_MODS`.

    Raises as `pack_mod` does, and `SkatemodError` also if something of the user's is in the way.
    An older copy then stays as it was.
    """
    mods = ModsFolder(Path(to) if to else None)
    checked = _check(Path(path), game, strict)
    release = checked.released(mods.path)
    copy = install_copy(checked.mod, mods, checked.require_same)
    notes = [
        *(f"kept your {copy.path / name}, which players will not have" for name in copy.kept),
        *(f"{old} is this mod under an earlier id; delete it, or both run" for old in copy.former),
    ]
    return replace(release, path=copy.path, changed=copy.changed, notes=tuple(notes))


def _check(path: Path, game: str | None, strict: bool) -> _Checked:
    try:
        mod = open_mod(path, game)
    except Refusal:
        raise CheckFailed(check_mod(path, game)) from None
    # Taken first, so that a file which is saved during the check does not slip through.
    before = mod.fingerprint()
    report = check_mod(path, game)
    found, silenced = suppress(list(check_release(mod)), Suppressions(mod.config))
    report = replace(
        report,
        diagnostics=tuple(d for d in report.diagnostics if d.code not in _ABOUT_THE_WORKING_FOLDER),
        suppressed=(*report.suppressed, *silenced),
    )
    return _Checked(mod, before, _require_ok(_with_findings(report, found), strict))


def _with_findings(report: CheckReport, more: Iterable[Diagnostic]) -> CheckReport:
    return replace(report, diagnostics=tuple(in_order([*report.diagnostics, *more])))


def _require_ok(report: CheckReport, strict: bool) -> CheckReport:
    if not report.ok(strict):
        raise CheckFailed(report)
    return report
