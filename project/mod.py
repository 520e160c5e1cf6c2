"""A mod that the game would load."""

import os
import re
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..base.source import Source
from ..game.builds import BUILDS, Build
from ..game.formats.detection import find_vehicles
from ..game.formats.manifest import Manifest
from ..game.limits import ENTRY_BYTES, SOURCE_BYTES
from ..game.package.files import PackageFiles
from ..game.package.fingerprint import fingerprint
from ..game.package.folder import FileFinder
from ..game.paths import resolve
from ..game.problems import encoding_problems, raise_first
from .bundle.library import has_vehicle_library, ported_from
from .config import Config
from .package import Package, inspect_package
from .shipping import Shipping

if TYPE_CHECKING:
    from .bundle.bundler import Bundle


@dataclass(frozen=True)
class Mod:
    """A mod that the game would load: a folder or ZIP, read in place.

    `files` are those that ship. With a [build] table, the entry among them is the one built from
    the current sources, whatever is on disk.
    """

    path: Path
    build: Build
    manifest: Manifest
    config: Config
    files: PackageFiles

    @cached_property
    def bundle(self) -> "Bundle | None":
        if not self.config.build:
            return None
        from .bundle.bundler import bundle

        read = partial(self._read_source, FileFinder(self.path))
        return bundle(read, written_for=self.config.written_for)

    def with_files(self, files: PackageFiles) -> "Mod":
        """The mod with other files, and the entry that is built already."""
        mod = replace(self, files=files)
        vars(mod)["bundle"] = self.bundle
        return mod

    def _read_source(self, on_disk: FileFinder, path: str) -> bytes | None:
        """A file of the author's, whether it ships or not; None if there is none."""
        files = self.files if path in self.files else on_disk.only(path)
        return files.read(path, SOURCE_BYTES) if path in files else None

    def entry_source(self) -> str:
        """The Lua that the game runs."""
        raise_first(self.bundle.problems if self.bundle else ())
        entry = self.manifest.entry
        source = Source.decode(entry, self._with_built_entry().read(entry, ENTRY_BYTES))
        raise_first(encoding_problems(source))
        return source.text

    def locate(self, line: int) -> tuple[str, int]:
        """The file and line in which the author wrote a line of the entry."""
        return self.bundle.locate(line) if self.bundle else (self.manifest.entry, line)

    def fingerprint(self, separator: str = "/") -> int:
        """The game's fingerprint, on a system that joins paths with `separator`."""
        return fingerprint(self.files, self.build.api, separator)

    @cached_property
    def _entry_head(self) -> bytes:
        entry = resolve(self.manifest.entry) or ""
        return self.files.head(entry, ENTRY_BYTES) if entry in self.files else b""

    @cached_property
    def ported_from(self) -> Build | None:
        """The API 1 build that the mod's own Lua was written for, if the mod is a port."""
        return BUILDS.get(ported_from(self._entry_head) or "")

    @property
    def vehicle_build(self) -> Build:
        """The build that decides the fields and defaults of the vehicle definitions."""
        return self.ported_from or self.build

    def vehicle_definitions(self) -> list[str]:
        """The paths of the vehicle definitions. In API 2 they count only with our Lua car."""
        if self.build.api == 2 and not (self.ported_from or has_vehicle_library(self._entry_head)):
            return []
        return list(find_vehicles(self.files))

    def would_ship(self, path: Path) -> bool:
        """Whether a file written at `path` would become a part of this mod."""
        root, path = self.path.resolve(), path.resolve()
        ships = Shipping(self.config, resolve(self.manifest.entry))
        return path.is_relative_to(root) and ships(path.relative_to(root).as_posix())

    @property
    def file_stem(self) -> str:
        """The id as a file name. The game skips a leading dot, and Windows drops a trailing one."""
        return re.sub(r"^\.|\.$", "_", self.manifest.id)

    def _with_built_entry(self) -> PackageFiles:
        entry = resolve(self.manifest.entry)
        if not self.bundle or not entry:
            return self.files
        return self.files.with_overlay({entry: self.bundle.text.encode()})


def mod_of(package: Package, manifest: Manifest) -> Mod:
    """Return the mod in a package, even if the game would refuse that package."""
    unbuilt = Mod(package.path, package.build, manifest, package.config, package.files)
    return unbuilt.with_files(unbuilt._with_built_entry())


def open_mod(path: str | os.PathLike[str], game: str | None = None) -> Mod:
    """Open a mod's folder or ZIP for the build `game`, by default the one that it is meant for.

    Raises `SkatemodError` if the path or its skatemod.toml is unusable, and `Refusal` if the
    game would not load the package.
    """
    package = inspect_package(Path(path), game)
    raise_first(package.problems)
    assert package.manifest is not None
    return mod_of(package, package.manifest.value)
