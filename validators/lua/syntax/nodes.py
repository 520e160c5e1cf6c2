"""A Lua file as the rules see it: expressions whose names are resolved to variables."""

import math
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple


class Use(Enum):
    """What happens to an expression's value."""

    PASSED = "passed"
    NEEDED = "needed"
    """It is called, indexed or computed with, so nil raises an error."""
    TESTED = "tested"
    WRITTEN = "written"


@dataclass(eq=False, slots=True)
class Expression:
    """An expression between two UTF-8 offsets. A bare `Expression` is one of unknown value."""

    start: int
    end: int
    use: Use = field(default=Use.PASSED, kw_only=True)
    spreads: bool = field(default=False, kw_only=True)
    """At the end of a list, it may stand for any number of values."""


@dataclass(eq=False, slots=True)
class Variable:
    """A local, or with no `function` a global. `sources` are the values that it is given.

    `compared` holds the fields of it that the code branches on, and "" for itself. From the
    offset `filtered_from` on, a test such as `if KNOWN[name]` may have filtered some values out.
    """

    name: str
    function: "FunctionBody | None"
    start: int = 0
    sources: list[Expression] = field(default_factory=list)
    compared: set[Any] = field(default_factory=set)
    tested: bool = False
    type_tested: bool = False
    filtered_from: float = math.inf

    @property
    def is_parameter_or_loop_value(self) -> bool:
        return bool(self.sources) and isinstance(self.sources[0], Parameter | LoopValue)

    @property
    def default(self) -> Expression | None:
        """The `1` of `x = x or 1`, if that is all that happens to the variable's first value."""
        match self.sources:
            case [_, Operation(operator="or", operands=(Name(variable=same), value))]:
                return value if same is self else None
        return None


@dataclass(eq=False, slots=True)
class Literal(Expression):
    value: Any


@dataclass(eq=False, slots=True)
class Name(Expression):
    """A use of a variable. It is `unconditional` in a call statement outside any `if`."""

    variable: Variable
    unconditional: bool = False


@dataclass(eq=False, slots=True)
class Index(Expression):
    """`base[key]` or `base.key`, with the function and the conditions under which it runs."""

    base: Expression
    key: Expression
    function: "FunctionBody | None" = None
    guards: "tuple[Guard, ...]" = ()


@dataclass(eq=False, slots=True)
class Operation(Expression):
    operator: str
    operands: tuple[Expression, ...]


class Guard(NamedTuple):
    """A condition around some code, which runs only if `condition` comes out as `outcome`."""

    condition: Expression
    outcome: bool


@dataclass(eq=False, slots=True)
class Call(Expression):
    """A function call. A method's object is the first of `args`."""

    callee: Expression
    args: list[Expression]
    function: "FunctionBody"
    guards: tuple[Guard, ...]
    is_method: bool


@dataclass(eq=False, slots=True)
class Constructor(Expression):
    """A table constructor. `fields` maps each key (1, 2… in a list) to (its place, its value)."""

    fields: dict[Any, tuple[Expression, Expression]]
    complete: bool


@dataclass(eq=False, slots=True)
class FunctionBody(Expression):
    """A function. `results` has the first value of each `return`, with its conditions."""

    params: list[Variable] = field(default_factory=list)
    results: dict[Expression, tuple[Guard, ...]] = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Parameter(Expression):
    """A function's argument number `position`. One that `spreads` is `...`."""

    function: FunctionBody
    position: int


@dataclass(eq=False, slots=True)
class LoopValue(Expression):
    """Variable number `position` of `for … in iterator`."""

    iterator: Expression
    position: int


@dataclass(eq=False, slots=True)
class Counter(Expression):
    """The variable of a numeric `for`. `ends` are the first and last value, if all are used."""

    ends: tuple[Expression, ...]


@dataclass(eq=False, slots=True)
class Store:
    """`target = value` for a field, or a `table.insert`, in `function`."""

    target: Index
    value: Expression
    function: FunctionBody


@dataclass(eq=False)
class Chunk:
    """A whole file, with lists of what is in it so that no rule has to walk the tree."""

    main: FunctionBody
    globals: dict[str, Variable] = field(default_factory=dict)
    locals: dict[str, list[Variable]] = field(default_factory=dict)
    global_names: list[Name] = field(default_factory=list)
    indexes: list[Index] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    operations: list[Operation] = field(default_factory=list)
    conditions: list[Expression] = field(default_factory=list)
    stores: list[Store] = field(default_factory=list)
    written_keys: set[Any] = field(default_factory=set)
    overloads_operators: bool = False

    def local_variables(self) -> list[Variable]:
        return [variable for same in self.locals.values() for variable in same]

    def globals_read(self) -> set[Variable]:
        return {name.variable for name in self.global_names if name.use is not Use.WRITTEN}


def root_name(node: Expression, steps: int = 8) -> Name | None:
    """The name at the start of `a.b[c].d`."""
    while isinstance(node, Index) and steps:
        node, steps = node.base, steps - 1
    return node if isinstance(node, Name) else None


def root_variable(node: Expression) -> Variable | None:
    return name.variable if (name := root_name(node)) else None


def is_type_tested(node: Expression) -> bool:
    return (variable := root_variable(node)) is not None and variable.type_tested


def definition(node: Expression) -> Expression:
    """The expression that `node` names, if it is a variable that is assigned once."""
    match node:
        case Name(variable=Variable(sources=[source])):
            return source
    return node


def terms(node: Expression, *operators: str) -> list[Expression]:
    """The operands of a chain such as `a or b or c`, from the left."""
    found, waiting = [], [node]
    while waiting:
        if isinstance(node := waiting.pop(), Operation) and node.operator in operators:
            waiting += reversed(node.operands)
        else:
            found.append(node)
    return found


def literal_key(node: Index) -> Any:
    return node.key.value if isinstance(node.key, Literal) else None
