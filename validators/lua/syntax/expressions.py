"""Reads tree-sitter's expressions into nodes, resolving each name in its scope."""

from abc import ABC, abstractmethod
from typing import Any

from tree_sitter import Node as Syntax

from .literals import number_value, string_value
from .nodes import (
    Call,
    Chunk,
    Constructor,
    Expression,
    FunctionBody,
    Guard,
    Index,
    Literal,
    Name,
    Operation,
    Parameter,
    Store,
    Use,
    Variable,
    literal_key,
    root_variable,
)

_WORDS = {"nil": None, "true": True, "false": False}
_ORDERINGS = frozenset(["<", "<=", ">", ">="])
_EQUALITIES = frozenset(["==", "~="])
_MAX_GUARDS = 16
_CHAINED = frozenset(
    [
        "binary_expression",
        "bracket_index_expression",
        "dot_index_expression",
        "function_call",
        "method_index_expression",
    ]
)


def parts(syntax: Syntax | None) -> list[Syntax]:
    """The named children, without comments."""
    if syntax is None:
        return []
    return [child for child in syntax.named_children if not child.is_extra]


class ExpressionReader(ABC):
    """Reads expressions. `shift` is the length of a prefix of `source` that the file lacks."""

    def __init__(self, source: bytes, shift: int) -> None:
        self.source, self.shift = source, shift
        self.function = FunctionBody(0, 0)
        self.chunk = Chunk(self.function)
        self.visible: dict[str, list[Variable]] = {}
        self.guards: tuple[Guard, ...] = ()
        self.in_a_call = False

    @abstractmethod
    def function_body(self, syntax: Syntax, is_method: bool = False) -> FunctionBody: ...

    def guard(self, condition: Expression, outcome: bool) -> None:
        self.guards = (*self.guards, Guard(condition, outcome))[-_MAX_GUARDS:]

    def place(self, syntax: Syntax) -> tuple[int, int]:
        return max(syntax.start_byte - self.shift, 0), syntax.end_byte - self.shift

    def text(self, syntax: Syntax) -> str:
        return self.source[syntax.start_byte : syntax.end_byte].decode()

    def expression(self, syntax: Syntax, use: Use = Use.PASSED) -> Expression:
        # Lua limits how deeply code nests, but not how long `a + b + c` or `a.b.c` gets.
        chain = []
        while syntax.type in _CHAINED:
            children = parts(syntax)
            chain.append((syntax, children))
            syntax = children[0]
        node = self._simple(syntax)
        for link, children in reversed(chain):
            node = self._extend(node, link, children)
        return used(node, use)

    def _simple(self, syntax: Syntax) -> Expression:
        kind, (start, end) = syntax.type, self.place(syntax)
        if kind == "identifier":
            return self._name(self.text(syntax), start, end)
        if kind == "number":
            return Literal(start, end, number_value(self.text(syntax)))
        if kind == "string":
            value = string_value(self.source[syntax.start_byte : syntax.end_byte])
            return Expression(start, end) if value is None else Literal(start, end, value)
        if kind in _WORDS:
            return Literal(start, end, _WORDS[kind])
        if kind == "parenthesized_expression":
            inner = self.expression(parts(syntax)[0])
            inner.spreads = False
            return inner
        if kind == "table_constructor":
            return self._constructor(syntax)
        if kind == "function_definition":
            return self.function_body(syntax)
        if kind == "unary_expression":
            operator = syntax.children[0].type
            use = Use.TESTED if operator == "not" else Use.NEEDED
            return Operation(start, end, operator, (self.expression(parts(syntax)[0], use),))
        return Parameter(start, end, self.function, len(self.function.params), spreads=True)

    def _name(self, name: str, start: int, end: int) -> Expression:
        if declared := self.visible.get(name):
            is_own = declared[-1].function is self.function
            return Name(start, end, declared[-1], is_own and self.in_a_call and not self.guards)
        if self.visible.get("_ENV"):
            return Expression(start, end)
        if name not in self.chunk.globals:
            self.chunk.globals[name] = Variable(name, None)
        node = Name(start, end, self.chunk.globals[name])
        self.chunk.global_names.append(node)
        return node

    def _extend(self, left: Expression, syntax: Syntax, children: list[Syntax]) -> Expression:
        kind, (start, end), right = syntax.type, self.place(syntax), children[-1]
        if kind == "binary_expression":
            operator = syntax.child_by_field_name("operator")
            return self._binary(start, end, operator.type if operator else "", left, right)
        left.use = Use.NEEDED
        if kind == "function_call":
            args = [self.expression(arg) for arg in parts(right)]
            is_method = children[0].type == "method_index_expression"
            if is_method and isinstance(left, Index):
                args.insert(0, left.base)
            return self._call(Call(start, end, left, args, self.function, self.guards, is_method))
        if kind == "bracket_index_expression":
            key = self.expression(right)
        else:
            key = Literal(*self.place(right), self.text(right))
        self.chunk.indexes.append(index := Index(start, end, left, key, self.function, self.guards))
        return index

    def _call(self, call: Call) -> Call:
        call.spreads = True
        self.chunk.calls.append(call)
        self.function.calls.append(call)
        name = call.callee.variable.name if isinstance(call.callee, Name) else ""
        if name in ("type", "assert") and call.args:
            used(call.args[0], Use.TESTED)
            if name == "type":
                _note_comparison(call.args[0])
                if variable := root_variable(call.args[0]):
                    variable.type_tested = True
        match call.callee, call.args:
            case Index(base=Name(variable=Variable(name="table")), key=Literal(value="insert")), [
                items,
                *_,
                item,
            ]:
                place = Index(items.start, items.end, items, Expression(items.start, items.end))
                self.chunk.stores.append(Store(place, item, self.function))
        return call

    def _binary(
        self, start: int, end: int, operator: str, left: Expression, syntax: Syntax
    ) -> Expression:
        outer = self.guards
        if operator in ("and", "or"):
            self.guard(left, operator == "and")
        right, self.guards = self.expression(syntax), outer
        if operator in ("and", "or"):
            used(left, Use.TESTED)
        elif operator in _EQUALITIES:
            for one, other in ((left, right), (right, left)):
                used(one, Use.TESTED)
                if isinstance(other, Literal) and other.value is not None:
                    _note_comparison(one)
        else:
            left.use = right.use = Use.NEEDED
            if operator in _ORDERINGS:
                _note_comparison(left)
                _note_comparison(right)
        self.chunk.operations.append(node := Operation(start, end, operator, (left, right)))
        return node

    def _constructor(self, syntax: Syntax) -> Constructor:
        fields: dict[Any, tuple[Expression, Expression]] = {}
        complete, length, last_item = True, 0, None
        for field in parts(syntax):
            children = parts(field)
            if len(children) == 1:
                length, last_item = length + 1, self.expression(children[0])
                fields[length] = (last_item, last_item)
                continue
            if field.children[0].type == "[":
                key = self.expression(children[0])
            else:
                key = Literal(*self.place(children[0]), self.text(children[0]))
            value, last_item = self.expression(children[1]), None
            if isinstance(key, Literal) and type(key.value) in (str, int):
                fields[key.value] = (key, value)
            else:
                complete = False
        complete = complete and not (last_item and last_item.spreads)
        self.chunk.written_keys.update(fields)
        return Constructor(*self.place(syntax), fields, complete)


def used(node: Expression, use: Use) -> Expression:
    """Records the use of `node`. Testing `a and b` tests `b` too."""
    if use is not Use.PASSED:
        last = node
        while use is Use.TESTED and isinstance(last, Operation) and last.operator in ("and", "or"):
            last = last.operands[1]
        node.use = last.use = use
        if use is Use.TESTED and isinstance(last, Name):
            last.variable.tested = True
        elif use is Use.TESTED:
            _note_filtering(last)
    return node


def _note_filtering(test: Expression) -> None:
    """Marks the variables that `KNOWN[name]`, `name:match(…)` or `allowed(name)` looks at."""
    match test:
        case Call(args=[subject, *_]):
            pass
        case Index(base=Name(variable=Variable(sources=[Constructor(fields=known)]))) if known:
            subject = test.key
        case _:
            return
    if isinstance(subject, Name) and subject.variable.is_parameter_or_loop_value:
        subject.variable.filtered_from = min(subject.variable.filtered_from, test.end)


def _note_comparison(node: Expression) -> None:
    if isinstance(node, Operation) and node.operator in ("#", "or"):
        node = node.operands[0]
    if variable := root_variable(node):
        variable.compared.add(literal_key(node) if isinstance(node, Index) else "")
