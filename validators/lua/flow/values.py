"""What an expression may be, as far as that shows without running the mod.

Sets of these are merged all the time, so they hash by identity or as tuples, which is quick.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..syntax.nodes import Call, Constructor, Function, Node

MAX_POSSIBILITIES = 128
_PLAIN_TYPES = {int: "number", float: "number", str: "string", bool: "boolean"}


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
    node: Function


class Builtin(NamedTuple):
    """Something that the game provides, by its dotted name: `sdk.ui.text`, `math`."""

    name: str


class Data(NamedTuple):
    """A value from the game, with its description."""

    spec: Any


@dataclass(frozen=True)
class SettingValue:
    """A setting's value, or unless `exact` something computed from it that stays a float.

    A `whole` one has no fraction.
    """

    key: str
    exact: bool = True
    whole: bool = False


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
        if len(seen) > MAX_POSSIBILITIES:
            return (*list(seen)[: MAX_POSSIBILITIES - 1], ANY)
    return tuple(seen) or (ANY,)


def is_falsy(value: Value) -> bool:
    return type(value) is Constant and (value.value is None or value.value is False)


def likely(values: Values) -> list[Value]:
    """The possibilities that matter to code which has tested for nil."""
    return [value for value in values if value is not ELSEWHERE and not is_falsy(value)]


def strings(values: Values) -> list[Constant]:
    return [v for v in values if isinstance(v, Constant) and isinstance(v.value, str)]


def plain_type(value: Value) -> str | None:
    """The Lua type of a number, string or boolean that the mod has made."""
    if isinstance(value, Constant):
        return _PLAIN_TYPES.get(type(value.value))
    if isinstance(value, Typed):
        return "number" if value.lua_type in ("integer", "float") else value.lua_type
    return None


def blurred(values: Values, *, keep_type: bool = False) -> Values:
    """Forgets exact contents, as the code may change them or branch on them before a use.

    With `keep_type`, a type that all of them have is remembered.
    """
    if keep_type and len(types := set(map(plain_type, likely(values)))) == 1 and all(types):
        return (Typed(types.pop()), ELSEWHERE)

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
