"""Compiled paths for the `sdk` calls that a mod makes again and again.

The general path encodes any Lua value, decodes it and walks the description. A shortcut serves one
function with one shape of arguments, such as a string and two vectors. Its Lua half checks the
shape and packs the numbers; its Python half checks the limits and builds the fields. Whatever
either half does not accept takes the general path, which alone words the errors.
"""

import math
import struct
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ...game.sdk.catalog import Sdk
from ...game.sdk.model import Queues, SdkFunction
from ...game.sdk.spec.base import CheckedAtExecution, Constraint, Converter, Spec
from ...game.sdk.spec.lists import Vector
from ...game.sdk.spec.scalars import Number
from ...game.sdk.spec.tables import Field, Table
from ...game.sdk.values import Mismatch, false_as_nil
from ...game.sdk.wrapper_facts import option_savings

_LUA_TYPES = {str: "string", bool: "boolean", int: "number", float: "number"}
_LUA_TOOLS = "send, current_line, has_size, is_number, metatable_of, meter, pack, type"
"""What `runtime/shortcuts.lua` gives a Lua half."""
_MAX_VALUES = 40
_REMEMBERED_STRINGS = 128

_Bind = Callable[[tuple[Any, ...]], dict[str, Any] | None]


@dataclass(frozen=True)
class Shortcut:
    """The two halves of one compiled call."""

    number: int
    lua: bytes
    kind: str
    in_range: bool
    """Whether the game has nothing left to check when it executes the command."""
    bind: _Bind
    """Takes all that the Lua half has sent. Gives the fields, or None to decline."""


SHORTCUTS: list[Shortcut] = []
"""Those that this process has compiled, by number."""
_known: dict[tuple[Sdk, str, str], Shortcut | None] = {}


class _TooGeneral(Exception):
    """The description or the arguments have something that only the general path handles."""


def shortcut_for(sdk: Sdk, function: SdkFunction, arguments: list[Any]) -> Shortcut | None:
    """The shortcut for calls like this valid one, if there can be one."""
    key = sdk, function.name, repr(_shape(arguments))
    if key not in _known:
        try:
            _known[key] = _Compiler(sdk).compile(function, arguments)
        except _TooGeneral:
            _known[key] = None
    return _known[key]


def _shape(value: Any) -> object:
    if isinstance(value, dict):
        return sorted((str(name), repr(_shape(item))) for name, item in value.items())
    if isinstance(value, list):
        return list(map(_shape, value))
    return _LUA_TYPES.get(type(value), type(value).__name__)


