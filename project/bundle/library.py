"""The Lua libraries that come with skatemod."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

NAMESPACE = "skatemod"
LIBRARY_PREFIX = f"<{NAMESPACE}>/"
"""Starts the reported name of a library file. No file of a mod can be named so on Windows."""

API1_LIBRARY = f"{NAMESPACE}.api1"
API1_SOUND = "api1-engine.wav"
"""The file that the library plays in place of API 1's built-in engine."""
_VEHICLE_MARK = f'skatemod_modules["{NAMESPACE}.vehicle"]'.encode()
_API1_MARK = re.compile(rb"^skatemod_api1.start\(.*\) -- (\S+)", re.MULTILINE)

_FOLDER = Path(__file__).parents[1] / "libraries"


@cache
def library_files() -> Mapping[str, bytes]:
    """Every library file by its path, such as `skatemod/math.lua`."""
    paths = sorted((_FOLDER / NAMESPACE).rglob("*.lua"))
    return {path.relative_to(_FOLDER).as_posix(): path.read_bytes() for path in paths}


def library_names() -> list[str]:
    """The libraries that authors are meant to require."""
    tops = {path.split("/")[1].removesuffix(".lua") for path in library_files()}
    return [f"{NAMESPACE}.{top}" for top in sorted(tops - {"internal", "api1"})]


def read_library(file: str) -> bytes | None:
    return library_files().get(f"{NAMESPACE}/{file.removeprefix(LIBRARY_PREFIX)}")


def library_path(file: str) -> Path:
    """Where the library file with this reported name is installed."""
    return _FOLDER / NAMESPACE / file.removeprefix(LIBRARY_PREFIX)


def is_library(file: str) -> bool:
    """Whether `file`, as a source map names it, is one of our libraries."""
    return file.startswith(LIBRARY_PREFIX)


def has_vehicle_library(entry: bytes) -> bool:
    return _VEHICLE_MARK in entry


def ported_from(entry: bytes) -> str | None:
    """The API 1 build that a built entry file imitates, if it is that of a ported mod."""
    found = _API1_MARK.search(entry)
    return found[1].decode("ascii", "replace") if found else None
