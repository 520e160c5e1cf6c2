"""The arguments of a call, in the form that the SDK's own checks take."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ....game.sdk.spec.tables import Table
from ....game.sdk.values import UNKNOWN, OpenTable, Path, Unknown
from ..syntax.nodes import Call, Constructor, Expression, Store
from .evaluator import Evaluator
from .game_values import described_type
from .values import (
    SETTINGS,
    Builtin,
    Constant,
    Data,
    OwnFunction,
    OwnTable,
    SettingValue,
    Typed,
    Value,
    Values,
    likely,
)

_DEEPEST = 14
_SPARE_PARTS = 20_000


@dataclass
class Argument:
    """A value and where it is written. For a table, `value` is its class and `fields` its parts.

    The class of a list that grows is `Unknown`, and its fields are the items that are known.
    `alternatives` are what an unknown value is at times. `key_node` is where the name of a
    field is written, unless that field may be absent at the call. A `direct` table is written
    in the call itself. A `setting` gave the value; a string contains `fragment`.
    """

    value: Any
    node: Expression
    fields: dict[Any, "Argument"] | None = None
    alternatives: list["Argument"] = field(default_factory=list)
    key_node: Expression | None = None
    direct: bool = False
    setting: str = ""
    fragment: str = ""

    def lua(self, changes: Mapping[Path, "Argument | None"], path: Path) -> Any:
        """The value, with `changes` in place of the parts at their paths. None removes one."""
        if self.fields is None:
            return self.value
        parts = {key: changes.get((*path, key), part) for key, part in self.fields.items()}
        values = {key: part.lua(changes, (*path, key)) for key, part in parts.items() if part}
        if self.value is Unknown:
            return Unknown("table", tuple(values.values()))
        return list(values.values()) if self.value is list else self.value(values)

    def choices(self, path: Path) -> Iterator[tuple[Path, "Argument"]]:
        """Every alternative of this value and of its parts."""
        for alternative in self.alternatives:
            yield path, alternative
        for key, part in (self.fields or {}).items():
            yield from part.choices((*path, key))

    @property
    def possible(self) -> list["Argument"]:
        return self.alternatives or [self]

    @property
    def size(self) -> int:
        return 1 + sum(part.size for part in (self.fields or {}).values())


class ArgumentReader:
    """Turns the evaluator's values into `Argument`s, within a budget for the whole file."""

    def __init__(self, evaluator: Evaluator, source_bytes: int) -> None:
        self.evaluator, self.facts = evaluator, evaluator.facts
        self._parts_left = _SPARE_PARTS + source_bytes

    @property
    def exhausted(self) -> bool:
        return self._parts_left < 0

    def read(self, call: Call, position: int) -> Argument:
        self._call = call
        node = call.args[position] if position < len(call.args) else call
        return self._of_values(self.evaluator.argument(call, position), node, True, 0)

    def _of_values(self, values: Values, node: Expression, direct: bool, depth: int) -> Argument:
        self._parts_left -= len(values)
        if depth > _DEEPEST or (self.exhausted and len(values) > 1):
            return Argument(UNKNOWN, node)
        if len(values) == 1:
            return self._of_value(values[0], node, direct, depth)
        options = (self._of_value(value, node, False, depth + 2) for value in likely(values))
        return Argument(UNKNOWN, node, None, [each for one in options for each in one.possible])

    def _of_value(self, value: Value, node: Expression, direct: bool, depth: int) -> Argument:
        match value:
            case Constant():
                return Argument(value.value, value.node)
            case Typed():
                lua_type = "number" if value.lua_type == "integer" else value.lua_type
                return Argument(Unknown(lua_type), node, fragment=value.fragment)
            case OwnTable():
                return self._table(value, direct and value.node is node, depth)
            case OwnFunction():
                return Argument(Unknown("function"), node)
            case Builtin() if self.evaluator.game.function(value):
                return Argument(Unknown("function"), node)
            case SettingValue():
                return self._setting(value, node)
            case Data(spec=Table() as record):
                fields = {
                    name: Argument(UNKNOWN, node, key_node=None if part.optional else node)
                    for name, part in record.fields.items()
                    if name not in self.facts.game_keys
                }
                return Argument(dict, node, fields)
            case Data():
                return Argument(Unknown(described_type(value.spec)), node)
            case Builtin() if value == SETTINGS and self.evaluator.game.settings:
                keys = self.evaluator.game.settings
                fields = {
                    k: replace(self._setting(SettingValue(k), node), key_node=node) for k in keys
                }
                return Argument(dict, node, fields)
        return Argument(UNKNOWN, node)

    def _setting(self, value: SettingValue, node: Expression) -> Argument:
        """Whatever the player can choose in the menu, where every number is a float."""
        setting = (self.evaluator.game.settings or {})[value.key]
        options: list[Any] = [Unknown("float") if setting.type == "number" else UNKNOWN]
        if value.exact and setting.type == "number" and None not in (setting.min, setting.max):
            options = [float(setting.min or 0), float(setting.max or 0)]
        elif value.exact and setting.type in ("choice", "string", "boolean"):
            options = list(setting.choices) or [Unknown(setting.type.replace("choice", "string"))]
        return Argument(
            UNKNOWN, node, None, [Argument(o, node, setting=value.key) for o in options]
        )

    def _table(self, table: OwnTable, direct: bool, depth: int) -> Argument:
        node = table.node
        stores = {} if direct else self.evaluator.stores(table)
        keys = [key for key in {**node.fields, **stores} if key is not None]
        is_open = not node.complete or (not direct and self._may_grow(node))
        length = sum(type(key) is int for key in node.fields)
        numbered = {key for key in keys if not isinstance(key, str)}
        if len(numbered) == len(keys) and (items := self._items(table, stores, depth)):
            return Argument(Unknown, node, dict(enumerate(items, start=1)))
        if numbered and (is_open or numbered != set(range(1, length + 1))):
            return Argument(Unknown("table"), node)
        if self.exhausted and not direct:
            return Argument(Unknown("table"), node)
        fields = {}
        for key in range(1, length + 1) if length else keys:
            key_node, written = node.fields.get(key, (None, node))
            if key in stores:
                key_node, written = self._amendment(stores[key], key_node, written)
            if direct:
                values = self.evaluator.values(written, table.frame)
            else:
                values = self.evaluator.member(table, key, node)
            part = self._of_values(values, written, direct, depth + 1)
            if key in stores and not part.alternatives:  # it may not have been assigned yet
                part = Argument(UNKNOWN, written, None, [part])
            if part.value is not None or length:
                part.key_node, fields[key] = key_node, part
        kind = list if length else OpenTable if is_open else dict
        return Argument(kind, node, fields, direct=direct)

    def _items(self, table: OwnTable, stores: dict[Any, list[Store]], depth: int) -> list[Argument]:
        """The tables in a growing list, except those added by a helper that serves many lists."""
        if None not in stores or self.exhausted:
            return []
        values = self.evaluator.values
        added = [s.value for s in stores[None] if len(likely(values(s.target.base))) == 1]
        written = [value for _, value in table.node.fields.values()]
        items = (likely(values(node, table.frame)) for node in (*written, *added))
        tables = [item[0] for item in items if len(item) == 1 and isinstance(item[0], OwnTable)]
        return [self._of_values((each,), each.node, False, depth + 1) for each in tables]

    def _may_grow(self, node: Constructor) -> bool:
        return self.facts.is_open(node) or (not node.fields and bool(self.facts.untraced_keys))

    def _amendment(
        self, stores: list[Store], key_node: Expression | None, written: Expression
    ) -> tuple[Expression | None, Expression]:
        """Where a field that is assigned later is written, if it is sure to precede the call."""
        store, call = stores[0], self._call
        before = store.function is call.function and store.target.start < call.start
        if key_node is None and len(stores) == 1 and before:
            given = likely(self.evaluator.values(store.value))
            return store.target.key if given else None, store.value
        return None, written
