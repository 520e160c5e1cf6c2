"""Compiled paths for the `sdk` calls that a mod makes again and again.

The general path encodes any Lua value, decodes it and walks the description. A shortcut serves one
function with one shape of arguments, such as a string and two vectors. Its Lua half checks the
shape and packs the numbers; its Python half checks the limits and builds the fields. Whatever
either half does not accept takes the general path, which alone words the errors.
"""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...game.sdk.catalog import Sdk
from ...game.sdk.model import Queues, SdkFunction
from ...game.sdk.spec.base import CheckedAtExecution, Constraint, Spec
from ...game.sdk.spec.lists import Vector
from ...game.sdk.spec.scalars import Number
from ...game.sdk.spec.tables import Field, Table
from ...game.sdk.values import Mismatch, false_as_nil
from ...game.sdk.wrapper_facts import option_savings

_LUA_TYPES = {str: "string", bool: "boolean", int: "number", float: "number"}
_MAX_VALUES = 40


@dataclass(frozen=True)
class Shortcut:
    """The two halves of one compiled call."""

    number: int
    lua: bytes
    kind: str
    bind: Callable[..., dict[str, Any] | None]
    """Takes the packed numbers and the other values. Gives the fields, or None to decline."""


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
        self._constants: dict[str, Any] = {"Mismatch": Mismatch}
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
        SHORTCUTS.append(Shortcut(number, self._lua_half(number), kind, self._python_half(fields)))
        return SHORTCUTS[-1]

    def _lua_half(self, number: int) -> bytes:
        packed = ", ".join([f'"<{"f" * len(self._numbers)}"', *self._numbers])
        values = ", ".join([f"{number}, current_line(), pack({packed})", *self._others])
        return "\n".join(
            [
                "local send, current_line, pack, is_number, is_list, is_record, type = ...",
                "return function(a, b, c, d, e, f)",
                *self._lua,
                f"return send({values}) end, {self._saved}",
            ]
        ).encode()

    def _python_half(self, fields: dict[str, str]) -> Callable[..., dict[str, Any] | None]:
        unpack = self._constant(struct.Struct(f"<{len(self._numbers)}f").unpack)
        body = [f"[{', '.join(self._numbers)}] = {unpack}(packed)", *self._python]
        source = [
            f"def bind(packed, {', '.join(self._others)}):",
            "  try:",
            *(f"    {line}" for line in (*body, f"return {_dict_source(fields)}")),
            "  except (Mismatch, UnicodeError): return None",
        ]
        exec("\n".join(source), self._constants)
        return self._constants["bind"]

    def _constant(self, value: object) -> str:
        name = f"constant{len(self._constants)}"
        self._constants[name] = value
        return name

    def _variable(self, lua: str = "") -> str:
        """A new name, which both halves use for the same value."""
        self._variables += 1
        if lua:
            self._lua.append(f"local v{self._variables} = {lua}")
        return f"v{self._variables}"

    def _expect(self, lua_condition: str) -> None:
        self._lua.append(f"if not ({lua_condition}) then return true end")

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
        convert = self._constant(field.converter(self._sdk.strict_stage))
        return f"{convert}({name}.decode())" if type(example) is str else f"{convert}({name})"

    def _value(self, spec: Spec, lua: str, example: Any) -> str:
        match spec:
            case CheckedAtExecution():
                return self._value(spec.inner, lua, example)
            case Constraint():
                name = self._keep(self._value(spec.inner, lua, example))
                self._python.append(f"if not {self._constant(spec.holds)}({name}): return None")
                return name
            case Number(rounded=True) if type(spec) is Number:
                self._expect(f"is_number({lua})")
                self._numbers.append(lua)
                low, high = spec.bounds
                self._python.append(f"if not {low!r} <= {lua} <= {high!r}: return None")
                return lua
            case Vector() if type(spec) is Vector and isinstance(example, list):
                self._expect(f"is_list({lua}, {spec.size})")
                items = (self._variable(f"{lua}[{n + 1}]") for n in range(spec.size))
                return f"({''.join(self._value(spec.item, item, 0) + ', ' for item in items)})"
            case Table() if type(spec) is Table:
                name = self._keep(_dict_source(self._table(spec, lua, example)))
                self._python += [f"{self._constant(rule.apply)}({name})" for rule in spec.rules]
                return name
        raise _TooGeneral

    def _table(self, table: Table, lua: str, example: Any) -> dict[str, str]:
        if not isinstance(example, dict) or not example.keys() <= table.fields.keys():
            raise _TooGeneral
        if None in example.values() or any(field.sources for field in table.fields.values()):
            raise _TooGeneral
        self._expect(f"is_record({lua}, {len(example)})")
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


def _dict_source(items: dict[str, str]) -> str:
    return f"{{{', '.join(f'{name!r}: {value}' for name, value in items.items())}}}"
