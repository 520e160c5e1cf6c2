"""What an expression may be, as far as that shows without running the mod.

Sets of these are merged all the time, so they hash by identity or as tuples, which is quick.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..syntax.nodes import Call, Constructor, Expression, FunctionBody, Store

MAX_POSSIBILITIES = 128
_PLAIN_TYPES = {int: "number", float: "number", str: "string", bool: "boolean"}


@dataclass(eq=False)
class Invocation:
    """One call of one of the mod's functions, which fixes its parameters."""

    function: FunctionBody
    call: Call
    caller: "Invocation | None"
    depth: int


@dataclass(eq=False, slots=True)
class Constant:
    """nil, a boolean, a number or a string, and where it is written."""

    value: Any
    node: Expression


class Typed(NamedTuple):
    """An unknown value, perhaps of a known type. A string is known to contain `fragment`."""

    lua_type: str | None = None
    fragment: str = ""


@dataclass(eq=False, slots=True)
class OwnTable:
    """A table that the mod makes."""

    node: Constructor
    frame: Invocation | None

    @property
    def origin(self) -> tuple[Call, ...]:
        """The calls that made it, from the innermost, as far as they are known."""
        calls, frame = [], self.frame
        while frame:
            calls.append(frame.call)
            frame = frame.caller
        return tuple(calls)


@dataclass(eq=False, slots=True)
class OwnFunction:
    """A function that the mod defines."""

    node: FunctionBody


class Builtin(NamedTuple):
    """Something that the game provides, by its dotted name: `sdk.ui.text`, `math`."""

    name: str


class Data(NamedTuple):
    """A value from the game, with its description."""

    spec: Any


@dataclass(frozen=True)
class SettingValue:
    """A setting's value if `exact`, and otherwise a float that is computed from it.

    A `whole` one has no fraction.
    """

    key: str
    exact: bool = True
    whole: bool = False


class _Uncertain:
    """Marks a result as incomplete: it may also be nil, false, or from an unknown caller."""


Value = Constant | Typed | OwnTable | OwnFunction | Builtin | Data | SettingValue | _Uncertain
Values = tuple[Value, ...]

UNCERTAIN = _Uncertain()
ANY = Typed()
INTEGER = Typed("integer")
SETTINGS = Builtin("sdk.settings")


def union(groups: Iterable[Iterable[Value]]) -> Values:
    seen: dict[Value, None] = {}
    for group in groups:
        for value in group:
            seen[value] = None
        if len(seen) > MAX_POSSIBILITIES:
            return (*list(seen)[: MAX_POSSIBILITIES - 1], ANY)
    return tuple(seen) or (ANY,)


def is_falsy(value: Value) -> bool:
    return type(value) is Constant and (value.value is None or value.value is False)


def likely(values: Values) -> list[Value]:
    """`values` without nil, false and `UNCERTAIN`."""
    return [value for value in values if value is not UNCERTAIN and not is_falsy(value)]


def strings(values: Values) -> list[Constant]:
    return [v for v in values if isinstance(v, Constant) and isinstance(v.value, str)]


def plain_type(value: Value) -> str | None:
    """The Lua type of a number, string or boolean that the mod has made."""
    if isinstance(value, Constant):
        return _PLAIN_TYPES.get(type(value.value))
    if isinstance(value, Typed):
        return "number" if value.lua_type in ("integer", "float") else value.lua_type
    return None


def widened(values: Values, *, keep_type: bool = False) -> Values:
    """`values` without their exact contents, which the code may change or branch on.

    With `keep_type`, a type that all of them have is remembered.
    """
    if keep_type and len(types := set(map(plain_type, likely(values)))) == 1 and all(types):
        return (Typed(types.pop()), UNCERTAIN)

    def widen(value: Value) -> Value:
        if isinstance(value, SettingValue):
            return replace(value, exact=False)
        if isinstance(value, Constant | Typed):
            return UNCERTAIN if is_falsy(value) else ANY
        return value

    if values == (ANY,):
        return values
    rounded = INTEGER in values  # as in `n = sdk.settings.n; n = math.floor(n)`
    kept = (
        ANY if rounded and isinstance(value, SettingValue) else widen(value) for value in values
    )
    return union([kept, [UNCERTAIN]])


@dataclass
class Facts:
    """The facts of one file. Under `stores`, the key None stands for computed keys.

    `reshaped` tables gain or lose entries through a standard function, or have a metatable.
    `untraced_keys` are assigned in tables that could not be traced, so they may be in any table.
    `game_keys` are assigned in tables from the game. `shared_calls` lead to several functions.
    `origins` has the calls that made each table that a store goes to, from the innermost.
    `arguments` has the description of what the game passes to each callback.
    """

    callers: dict[FunctionBody, list[Call]] = field(default_factory=lambda: defaultdict(list))
    stores: dict[Constructor, dict[Any, list[Store]]] = field(default_factory=dict)
    reshaped: set[Constructor] = field(default_factory=set)
    untraced_keys: set[Any] = field(default_factory=set)
    origins: dict[Store, set[tuple[Call, ...]]] = field(default_factory=dict)
    game_keys: set[Any] = field(default_factory=set)
    metatables: dict[Constructor, list[Call]] = field(default_factory=dict)
    shared_calls: set[Call] = field(default_factory=set)
    added_builtins: set[str] = field(default_factory=set)
    arguments: dict[FunctionBody, list[Any]] = field(default_factory=lambda: defaultdict(list))

    def is_open(self, table: Constructor) -> bool:
        """Whether the table may hold keys that are written nowhere."""
        return not table.complete or table in self.reshaped or None in self.stores.get(table, ())
