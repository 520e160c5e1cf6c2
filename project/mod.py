"""A mod that the game would load."""

import os
from dataclasses import dataclass
from pathlib import Path

from ..game.builds import Build
from ..game.formats.detection import find_vehicles
from ..game.formats.files import PackageFiles
from ..game.formats.fingerprint import fingerprint
from ..game.formats.limits import ENTRY_BYTES
from ..game.formats.manifest import Manifest
from ..game.formats.problems import encoding_problems, raise_first
from ..game.formats.source import Source
from .config import Config
from .package import inspect_package


@dataclass(frozen=True)
class Mod:
    """A folder or ZIP, read in place. `files` are those that ship."""

    path: Path
    build: Build
    manifest: Manifest
    config: Config
    files: PackageFiles

    def entry_source(self) -> str:
        """The Lua that the game runs."""
        entry = self.manifest.entry
        source = Source.decode(entry, self.files.read(entry, ENTRY_BYTES))
        raise_first(encoding_problems(source))
        return source.text

    def locate(self, line: int) -> tuple[str, int]:
        """The file and line in which the author wrote a line of the entry."""
        return self.manifest.entry, line

    def fingerprint(self, separator: str = "/") -> int:
        """The game's fingerprint, on a system that joins paths with `separator`."""
        return fingerprint(self.files, self.build.api, separator)

    def vehicle_definitions(self) -> list[str]:
        return list(find_vehicles(self.files)) if self.build.api == 1 else []


def open_mod(path: str | os.PathLike[str], game: str | None = None) -> Mod:
    """Open a mod's folder or ZIP for the build `game`, by default the one that it is meant for.

    Raises `SkatemodError` if the path or its skatemod.toml is unusable, and `Refusal` if the
    game would not load the package.
    """
    package = inspect_package(Path(path), game)
    raise_first(package.problems)
    assert package.manifest is not None
    return Mod(package.path, package.build, package.manifest.value, package.config, package.files)
