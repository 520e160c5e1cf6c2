"""Writing a mod as a reproducible ZIP: the same files always give the same bytes."""

import shutil
import stat
import zipfile
from pathlib import Path

from ...base.errors import SkatemodError
from ...game.package.files import PackageFiles
from ..atomic import creating
from ..mod import Mod
from ..outputs import OutputKind
from .mods_folder import id_of

DEFAULT_FOLDER = "dist"
_EARLIEST_ZIP_TIME = (1980, 1, 1, 0, 0, 0)
_UNIX = 3


def zip_path(mod: Mod, output: Path | None) -> Path:
    """Where the ZIP goes: `output`, which may be a folder, or else dist/ in the mod."""
    # No version in the name: the game refuses both ZIPs if a player keeps the older one too.
    name = f"{mod.file_stem}.zip"
    path = output or mod.path / DEFAULT_FOLDER / name
    if path.is_dir():
        path /= name
    if path.suffix.lower() != ".zip":
        raise SkatemodError(
            f"the game would not open {path}, whose name does not end in .zip",
            "give -o a name that does, or a folder that exists",
        )
    if mod.would_ship(path):
        raise SkatemodError(
            f"{path} is among the mod's own files, so the next ZIP would contain it",
            f"write it to {DEFAULT_FOLDER}/, or outside the mod",
        )
    return path


def zip_of(mod: Mod) -> OutputKind:
    """The kind of output that `pack` replaces: a ZIP that it wrote, with this mod's id."""

    def is_ours(path: Path) -> bool:
        try:
            with zipfile.ZipFile(path) as archive:
                times = {entry.date_time for entry in archive.infolist()}
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            return False
        return times == {_EARLIEST_ZIP_TIME} and id_of(path) == mod.manifest.id

    return OutputKind(f"ZIP of {mod.manifest.id}", is_ours)


def write_zip(files: PackageFiles, path: Path) -> None:
    """Create the file `path`. Folders get no entries: the game makes them as it unpacks."""
    with creating(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.streams(files.names()):
            with archive.open(_entry(name, files.size(name)), "w") as packed:
                shutil.copyfileobj(content, packed)


def _entry(name: str, size: int) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name, _EARLIEST_ZIP_TIME)
    entry.file_size = size
    entry.compress_type = zipfile.ZIP_DEFLATED
    entry.create_system = _UNIX  # the default is the system that packs
    entry.external_attr = (stat.S_IFREG | 0o644) << 16
    return entry
