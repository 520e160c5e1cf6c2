"""Writes a mod's modules as one Lua file, and remembers where each of its lines came from."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ...base.source import Source
from ...game.problems import Problem, raise_first
from .data import lua_string
from .entry import STAMP_LINES, stamped
from .library import LIBRARY_PREFIX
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


def _lines(modules: list[Module]) -> Iterator[tuple[str, Place]]:
    if len(modules) > 1:
        yield from _glue(_LOADER)
    for module in modules:
        yield from _glue(f"\n{f'-- {module.file} ':-<80}")
        # In standard Lua each file has an _ENV of its own, so assigning to it affects no other.
        own_globals = _glue("local _ENV = _ENV;") if _SETS_ENV.search(module.lua) else ()
        if module is modules[-1]:
            yield from own_globals if len(modules) > 1 else ()
            yield from _own_lines(module)
        else:
            dots = "..." if "..." in module.lua else ""  # editors warn of an unused `...`
            yield from _glue(f"skatemod_modules[{lua_string(module.name)}] = function({dots})")
            yield from own_globals
            yield from _own_lines(module)
            yield from _glue("end")


def bundle(read: Reader, root: str = ROOT_SOURCE) -> Bundle:
    """Bundle `root` with all that it requires. Errors in the sources come back as `problems`."""
    graph = collect_modules(read, root)
    lines = list(_lines(graph.modules))
    return Bundle(
        text=stamped("".join(f"{text}\n" for text, _ in lines)),
        problems=tuple(graph.problems),
        modules=tuple(module.name for module in graph.modules if module.name),
        sources=graph.sources,
        places=(_GLUE,) * STAMP_LINES + tuple(place for _, place in lines),
    )


def with_built_entry(files: Mapping[str, bytes], entry: str = "main.lua") -> dict[str, bytes]:
    """Return a new mod's `files` together with the entry file that is built from them."""
    built = bundle(files.get)
    raise_first(built.problems)
    return {**files, entry: built.text.encode()}
