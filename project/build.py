"""Writing a mod's entry file from its sources."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from ..base.errors import SkatemodError
from ..base.source import Span
from ..game.codes.files import FILE_TOO_LARGE
from ..game.limits import ENTRY_BYTES, size_text
from ..game.paths import resolve
from ..game.problems import Problem
from .bundle.bundler import Bundle
from .bundle.entry import EntryState, entry_problem, entry_state, read_entry
from .bundle.modules import ROOT_SOURCE
from .config import CONFIG_FILE
from .mod import Mod
from .shipping import SOURCE_FOLDER
from .writing import write_files


@dataclass(frozen=True)
class BuildResult:
    """What `build_mod` found and did."""

    entry: str
    found: EntryState
    """The state of the entry file before the build."""
    written: bool
    size: int
    modules: tuple[str, ...]
    problems: tuple[Problem, ...]
    """Why the entry file is not current, if it is not."""
    backup: str | None = None
    """Where a hand-edited entry file was kept."""


def _entry_and_bundle(mod: Mod) -> tuple[str, Bundle]:
    if not mod.path.is_dir():
        raise SkatemodError(f"{mod.path} is a ZIP, which is built already", "name the mod's folder")
    if mod.bundle is None:
        raise SkatemodError(
            f"{mod.path} has nothing to build: there is no [build] in {CONFIG_FILE}",
            f"add the line [build] to {CONFIG_FILE}, and move the Lua to {ROOT_SOURCE}",
        )
    entry = resolve(mod.manifest.entry)
    if entry is None or entry.partition("/")[0].lower() == SOURCE_FOLDER:
        raise SkatemodError(
            f"the entry {mod.manifest.entry!r} in mod.json is no place for the built file",
            f'set it to "main.lua": it has to be in the mod and outside {SOURCE_FOLDER}/',
        )
    return entry, mod.bundle


def _size_problems(entry: str, built: Bundle) -> tuple[Problem, ...]:
    size = len(built.text.encode())
    if size <= ENTRY_BYTES:
        return ()
    message = f"{entry} would be {size:,} bytes, over the limit of {size_text(ENTRY_BYTES)}"
    help_text = "require less, or read large data with sdk.read_text"
    return (Problem(FILE_TOO_LARGE, Span(entry), message, help_text),)


def _backup_name(folder: Path, entry: str) -> str:
    """A free name that starts with a dot, so that the backup does not ship."""
    names = (f".{Path(entry).stem}.edited-{number}.lua" for number in count(1))
    return next(name for name in names if not os.path.lexists(folder / name))


def build_mod(mod: Mod, *, force: bool = False, write: bool = True) -> BuildResult:
    """Bring the entry file up to date. One that was edited by hand needs `force`."""
    result, files, seen = _plan_build(mod, force)
    if files and not write:
        return replace(result, backup=None, problems=(entry_problem(result.entry, result.found),))
    write_files(mod.path, files, seen)
    return replace(result, written=bool(files))


def update_mod(mod: Mod, files: Mapping[str, bytes], seen: Mapping[str, bytes]) -> None:
    """`write_files` for a mod. An entry file that embeds them is rebuilt in the same step."""
    if mod.config.build:
        changed = replace(mod, files=mod.files.with_overlay(files))
        _, entry, entry_seen = _plan_build(changed, force=False)
        files, seen = {**files, **entry}, {**seen, **entry_seen}
    write_files(mod.path, files, seen)


def _plan_build(mod: Mod, force: bool) -> tuple[BuildResult, dict[str, bytes], dict[str, bytes]]:
    """What a build finds, the files that it would write, and those that it has seen."""
    entry, built = _entry_and_bundle(mod)
    on_disk = read_entry(mod.path / entry)
    found = entry_state(on_disk, built.text)
    problems = built.problems or _size_problems(entry, built)
    if not problems and found is EntryState.EDITED and not force:
        problems = (entry_problem(entry, found),)
    result = BuildResult(entry, found, False, len(built.text.encode()), built.modules, problems)
    if problems or found is EntryState.CURRENT:
        return result, {}, {}
    files = {entry: built.text.encode()}
    if found is EntryState.EDITED and on_disk:
        backup = _backup_name(mod.path, entry)
        result, files = replace(result, backup=backup), {backup: on_disk, **files}
    return result, files, {} if on_disk is None else {entry: on_disk}
