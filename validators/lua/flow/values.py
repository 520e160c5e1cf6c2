"""What an expression may be, as far as that shows without running the mod.

Sets of these are merged all the time, so they hash by identity or as tuples, which is quick.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..syntax.nodes import Call, Constructor, Function, Node

MOST_POSSIBILITIES = 128


@dataclass(eq=False)
class Frame:
    """One call of one of the mod's functions, which fixes its parameters."""

    function: Function
    call: Call
    caller: "Frame | None"
    depth: int


@dataclass(eq=False, slots=True)
class Constant:
    """nil, a boolean, a number or a string, and where it is written."""

    value: Any
    node: Node


class Typed(NamedTuple):
    """An unknown value, perhaps of a known type. A string is known to contain `fragment`."""

    lua_type: str | None = None
    fragment: str = ""


@dataclass(eq=False, slots=True)
class OwnTable:
    node: Constructor
    frame: Frame | None


@dataclass(eq=False, slots=True)
class OwnFunction:
    node: Function


class Builtin(NamedTuple):
    """Something that the game provides, by its dotted name: `sdk.ui.text`, `math`."""

    name: str


class Data(NamedTuple):
    """A value from the game, with its description."""

    spec: Any


@dataclass(frozen=True)
class SettingValue:
    """A setting's value, or unless `exact` something computed from it that is not rounded."""

    key: str
    exact: bool = True


class _Elsewhere:
    """Marks a result as uncertain: it may be nil or false, or come from a caller not found."""


Value = Constant | Typed | OwnTable | OwnFunction | Builtin | Data | SettingValue | _Elsewhere
Values = tuple[Value, ...]

ELSEWHERE = _Elsewhere()
ANY = Typed()
INTEGER = Typed("integer")
SETTINGS = Builtin("sdk.settings")


def union(groups: Iterable[Iterable[Value]]) -> Values:
    seen: dict[Value, None] = {}
    for group in groups:
        for value in group:
            seen[value] = None
        if len(seen) > MOST_POSSIBILITIES:
            return (*list(seen)[: MOST_POSSIBILITIES - 1], ANY)
    return tuple(seen) or (ANY,)


def is_falsy(value: Value) -> bool:
    return type(value) is Constant and (value.value is None or value.value is False)


def likely(values: Values) -> list[Value]:
    """The possibilities that matter to code which has tested for nil."""
    return [value for value in values if value is not ELSEWHERE and not is_falsy(value)]


def strings(values: Values) -> list[Constant]:
    return [v for v in values if isinstance(v, Constant) and isinstance(v.value, str)]


def blurred(values: Values) -> Values:
    """Forgets exact contents, as the code may change them or branch on them before a use."""

    def blur(value: Value) -> Value:
        if isinstance(value, SettingValue):
            return replace(value, exact=False)
        if isinstance(value, Constant | Typed):
            return ELSEWHERE if is_falsy(value) else ANY
        return value

    if values == (ANY,):
        return values
    rounded = INTEGER in values  # as in `n = sdk.settings.n; n = math.floor(n)`
    kept = (ANY if rounded and isinstance(value, SettingValue) else blur(value) for value in values)
    return union([kept, [ELSEWHERE]])
