"""Parses a Lua file that is known to compile."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import tree_sitter_lua
from tree_sitter import Language, Parser
from tree_sitter import Node as Syntax

from .expressions import ExpressionReader, parts
from .nodes import (
    Chunk,
    Function,
    Index,
    Literal,
    LoopValue,
    Name,
    Node,
    Operation,
    Parameter,
    Store,
    Use,
    Variable,
)

_METAMETHOD = re.compile(
    rb"__(?:add|sub|mul|i?div|mod|pow|unm|concat|len|b(?:and|x?or|not)|sh[lr])"
)
_MOST_GUARDS = 8


def parse(source: bytes) -> Chunk | None:
    """The file's chunk, or None where tree-sitter's grammar and Lua's disagree."""
    parser = Parser(Language(tree_sitter_lua.language()))
    # The game also takes a file that is one expression.
    for prefix in (b"", b"return "):
        text = prefix + source
        root = parser.parse(_for_the_grammar(text)).root_node
        if not root.has_error:
            reader = _Reader(text, len(prefix))
            reader.block(root)
            reader.chunk.overloads_operators = bool(_METAMETHOD.search(source))
            return reader.chunk
    return None


def _for_the_grammar(text: bytes) -> bytes:
    """`text` at the same offsets, without what is fine in Lua 5.4 and trips the grammar."""
    text = re.sub(rb"\bglobal\b", b"globa_", text)  # a keyword of Lua 5.5
    text = re.sub(rb"\r\n|\n\r", b"\n ", text).replace(b"\r", b"\n")
    return re.sub(rb"[\0\v\f]", b" ", text)


class _Reader(ExpressionReader):
    def __init__(self, source: bytes, shift: int) -> None:
        super().__init__(source, shift)
        self.declared: list[str] = []

    @contextmanager
    def scope(self) -> Iterator[None]:
        outer, guards = len(self.declared), self.guards
        yield
        while len(self.declared) > outer:
            self.visible[self.declared.pop()].pop()
        self.guards = guards

    def declare(self, name: str, start: int, *sources: Node) -> Variable:
        variable = Variable(name, self.function, start, list(sources))
        self.visible.setdefault(name, []).append(variable)
        self.chunk.locals.setdefault(name, []).append(variable)
        self.declared.append(name)
        return variable

    def block(self, syntax: Syntax | None) -> None:
        for statement in parts(syntax):
            match statement.type:
                case "function_call":
                    self.expression(statement)
                case "assignment_statement":
                    self.assignment(statement)
                case "variable_declaration":
                    self.declaration(parts(statement)[0])
                case "function_declaration":
                    self.function_declaration(statement)
                case "return_statement":
                    values = self.values(next(iter(parts(statement)), None))
                    self.function.results += values[:1] or [Literal(*self.place(statement), None)]
                case "if_statement":
                    for branch in (statement, *statement.children_by_field_name("alternative")):
                        self.branch(branch)
                case "while_statement" | "do_statement":
                    self.branch(statement)
                case "repeat_statement":
                    with self.scope():
                        self.block(statement.child_by_field_name("body"))
                        self.expression(parts(statement)[-1], Use.TESTED)
                case "for_statement":
                    self.loop(statement)

    def values(self, syntax: Syntax | None) -> list[Node]:
        return [self.expression(value) for value in parts(syntax)]

    def assignment(self, syntax: Syntax) -> None:
        targets, values = parts(syntax)
        padded = _padded(self.values(values), len(parts(targets)))
        for target, value in zip(parts(targets), padded, strict=False):
            self.assign(self.expression(target, Use.WRITTEN), value)

    def assign(self, target: Node, value: Node) -> None:
        if isinstance(target, Name):
            target.variable.sources.append(value)
        elif isinstance(target, Index):
            self.chunk.stores.append(Store(target, value, self.function))

    def declaration(self, syntax: Syntax) -> None:
        has_values = syntax.type == "assignment_statement"
        names = [
            n for n in parts(parts(syntax)[0] if has_values else syntax) if n.type == "identifier"
        ]
        values = _padded(self.values(parts(syntax)[1]), len(names)) if has_values else []
        for position, name in enumerate(names):
            self.declare(self.text(name), self.place(name)[0], *values[position : position + 1])

    def function_declaration(self, syntax: Syntax) -> None:
        name = parts(syntax)[0]
        if syntax.children[0].type == "local":
            variable = self.declare(self.text(name), self.place(name)[0])
            variable.sources.append(self.function_body(syntax))
        else:
            target = self.expression(name, Use.WRITTEN)
            self.assign(target, self.function_body(syntax, name.type == "method_index_expression"))

    def function_body(self, syntax: Syntax, is_method: bool = False) -> Function:
        outer, function = self.function, Function(*self.place(syntax))
        listed = parts(syntax.child_by_field_name("parameters"))
        names = [self.text(name) for name in listed if name.type == "identifier"]
        with self.scope():
            self.function, self.guards = function, ()
            for position, name in enumerate(["self", *names] if is_method else names):
                source = Parameter(function.start, function.start, function, position)
                function.params.append(self.declare(name, function.start, source))
            self.block(syntax.child_by_field_name("body"))
        self.function = outer
        return function

    def branch(self, syntax: Syntax) -> None:
        with self.scope():
            if condition := syntax.child_by_field_name("condition"):
                needed = _must_be_true(self.expression(condition, Use.TESTED))
                self.guards = (*self.guards, *needed)[-_MOST_GUARDS:]
            self.block(
                syntax.child_by_field_name("consequence") or syntax.child_by_field_name("body")
            )

    def loop(self, syntax: Syntax) -> None:
        clause = parts(syntax)[0]
        first, *rest = parts(clause)
        with self.scope():
            if clause.type == "for_numeric_clause":
                for limit in rest:
                    self.expression(limit, Use.NEEDED)
                self.declare(self.text(first), self.place(first)[0], Node(*self.place(first)))
            else:
                iterator = self.values(rest[0])[0]
                for position, name in enumerate(parts(first)):
                    source = LoopValue(*self.place(name), iterator, position)
                    self.declare(self.text(name), source.start, source)
            self.block(syntax.child_by_field_name("body"))


def _padded(values: list[Node], count: int) -> list[Node]:
    last = values[-1]
    filler = Node(last.start, last.end) if last.spreads else Literal(last.start, last.end, None)
    return values + [filler] * (count - len(values))


def _must_be_true(condition: Node) -> list[Variable]:
    """The variables that `a and b and …` needs."""
    terms = []
    while isinstance(condition, Operation) and condition.operator == "and":
        condition, last = condition.operands
        terms.append(last)
    return [term.variable for term in (condition, *terms) if isinstance(term, Name)]
