"""Making the copy of a mod that records itself in the game."""

import json
import re
import zlib
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from ...base.errors import SkatemodError
from ...game.builds import COMMANDS_PER_CALLBACK, INSTRUCTIONS_PER_UNIT, builds_of
from ...game.limits import ENTRY_BYTES
from ...game.paths import resolve
from ...game.sdk.catalog import sdk_for
from ...game.sdk.model import Immediate, Queues, Reads, SdkFunction
from ...project.bundle.entry import with_lf
from ...project.config import CONFIG_FILE, CONFIG_VERSION
from ...project.mod import Mod
from ...project.writing import read_files, write_files
from ..lua.sandbox import new_runtime
from ..mods.mod_run import random_stream
from .log import FORMAT_VERSION

# On the mod's first line, so that the game's errors give the line numbers of the original.
_OPENING = "local function run_mod(pairs, ...) "
_RIG_ROOT = "player_physics"
_RIG_READERS = ("rig.read", "bodies.read", "engine.read")
_ROOTS = {
    1: ("player",),
    2: ("player", "attach", "detach_error", "camera", "command_results"),
}
"""Logged for every callback. Other roots are found once read, which a nil one cannot be."""
_TICK_ROOTS = {
    1: ("keys", "actions", "map", "vehicles"),
    2: ("keys", "actions", "pad", "map", "physics"),
}
_INSTRUCTIONS_PER_SNAPSHOT_VALUE, _INSTRUCTIONS_PER_CALL_VALUE = 200, 400
"""One value may be logged for so many instructions of the budget. It costs about 25."""


def source_checksum(source: str) -> int:
    return zlib.crc32(with_lf(source).encode())


def is_physics_query(function: SdkFunction) -> bool:
    """Whether the answer comes from the game's world, and not from the mod's own files."""
    return isinstance(function.effect, Immediate) and function.effect.fixed_only


def recorder_files(mod: Mod) -> dict[str, bytes]:
    """The files of the copy. Raises `Refusal` if the mod's entry cannot be read."""
    source = mod.entry_source()
    if source.startswith(_OPENING):
        raise SkatemodError(f"{mod.path} is a recording copy already", "record the original mod")
    entry = _wrapped(mod, source).encode()
    if len(entry) > ENTRY_BYTES:
        raise SkatemodError(
            f"with the recorder, {mod.manifest.entry} would be {len(entry) - ENTRY_BYTES:,} bytes "
            f"over the game's limit of {ENTRY_BYTES:,}",
            "move some data out of it, into a file for sdk.read_text",
        )
    copy = {name: mod.files.read(name, mod.files.size(name)) for name in mod.files.names()}
    return copy | {resolve(mod.manifest.entry) or "": entry, CONFIG_FILE: _config(mod).encode()}


def write_recorder(mod: Mod, folder: Path) -> list[str]:
    """Write the copy into a folder that is new or holds an earlier copy. Returns its files."""
    if folder.resolve() == mod.path.resolve() or mod.would_ship(folder / "mod.json"):
        raise SkatemodError(f"{folder} is inside the mod", "choose a folder outside it")
    copy, entry = recorder_files(mod), resolve(mod.manifest.entry) or ""
    seen = read_files(folder, copy)
    if seen and not seen.get(entry, b"").startswith(_OPENING.encode()):
        raise SkatemodError(
            f"{folder} already has {min(seen)}, and is no recording copy; nothing was written",
            "choose a new folder",
        )
    write_files(folder, copy, seen)
    return sorted(copy)


def _wrapped(mod: Mod, source: str) -> str:
    api = mod.build.api
    # Of every build, as the game that runs the copy may be a later one than the mod's.
    functions = {n: f for build in builds_of(api) for n, f in sdk_for(build).functions.items()}
    rig = [
        n
        for n, f in functions.items()
        if isinstance(f.effect, Reads) and _RIG_ROOT in f.effect.path
    ]
    roots = [
        *_ROOTS[api],
        *([_RIG_ROOT] if api == 2 and re.search(rf"\b{_RIG_ROOT}\b", source) else []),
    ]
    budget = mod.build.instruction_units * INSTRUCTIONS_PER_UNIT
    settings = {
        "format": FORMAT_VERSION,
        "api": api,
        "checksum": source_checksum(source),
        "stream": random_stream(mod.manifest.id),
        "max_commands": COMMANDS_PER_CALLBACK,
        "snapshot_values": budget // _INSTRUCTIONS_PER_SNAPSHOT_VALUE,
        "call_values": budget // _INSTRUCTIONS_PER_CALL_VALUE,
        "roots": _lua_list(roots),
        "tick_roots": _lua_list([*_TICK_ROOTS[api], *roots]),
        "callbacks": _words(sdk_for(mod.build).callbacks.keys() - {"on_unload"}),
        "commands": _words(n for n, f in functions.items() if isinstance(f.effect, Queues)),
        "queries": _words(n for n, f in functions.items() if is_physics_query(f)),
        "rig_root": json.dumps(_RIG_ROOT if api == 2 else ""),
        "rig_readers": _words([*rig, *_RIG_READERS] if api == 2 else []),
    }
    fields = "".join(f"  {name} = {value},\n" for name, value in settings.items())
    recorder = (files(__package__ or "") / "recorder.lua").read_text(encoding="utf-8")
    opening = _OPENING + "return " * _is_expression(source)
    return f"{opening}{source}\nend\n\nlocal CONFIG = {{\n{fields}}}\n\n{recorder}"


def _is_expression(source: str) -> bool:
    """The game tries an entry file as an expression first, so a bare table is a mod too."""
    compiles = new_runtime().eval("function(text) return load(text, '', 't') ~= nil end")
    return compiles(b"return " + source.encode())


def _words(names: Iterable[str]) -> str:
    return json.dumps(" ".join(sorted(names)))


def _lua_list(names: Iterable[str]) -> str:
    return "{ " + ", ".join(map(json.dumps, names)) + " }"


def _config(mod: Mod) -> str:
    """The mod's settings as they apply to the copy, which has no sources and other lines."""
    config = mod.config
    ignored = sorted({*config.ignore, *(c for codes in config.ignore_in.values() for c in codes)})
    lines = [f"version = {CONFIG_VERSION}", *([f'game = "{config.game}"'] if config.game else [])]
    tables = {
        "check": ("ignore", ignored),
        "trials": ("inclines", config.inclines),
        "rider": ("bones", config.bones),
    }
    for table, (key, values) in tables.items():
        lines += (
            [f"[{table}]", f"{key} = {json.dumps(values, ensure_ascii=False)}"] if values else []
        )
    return "\n".join(lines) + "\n"
