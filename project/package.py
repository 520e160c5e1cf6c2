"""Opening a folder or ZIP, and collecting every reason why the game would not load it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..base.errors import SkatemodError
from ..base.hints import quote
from ..base.source import Source, Span
from ..game.builds import API2_MAIN, Build, build_named
from ..game.codes.files import FILE_MISSING
from ..game.codes.manifest import MANIFEST_MISSING
from ..game.codes.package import WRAPPING_FOLDER
from ..game.formats.detection import default_build
from ..game.formats.manifest import MANIFEST_FILE, Manifest, read_manifest
from ..game.limits import CONFIG_BYTES, MANIFEST_BYTES
from ..game.package.files import PackageFiles
from ..game.package.folder import FolderFiles, only_file
from ..game.paths import resolve
from ..game.problems import FileRefusal, Problem
from ..game.schema.document import Document
from ..game.schema.jsontext import JsonNode, parse_json
from .config import CONFIG_FILE, Config, parse_config
from .shipping import Shipping
from .writing import recover

_OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".gz", ".tgz")


@dataclass(frozen=True)
class Package:
    """A folder or ZIP that may or may not be a valid mod. `manifest` is None if unreadable."""

    path: Path
    build: Build
    config: Config
    files: PackageFiles
    manifest: Document[Manifest] | None
    problems: list[Problem]
    zip_has_clutter: bool = False


def inspect_package(
    path: Path, game: str | None = None, unsaved: Mapping[str, bytes] | None = None
) -> Package:
    """Open a package. `unsaved` has contents that take the place of a folder's files."""
    asked = build_named(game) if game else None
    if path.is_dir():
        recover(path)
        return _inspect_folder(path, asked, unsaved or {})
    if not path.is_file():
        raise SkatemodError(f"{path} does not exist", "name a mod's folder or ZIP")
    if path.suffix.lower() != ".zip":
        help = "name the folder that holds mod.json, or a .zip of it"
        if path.suffix.lower() in _OTHER_ARCHIVES:
            help = "the game opens no other kind of archive: unpack it first"
        raise SkatemodError(f"{path} is neither a folder nor a ZIP", help)
    return _inspect_zip(path, asked)


def scanned_children(folder: Path) -> list[Path]:
    """The folders and ZIPs that the game treats as mods in `folder`, in its order."""
    recover(folder)
    children = (child for child in folder.iterdir() if not child.name.startswith("."))
    found = (child for child in children if child.is_dir() or child.suffix.lower() == ".zip")
    return sorted(found, key=lambda child: child.name)


def _config_name(names: Iterable[str], package: Path) -> str | None:
    """The settings file among `names`, in any letter case, as Windows and macOS find it."""
    found = sorted(name for name in names if name.lower() == CONFIG_FILE)
    if len(found) > 1:
        raise SkatemodError(f"{package} has both {' and '.join(found)}", "keep only one of them")
    return found[0] if found else None


def read_config(folder: Path) -> Config:
    """The settings of a mod's folder, or the defaults if it has none."""
    name = _config_name((child.name for child in folder.iterdir()), folder)
    if name is None or not (folder / name).is_file():
        return Config()
    with (folder / name).open("rb") as stream:
        return parse_config(stream.read(CONFIG_BYTES + 1), str(folder / name))


def _inspect_folder(path: Path, asked: Build | None, unsaved: Mapping[str, bytes]) -> Package:
    config = read_config(path)
    # The entry always ships, so mod.json has to be read before the folder can be listed.
    root = manifest_tree(only_file(path, MANIFEST_FILE).with_overlay(unsaved))
    entry = root.get("entry") if root else None
    entry_name = resolve(entry.value) if entry and entry.kind == "string" else None
    on_disk = FolderFiles(path, Shipping(config, entry_name))
    files = on_disk.with_overlay(unsaved)
    build = _choose_build(asked, config, root, files)
    return _with_manifest(path, build, config, files, on_disk.problems(build))


def _inspect_zip(path: Path, asked: Build | None) -> Package:
    from ..game.package.archive import ZipFiles

    try:
        whole = files = ZipFiles(path)
    except FileRefusal as refusal:
        return Package(
            path, asked or API2_MAIN, Config(), PackageFiles({}), None, [refusal.problem]
        )
    problems = []
    if wrapped := _wrapped_manifest(whole):
        problems.append(_wrapping_folder(wrapped))
        files = ZipFiles(path, wrapped.removesuffix(MANIFEST_FILE))
    config = Config()
    if name := _config_name(files.names(), path):
        with suppress(FileRefusal):  # reported below, as damage to the ZIP
            data = files.head(name, CONFIG_BYTES + 1)
            # The game runs a ZIP as it is: nothing in it is built or stood in for.
            config = replace(parse_config(data, f"{path}/{name}"), build=False, stand_ins={})
    build = _choose_build(asked, config, manifest_tree(files), files)
    package = _with_manifest(path, build, config, files, problems + whole.problems(build))
    cluttered = any("__MACOSX" in name.split("/") for name in whole.names())
    return replace(package, zip_has_clutter=cluttered)


def manifest_tree(files: PackageFiles) -> JsonNode | None:
    try:
        data = files.head(files.find(MANIFEST_FILE), MANIFEST_BYTES)
    except FileRefusal:
        return None
    return parse_json(Source.decode(MANIFEST_FILE, data))[0]


def _choose_build(
    asked: Build | None, config: Config, manifest: JsonNode | None, files: PackageFiles
) -> Build:
    return asked or (build_named(config.game) if config.game else default_build(manifest, files))


def _with_manifest(
    path: Path, build: Build, config: Config, files: PackageFiles, problems: list[Problem]
) -> Package:
    manifest = None
    try:
        manifest = read_manifest(files.read(MANIFEST_FILE, MANIFEST_BYTES), build)
        problems += manifest.problems
    except FileRefusal as refusal:
        missing = refusal.problem.code == FILE_MISSING
        problems.append(_no_manifest(files) if missing else refusal.problem)
    return Package(path, build, config, files, manifest, problems)


def _wrapped_manifest(files: PackageFiles) -> str | None:
    if MANIFEST_FILE in files:
        return None
    nested = [name for name in files.names() if name.endswith(f"/{MANIFEST_FILE}")]
    return min(nested, key=lambda name: name.count("/"), default=None)


def _wrapping_folder(manifest: str) -> Problem:
    folder = quote(manifest.removesuffix(MANIFEST_FILE))
    message = f"mod.json is inside the folder {folder}, not at the root"
    help = "move that folder's content up; when zipping, select the files and not their folder"
    return Problem(WRAPPING_FOLDER, Span(MANIFEST_FILE), message, help)


def _no_manifest(files: PackageFiles) -> Problem:
    if wrapped := _wrapped_manifest(files):
        return _wrapping_folder(wrapped)
    help = "add one, or start a mod with `skatemod new`"
    if "resource.json" in files:
        help = (
            "resource.json is for the server of the fork Splash250, which skatemod does not model"
        )
    for name in files.names():
        if name.lower().startswith(f"{MANIFEST_FILE}."):
            help = f"rename {quote(name)}: Windows may be hiding its last extension"
    return Problem(MANIFEST_MISSING, Span(MANIFEST_FILE), "there is no mod.json", help)
