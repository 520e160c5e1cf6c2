"""The game's mods folder, as the destination of `install`."""

import os
from itertools import count
from pathlib import Path

from ...base.errors import SkatemodError
from ...game.formats.manifest import MANIFEST_FILE
from ...game.limits import MODS_PER_FOLDER
from ...game.package.archive import ZipFiles
from ...game.package.folder import only_file
from ...game.problems import FileRefusal
from ..mod import Mod
from ..package import manifest_tree, scanned_children
from ..user_settings import linked_game, path_in_variable
from .record import InstallRecord, read_record

VARIABLE = "SKATE3_MODS"
_OWN_FOLDER = ".skatemod"


class ModsFolder:
    """A mods folder, with the records of what was installed into it."""

    def __init__(self, path: Path | None) -> None:
        """`path` defaults to the folder in the game's own variable, else to the linked game's."""
        path = path or path_in_variable(VARIABLE) or ((game := linked_game()) and game.mods)
        if path is None:
            raise SkatemodError(
                "no mods folder was given",
                "add --to with the folder `mods` beside the game's program, "
                f"run `skatemod link DIR` with the game's folder, or set {VARIABLE}",
            )
        self.path = Path(os.path.expanduser(path))  # noqa: PTH111 (never raises)
        self.own = self.path / _OWN_FOLDER
        """Our folder for the records. The game does not look there."""
        if self.path.is_file():
            raise SkatemodError(f"{self.path} is not a folder", "name the game's mods folder")

    def record_path(self, copy: Path) -> Path:
        return self.own / f"{copy.name}.json"

    def records(self) -> dict[Path, InstallRecord]:
        """The records by installed folder, which the user may have deleted since."""
        found = {self.path / file.stem: read_record(file) for file in self.own.glob("*.json")}
        return {copy: record for copy, record in sorted(found.items()) if record}

    def place_for(self, mod: Mod) -> Path:
        """The folder to install into. Raises if the game would not load the mod from there."""
        self._refuse_nesting(mod)
        ours = [
            copy
            for copy, record in self.records().items()
            if record.id == mod.manifest.id
            and _is_plain_folder(copy)
            and id_of(copy) in (record.id, None)
        ]
        place = ours[0] if ours else self._free_place(mod.file_stem)
        scanned = scanned_children(self.path) if self.path.is_dir() else []
        others = [other for other in scanned if other != place]
        for other in others:
            if id_of(other) == mod.manifest.id:
                raise SkatemodError(
                    f"{other} has the id {mod.manifest.id} too, and the game would refuse both "
                    "copies; nothing was installed",
                    "skatemod did not put it there: move it out of the mods folder yourself",
                )
        if sum(other.name < place.name for other in others) >= MODS_PER_FOLDER:
            raise SkatemodError(
                f"the game looks only at the first {MODS_PER_FOLDER} mods in {self.path}, "
                f"and {place.name} would come after them",
                "move some mods out",
            )
        return place

    def _refuse_nesting(self, mod: Mod) -> None:
        folder, source = self.path.resolve(), mod.path.resolve()
        if folder == source or mod.would_ship(folder / "_" / MANIFEST_FILE):
            raise SkatemodError(
                f"the mods folder {self.path} is inside the mod", "name the game's mods folder"
            )
        if (folder / MANIFEST_FILE).is_file():
            raise SkatemodError(
                f"{self.path} is a mod, not a folder of mods", "name the folder that holds it"
            )
        if source.parent == folder and not source.name.startswith("."):
            raise SkatemodError(
                f"{mod.path} is in the mods folder already, and the game refuses a second copy",
                "play it from there, or keep your working copy elsewhere and install that",
            )

    def _free_place(self, stem: str) -> Path:
        places = (self.path / (stem if n == 1 else f"{stem}-{n}") for n in count(1))
        return next(place for place in places if not os.path.lexists(place))


def _is_plain_folder(path: Path) -> bool:
    """Whether `path` is a folder and no link, which would lead to the user's own files."""
    return path.is_dir() and path.resolve() == path.parent.resolve() / path.name


def id_of(package: Path) -> object:
    try:
        files = only_file(package, MANIFEST_FILE) if package.is_dir() else ZipFiles(package)
        root = manifest_tree(files)
    except (FileRefusal, SkatemodError, OSError):
        return None  # the game cannot load it either
    found = root.get("id") if root else None
    return found.value if found else None
