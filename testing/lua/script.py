"""One test file in a Lua state of its own."""

import inspect
import re
import time
from collections import deque
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from ...base.errors import SkatemodError
from ...base.hints import did_you_mean
from ...base.units import MIB
from ...project.bundle.data import json_as_lua
from ...project.bundle.library import is_library, read_library
from ...project.bundle.modules import candidate_files
from ...sim.lua.sandbox import new_runtime
from ..failures import GameFailure
from ..game.api import Game
from ..game.calls import call, method_named, options_of, signature_of
from ..game.fields import Shape, shape_of
from ..game.readings import Past
from ..game.stage import Stage
from ..game.view import Handle
from ..results import Place
from .polled import PolledLists
from .typos import Typos
from .values import CallbackFailed, from_lua, text_of, to_lua

MEMORY_BYTES = 256 * MIB
IDLE_CPU_SECONDS = 3
"""A test that runs no tick for this long is stuck."""
_PRINTS_KEPT = 50
_POSITION = re.compile(r"([^\n:]+):(\d+): ")
_REQUIRABLE = "a test can require Lua files under tests/, libraries, and modules that the mod uses"
_ABSENT_GLOBALS = {
    "game": 'each test is given its own: it("a name", function(game) ... end)',
    "sdk": "only the mod has `sdk`; a test plays the mod through `game`",
    "spy|stub|mock": "a test cannot reach into the mod; game:commands() lists what it has sent",
    "io|dofile|loadfile": "a test has no files, but can require Lua files under tests/",
}


class CaseVerdict(NamedTuple):
    """How a test, or the loading of its file, ended."""

    status: str
    """passed, failed or skipped"""
    message: str = ""
    places: tuple[Place, ...] = ()
    """The lines of test files that were running, innermost first."""


@cache
def _module(name: str) -> bytes:
    return (files(__package__ or "") / f"{name}.lua").read_bytes()


def _places(stack: bytes) -> tuple[Place, ...]:
    rows = (row.partition(" ") for row in text_of(stack).splitlines())
    return tuple(Place(file, int(line)) for line, _, file in rows if line.isdecimal())


def _split_options(method: Callable[..., Any], values: list[Any]) -> tuple[list[Any], dict]:
    """A Lua call's positional arguments, with defaults for nil, and its final table of options."""
    options = values.pop() if options_of(method) and values and type(values[-1]) is dict else {}
    while values and values[-1] is None:
        values.pop()
    for index, parameter in zip(
        range(len(values)), signature_of(method).parameters.values(), strict=False
    ):
        if values[index] is None and parameter.default is not inspect.Parameter.empty:
            values[index] = parameter.default
    return values, options


