"""A package that is a folder."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from ...base.errors import SkatemodError
from ...base.hints import quote
from ...base.source import Span
from ..builds import Build
from ..codes.files import FILE_NOT_SHIPPED
from ..codes.package import LINK_IN_PACKAGE, PACKAGE_TOO_LARGE, TOO_LARGE_TO_CHECK, TOO_MANY_FILES
from ..limits import API1_PACKAGE_BYTES, API1_PACKAGE_ENTRIES, PACKAGE_ENTRIES, size_text
from ..problems import Problem
from .files import NOT_FOUND, PackageFiles, Streams, refuse_file

Filter = Callable[[str, bool], bool]
"""Whether a path, which is a folder or not, belongs to the package."""
WHOLE_PACKAGE = Span(".")


class FolderFiles(PackageFiles):
    """The files under `root` that `wanted` lets in. Links are followed only inside `root`."""

    def __init__(
        self,
        root: Path,
        wanted: Filter,
        most: int = PACKAGE_ENTRIES,
        entries_of: Callable[[Path], list[os.DirEntry[str]]] | None = None,
    ) -> None:
        self.root = root.resolve()
        self.links: list[str] = []
        self.escaping: list[str] = []
        self.folders: list[str] = []
        self.complete = True
        super().__init__(dict(self._walk(wanted, most, entries_of or _entries)))

    def _walk(
        self, wanted: Filter, most: int, entries_of: Callable[[Path], list[os.DirEntry[str]]]
    ) -> Iterator[tuple[str, int]]:
        pending: list[tuple[str, tuple[Path, ...]]] = [("", (self.root,))]
        seen = 0
        while pending:
            prefix, chain = pending.pop()
            for entry in entries_of(chain[-1]):
                name, target = prefix + entry.name, Path(entry.path)
                if not wanted(name, os.path.isdir(target)):  # noqa: PTH112 (never raises)
                    continue
                seen += 1
                if seen > most:
                    self.complete = False
                    return
                if is_link(entry):
                    self.links.append(name)
                    target = Path(os.path.realpath(target))
                    if not (target.is_relative_to(self.root) and target.exists()):
                        self.escaping.append(name)
                        continue
                if target.is_file():
                    yield name, target.stat().st_size
                elif target.is_dir() and not (self.links and target in chain):
                    self.folders.append(name)
                    pending.append((name + "/", (*chain, target)))

    def streams(self, names: Iterable[str]) -> Streams:
        for name in names:
            try:
                stream = (self.root / name).open("rb")
            except OSError as error:
                raise _unreadable(self.root / name, error) from error
            with stream:
                yield name, stream

    def explain_absence(self, name: str) -> None:
        if any(name == link or name.startswith(link + "/") for link in self.escaping):
            message = f"{quote(name)} is behind a link that leads out of the mod"
            help = "copy the file into the mod"
            refuse_file(LINK_IN_PACKAGE, name, message, help, "Asset escapes mod root")
        if self._on_disk(name):
            message = f"{quote(name)} exists, but is not among the files that ship"
            help = "move or rename it, or list it under `include` in [pack] of skatemod.toml"
            refuse_file(FILE_NOT_SHIPPED, name, message, help, NOT_FOUND)

    def _on_disk(self, name: str) -> bool:
        """Whether a file has exactly this spelling, also where the system ignores case."""
        path = self.root
        for part in name.split("/"):
            if not path.is_dir() or all(entry.name != part for entry in _entries(path)):
                return False
            path /= part
        return path.is_file()

    def problems(self, build: Build) -> list[Problem]:
        found = []
        for link in sorted(self.links if build.api == 1 else self.escaping):
            message = f"{quote(link)} is a link, and API 1 builds refuse a mod that has one"
            if build.api == 2:
                message = f"{quote(link)} is a link to nothing inside the mod, so it cannot be read"
            help = "put a copy in its place"
            found.append(Problem(LINK_IN_PACKAGE, Span(link), message, help, (), build.api == 1))
        found += size_problems(self, build, len(self.folders))
        if not self.complete and build.api == 2:
            found.append(too_many_to_check())
        return found


class FileFinder:
    """Finds single files of a folder by their exact spelling. It lists each subfolder once."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._listing = cache(lambda folder: {entry.name: entry for entry in _entries(folder)})

    def only(self, path: str) -> FolderFiles:
        """The one file `path`, if it is there."""
        steps = iter(path.split("/"))

        def next_step(folder: Path) -> list[os.DirEntry[str]]:
            entry = self._listing(folder).get(next(steps, ""))
            return [entry] if entry else []

        return FolderFiles(self._root, lambda name, is_folder: True, entries_of=next_step)


def only_file(root: Path, path: str) -> FolderFiles:
    """The one file `path` of a folder, if it is there, without reading the rest."""
    return FileFinder(root).only(path)


def size_problems(files: PackageFiles, build: Build, folders: int) -> list[Problem]:
    """The ways in which a folder or ZIP exceeds API 1's limits on a package."""
    if build.api != 1:
        return []
    found = []
    names = files.names()
    if len(names) + folders > API1_PACKAGE_ENTRIES:
        message = f"the mod has more than {API1_PACKAGE_ENTRIES} files and folders"
        help = "API 1 builds refuse that many: remove or merge some"
        found.append(Problem(TOO_MANY_FILES, WHOLE_PACKAGE, message, help))
    if (total := sum(map(files.size, names))) > API1_PACKAGE_BYTES:
        limit = size_text(API1_PACKAGE_BYTES)
        message = f"the mod's files add up to {total:,} bytes, over API 1's limit of {limit}"
        help = f"remove or shrink some; the largest is {quote(max(names, key=files.size))}"
        found.append(Problem(PACKAGE_TOO_LARGE, WHOLE_PACKAGE, message, help))
    return found


def too_many_to_check() -> Problem:
    message = f"the mod has more than {PACKAGE_ENTRIES:,} files and folders"
    return Problem(TOO_LARGE_TO_CHECK, WHOLE_PACKAGE, message, "remove what it does not need")


def is_link(entry: os.DirEntry[str]) -> bool:
    """Whether it is a symbolic link, or a Windows junction."""
    mount_point_tag = 0xA0000003
    if entry.is_symlink() or os.name != "nt":
        return entry.is_symlink()
    return getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == mount_point_tag


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except OSError as error:
        raise _unreadable(folder, error) from error


def _unreadable(path: Path, error: OSError) -> SkatemodError:
    help = "check that you may read it and that no other program has it locked"
    return SkatemodError(f"cannot read {path}: {error.strerror or error}", help)
