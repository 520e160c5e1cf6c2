"""The functions and top-level locals of a mod's entry file, in terms of the author's files."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import tree_sitter_lua
from tree_sitter import Language, Node, Parser

from ...project.bundle.bundler import LOADER_FILE
from ...project.mod import Mod

TOP_LEVEL = "(top level)"
_FUNCTIONS = ("function_declaration", "function_definition")
_DECLARING = ("parameters", "for_numeric_clause", "for_generic_clause", "variable_declaration")


class SourceFunction(NamedTuple):
    """A function of a mod, and where it begins."""

    mod: str
    file: str
    line: int
    name: str


@dataclass
class _Scope:
    """A function of the entry file, or the file itself, which Lua gives the line 0."""

    first: int
    last: int
    name: str
    parent: "_Scope | None" = None
    declared: list[tuple[str, int]] = field(default_factory=list)
    """Its locals and parameters, each with its line."""


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _name_of(function: Node) -> str:
    """The name that a function is declared with, or that of the field or variable it is put in."""
    parent = function.parent
    if function.type == "function_declaration" or parent is None:
        return _text(function.child_by_field_name("name"))
    if parent.type == "field":
        return _text(parent.child_by_field_name("name"))
    if parent.parent and parent.parent.type == "assignment_statement":
        targets = parent.parent.named_children[0].children_by_field_name("name")
        values = parent.children_by_field_name("value")
        return _text(dict(zip(values, targets, strict=False)).get(function))
    return ""


def _declared_by(node: Node) -> list[Node]:
    if node.type == "function_declaration":
        return node.children_by_field_name("name") if node.children[0].type == "local" else []
    while node.named_children and node.named_children[0].type in (
        "assignment_statement",
        "variable_list",
    ):
        node = node.named_children[0]
    return node.children_by_field_name("name")


@lru_cache(maxsize=8)
def _scopes(source: str) -> dict[int, _Scope]:
    """By first line. Lua tells functions apart only by that, so the outermost stands for all."""
    root = Parser(Language(tree_sitter_lua.language())).parse(source.encode()).root_node
    scopes = {0: _Scope(0, source.count("\n") + 1, TOP_LEVEL)}
    waiting = [(root, scopes[0])]
    while waiting:
        node, scope = waiting.pop()
        if node.type in _DECLARING or node.type == "function_declaration":
            scope.declared += [(_text(n), n.start_point[0] + 1) for n in _declared_by(node)]
        if node.type in _FUNCTIONS:
            first, last = node.start_point[0] + 1, node.end_point[0] + 1
            scope = _Scope(first, last, _name_of(node) or "(anonymous)", scope)
            scopes.setdefault(first, scope)
        waiting += [(child, scope) for child in reversed(node.named_children)]
    return scopes


class SourceMap:
    """Names the functions of a mod. Its methods take lines of the entry file."""

    def __init__(self, mod: Mod) -> None:
        self._mod = mod
        self._scopes = _scopes(mod.entry_source())
        self.root_file = mod.locate(len(mod.bundle.places) if mod.bundle else 1)[0]
        self.files = list(mod.bundle.sources) if mod.bundle else [self.root_file]

    def function(self, first_line: int) -> SourceFunction:
        """The function that begins on a line."""
        mod, scope = self._mod.manifest.id, self._scopes.get(first_line)
        if scope and self._is_file(scope):
            file = self._mod.locate(first_line + 1)[0] if first_line else self.root_file
            return SourceFunction(mod, file, 1, TOP_LEVEL)
        name = scope.name if scope else "(anonymous)"
        return SourceFunction(mod, *self._mod.locate(first_line), name)

    def function_at(self, line: int) -> SourceFunction:
        """The innermost function that a line belongs to."""
        around = [first for first, scope in self._scopes.items() if first <= line <= scope.last]
        return self.function(max(around, default=0))

    def lines_of_functions(self, name: str) -> list[tuple[int, int]]:
        """The first and last line of each function with this name, alone or after `.` or `:`."""
        return [
            (first, scope.last)
            for first, scope in self._scopes.items()
            if name in (scope.name, scope.name.replace(":", ".").rpartition(".")[2])
        ]

    def top_level_locals(self, file: str) -> tuple[set[str], dict[int, set[str]]]:
        """A file's top-level locals, and for each of its functions those that it cannot see."""
        names = {
            name
            for scope in self._scopes.values()
            for name, line in scope.declared
            if self._is_file(scope) and self._mod.locate(line)[0] == file
        }
        shadowed: dict[int, set[str]] = {}
        for first, scope in self._scopes.items():
            if not self._is_file(scope) and self._mod.locate(first)[0] == file:
                shadowed[first] = set()
                while scope.parent and not self._is_file(scope.parent):
                    scope = scope.parent
                    shadowed[first] |= names.intersection(name for name, _ in scope.declared)
        return names, shadowed

    def _is_file(self, scope: _Scope) -> bool:
        """Whether this is the entry file, or the function that the bundler put around a module."""
        in_loader = [self._mod.locate(scope.first + n)[0] == LOADER_FILE for n in (0, 1)]
        return scope.first == 0 or in_loader == [True, False]
