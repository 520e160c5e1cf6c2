"""Vectors, lists and free JSON data."""

import math
import struct
from typing import Any

from ..values import UNKNOWN, Mismatch, MismatchKind, OpenTable, Unknown, show
from .base import Anything, CheckStage, Converter, Spec
from .scalars import Number

_NUMBER_TYPES = frozenset([int, float])


def _convert_items(values: Any, item: Converter) -> tuple[Any, ...]:
    result: list[Any] = []
    try:
        for value in values:
            result.append(item(value))
    except Mismatch as mismatch:
        raise mismatch.inside(len(result) + 1) from None
    return tuple(result)


class Vector(Spec):
    """Exactly `size` numbers."""

    def __init__(self, item: Spec | None = None, size: int = 3) -> None:
        self.item, self.size = item or Number(), size

    @property
    def expected(self) -> str:
        if isinstance(self.item, Number):
            return f"a list of {self.size} numbers {self.item.range_text}".rstrip()
        return f"a list of {self.size}, each {self.item.expected}"

    @property
    def parts(self) -> tuple[Spec, ...]:
        return (self.item,)

    def converter(self, stage: CheckStage) -> Converter:
        item, size = self.item.converter(stage), self.size
        game_type = f"an array of length {size}"

        def convert(value: Any) -> Any:
            if isinstance(value, list | tuple):
                if len(value) != size:
                    game_text = f"invalid length {len(value)}, expected {game_type}"
                    raise Mismatch(
                        MismatchKind.TYPE, f"is {show(value)}", f"pass {self.expected}", game_text
                    )
                result = _convert_items(value, item)
                return UNKNOWN if UNKNOWN in result else result
            if isinstance(value, OpenTable):
                return UNKNOWN
            try:
                return self.other_type(value, ("table",), game_type)
            except Mismatch as mismatch:
                if isinstance(value, dict) and value:
                    mismatch.help += ", without names: {1, 2, 3} and not {x = 1, y = 2, z = 3}"
                raise

        if not isinstance(self.item, Number):
            return convert
        bounds = self.item.bounds if stage.limits else (-math.inf, math.inf)
        return _fast_numbers(size, *bounds, convert)


def _fast_numbers(size: int, low: float, high: float, explain: Converter) -> Converter:
    """A converter that handles a valid vector in one step, and passes the rest to `explain`."""
    layout = struct.Struct(f"<{size}f")
    pack, unpack = layout.pack, layout.unpack

    def convert(value: Any) -> Any:
        if type(value) is not list and type(value) is not tuple:
            return explain(value)
        for number in value:
            if type(number) not in _NUMBER_TYPES:
                return explain(value)
        try:
            result = unpack(pack(*value))
        except (struct.error, OverflowError):
            return explain(value)
        for number in result:
            if not low <= number <= high:
                return explain(value)
        return result

    return convert


class ListOf(Spec):
    """A list. Lua cannot tell `{}` from an empty map, so most builds refuse it here."""

    def __init__(
        self, item: Spec, least: int = 0, most: int | None = None, *, takes_empty: bool = False
    ) -> None:
        self.item, self.least, self.most, self.takes_empty = item, least, most, takes_empty

    @property
    def expected(self) -> str:
        if self.most is None:
            return f"a list of at least {self.least}" if self.least else "a list"
        if self.least:
            return f"a list of {self.least} to {self.most}"
        return f"a list of at most {self.most}"

    @property
    def parts(self) -> tuple[Spec, ...]:
        return (self.item,)

    def converter(self, stage: CheckStage) -> Converter:
        item = self.item.converter(stage)
        game_type = "a list" if stage.empty_tables_are_lists else "a sequence"
        least = self.least if stage.limits else 0
        most = self.most if stage.limits and self.most is not None else math.inf

        def convert(value: Any) -> Any:
            if type(value) is dict and not value:
                if not (self.takes_empty or stage.empty_tables_are_lists):
                    raise Mismatch(
                        MismatchKind.EMPTY_LIST,
                        "is {}, which the game takes for a map and not a list",
                        "give it an entry"
                        if self.least
                        else "leave the field out when it is empty",
                        "invalid type: map, expected a sequence",
                    )
                value = ()
            if isinstance(value, OpenTable):
                return UNKNOWN
            if not isinstance(value, list | tuple):
                _convert_items(value.items if isinstance(value, Unknown) else (), item)
                return self.other_type(value, ("table",), game_type)
            if not least <= len(value) <= most:
                raise self.refuse(f"has {len(value)} entries")
            return _convert_items(value, item)

        return convert


