"""Installing a mod into the mods folder, beside whatever the user has added to its copy."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ...base.errors import SkatemodError
from ...base.hints import listing
from ...game.package.files import PackageFiles
from ...game.package.folder import is_link
from ..atomic import (
    discard,
    explain_write_errors,
    move,
)
from ..mod import Mod
from ..writing import read_files, recover, write_files
from .mods_folder import ModsFolder
from .record import InstallRecord, read_record


@dataclass(frozen=True)
class InstalledCopy:
    """What `install_copy` left in the mods folder."""

    path: Path
    changed: bool
    kept: tuple[str, ...]
    """Files that the user added to the installed copy."""
    former: tuple[Path, ...]
    """Copies of the same source that were installed when it had another id."""


def install_copy(
    mod: Mod, mods: ModsFolder, verify: Callable[[PackageFiles], None]
) -> InstalledCopy:
    """Install `mod`. `verify` gets the files before the game sees them, and may raise.

    Files are replaced one by one. The game waits until a mod has stopped changing for 750 ms.
    """
    with explain_write_errors(mods.path):
        _recover(mods)
        place = mods.place_for(mod)
        record = mods.record_path(place)
        old = read_record(record) if place.exists() else None
        found = dict(_hashes(place)) if place.exists() else {}
        hashes, changes = _compare(mod.files, found)
        verify(mod.files.with_overlay(changes))
        new = InstallRecord(mod.manifest.id, str(mod.path.resolve()), hashes)
        kept = _users_files(place, found, old.files if old else {}, hashes)
        stale = [name for name in found if name not in hashes and name not in kept]
        if changed := bool(stale or changes):
            _write(mods, place, dict.fromkeys(stale) | changes, found, new)
    former = (
        copy
        for copy, other in mods.records().items()
        if other.source == new.source and other.id != new.id and copy.exists()
    )
    return InstalledCopy(place, changed, tuple(kept), tuple(former))


def _recover(mods: ModsFolder) -> None:
    """Clear up after a killed install. Release 0.1.0 moved the old copy aside as `NAME.old`."""
    recover(mods.path)
    recover(mods.own)
    for parked in mods.own.glob("*.old"):
        if os.path.lexists(mods.path / parked.stem):
            discard(parked)
        else:
            move(parked, mods.path / parked.stem)


def _compare(
    files: PackageFiles, found: dict[str, str]
) -> tuple[dict[str, list[str]], dict[str, bytes]]:
    """The hash of each of `files`, and the content of those that are not installed already."""
    hashes, changes = {}, {}
    for name, stream in files.streams(files.names()):
        if Path(name).drive:  # on Windows, C:x starts another path
            raise SkatemodError(f"cannot install a file called {name}", "rename it")
        content = stream.read()
        hashes[name] = [hashlib.sha256(content).hexdigest()]
        if [found.get(name)] != hashes[name]:
            changes[name] = content
    return hashes, changes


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


def _write(
    mods: ModsFolder,
    place: Path,
    changes: Mapping[str, bytes | None],
    found: dict[str, str],
    record: InstallRecord,
) -> None:
    """Change the copy and its record together, unless a file is no longer as it was `found`."""
    replaced = read_files(place, changes.keys() & found.keys())
    seen = {
        f"{place.name}/{name}": content
        for name, content in replaced.items()
        if hashlib.sha256(content).hexdigest() == found[name]
    }
    files = {f"{place.name}/{name}": content for name, content in changes.items()}
    record_name = mods.record_path(place).relative_to(mods.path).as_posix()
    seen |= read_files(mods.path, [record_name])
    write_files(mods.path, files | {record_name: record.to_json()}, seen)
