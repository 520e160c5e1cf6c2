"""Follows `require` from the root source to every module that the mod uses."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from ...base.source import Source, Span
from ...game.codes import Code
from ...game.codes.entry import REQUIRE_COMPUTED, REQUIRE_CYCLE, REQUIRE_MISSING
from ...game.problems import FileRefusal, Problem, encoding_problems, raise_first
from ..shipping import SOURCE_FOLDER
from .data import json_as_lua
from .entry import with_lf
from .library import LIBRARY_PREFIX, NAMESPACE, is_library, library_names, read_library
from .requires import Require, find_requires

ROOT_SOURCE = f"{SOURCE_FOLDER}/main.lua"

Reader = Callable[[str], bytes | None]
"""A file of the mod by its path, or None if there is none."""

_MODULE_NAME = re.compile(r"[\w-]+(\.[\w-]+)*")
_DATA_NAME = re.compile(r"(\w[\w .-]*/)*\w[\w .-]*\.json")


@dataclass(frozen=True)
class Module:
    """One required file, as Lua text."""

    name: str
    file: str
    lua: str

    @property
    def is_data(self) -> bool:
        return self.file.endswith(".json")


@dataclass
class ModuleGraph:
    """All the modules that a root source requires, directly or not."""

    modules: list[Module] = field(default_factory=list)
    """Each comes after those that it requires, so the root is the last."""
    problems: list[Problem] = field(default_factory=list)
    sources: dict[str, Source] = field(default_factory=dict)


def candidate_files(name: str) -> list[str]:
    """The files that `require(name)` may mean, in the order in which they are tried."""
    if _DATA_NAME.fullmatch(name):
        return [name]
    if not _MODULE_NAME.fullmatch(name):
        return []
    first, *rest = name.split(".")
    stem = LIBRARY_PREFIX + "/".join(rest)
    if first != NAMESPACE:
        stem = "/".join([SOURCE_FOLDER, first, *rest])
    return [f"{stem}.lua", f"{stem}/init.lua"]


def _help_for_missing(name: str) -> str:
    files = candidate_files(name)
    dotted = re.sub(r"[/\\]+", ".", name.removesuffix(".lua")).strip(".")
    dotted = dotted.removeprefix(f"{SOURCE_FOLDER}.")
    if name.endswith(".json"):
        return "name a JSON file by its path from the mod's folder, with / between folders"
    if dotted != name and _MODULE_NAME.fullmatch(dotted):
        return f'write require("{dotted}"): a name is the path under src/, with dots and no .lua'
    if not files:
        return "a name has letters, digits, _ and -, with dots between folders"
    if is_library(files[0]):
        return f"the libraries are {', '.join(library_names())}"
    return f"create {files[0]} or {files[1]}, or correct the name; letter case matters"


def _decode(file: str, data: bytes) -> Source:
    """Read a source file with LF line ends, so that every checkout builds the same bytes.

    The game never sees this file, so any Unicode form will do. A code page raises `FileRefusal`.
    """
    saved = Source.decode(file, data)
    if saved.first_guess is not None:
        raise_first(encoding_problems(saved))
    return Source(file, with_lf(saved.text))


class _Walk:
    """A depth-first walk over the `require` calls."""

    def __init__(self, read: Reader) -> None:
        self.graph = ModuleGraph()
        self._read = read
        self._seen: set[str] = set()
        # An explicit stack, as a chain of modules may be longer than Python's recursion allows.
        self._open: list[tuple[Module, Iterator[Require]]] = []

    def run(self, root: str, libraries: Sequence[str]) -> None:
        for name in libraries:
            self._enter(name, candidate_files(name))
            self._finish()
        if not self._enter("", [root]):
            message = f"{root} is missing, and [build] in skatemod.toml starts from it"
            help_text = f"move the mod's Lua to {root}, or remove [build]"
            self.graph.problems.append(Problem(REQUIRE_MISSING, Span(root), message, help_text))
        self._finish()

    def _finish(self) -> None:
        while self._open:
            if require := next(self._open[-1][1], None):
                self._follow(require)
            else:
                self.graph.modules.append(self._open.pop()[0])

    def _enter(self, name: str, files: list[str]) -> bool:
        for file in files:
            data = read_library(file) if is_library(file) else self._read(file)
            if data is None:
                continue
            self._seen.add(name)
            try:
                source = self.graph.sources[file] = _decode(file, data)
                if file.endswith(".json"):
                    self.graph.modules.append(Module(name, file, json_as_lua(source)))
                else:
                    requires = find_requires(file, source.text)
                    self._open.append((Module(name, file, source.text), iter(requires)))
            except FileRefusal as refusal:
                self.graph.problems.append(refusal.problem)
            return True
        return False

    def _follow(self, require: Require) -> None:
        def report(code: Code, message: str, help_text: str) -> None:
            self.graph.problems.append(Problem(code, require.span, message, help_text))

        name = require.name
        if name is None:
            report(
                REQUIRE_COMPUTED,
                "require needs one quoted name: modules are chosen before the mod runs",
                'call it as require("name"), once for each module, and choose among the results',
            )
            return
        files = candidate_files(name)
        chain = [opened.file for opened, _ in self._open]
        if start := next((file for file in files if file in chain), None):
            report(
                REQUIRE_CYCLE,
                f"modules require each other: {' -> '.join([*chain[chain.index(start) :], start])}",
                "move what they share into a module of its own, or pass it as an argument",
            )
        elif not files or not (name in self._seen or self._enter(name, files)):
            report(REQUIRE_MISSING, f'there is no module "{name}"', _help_for_missing(name))


def collect_modules(read: Reader, root: str, libraries: Sequence[str] = ()) -> ModuleGraph:
    """The modules that `root` requires, after the `libraries` that it gets unasked."""
    walk = _Walk(read)
    walk.run(root, libraries)
    return walk.graph
