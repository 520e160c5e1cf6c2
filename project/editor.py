"""The stubs, schemas and settings that give an editor a mod's SDK and formats. None ships."""

import json
import os
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ..game import builds
from ..game.builds import API1, API2, Build, build_named
from .package import inspect_package, read_config
from .shipping import SOURCE_FOLDER
from .writing import read_files, write_files

_FOLDER = ".skatemod"
_LUA_FOLDER = f"{_FOLDER}/lua"
_STUBS = f"{_LUA_FOLDER}/sdk.lua"
_SETTINGS = ".luarc.json"
_SCHEMA_LINKS = ".vscode/settings.json"
_BUILT_ENTRY = "/main.lua"
_TEST_PATHS = ["tests/?.lua", "tests/?/init.lua"]
_HERE = Path(__file__).parent


def editor_files(build: Build, *, bundled: bool = False) -> dict[str, bytes]:
    """Return the files by their paths in the mod. `bundled` means that it has `[build]`."""
    from ..game.formats.editor_schemas import json_schemas
    from ..game.sdk.writers.stubs import lua_stubs
    from .bundle.library import library_files

    libraries = library_files() if bundled else {}
    return {
        _SETTINGS: _json(_language_server_settings(bundled)),
        _SCHEMA_LINKS: _schema_links(build),
        ".vscode/extensions.json": _json({"recommendations": ["sumneko.lua"]}),
        _STUBS: lua_stubs(build).encode() + _stamp(build, bundled),
        f"{_LUA_FOLDER}/tests.lua": (_HERE / "generated" / "tests.lua").read_bytes(),
        **{f"{_LUA_FOLDER}/{path}": text for path, text in libraries.items()},
        **{f"{_FOLDER}/{name}": _json(schema) for name, schema in json_schemas(build).items()},
    }


def refresh_editor(folder: Path, game: str | None = None, thoroughly: bool = False) -> bool:
    """Regenerate a mod's stubs and schemas, if it has any. Returns whether one changed.

    `game` is the mod's own build, if the caller knows it. Unless `thoroughly`, stubs with the
    current stamp are trusted. Settings are replaced only if they are as we wrote them.
    """
    if not (folder / _STUBS).is_file():
        return False
    build = build_named(game) if game else inspect_package(folder).build
    bundled = read_config(folder).build
    if not thoroughly and _lf((folder / _STUBS).read_bytes()).endswith(_stamp(build, bundled)):
        return False
    wanted = editor_files(build, bundled=bundled)
    earlier = (
        *folder.glob(f"{_FOLDER}/*.schema.json"),
        *folder.glob(f"{_LUA_FOLDER}/skatemod/**/*.lua"),
    )
    known = {*wanted, *(path.relative_to(folder).as_posix() for path in earlier)}
    seen = read_files(folder, known)
    replaceable = {
        _SETTINGS: [_json(each) for each in _settings_ever_written(not bundled)],
        _SCHEMA_LINKS: [_schema_links(API1), _schema_links(API2)],
    }
    changes: dict[str, bytes | None] = {}
    for name in sorted(known):
        old = _lf(seen[name]) if name in seen else None
        is_ours = name.startswith(f"{_FOLDER}/") or old in replaceable.get(name, ())
        if is_ours and old != wanted.get(name):
            changes[name] = wanted.get(name)
    write_files(folder, changes, seen)
    return bool(changes)


def _stamp(build: Build, bundled: bool) -> bytes:
    """The last line of the stubs, which names all that the editor's files depend on."""
    entry = ", with [build]" if bundled else ""
    return f"\n-- Generated for {build.name}{entry} by revision {_revision():08x}.\n".encode()


@cache
def _revision() -> int:
    """Tells skatemod's commits apart by its files' sizes, as reading them would slow `check`."""
    folders = (Path(builds.__file__).parent, _HERE / "generated", _HERE / "libraries")
    return zlib.crc32(str(sorted(size for top in folders for size in _sizes(str(top)))).encode())


def _sizes(folder: str) -> Iterator[int]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith((".py", ".lua")):
                yield entry.stat().st_size
            elif entry.is_dir() and entry.name != "__pycache__":
                yield from _sizes(entry.path)


def _schema_links(build: Build) -> bytes:
    """The game refuses "$schema" in its JSON files, so the editor's settings make the link."""
    from ..game.formats.editor_schemas import json_schemas

    links = [
        {"fileMatch": [f"/{name.replace('.schema', '')}"], "url": f"./{_FOLDER}/{name}"}
        for name in json_schemas(build)
    ]
    return _json({"json.schemas": links})


def _language_server_settings(bundled: bool) -> dict[str, Any]:
    patterns = ("?.lua", "?/init.lua")
    sources = [f"{SOURCE_FOLDER}/{pattern}" for pattern in patterns]
    return {
        "runtime.version": "Lua 5.4",
        # `package` stays, as every test has `require`.
        "runtime.builtin": dict.fromkeys(["coroutine", "debug", "io", "os"], "disable"),
        "runtime.path": [*sources, *patterns, *_TEST_PATHS],
        "workspace.library": [_LUA_FOLDER],
        "workspace.checkThirdParty": False,
        "workspace.ignoreDir": [_FOLDER, *([_BUILT_ENTRY] if bundled else [])],
        "diagnostics.ignoredFiles": "Disable",
        "diagnostics.libraryFiles": "Disable",
    }


def _settings_ever_written(bundled: bool) -> Iterator[dict[str, Any]]:
    """Today's settings, and those of release 0.1.0, which left the tests out."""
    yield (settings := _language_server_settings(bundled))
    yield settings | {
        "runtime.builtin": settings["runtime.builtin"]
        | ({} if bundled else {"package": "disable"}),
        "runtime.path": settings["runtime.path"][: -len(_TEST_PATHS)],
        "workspace.ignoreDir": [_FOLDER, "/tests", *settings["workspace.ignoreDir"][1:]],
    }


def _lf(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n")


def _json(data: Any) -> bytes:
    return f"{json.dumps(data, indent=2)}\n".encode()
