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
    Counter,
    Expression,
    FunctionBody,
    Index,
    Literal,
    LoopValue,
    Name,
    Parameter,
    Store,
    Use,
    Variable,
    literal_key,
)

_METAMETHOD = re.compile(
    rb"__(?:add|sub|mul|i?div|mod|pow|unm|concat|len|b(?:and|x?or|not)|sh[lr])"
)
_BRANCHING = re.compile(r"\b(?:if|and|or|while|until)\b")
_LEAVING = re.compile(r"\b(?:return|break|goto|error)\b")
_BLOCKS = ("if_statement", "while_statement", "do_statement", "for_statement", "repeat_statement")
_EXITS = ("return_statement", "break_statement", "goto_statement")


def parse(source: bytes) -> Chunk | None:
    """The file's chunk, or None where tree-sitter's grammar and Lua's disagree."""
    parser = Parser(Language(tree_sitter_lua.language()))
    # The game also takes a file that is one expression.
    for prefix in (b"", b"return "):
        text = prefix + source
        root = parser.parse(_for_the_grammar(text)).root_node
        if not root.has_error:
            reader = _StatementReader(text, len(prefix))
            reader.block(root)
            reader.chunk.overloads_operators = bool(_METAMETHOD.search(source))
            return reader.chunk
    return None


def _for_the_grammar(text: bytes) -> bytes:
    """`text` with valid Lua 5.4 that the grammar refuses replaced, keeping every offset."""
    text = re.sub(rb"\bglobal\b", b"globa_", text)  # a keyword of Lua 5.5
    text = re.sub(rb"\r\n|\n\r", b"\n ", text).replace(b"\r", b"\n")
    return re.sub(rb"[\0\v\f]", b" ", text)


class _StatementReader(ExpressionReader):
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

    def declare(self, name: str, start: int, *sources: Expression) -> Variable:
        variable = Variable(name, self.function, start, list(sources))
        self.visible.setdefault(name, []).append(variable)
        self.chunk.locals.setdefault(name, []).append(variable)
        self.declared.append(name)
        return variable

    def block(self, syntax: Syntax | None) -> None:
        for statement in parts(syntax):
            match statement.type:
                case "function_call":
                    self.in_a_call = True
                    self.expression(statement)
                case "assignment_statement":
                    self.assignment(statement)
                case "variable_declaration":
                    self.declaration(parts(statement)[0])
                case "function_declaration":
                    self.function_declaration(statement)
                case "return_statement":
                    values = self.values(next(iter(parts(statement)), None))
                    result = values[0] if values else Literal(*self.place(statement), None)
                    self.function.results[result] = self.guards
                case "if_statement":
                    self.choice(statement)
                case "while_statement" | "do_statement":
                    self.branch(statement)
                case "repeat_statement":
                    with self.scope():
                        self.block(statement.child_by_field_name("body"))
                        self.expression(parts(statement)[-1], Use.TESTED)
                case "for_statement":
                    self.loop(statement)
            self.in_a_call = False
            if statement.type in _BLOCKS and _LEAVING.search(self.text(statement)):
                self.guard(
                    Expression(0, 0), True
                )  # the block may exit early, on an unknown condition

    def values(self, syntax: Syntax | None) -> list[Expression]:
        return [self.expression(value) for value in parts(syntax)]

    def assignment(self, syntax: Syntax) -> None:
        targets, values = parts(syntax)
        padded = _padded(self.values(values), len(parts(targets)))
        for target, value in zip(parts(targets), padded, strict=False):
            self.assign(self.expression(target, Use.WRITTEN), value)

    def assign(self, target: Expression, value: Expression) -> None:
        if isinstance(target, Name):
            target.variable.sources.append(value)
        elif isinstance(target, Index):
            self.chunk.stores.append(Store(target, value, self.function))
            self.chunk.written_keys.add(literal_key(target))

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

    def function_body(self, syntax: Syntax, is_method: bool = False) -> FunctionBody:
        outer, function = self.function, FunctionBody(*self.place(syntax))
        listed = parts(syntax.child_by_field_name("parameters"))
        names = [self.text(name) for name in listed if name.type == "identifier"]
        with self.scope():
            self.function, self.guards, self.in_a_call = function, (), False
            for position, name in enumerate(["self", *names] if is_method else names):
                source = Parameter(function.start, function.start, function, position)
                function.params.append(self.declare(name, function.start, source))
            self.block(syntax.child_by_field_name("body"))
        self.function = outer
        return function

    def choice(self, syntax: Syntax) -> None:
        """An `if`. One that leaves the block, as `if done then return end`, guards the rest."""
        outer = self.guards
        for position, branch in enumerate((syntax, *syntax.children_by_field_name("alternative"))):
            if condition := self.branch(branch):
                self.guard(condition, False)
            body = parts(branch.child_by_field_name("consequence"))
            if position == 0 and body and body[-1].type in _EXITS:
                outer = self.guards
        self.guards = outer

    def branch(self, syntax: Syntax) -> Expression | None:
        """Reads a block, and gives the condition that it has, if any."""
        condition = None
        with self.scope():
            if written := syntax.child_by_field_name("condition"):
                self.guard(condition := self.expression(written, Use.TESTED), True)
                self.chunk.conditions.append(condition)
            self.block(
                syntax.child_by_field_name("consequence") or syntax.child_by_field_name("body")
            )
        return condition

    def loop(self, syntax: Syntax) -> None:
        clause = parts(syntax)[0]
        first, *rest = parts(clause)
        with self.scope():
            if clause.type == "for_numeric_clause":
                limits = tuple(self.expression(limit, Use.NEEDED) for limit in rest)
                uses_all = len(limits) == 2 and not _BRANCHING.search(self.text(syntax))
                counter = Counter(*self.place(first), limits if uses_all else ())
                self.declare(self.text(first), counter.start, counter)
            else:
                iterator = self.values(rest[0])[0]
                for position, name in enumerate(parts(first)):
                    source = LoopValue(*self.place(name), iterator, position)
                    self.declare(self.text(name), source.start, source)
            self.block(syntax.child_by_field_name("body"))


def _padded(values: list[Expression], count: int) -> list[Expression]:
    last = values[-1]
    filler = (
        Expression(last.start, last.end) if last.spreads else Literal(last.start, last.end, None)
    )
    return values + [filler] * (count - len(values))
