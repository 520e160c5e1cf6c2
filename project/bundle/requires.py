"""Finds the uses of `require` in one Lua file."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

import tree_sitter_lua
from lupa.lua54 import LuaRuntime
from tree_sitter import Language, Node, Parser

from ...game.formats.problems import FileRefusal, Problem
from ...game.formats.source import Source, Span

_SYNTAX_ERROR = re.compile(r"source:(\d+): (.*)", re.DOTALL)


@dataclass(frozen=True)
class Require:
    name: str | None
    """None if it is only known when the code runs."""
    span: Span


@cache
def _lua() -> LuaRuntime:
    return LuaRuntime(encoding=None, register_eval=False, register_builtins=False)


def _check_syntax(file: str, source: bytes) -> None:
    """Each file is compiled alone: in the bundle, a missing `end` would blame another one."""
    compiled = _lua().globals()[b"load"](source, b"=source", b"t")
    if not isinstance(compiled, tuple):
        return
    text = compiled[1].decode("utf-8", "replace")
    found = _SYNTAX_ERROR.match(text)
    line, message = (int(found[1]), found[2]) if found else (1, text)
    cure = "correct the Lua 5.4 syntax at or just before this line"
    raise FileRefusal(Problem("lua-syntax", Span(file, line, 1, line, 1), message, cure))


def _is_variable(identifier: Node) -> bool:
    """False for a field, a method or a label that happens to be called `require`."""
    parent = identifier.parent
    if parent is None or parent.type in ("goto_statement", "label_statement"):
        return False
    if parent.type == "field":
        return parent.children[0] != identifier or parent.child_count == 1
    return identifier not in map(parent.child_by_field_name, ("field", "method"))


def _literal_name(identifier: Node) -> str | None:
    call = identifier.parent
    arguments = call.child_by_field_name("arguments") if call else None
    values = [node for node in arguments.named_children if not node.is_extra] if arguments else []
    if len(values) != 1 or values[0].type != "string":
        return None
    content = values[0].child_by_field_name("content")
    return (content.text or b"").decode() if content else ""


@lru_cache(maxsize=256)  # the libraries are met again in every bundle of a test run
def find_requires(file: str, text: str) -> tuple[Require, ...]:
    """Raises `FileRefusal` if the text is not Lua."""
    source = text.encode()
    _check_syntax(file, source)
    if b"require" not in source:
        return ()
    root = Parser(Language(tree_sitter_lua.language())).parse(source).root_node
    places, requires = Source(file, text), []
    for word in re.finditer(rb"\brequire\b", source):
        node = root.descendant_for_byte_range(*word.span())
        if node and node.type == "identifier" and _is_variable(node):
            requires.append(Require(_literal_name(node), places.span_bytes(*word.span())))
    return tuple(requires)