class MapOf(Anything):
    """A table that the game gives a mod, keyed by strings. `role` says what the keys are."""

    def __init__(self, item: Spec, role: str = "") -> None:
        self.item, self.role = item, role

    @property
    def expected(self) -> str:
        return "a table"

    @property
    def parts(self) -> tuple[Spec, ...]:
        return (self.item,)


class CheckedMap(Spec):
    """A table that a mod gives the game, with string keys of its own choice."""

    def __init__(self, key: Spec, item: Spec, most: int | None = None) -> None:
        self.key, self.item, self.most = key, item, most

    @property
    def expected(self) -> str:
        size = "" if self.most is None else f" of at most {self.most} entries"
        return f"a table{size} whose keys are {self.key.expected}"

    @property
    def parts(self) -> tuple[Spec, ...]:
        return (self.item,)

    def converter(self, stage: CheckStage) -> Converter:
        check_key, item = self.key.converter(stage), self.item.converter(stage)

        def convert(value: Any) -> Any:
            if not isinstance(value, dict):
                return self.other_type(value, ("table",), "a map")
            if stage.limits and self.most is not None and len(value) > self.most:
                raise self.refuse(f"has {len(value)} entries")
            result = {}
            for key in sorted(value, key=show):
                try:
                    check_key(key)
                except Mismatch as mismatch:
                    mismatch.problem = f"has a key that {mismatch.problem}"
                    raise
                try:
                    result[key] = item(value[key])
                except Mismatch as mismatch:
                    raise mismatch.inside(key) from None
            return result

        return convert


class Json(Spec):
    """Free data whose compact JSON form has at most `most` bytes."""

    def __init__(self, most: int) -> None:
        self.most = most

    @property
    def expected(self) -> str:
        return f"data of at most {self.most} bytes as JSON"

    def converter(self, stage: CheckStage) -> Converter:
        # msgspec writes floats and escapes as the game does; the standard library does not.
        from msgspec.json import encode

        def convert(value: Any) -> Any:
            data = self._data(value, 0)
            size = len(encode(data))
            if size > self.most:
                raise self.refuse(f"is {size} bytes as JSON")
            return data

        return convert

    def _data(self, value: Any, depth: int) -> Any:
        if value is None or isinstance(value, bool | int | str):
            return value
        if isinstance(value, float):
            return value if math.isfinite(value) else None
        if 2 * depth > self.most:
            raise self.refuse("is nested too deeply")
        if isinstance(value, list | tuple):
            return list(_convert_items(value, lambda item: self._data(item, depth + 1)))
        if isinstance(value, dict):
            return self._object(value, depth)
        self.other_type(value, ("string", "number", "float", "boolean", "table"), "JSON")
        return 0  # the shortest that an unknown value can be

    def _object(self, table: dict[Any, Any], depth: int) -> dict[str, Any]:
        for key in table:
            if not isinstance(key, str):
                raise Mismatch(
                    MismatchKind.TYPE,
                    f"has the key {show(key)}, but is not a list counted from 1",
                    "use string keys, for example with tostring()",
                    "invalid type, expected a string key",
                )
        result = {}
        for key in sorted(table):
            try:
                if table[key] != Unknown():  # it may be nil, which takes no bytes
                    result[key] = self._data(table[key], depth + 1)
            except Mismatch as mismatch:
                raise mismatch.inside(key) from None
        return result
