"""Installing a mod. The copy is made in a folder that the game ignores, then moved into place."""

import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ...base.errors import SkatemodError
from ...base.hints import listing
from ...game.package.files import PackageFiles
from ...game.package.folder import FolderFiles, is_link
from ..atomic import (
    SCRATCH_NAMES,
    creating,
    discard,
    explain_write_errors,
    move,
    move_all,
    scratch_in,
    uninterrupted,
)
from ..mod import Mod
from .mods_folder import ModsFolder
from .record import InstallRecord, read_record

_ABANDONED_SECONDS = 600
"""A younger unfinished copy may belong to an install that is still running."""


@dataclass(frozen=True)
class InstalledCopy:
    """What `install_copy` left in the mods folder."""

    path: Path
    changed: bool
    kept: tuple[str, ...]
    """Files of the user's that were found in the old copy, and are in the new one."""
    former: tuple[Path, ...]
    """Copies of the same source that were installed when it had another id."""


def install_copy(
    mod: Mod, mods: ModsFolder, verify: Callable[[PackageFiles], None]
) -> InstalledCopy:
    """Install `mod`. `verify` gets the finished copy before the game sees it, and may raise."""
    with explain_write_errors(mods.path):
        _recover(mods)
        place = mods.place_for(mod)
        with scratch_in(mods.own) as staging:
            new = InstallRecord(
                mod.manifest.id, str(mod.path.resolve()), _stage(mod.files, staging)
            )
            verify(FolderFiles(staging, lambda *_: True))
            old = read_record(mods.record_path(place)) if place.exists() else None
            found = dict(_hashes(place)) if place.exists() else {}
            kept = _users_files(place, found, old.files if old else {}, new.files)
            changed = {n: [h] for n, h in found.items() if n not in kept} != new.files
            if changed:
                _carry_over(kept, place, staging)
                _swap(mods, place, staging, new, old)
    former = (
        copy
        for copy, record in mods.records().items()
        if record.source == new.source and record.id != new.id and copy.exists()
    )
    return InstalledCopy(place, changed, tuple(kept), tuple(former))


def _recover(mods: ModsFolder) -> None:
    """Clear up after an install whose process was killed."""
    for parked in mods.own.glob("*.old"):
        if os.path.lexists(mods.path / parked.stem):
            discard(parked)
        else:
            move(parked, mods.path / parked.stem)
    for scratch in mods.own.glob(SCRATCH_NAMES):
        with suppress(OSError):
            if time.time() - scratch.stat().st_mtime > _ABANDONED_SECONDS:
                discard(scratch)


def _stage(files: PackageFiles, staging: Path) -> dict[str, list[str]]:
    for name, content in files.streams(files.names()):
        if not (staging / name).is_relative_to(staging):  # on Windows, C:x starts another path
            raise SkatemodError(f"cannot install a file called {name}", "rename it")
        with creating(staging / name) as stream:
            shutil.copyfileobj(content, stream)
    return {name: [digest] for name, digest in _hashes(staging)}


def _hashes(folder: Path, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each file with its SHA-256. A link is not followed, and has none."""
    with os.scandir(folder) as listed:
        entries = sorted(listed, key=lambda entry: entry.name)
    for entry in entries:
        name, path = prefix + entry.name, Path(entry.path)
        if is_link(entry):
            yield name, ""
        elif entry.is_dir():
            yield from _hashes(path, f"{name}/")
        else:
            with path.open("rb") as stream:
                yield name, hashlib.file_digest(stream, "sha256").hexdigest()


def _users_files(
    place: Path, found: dict[str, str], old: dict[str, list[str]], new: dict[str, list[str]]
) -> list[str]:
    """The files that the user added to the installed copy. Raises if one would be replaced."""
    theirs = [n for n, digest in found.items() if digest not in old.get(n, []) + new.get(n, [])]
    needed = [f"{name.lower()}/" for name in new]
    in_the_way = [
        name
        for name in theirs
        if any(own.startswith(f"{name.lower()}/") or name.lower().startswith(own) for own in needed)
    ]
    if in_the_way:
        raise SkatemodError(
            f"{place} has changes of yours in {listing(in_the_way)}; nothing was installed",
            "copy what you want to keep into the mod's own folder, then delete the changed files",
        )
    return theirs


def _carry_over(names: list[str], place: Path, staging: Path) -> None:
    for name in names:
        (staging / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(place / name, staging / name, follow_symlinks=False)


def _swap(
    mods: ModsFolder, place: Path, staging: Path, new: InstallRecord, old: InstallRecord | None
) -> None:
    """Replace the old copy. Meanwhile the record describes both, in case the process is killed."""
    record, parked = mods.record_path(place), mods.parked_path(place)
    before = old.files if old else {}
    either = {name: before.get(name, []) + new.files.get(name, []) for name in before | new.files}
    with uninterrupted():
        replace(new, files=either).save(record)
        try:
            move_all([*([(place, parked)] if place.exists() else []), (staging, place)])
        except OSError:
            if old is None:
                discard(record)
            raise
        # The mod is installed. If the rest fails, the next install completes it.
        with suppress(OSError, SkatemodError):
            if parked.exists():
                move(parked, staging)  # deleted with it, so that a parked copy is always whole
            new.save(record)
