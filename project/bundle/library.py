"""The Lua libraries that come with skatemod."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

NAMESPACE = "skatemod"
LIBRARY_PREFIX = f"<{NAMESPACE}>/"
"""Starts the reported name of a library file. No file of a mod can be named so on Windows."""

VEHICLE_MARK = f'skatemod_modules["{NAMESPACE}.vehicle"]'
"""An entry file that holds this text has the Lua car built in."""

_FOLDER = Path(__file__).parents[1] / "libraries"


@cache
def library_files() -> Mapping[str, bytes]:
    """Every library file by its path, such as `skatemod/math.lua`."""
    paths = sorted((_FOLDER / NAMESPACE).rglob("*.lua"))
    return {path.relative_to(_FOLDER).as_posix(): path.read_bytes() for path in paths}


def library_names() -> list[str]:
    """The libraries that authors are meant to require."""
    tops = {path.split("/")[1].removesuffix(".lua") for path in library_files()}
    return [f"{NAMESPACE}.{top}" for top in sorted(tops - {"internal"})]


def read_library(file: str) -> bytes | None:
    return library_files().get(f"{NAMESPACE}/{file.removeprefix(LIBRARY_PREFIX)}")


def library_path(file: str) -> Path:
    """Where the library file with this reported name is installed."""
    return _FOLDER / NAMESPACE / file.removeprefix(LIBRARY_PREFIX)


def is_library(file: str) -> bool:
    """Whether `file`, as a source map names it, is one of our libraries."""
    return file.startswith(LIBRARY_PREFIX)
