"""Finds the uses of `require` in one Lua file."""

import re
from dataclasses import dataclass
from functools import lru_cache

import tree_sitter_lua
from tree_sitter import Language, Node, Parser

from ...base.source import Source, Span
from ...game.formats.entry import syntax_problem
from ...game.problems import FileRefusal


@dataclass(frozen=True)
class Require:
    """One use of `require`."""

    name: str | None
    """None if it is only known when the code runs."""
    span: Span


def _is_variable(identifier: Node) -> bool:
    """Whether an identifier is a variable, and not a field, a method or a label."""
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
    """Return each use of `require` in `text`. Raises `FileRefusal` if that is not Lua."""
    places, source = Source(file, text), text.encode()
    # Compiled alone, as in the bundle a missing `end` would be blamed on another file.
    if problem := syntax_problem(places):
        raise FileRefusal(problem)
    if b"require" not in source:
        return ()
    root = Parser(Language(tree_sitter_lua.language())).parse(source).root_node
    requires = []
    for word in re.finditer(rb"\brequire\b", source):
        node = root.descendant_for_byte_range(*word.span())
        if node and node.type == "identifier" and _is_variable(node):
            requires.append(Require(_literal_name(node), places.span_bytes(*word.span())))
    return tuple(requires)
