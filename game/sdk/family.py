"""A family: a part of the SDK that a later build adds as a whole, such as `sdk.triggers`."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from .model import Api, CommandSpec, Event, SdkFunction
from .spec.base import Spec
from .spec.tables import Field, Table, Tagged
from .wrappers import copied_fields

_Spec = TypeVar("_Spec", bound=Spec)
_Field = TypeVar("_Field", bound=Field)


@dataclass(frozen=True, eq=False)
class Family:
    """What one family adds. A function, command or constant replaces an older one of its name.

    Each of `extensions` adds its fields and rules to the tables of its name, wherever they occur.
    """

    functions: tuple[SdkFunction, ...] = ()
    commands: tuple[CommandSpec, ...] = ()
    constants: Mapping[str, int] = field(default_factory=dict)
    events: tuple[Event, ...] = ()
    extensions: tuple[Table, ...] = ()
    first_snapshot: Mapping[str, Any] = field(default_factory=dict)
    """Its snapshot fields while the game starts. The others are nil until the first tick."""
    empty_tables_are_lists: bool = False


def with_families(api: Api, families: Iterable[Family]) -> Api:
    """`api` with all that the families add. What they leave alone stays the same object."""
    families = list(families)
    parts = [api, *families]
    extend = _Extender([table for family in families for table in family.extensions])
    functions = {each.name: each for part in parts for each in part.functions}
    commands = {each.kind: each for part in parts for each in part.commands}
    return replace(
        api,
        functions=tuple(map(extend.function, functions.values())),
        commands=tuple(map(extend.command, commands.values())),
        constants={name: value for part in parts for name, value in part.constants.items()},
        events=tuple({each.name: each for part in parts for each in part.events}.values()),
        snapshot=extend.spec(api.snapshot),
        first_snapshot={k: v for family in families for k, v in family.first_snapshot.items()},
        empty_tables_are_lists=any(family.empty_tables_are_lists for family in families),
    )


class _Extender:
    """Copies the descriptions that hold an extended table, at any depth."""

    def __init__(self, extensions: list[Table]) -> None:
        self._extensions: dict[str, list[Table]] = {}
        for table in extensions:
            self._extensions.setdefault(table.name, []).append(table)
        self._done: dict[Spec, Any] = {}

    def function(self, function: SdkFunction) -> SdkFunction:
        params = tuple(map(self._field, function.params))
        returns = function.returns and self.spec(function.returns)
        if params == function.params and returns is function.returns:
            return function
        return replace(function, params=params, returns=returns)

    def command(self, command: CommandSpec) -> CommandSpec:
        table = self.spec(command.table)
        return command if table is command.table else replace(command, table=table)

    def spec(self, spec: _Spec) -> _Spec:
        if spec not in self._done:
            changes = {k: v for k, v in self._parts(spec).items() if v != getattr(spec, k)}
            self._done[spec] = copy(spec) if changes else spec
            vars(self._done[spec]).update(changes)
        return self._done[spec]

    def _parts(self, spec: Spec) -> dict[str, Any]:
        """The attributes of `spec` that hold other descriptions, extended."""
        if isinstance(spec, Tagged):
            return {"variants": {tag: self.spec(each) for tag, each in spec.variants.items()}}
        if not isinstance(spec, Table):
            return {k: self.spec(v) for k, v in vars(spec).items() if isinstance(v, Spec)}
        fields, rules = dict(spec.fields), spec.rules
        for extension in self._extensions.get(spec.name, ()):
            fields |= (copied_fields(extension) if spec.ignores_unknown else extension).fields
            rules += extension.rules
        return {"fields": {name: self._field(f) for name, f in fields.items()}, "rules": rules}

    def _field(self, field: _Field) -> _Field:
        spec, written_as = self.spec(field.spec), field.written_as and self.spec(field.written_as)
        if spec is field.spec and written_as is field.written_as:
            return field
        return replace(field, spec=spec, written_as=written_as)