class _Compiler:
    """Writes both halves in one walk. Only names from the description go into their source."""

    def __init__(self, sdk: Sdk) -> None:
        self._sdk = sdk
        self._lua: list[str] = []
        self._python: list[str] = []
        self._numbers: list[str] = []
        self._others: list[str] = []
        self._constants: dict[str, Any] = {
            "Mismatch": Mismatch,
            "hypot": math.hypot,
            "within": _within,
        }
        self._variables = self._saved = 0

    def compile(self, function: SdkFunction, arguments: list[Any]) -> Shortcut:
        effect = function.effect
        if isinstance(effect, Queues):
            special = effect.requested or effect.for_mod_body or effect.compose
            if special or effect.kind == "request" or self._sdk.commands[effect.kind].table.rules:
                raise _TooGeneral
        kind, example = self._sdk.binder(function.name)(arguments)
        fields = {name: self._constant(value) for name, value in example.items()}
        for param, name, value in zip(function.params, "abcdef", arguments, strict=False):
            if not param.flattened:
                fields[param.name] = self._field(param, name, value)
            elif isinstance(param.spec, Table) and not param.spec.rules:
                fields |= self._table(param.spec, name, value)
            else:
                raise _TooGeneral
        if len(self._numbers) + len(self._others) > _MAX_VALUES:
            raise _TooGeneral
        number = len(SHORTCUTS)
        lua, bind = self._lua_half(number), self._python_half(fields)
        SHORTCUTS.append(Shortcut(number, lua, kind, not self._sdk.checks_at_execution(kind), bind))
        return SHORTCUTS[-1]

    def _lua_half(self, number: int) -> bytes:
        packed = ", ".join([f'"<{"f" * len(self._numbers)}"', *self._numbers])
        values = ", ".join([f"{number}, current_line(), pack({packed})", *self._others])
        refund = f"meter.refunded = meter.refunded + {self._saved}" if self._saved else ""
        return "\n".join(
            [
                f"local otherwise, {_LUA_TOOLS} = ..., {_LUA_TOOLS}",
                "return function(a, b, c, d, e, f) do",
                *self._lua,
                f"local answer, cap_lifted = send({values})",
                f"if answer ~= true then {refund} return answer, cap_lifted end",
                "end ::declined:: return otherwise(a, b, c, d, e, f) end",
            ]
        ).encode()

    def _python_half(self, fields: dict[str, str]) -> _Bind:
        unpack = self._constant(struct.Struct(f"<{len(self._numbers)}f").unpack)
        body = [f"numbers = {unpack}(packed)", *self._python, f"return {_dict_source(fields)}"]
        source = [
            "def bind(sent):",
            f"  _, _, packed, {', '.join(self._others)} = sent",
            "  try:",
            *(f"    {line}" for line in body),
            "  except (Mismatch, UnicodeError): return None",
        ]
        exec("\n".join(source), self._constants)
        return self._constants["bind"]

    def _constant(self, value: object) -> str:
        name = f"constant{len(self._constants)}"
        self._constants[name] = value
        return name

    def _variable(self, lua: str = "") -> str:
        """A new name for either half. With `lua`, the Lua half sets it to that."""
        self._variables += 1
        if lua:
            self._lua.append(f"local v{self._variables} = {lua}")
        return f"v{self._variables}"

    def _expect(self, lua_condition: str) -> None:
        self._lua.append(f"if not ({lua_condition}) then goto declined end")

    def _field(self, field: Field, lua: str, example: Any) -> str:
        """The Python expression for a field's value, which Lua has in the expression `lua`."""
        if field.written_as:
            raise _TooGeneral
        if example is None:
            self._expect(f"{lua} == nil")
            return self._constant(field.converter(self._sdk.strict_stage)(None))
        is_number = type(example) in (int, float) and isinstance(field.spec.plain, Number)
        if (is_number or isinstance(example, list | dict)) and field.adapt in (None, false_as_nil):
            return self._value(field.spec, self._variable(lua), example)
        if type(example) not in _LUA_TYPES:
            raise _TooGeneral
        name = self._variable(lua)
        self._expect(f'type({name}) == "{_LUA_TYPES[type(example)]}"')
        self._others.append(name)
        convert = field.converter(self._sdk.strict_stage)
        return f"{self._constant(_for_bytes(convert) if type(example) is str else convert)}({name})"

    def _value(self, spec: Spec, lua: str, example: Any) -> str:
        match spec:
            case CheckedAtExecution():
                return self._value(spec.inner, lua, example)
            case Constraint():
                name = self._keep(self._value(spec.inner, lua, example))
                self._python.append(f"if not {self._constant(spec.holds)}({name}): return None")
                return name
            case Number(rounded=True) if type(spec) is Number:
                name, (low, high) = self._keep(f"numbers[{self._pack(lua)}]"), spec.bounds
                self._python.append(f"if not {low!r} <= {name} <= {high!r}: return None")
                return name
            case Vector(item=Number(rounded=True) as item) if type(spec) is Vector:
                if type(item) is Number and isinstance(example, list):
                    return self._vector(lua, spec.size, *item.bounds)
            case Vector() if type(spec) is Vector and isinstance(example, list):
                self._expect(f"{_is_plain_table(lua)} and #{lua} == {spec.size}")
                items = (self._variable(f"{lua}[{n + 1}]") for n in range(spec.size))
                return f"({''.join(self._value(spec.item, item, 0) + ', ' for item in items)})"
            case Table() if type(spec) is Table:
                name = self._keep(_dict_source(self._table(spec, lua, example)))
                self._python += [f"{self._constant(rule.apply)}({name})" for rule in spec.rules]
                return name
        raise _TooGeneral

    def _pack(self, lua: str) -> int:
        """Send a number. Returns its place among the numbers."""
        self._expect(f"is_number({lua})")
        self._numbers.append(lua)
        return len(self._numbers) - 1

    def _vector(self, lua: str, size: int, low: float, high: float) -> str:
        self._expect(f"{_is_plain_table(lua)} and #{lua} == {size}")
        places = [self._pack(self._variable(f"{lua}[{n + 1}]")) for n in range(size)]
        name = self._keep(f"numbers[{places[0]}:{places[-1] + 1}]")
        # A short vector has short parts, and its length takes one call.
        is_short = f"hypot(*{name}) <= {min(-low, high)!r}"
        self._python.append(
            f"if not ({is_short} or within({name}, {low!r}, {high!r})): return None"
        )
        return name

    def _table(self, table: Table, lua: str, example: Any) -> dict[str, str]:
        if not isinstance(example, dict) or not example.keys() <= table.fields.keys():
            raise _TooGeneral
        if None in example.values() or any(field.sources for field in table.fields.values()):
            raise _TooGeneral
        self._expect(f"{_is_plain_table(lua)} and has_size({lua}, {len(example)})")
        if table.ignores_unknown:
            self._saved += sum(map(option_savings(table).__getitem__, example))
        stage = self._sdk.strict_stage
        return {
            name: self._field(field, f'{lua}["{name}"]', example[name])
            if name in example
            else self._constant(field.converter(stage)(None))
            for name, field in table.fields.items()
        }

    def _keep(self, python: str) -> str:
        name = self._variable()
        self._python.append(f"{name} = {python}")
        return name


def _for_bytes(convert: Converter) -> Converter:
    """A string's converter for its UTF-8. Most strings are keys, which come again and again."""
    return lru_cache(_REMEMBERED_STRINGS)(lambda data: convert(data.decode()))


def _within(numbers: tuple[float, ...], low: float, high: float) -> bool:
    return all(low <= number <= high for number in numbers)


def _is_plain_table(lua: str) -> str:
    return f'type({lua}) == "table" and not metatable_of({lua})'


def _dict_source(items: dict[str, str]) -> str:
    return f"{{{', '.join(f'{name!r}: {value}' for name, value in items.items())}}}"
