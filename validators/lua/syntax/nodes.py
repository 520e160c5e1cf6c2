"""A Lua file as the rules see it: expressions whose names are resolved to variables."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any


class Use(Enum):
    """What happens to an expression's value."""

    PASSED = "passed"
    NEEDED = "needed"
    """It is called, indexed or computed with, so nil raises an error."""
    TESTED = "tested"
    WRITTEN = "written"


@dataclass(eq=False, slots=True)
class Node:
    """An expression between two UTF-8 offsets. A bare `Node` is one of unknown value."""

    start: int
    end: int
    use: Use = field(default=Use.PASSED, kw_only=True)
    spreads: bool = field(default=False, kw_only=True)
    """At the end of a list, it may stand for any number of values."""


@dataclass(eq=False, slots=True)
class Variable:
    """A local, or with no `function` a global. `sources` are the values that it is given.

    `compared` holds the fields of it that the code branches on, and "" for itself.
    """

    name: str
    function: "Function | None"
    start: int = 0
    sources: list[Node] = field(default_factory=list)
    compared: set[Any] = field(default_factory=set)
    tested: bool = False


@dataclass(eq=False, slots=True)
class Literal(Node):
    value: Any


@dataclass(eq=False, slots=True)
class Name(Node):
    variable: Variable


@dataclass(eq=False, slots=True)
class Index(Node):
    base: Node
    key: Node


@dataclass(eq=False, slots=True)
class Operation(Node):
    operator: str
    operands: tuple[Node, ...]


@dataclass(eq=False, slots=True)
class Call(Node):
    """A method's object is the first of `args`. It runs only while `guards` are all true."""

    callee: Node
    args: list[Node]
    function: "Function"
    guards: tuple[Variable, ...]
    is_method: bool


@dataclass(eq=False, slots=True)
class Constructor(Node):
    """`fields` maps a key to (where it is written, its value). List items have the keys 1, 2…"""

    fields: dict[Any, tuple[Node, Node]]
    complete: bool


@dataclass(eq=False, slots=True)
class Function(Node):
    """`results` has the first value of each `return`."""

    params: list[Variable] = field(default_factory=list)
    results: list[Node] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Parameter(Node):
    function: Function
    position: int


@dataclass(eq=False, slots=True)
class LoopValue(Node):
    """Variable number `position` of `for … in iterator`."""

    iterator: Node
    position: int


@dataclass(eq=False, slots=True)
class Store:
    """`target = value` for a field, in `function`."""

    target: Index
    value: Node
    function: Function


@dataclass(eq=False)
class Chunk:
    """A whole file, with lists of what is in it so that no rule has to walk the tree."""

    main: Function
    globals: dict[str, Variable] = field(default_factory=dict)
    locals: dict[str, list[Variable]] = field(default_factory=dict)
    global_names: list[Name] = field(default_factory=list)
    indexes: list[Index] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    operations: list[Operation] = field(default_factory=list)
    stores: list[Store] = field(default_factory=list)
    overloads_operators: bool = False


def root_variable(node: Node, steps: int = 8) -> Variable | None:
    """The variable at the start of `a.b[c].d`."""
    while isinstance(node, Index) and steps:
        node, steps = node.base, steps - 1
    return node.variable if isinstance(node, Name) else None


def literal_key(node: Index) -> Any:
    return node.key.value if isinstance(node.key, Literal) else None