class LuaTestFile:
    """A test file in its Lua state. `sources` has the text of each file that it may require."""

    def __init__(self, file: str, sources: Mapping[str, str], stage: Stage) -> None:
        self.tests: list[tuple[str, Place]] = []
        self.printed: deque[str] = deque(maxlen=_PRINTS_KEPT)
        self._file, self._sources, self._stage = file, sources, stage
        self.typos = Typos(stage)
        self._handles: list[Handle] = [Game(stage)]
        self._stack = b""
        self._blamed: bytes | None = None
        self._crash: BaseException | None = None
        self._last_tick = (0, time.process_time())
        self._readings: dict[tuple[str, frozenset[str]], int] = {}
        """A number for each kind of record that the test has been given: its name and fields."""
        self._shapes: dict[str, Shape | None] = {}
        lua = self._lua = new_runtime()
        host = {
            b"absent": self._absent_field,
            b"call": self._call,
            b"blame": self._blame,
            b"found": self._found,
            b"module": self._find_module,
            b"print": lambda text: self.printed.append(text_of(text)),
            b"stuck": self._stuck,
        }
        run = lua.eval("function(code, ...) return assert(load(code, '=skatemod'))(...) end")
        asserts = run(_module("asserts"))
        self._load, self._run, self._mark_record, extend = run(
            _module("framework"), lua.table_from(host), *asserts
        )
        self._polled = PolledLists(self._converted, extend)
        lua.set_max_memory(MEMORY_BYTES)

    @property
    def places(self) -> tuple[Place, ...]:
        """Where the test last called the game."""
        return _places(self._stack)

    def load(self) -> CaseVerdict:
        """Run the file, which declares its tests."""
        return self._verdict(self._load(self._file.encode(), self._sources[self._file].encode()))

    def run(self, index: int) -> CaseVerdict:
        return self._verdict(self._run(index + 1))

    def _verdict(self, returned: Any) -> CaseVerdict:
        if self._crash is not None:
            raise self._crash
        if isinstance(returned, bytes):
            return CaseVerdict(text_of(returned))
        status, message, stack = text_of(returned[0]), text_of(returned[1]), returned[2]
        places = _places(self._blamed or stack)
        if position := _POSITION.match(message):
            # Lua shortens a long file name from the left.
            named = [f for f in self._sources if f.endswith(position[1].removeprefix("..."))]
            if named:
                place = Place(named[0], int(position[2]))
                places = places[places.index(place) :] if place in places else (place, *places)
            if named or position[1] == "skatemod":
                message = message[position.end() :]
        for names, help_text in _ABSENT_GLOBALS.items():
            if re.search(rf"a nil value \(global '({names})'\)$", message):
                message += f"\nhelp: {help_text}"
        return CaseVerdict(status, message, places)

    def _found(self, name: bytes, stack: bytes) -> None:
        self.tests.append((text_of(name), self._place(stack)))

    def _blame(self, stack: bytes) -> None:
        self._blamed = stack

    def _find_module(self, raw: bytes) -> tuple[bytes | None, bytes]:
        name = text_of(raw)
        path = name.replace(".", "/").removeprefix("tests/")
        for file in (f"tests/{path}.lua", f"tests/{path}/init.lua"):
            if file in self._sources:
                return file.encode(), self._sources[file].encode()
        if module := self._module_of_the_mod(name):
            return module[0].encode(), module[1].encode()
        if problem := self._stage.load_problem():
            return None, problem.encode()
        known = [f.removeprefix("tests/").removesuffix(".lua") for f in self._sources]
        help_text = did_you_mean(path, known, _REQUIRABLE)
        return None, f"there is no module {name!r} ({help_text})".encode()

    def _module_of_the_mod(self, name: str) -> tuple[str, str] | None:
        """The file and the Lua of a library, or of a module that the mod has built in."""
        for file in candidate_files(name):
            if is_library(file):
                if library := read_library(file):
                    return file, library.decode()
            elif source := self._stage.bundled_sources().get(file):
                return file, json_as_lua(source) if file.endswith(".json") else source.text
        return None

    def _reading(self, method: str, data: Any, arguments: tuple[Any, ...]) -> Any:
        """A method's result for Lua, watched for names that can only give nil."""
        if method == "text" and data is None:
            self.typos.note_absent_text(text_of(arguments[0]), self._place(self._stack))
        if isinstance(data, list) and method in vars(Past):
            return self._polled.read(method, data)
        return self._converted(method, data)

    def _converted(self, method: str, data: Any) -> Any:
        value = to_lua(self._lua, data)
        if isinstance(data, Mapping | list | tuple) and data:
            if method not in self._shapes:
                self._shapes[method] = shape_of(method, self._stage.session.host.sdk)
            self._watch(f"game:{method}()", data, value, self._shapes[method])
        return value

    def _watch(self, name: str, data: Any, table: Any, shape: Shape | None) -> None:
        if shape is not None and isinstance(data, list | tuple):
            for number, item in enumerate(data, 1):
                self._watch(f"an item of {name}", item, table[number], shape)
        elif shape is not None and isinstance(data, Mapping):
            kind = name, frozenset((*data, *shape))
            self._mark_record(table, self._readings.setdefault(kind, len(self._readings)))
            for field, inner in shape.items():
                if inner and data.get(field):
                    self._watch(f"{name}.{field}", data[field], table[field.encode()], inner)

    def _absent_field(self, reading: int, raw: bytes, stack: bytes) -> None:
        name, known = list(self._readings)[reading]
        if text_of(raw) not in known:
            self.typos.note_field(name, text_of(raw), known, self._place(stack))

    def _place(self, stack: bytes) -> Place:
        return next(iter(_places(stack)), Place(self._file, 1))

    def _stuck(self) -> bytes | None:
        ticks, now = self._stage.ticks_run, time.process_time()
        if ticks != self._last_tick[0]:
            self._last_tick = (ticks, now)
        idle = now - self._last_tick[1]
        try:
            self._stage.check_time(advancing=ticks > 0 and idle < self._stage.setup.cpu_seconds / 2)
        except GameFailure as failure:
            return str(failure).encode()
        if idle <= IDLE_CPU_SECONDS:
            return None
        return (
            f"the test is stuck: it has run no tick for {IDLE_CPU_SECONDS} s "
            "(the game moves only when told to, as by game:run or game:wait_until)"
        ).encode()

    def _call(self, number: int, name: bytes, stack: bytes, *arguments: Any) -> tuple[bytes, Any]:
        """Call a game method for Lua. No exception may reach Lua, so each becomes a status."""
        self._stack, self._blamed = stack, None
        began = time.process_time()
        try:
            target = self._handles[number]
            method = method_named(type(target), text_of(name))
            result = call(target, method, *_split_options(method, [*map(from_lua, arguments)]))
            if isinstance(result, Handle):
                self._handles.append(result)
                return b"handle", len(self._handles) - 1
            return b"value", self._reading(text_of(name), result, arguments)
        except (GameFailure, SkatemodError, CallbackFailed) as failure:
            return b"failed", str(failure).encode(errors="replace")
        except BaseException as crash:
            self._crash = self._crash or crash
            return b"failed", b"skatemod itself failed"
        finally:
            if time.process_time() - began > 0.1:  # loading a large map is not idling
                self._last_tick = (self._stage.ticks_run, time.process_time())
