"""Values on their way between a test's Lua and the game's methods."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from lupa.lua54 import lua_type

from ...base.errors import SkatemodError

_MAX_DEPTH = 32
_MAX_VALUES = 100_000
_SCALARS = frozenset([float, int, bool, bytes, type(None)])


class CallbackFailed(Exception):
    """A test's function raised an error, which the Lua side has kept."""


@dataclass(frozen=True)
class Truthy:
    """Wraps a value that is true in Lua, since 0 and "" would be false in Python."""

    value: Any


def text_of(data: bytes) -> str:
    return data.decode(errors="replace")


def _callback(function: Any) -> Callable[[], Truthy | None]:
    def call() -> Truthy | None:
        ok, value = function()
        if not ok:
            raise CallbackFailed
        return None if value is None or value is False else Truthy(value)

    return call


def from_lua(value: Any) -> Any:
    budget = _MAX_VALUES

    def convert(item: Any, depth: int) -> Any:
        nonlocal budget
        budget -= 1
        if depth > _MAX_DEPTH or budget < 0:
            raise SkatemodError("a table is too deep or too large", "does it contain itself?")
        kind = lua_type(item)
        if kind is None:
            return text_of(item) if isinstance(item, bytes) else item
        if kind != "table":
            raise SkatemodError(f"the game cannot take a {kind} here", "give plain data")
        entries = dict(item.items())
        if entries and all(n in entries for n in range(1, len(entries) + 1)):
            return [convert(entries[n], depth + 1) for n in range(1, len(entries) + 1)]
        if not all(isinstance(key, bytes) for key in entries):
            raise SkatemodError("a table mixes names and numbers", "give a list, or named fields")
        return {text_of(key): convert(entries[key], depth + 1) for key in sorted(entries)}

    return _callback(value) if lua_type(value) == "function" else convert(value, 0)


def to_lua(lua: Any, value: Any) -> Any:
    """Data as Lua values. Anything else is refused, as it would be a Python object there."""
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind is str:
        return value.encode(errors="replace")
    if kind is dict or isinstance(value, Mapping):
        return lua.table_from({to_lua(lua, k): to_lua(lua, item) for k, item in value.items()})
    if isinstance(value, list | tuple):
        return lua.table_from([to_lua(lua, item) for item in value])
    if isinstance(value, Truthy):
        return value.value
    if hasattr(value, "tolist"):
        return to_lua(lua, value.tolist())
    if isinstance(value, str):
        return value.encode(errors="replace")
    if isinstance(value, int | float):
        return value
    raise TypeError(f"a {kind.__name__} cannot be handed to a test")
