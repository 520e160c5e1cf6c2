"""Writes a mod's modules as one Lua file, and remembers where each of its lines came from."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ...base.source import Source
from ...game.builds import BUILDS, Build
from ...game.problems import Problem, raise_first
from .data import lua_string, lua_value
from .entry import STAMP_LINES, stamped
from .library import API1_LIBRARY, LIBRARY_PREFIX, is_library
from .modules import ROOT_SOURCE, Module, Reader, collect_modules

Place = tuple[str, int]

LOADER_FILE = f"{LIBRARY_PREFIX}loader"
"""The reported file of the lines that the bundler adds."""
_GLUE: Place = (LOADER_FILE, 1)
_SETS_ENV = re.compile(r"^(?:(?!--).)*\b_ENV[ \t]*(?:,[\w ,.]*)?=(?!=)", re.MULTILINE)
_LOADER = """
local skatemod_modules = {}
local require
do
  local loaded = {}
  -- As in standard Lua, a module runs once, when it is first required.
  function require(name)
    if loaded[name] == nil then
      local value = skatemod_modules[name](name)
      loaded[name] = value == nil or value
    end
    return loaded[name]
  end
end"""
_AS_API1 = """
local skatemod_api1 = require("{library}")
skatemod_api1.start({start}) -- {build}
local sdk = skatemod_api1.sdk"""


@dataclass(frozen=True)
class Bundle:
    """A mod's modules joined into one Lua text, with a source map."""

    text: str
    """The entry file. It is incomplete if there are `problems`."""
    problems: tuple[Problem, ...]
    modules: tuple[str, ...]
    """The names that are required, directly or not."""
    sources: Mapping[str, Source]
    """Every file that was used."""
    places: tuple[Place, ...]

    def locate(self, line: int) -> Place:
        """The source file and line behind a line of `text`. Columns are the same in both."""
        return self.places[max(1, min(line, len(self.places))) - 1]


def _glue(text: str) -> Iterator[tuple[str, Place]]:
    return ((line, _GLUE) for line in text.split("\n"))


def _own_lines(module: Module) -> Iterator[tuple[str, Place]]:
    # Not indented: that would change long strings, and every column.
    for number, line in enumerate(module.lua.removesuffix("\n").split("\n"), 1):
        yield line, (module.file, 1 if module.is_data else number)


def _module_lines(
    module: Module, is_root: bool = False, has_loader: bool = True
) -> Iterator[tuple[str, Place]]:
    yield from _glue(f"\n{f'-- {module.file} ':-<80}")
    # In standard Lua each file has an _ENV of its own, so assigning to it affects no other.
    own_globals = _glue("local _ENV = _ENV;") if _SETS_ENV.search(module.lua) else ()
    if is_root:
        yield from own_globals if has_loader else ()
        yield from _own_lines(module)
    else:
        dots = "..." if "..." in module.lua else ""  # editors warn of an unused `...`
        yield from _glue(f"skatemod_modules[{lua_string(module.name)}] = function({dots})")
        yield from own_globals
        yield from _own_lines(module)
        yield from _glue("end")


def _lines(modules: list[Module]) -> Iterator[tuple[str, Place]]:
    if len(modules) > 1:
        yield from _glue(_LOADER)
    for module in modules:
        yield from _module_lines(module, module is modules[-1], len(modules) > 1)


def _handling_of(build: Build) -> str:
    return f"{API1_LIBRARY}.{'bikes' if build.bikes else 'tyres' if build.tyres else 'arcade'}"


def _ported_lines(modules: list[Module], build: Build) -> Iterator[tuple[str, Place]]:
    """The libraries, which see the game's `sdk`, and then the author's Lua, which sees API 1's."""
    yield from _glue(_LOADER)
    for module in modules:
        if is_library(module.file):
            yield from _module_lines(module)
    features = {name: getattr(build, name) for name in ("rider_safety", "tyres", "bikes")}
    start = f'{lua_value(features)}, require("{_handling_of(build)}")'
    yield from _glue(_AS_API1.format(library=API1_LIBRARY, start=start, build=build.name))
    for module in modules:
        if not is_library(module.file):
            yield from _module_lines(module)
    yield from _glue('\nreturn skatemod_api1.callbacks(require(""))')


def bundle(read: Reader, root: str = ROOT_SOURCE, written_for: str | None = None) -> Bundle:
    """Bundle `root` with all that it requires. Errors in the sources come back as `problems`.

    With `written_for`, the sources are for that API 1 build, and are wrapped to run on API 2.
    """
    old = BUILDS[written_for] if written_for else None
    graph = collect_modules(read, root, [API1_LIBRARY, _handling_of(old)] if old else ())
    lines = list(_ported_lines(graph.modules, old) if old else _lines(graph.modules))
    return Bundle(
        text=stamped("".join(f"{text}\n" for text, _ in lines)),
        problems=tuple(graph.problems),
        modules=tuple(module.name for module in graph.modules if module.name),
        sources=graph.sources,
        places=(_GLUE,) * STAMP_LINES + tuple(place for _, place in lines),
    )


def with_built_entry(
    files: Mapping[str, bytes], entry: str = "main.lua", written_for: str | None = None
) -> dict[str, bytes]:
    """Return a new mod's `files` together with the entry file that is built from them."""
    built = bundle(files.get, written_for=written_for)
    raise_first(built.problems)
    return {**files, entry: built.text.encode()}
