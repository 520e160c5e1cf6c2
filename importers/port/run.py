"""Turning an API 1 mod into one for API 2, as `skatemod port` does."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from ...base.errors import SkatemodError
from ...base.json_edit import with_value
from ...base.source import Source
from ...game.builds import Build
from ...game.errors import Refusal
from ...game.formats.entry import syntax_problem
from ...game.formats.manifest import MANIFEST_FILE
from ...game.limits import GLB_BYTES
from ...game.paths import resolve
from ...project.bundle.bundler import with_built_entry
from ...project.bundle.modules import ROOT_SOURCE
from ...project.config import CONFIG_FILE
from ...project.editor import editor_files
from ...project.mod import Mod, open_mod
from ...project.writing import write_files
from ...sim.lua.worker import ModStuck, ModWorker
from ...sim.trials.result import TrialResult
from ...sim.trials.run import run_trials
from ...templates.scaffold import refuse_overwriting
from ...validators.check import check_mod
from .result import Port
from .settings import ported_settings
from .vehicles import port_vehicles

_LEFT_BEHIND = re.compile(r"(\.git|\.skatemod|dist)/|(.*/)?(__pycache__|node_modules)/")
_LICENCE = "the built file holds the library skatemod.api1, which is GPL-3.0-only like the game"
_DIFFERENCES = {
    r"\bgrind\b|grind_changed": "a grind has API 2's `name`, such as 50-50, and a `distance` of 0",
    r"\bteleport\b": "a teleport onto the feet takes three ticks, and needs ground to stand on",
    r"\bvehicles\b|\bowner\b": "only this mod's own vehicles are in `sdk.snapshot` and in events",
}
"""By a pattern that the Lua of a mod that it concerns would match."""


def port_mod(
    mod: str | os.PathLike[str],
    folder: str | os.PathLike[str],
    *,
    game: str | None = None,
    rider: bool = True,
    trials: bool = True,
    progress: Callable[[float], None] = lambda fraction: None,
) -> Port:
    """Write an API 2 version of the API 1 `mod` into `folder`, and compare the two's trials.

    `game` is the API 1 build that it is for. Raises `SkatemodError`, with nothing written, if the
    game would refuse the original, or if a file in `folder` is in the way.
    """
    target = Path(folder)
    try:
        original = _open_original(Path(mod), game, target)
        files = _own_files(original)
        lua = original.entry_source()
        changes = _move_to_api2(original, files)
        differences = port_vehicles(original, files, rider, changes)
        entry = resolve(original.manifest.entry) or ""
        files = with_built_entry(files, entry, original.build.name)
    except Refusal as refusal:
        help = f"{refusal.help}; `skatemod check` lists all problems".removeprefix("; ")
        raise SkatemodError(f"cannot port {mod}: {refusal.text}", help) from refusal
    files = files | _editor_files(original.build, files)
    refuse_overwriting(target, files)
    progress(0.2)
    before = _trials(original, "before", differences) if trials else ()
    write_files(target, files)
    progress(0.4)
    report = check_mod(target)
    after = _trials(open_mod(target), "after", differences) if trials and report.ok() else ()
    differences += [text for pattern, text in _DIFFERENCES.items() if re.search(pattern, lua)]
    changes.append(_LICENCE)
    written = tuple(sorted(files))
    build = original.build.name
    return Port(target, build, written, tuple(changes), tuple(differences), before, after, report)


def _open_original(path: Path, game: str | None, target: Path) -> Mod:
    original = open_mod(path, game)
    if original.build.api != 1:
        raise SkatemodError(f"{path} is for API 2 already", 'name a mod with `"api": 1`')
    if path.is_dir() and target.resolve().is_relative_to(path.resolve()):
        help = "name a new folder beside it; the original stays as it is"
        raise SkatemodError(f"{target} is inside the mod that is being ported", help)
    source = Source(original.manifest.entry, original.entry_source())
    if problem := syntax_problem(source):
        raise Refusal(f"{problem.span}: {problem.message}", problem.help)
    return original


def _own_files(original: Mod) -> dict[str, bytes]:
    """All the author's files, with the tests and sources that do not ship."""
    if not original.path.is_dir():
        return {name: original.files.read(name, GLB_BYTES) for name in original.files.names()}
    paths = {p.relative_to(original.path).as_posix(): p for p in original.path.rglob("*")}
    kept = (name for name in sorted(paths) if not _LEFT_BEHIND.match(f"{name}/"))
    return {name: paths[name].read_bytes() for name in kept if paths[name].is_file()}


def _move_to_api2(original: Mod, files: dict[str, bytes]) -> list[str]:
    """Change the manifest and the settings, and make the Lua a source. Returns what was done."""
    entry, changes = resolve(original.manifest.entry) or "", [f'{MANIFEST_FILE} has `"api": 2`']
    manifest = with_value(files[MANIFEST_FILE].decode(), ["api"], "2")
    if not original.config.build:
        if any(name.lower().startswith("src/") for name in files):
            raise Refusal(
                "it has files under src/, where the ported mod keeps its Lua and ships nothing",
                "move them to another folder first",
            )
        files[ROOT_SOURCE] = files.pop(entry)
        changes.append(f"{entry} is now {ROOT_SOURCE}, unchanged; {entry} is built from it")
    files[MANIFEST_FILE] = manifest.encode()
    old = Source.decode(CONFIG_FILE, files.get(CONFIG_FILE, b"")).text
    files[CONFIG_FILE] = ported_settings(old, original.build.name).encode()
    changes.append(
        f'{CONFIG_FILE} has `written_for = "{original.build.name}"`, and names no `game`'
    )
    return changes


def _editor_files(build: Build, files: dict[str, bytes]) -> dict[str, bytes]:
    """API 1's stubs, as the sources still use its `sdk`. Settings that were edited are kept."""
    unedited = editor_files(build)
    wanted = editor_files(build, bundled=True)
    return {
        name: data for name, data in wanted.items() if files.get(name) in (None, unedited.get(name))
    }


def _trials(mod: Mod, when: str, differences: list[str]) -> tuple[TrialResult, ...]:
    if not mod.vehicle_definitions():
        return ()
    try:
        with ModWorker() as worker:
            return tuple(worker.call(run_trials, mod))
    except (Refusal, ModStuck, SkatemodError) as fault:
        differences.append(f"the trials {when} the port could not run: {fault}")
        return ()
