"""Writing a mod's entry file from its sources."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..base.errors import SkatemodError
from ..base.source import Span
from ..game.codes.files import FILE_TOO_LARGE
from ..game.limits import ENTRY_BYTES, size_text
from ..game.paths import resolve
from ..game.problems import Problem
from .atomic import write_file
from .bundle.bundler import Bundle
from .bundle.entry import EntryState, entry_problem, entry_state, read_entry
from .bundle.modules import ROOT_SOURCE
from .config import CONFIG_FILE
from .mod import Mod, open_mod
from .shipping import SOURCE_FOLDER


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


def _keep_a_copy(folder: Path, entry: str, content: bytes) -> str:
    """Save a backup under a name that starts with a dot, so that it does not ship."""
    number = 1
    while (folder / (backup := f".{Path(entry).stem}.edited-{number}.lua")).exists():
        number += 1
    write_file(folder / backup, content)
    return backup


def build_mod(mod: Mod, *, force: bool = False, write: bool = True) -> BuildResult:
    """Bring the entry file up to date. One that was edited by hand needs `force`."""
    entry, built = _entry_and_bundle(mod)
    on_disk = read_entry(mod.path / entry)
    found = entry_state(on_disk, built.text)
    problems = built.problems or _size_problems(entry, built)
    result = BuildResult(entry, found, False, len(built.text.encode()), built.modules, problems)
    if problems or found is EntryState.CURRENT:
        return result
    if not write or (found is EntryState.EDITED and not force):
        return replace(result, problems=(entry_problem(entry, found),))
    if found is EntryState.EDITED and on_disk:
        result = replace(result, backup=_keep_a_copy(mod.path, entry, on_disk))
    write_file(mod.path / entry, built.text)
    return replace(result, written=True)


def refresh_entry(folder: Path) -> BuildResult | None:
    """Rebuild the entry after we changed a file that it may embed. None without [build]."""
    mod = open_mod(folder)
    return build_mod(mod) if mod.config.build else None
