"""The stubs, schemas and settings that give an editor a mod's SDK and formats. None ships."""

import json
from pathlib import Path
from typing import Any

from ..game.builds import Build
from ..game.formats.editor_schemas import json_schemas
from ..game.sdk.writers.stubs import lua_stubs
from .bundle.library import NAMESPACE, library_files
from .bundle.modules import SOURCE_FOLDER
from .writing import write_files

_FOLDER = ".skatemod"
_LUA_FOLDER = f"{_FOLDER}/lua"
_SETTINGS = ".luarc.json"
_BUILT_ENTRY = "/main.lua"


def editor_files(build: Build, *, bundled: bool = False) -> dict[str, bytes]:
    """Return the files by their paths in the mod. `bundled` means that it has `[build]`."""
    schemas = json_schemas(build)
    # The game refuses "$schema" in its JSON files, so the editor's settings make the link.
    links = [
        {"fileMatch": [f"/{name.replace('.schema', '')}"], "url": f"./{_FOLDER}/{name}"}
        for name in schemas
    ]
    return {
        _SETTINGS: _json(_language_server_settings(bundled)),
        ".vscode/settings.json": _json({"json.schemas": links}),
        ".vscode/extensions.json": _json({"recommendations": ["sumneko.lua"]}),
        f"{_LUA_FOLDER}/sdk.lua": lua_stubs(build).encode(),
        f"{_LUA_FOLDER}/tests.lua": (
            Path(__file__).parent / "generated" / "tests.lua"
        ).read_bytes(),
        **(_library_copies() if bundled else {}),
        **{f"{_FOLDER}/{name}": _json(schema) for name, schema in schemas.items()},
    }


def add_modules_to_editor(folder: Path) -> None:
    """Add the libraries for a mod that gained `[build]` later. Edited settings are kept."""
    settings = folder / _SETTINGS
    if not (folder / _LUA_FOLDER).is_dir() or (folder / _LUA_FOLDER / NAMESPACE).exists():
        return
    files, as_written = _library_copies(), _json(_language_server_settings(bundled=False))
    if settings.is_file() and settings.read_bytes() == as_written:
        files[_SETTINGS] = _json(_language_server_settings(bundled=True))
    write_files(folder, files, {_SETTINGS: as_written} if _SETTINGS in files else {})


def _language_server_settings(bundled: bool) -> dict[str, Any]:
    absent = ["coroutine", "debug", "io", "os", *([] if bundled else ["package"])]
    patterns = ("?.lua", "?/init.lua")
    return {
        "runtime.version": "Lua 5.4",
        "runtime.builtin": dict.fromkeys(absent, "disable"),
        "runtime.path": [*(f"{SOURCE_FOLDER}/{pattern}" for pattern in patterns), *patterns],
        "workspace.library": [_LUA_FOLDER],
        "workspace.checkThirdParty": False,
        # Tests run in a Lua state of their own, with other globals.
        "workspace.ignoreDir": [_FOLDER, "/tests", *([_BUILT_ENTRY] if bundled else [])],
        "diagnostics.ignoredFiles": "Disable",
        "diagnostics.libraryFiles": "Disable",
    }


def _library_copies() -> dict[str, bytes]:
    return {f"{_LUA_FOLDER}/{path}": text for path, text in library_files().items()}


def _json(data: Any) -> bytes:
    return f"{json.dumps(data, indent=2)}\n".encode()
