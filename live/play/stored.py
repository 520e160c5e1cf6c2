"""A copy of each state in which a mod was saved, so that a rewind runs the files of its time."""

import hashlib
import pickle
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ...game.package.files import PackageFiles, Streams
from ...project.mod import Mod, open_mod
from ...project.stand_ins import with_stand_ins


class Version(NamedTuple):
    """A mod as it was once saved."""

    id: str
    build: str
    path: str
    """Of the stored copy. Two versions with the same content have the same path."""


class _StoredFiles(PackageFiles):
    """A package's files, each copied into `store` under the hash of its content."""

    def __init__(self, files: PackageFiles, store: Path) -> None:
        self._original = files
        self.copies: dict[str, Path] = {}
        for name, stream in files.streams(files.names()):
            data = stream.read()
            copy = self.copies[name] = store / hashlib.sha256(data).hexdigest()
            if not copy.exists():
                copy.write_bytes(data)
        super().__init__({name: copy.stat().st_size for name, copy in self.copies.items()})

    def streams(self, names: Iterable[str]) -> Streams:
        for name in names:
            with self.copies[name].open("rb") as stream:
                yield name, stream

    def explain_absence(self, name: str) -> None:
        self._original.explain_absence(name)


def store_version(path: Path, game: str | None, store: Path) -> Version:
    """Copy a mod as it is on disk now. Raises `Refusal` if the game would not load it."""
    mod, placeholders = with_stand_ins(open_mod(path, game))
    files = _StoredFiles(mod.files, store)
    problems = mod.bundle and mod.bundle.problems
    content = ascii((path, files.copies, mod.config, problems)).encode()
    copy = store / f"{hashlib.sha256(content).hexdigest()}.mod"
    if not copy.exists():
        copy.write_bytes(pickle.dumps((mod.with_files(files), placeholders)))
    return Version(mod.manifest.id, mod.build.name, str(copy))


def load_version(path: str) -> tuple[Mod, list[str]]:
    """A stored mod, and a note on each placeholder for a missing asset."""
    return pickle.loads(Path(path).read_bytes())
