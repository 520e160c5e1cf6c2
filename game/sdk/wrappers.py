"""Shorthand for describing commands, and the Lua functions that the game wraps them in."""

from dataclasses import replace
from typing import Any

from .model import Arg, CommandSpec, Param, Queues, Reads, SdkFunction
from .spec.base import Anything, Spec
from .spec.lists import MapOf
from .spec.scalars import Boolean
from .spec.tables import REQUIRED, Field, Table, TableRule
from .values import UNKNOWN, OpenTable, false_as_nil, lua_text


def command(
    kind: str, doc: str, *fields: Field, rules: tuple[TableRule, ...] = (), **flags: Any
) -> CommandSpec:
    return CommandSpec(kind, doc, Table(kind, *fields, rules=rules), **flags)


def as_text(value: Any) -> Any:
    """Lua's `tostring`, except that nil stays nil."""
    return lua_text(value) if isinstance(value, bool | int | float) else value


def number_as_text(value: Any) -> Any:
    """Turn a number into a string, as the game's native functions do with a string argument."""
    return lua_text(value) if type(value) in (int, float) else value


def param(field: Field, **changes: Any) -> Param:
    """`field` as a parameter. The wrappers treat false like nil wherever there is a default."""
    has_default = changes.get("default", field.default) not in (None, REQUIRED)
    adapt = false_as_nil if has_default else field.adapt
    values: dict[str, Any] = {**vars(field), "adapt": adapt, **changes}
    return Param(**values)


def truthy(field: Field) -> Param:
    """A boolean parameter for which any value but nil and false counts as true."""
    return param(
        field,
        default=False,
        adapt=lambda value: value is not None and value is not False,
        written_as=Anything(),
    )


def is_true(field: Field) -> Param:
    """A boolean parameter that is false unless it is exactly true."""
    return param(field, default=False, adapt=lambda value: value is True)


def not_false(field: Field) -> Param:
    """A boolean parameter that is true unless it is exactly false."""
    return param(field, default=True, adapt=lambda value: value is not False)


def if_filled(value: Any) -> Any:
    """The value if it is a table with something in it, else nil."""
    if isinstance(value, OpenTable):
        return value or UNKNOWN
    return value if isinstance(value, list | dict) and value else None


def non_empty(field: Field) -> Param:
    """A table parameter for which `{}`, or anything but a table, counts as nil."""
    return param(field, adapt=if_filled)


def copied_fields(table: Table, name: str = "") -> Table:
    """`table` as a wrapper takes it that copies the known fields and ignores any others."""

    def copied(field: Field) -> Field:
        if field.adapt or field.default in (None, REQUIRED):
            return field
        if not isinstance(field.spec, Boolean):
            return replace(field, adapt=false_as_nil)
        opposite = not field.default
        return replace(field, adapt=lambda value: opposite if value is opposite else None)

    fields = map(copied, table.fields.values())
    return Table(name or table.name, *fields, rules=table.rules, ignores_unknown=True)


def options(table: Table, doc: str = "The options.", **changes: Any) -> Param:
    """A parameter that the wrapper replaces with `{}` when it is left out."""
    optional = all(field.optional for field in table.fields.values())
    return param(Field("options", table, doc, {} if optional else REQUIRED), **changes)


def flattened(target: CommandSpec, name: str, table_name: str, table: Table | None = None) -> Param:
    """A table parameter from which the wrapper copies all of a command's fields except its key."""
    fields = [field for field in (table or target.table).fields.values() if field.name != "key"]
    return replace(options(copied_fields(Table(table_name, *fields))), name=name, flattened=True)


def queues(
    name: str, target: CommandSpec, *params: str | Param, doc: str = "", **effect: Any
) -> SdkFunction:
    """A function that queues `target`. A parameter given by name is the field of that name."""
    fields = target.table.fields
    described = tuple(param(fields[p]) if isinstance(p, str) else p for p in params)
    return SdkFunction(name, doc or target.doc, described, Queues(target.kind, **effect))


def forwards(name: str, target: CommandSpec) -> SdkFunction:
    """A function whose parameters are the command's fields, in order."""
    return queues(name, target, *target.table.fields)


def reads(
    name: str,
    doc: str,
    snapshot: Table,
    path: tuple[Any, ...],
    *params: Param,
    fallback: Any = None,
) -> SdkFunction:
    """A function that gives the part of the snapshot at `path`."""
    spec: Spec = snapshot
    may_be_nil = False
    for step in path:
        if isinstance(spec, Table) and not isinstance(step, Arg):
            may_be_nil |= spec.fields[step].optional
            spec = spec.fields[step].spec
        else:
            may_be_nil |= isinstance(step, Arg)
            spec = spec.item if isinstance(spec, MapOf) else Anything()
    effect = Reads(path, fallback)
    return SdkFunction(name, doc, params, effect, spec, may_be_nil and fallback is None)
