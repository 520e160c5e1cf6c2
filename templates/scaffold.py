"""Turning a template into a mod folder.

A template is the folders that it shares, such as `files/boat+car/`, then `files/<template>/`, then
`files/common/`: where several have a file, their texts are joined. In a name, `TEMPLATE` stands for
the template's, and a leading `dot-` for a dot, which packaging tools would leave out. Models and
sounds come from `files()` in the module `assets/<template>.py`, if there is one.
"""

import importlib
import importlib.util
import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ..base.errors import SkatemodError
from ..game.builds import API1, API2_MAIN, build_named
from ..project.writing import recover, write_files
from .naming import mod_id, mod_name
from .placeholders import fill
from .source import given_source, installed_source

DEFAULT_TEMPLATE = "basic"
_SOURCES = Path(__file__).with_name("files")
_COMMON = "common"


@dataclass(frozen=True)
class NewMod:
    """What `create_mod` wrote."""

    id: str
    name: str
    files: tuple[str, ...]


def template_names() -> list[str]:
    return sorted(manifest.parent.name for manifest in _SOURCES.glob("*/mod.json"))


def template_files(template: str, title: str, source: str | None = None) -> dict[str, bytes]:
    """Every file of a new mod called `title`, by its path. Its CI gets skatemod from `source`."""
    if template not in template_names():
        raise SkatemodError(
            f"unknown template {template!r}", f"use one of {', '.join(template_names())}"
        )
    source = installed_source() if source is None else given_source(source)
    values = {"id": mod_id(title), "name": mod_name(title), "source": source, "template": template}
    files: dict[str, bytes] = {}
    shared = sorted(path for path in _SOURCES.glob("*+*") if template in path.name.split("+"))
    for folder in (*shared, _SOURCES / template, _SOURCES / _COMMON):
        for path, content in _sources(folder, template):
            files[path] = files.get(path, b"") + fill(path, content, values)
    files |= _generated_assets(template)
    return dict(sorted(_with_derived_files(files).items()))


def create_mod(folder: Path, template: str = DEFAULT_TEMPLATE, source: str | None = None) -> NewMod:
    """Write a new mod into `folder`, or nothing at all if one of its files is there already."""
    title = Path(os.path.normpath(folder.absolute())).name
    files = template_files(template, title, source)
    refuse_overwriting(folder, files)
    write_files(folder, files)
    return NewMod(mod_id(title), mod_name(title), tuple(files))


def refuse_overwriting(folder: Path, paths: Iterable[str]) -> None:
    """Raise if writing `paths` under `folder` would replace anything."""
    recover(folder)
    if os.path.lexists(folder) and not folder.is_dir():
        raise SkatemodError(f"{folder} exists and is not a folder", "choose another name")
    taken = sorted({obstacle for path in paths if (obstacle := _obstacle(folder, path))})
    if taken:
        raise SkatemodError(
            f"{folder} already has {', '.join(taken)}; nothing was written",
            "choose a new folder, or move those out of the way",
        )


def _obstacle(folder: Path, path: str) -> str | None:
    """What is in the way of `path`. Case is ignored, as it will be on a player's Windows."""
    here = folder
    parts = PurePosixPath(path).parts
    for depth, part in enumerate(parts, 1):
        entries = here.iterdir() if here.is_dir() else ()
        found = next((entry for entry in entries if entry.name.lower() == part.lower()), None)
        if found is None:
            return None
        if depth == len(parts) or not found.is_dir():
            return found.relative_to(folder).as_posix()
        here = found
    return None


def _sources(folder: Path, template: str) -> Iterator[tuple[str, bytes]]:
    for source in folder.rglob("*"):
        if source.is_file():
            path = source.relative_to(folder).as_posix().replace("TEMPLATE", template)
            yield re.sub("(^|/)dot-", r"\1.", path), source.read_bytes()


def _with_derived_files(files: dict[str, bytes]) -> dict[str, bytes]:
    """Add the editor's set-up and, where there is a `[build]` table, the entry file."""
    # Imported here, so that listing the templates in `--help` stays quick.
    from ..project.bundle.bundler import with_built_entry
    from ..project.config import CONFIG_FILE, parse_config
    from ..project.editor import editor_files

    config = parse_config(files[CONFIG_FILE])
    default = API1 if json.loads(files["mod.json"])["api"] == 1 else API2_MAIN
    build = build_named(config.game) if config.game else default
    files = files | editor_files(build, bundled=config.build)
    return with_built_entry(files) if config.build else files


def _generated_assets(template: str) -> dict[str, bytes]:
    module = f"{__package__}.assets.{template}"
    return importlib.import_module(module).files() if importlib.util.find_spec(module) else {}
