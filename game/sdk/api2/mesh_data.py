"""The geometry that a mod writes into a mesh buffer, and how the wrappers repack it."""

import math
from collections.abc import Callable
from typing import Any

from ..common import FRACTION, NUMBER, POINT, within
from ..spec.base import Anything, CheckedAtExecution, Spec
from ..spec.lists import ListOf
from ..spec.scalars import Integer
from ..spec.tables import Field, Table, TableRule
from ..values import UNKNOWN, OpenTable, Unknown, bad_value
from .values import DIRECTION

MAX_VERTICES = 8192
MAX_INDICES = 24576
MAX_APPENDED_VERTICES = 256
MAX_UV = 1000
INVALID_APPEND = "Invalid mesh buffer append"


def _per_vertex(name: str, count: int, execution_error: str) -> TableRule:
    doc = f"{name} has {count} {'entry' if count == 1 else 'numbers'} for each position"

    def check(values: tuple[Any, ...] | None, positions: tuple[Any, ...]) -> None:
        if values is not None and len(values) != count * len(positions):
            problem = f"has {len(values)} entries for {len(positions)} positions"
            raise bad_value(problem, doc, name)

    return TableRule(doc, (name, "positions"), check, execution_error)


def _check_indices(indices: tuple[Any, ...], positions: tuple[Any, ...]) -> None:
    for place, index in enumerate(indices, start=1):
        if index is not UNKNOWN and index >= len(positions):
            help = f"indices count from 0, so the last position is {len(positions) - 1}"
            raise bad_value(f"is {index}", help, "indices", place)


def _data(
    name: str, vertices: int, indices: Field, execution_error: str, *rules: TableRule
) -> Table:
    def limited(spec: Spec) -> Spec:
        return CheckedAtExecution(spec, execution_error) if execution_error else spec

    return Table(
        name,
        Field("positions", ListOf(limited(POINT), 1, vertices), "The vertices."),
        indices,
        Field("normals", ListOf(limited(DIRECTION)), "One for each vertex.", None),
        Field("colors", ListOf(limited(FRACTION)), "Red, green, blue and alpha of each.", None),
        Field("uvs", ListOf(limited(within(MAX_UV))), "Texture coordinates of each.", None),
        rules=(
            _per_vertex("normals", 1, execution_error),
            _per_vertex("colors", 4, execution_error),
            _per_vertex("uvs", 2, execution_error),
            *rules,
        ),
    )


_INDEX = Integer(bits=32)
WRITTEN = _data(
    "MeshData",
    MAX_VERTICES,
    Field("indices", ListOf(_INDEX, 1, MAX_INDICES), "Triangle corners, counted from 0."),
    "",
    TableRule("every index names a position", ("indices", "positions"), _check_indices),
)
APPENDED = _data(
    "AppendedMeshData",
    MAX_APPENDED_VERTICES,
    Field("indices", ListOf(_INDEX), "Triangle corners, counted from the buffer's start.", ()),
    INVALID_APPEND,
)


def _repack(entries: Callable[[list[Any]], Any]) -> Callable[[Any], Any]:
    """Leaves out an empty list, and reads a list only up to its first hole, as `ipairs` does."""

    def adapt(value: Any) -> Any:
        if isinstance(value, list):
            return entries(value[: value.index(None)] if None in value else value) or None
        if isinstance(value, OpenTable):
            return UNKNOWN
        return None if value is False or value == "" or isinstance(value, dict) else value

    return adapt


def _first_three(entries: list[Any]) -> list[Any]:
    return [entry[:3] if isinstance(entry, list) else entry for entry in entries]


def _whole(entries: list[Any]) -> list[Any]:
    def floored(index: Any) -> Any:
        if type(index) in (int, float) and math.isfinite(index):
            return max(0, math.floor(index))
        return UNKNOWN if index == Unknown("float") else index

    return [floored(index) for index in entries]


def _flatten(width: int) -> Callable[[list[Any]], Any]:
    def flat(entries: list[Any]) -> Any:
        if any(isinstance(entry, Unknown | OpenTable) for entry in entries):
            return UNKNOWN
        if not entries or not isinstance(entries[0], list | dict):
            return entries
        rows = (row[:width] if isinstance(row, list) else [] for row in entries if row)
        return [number for row in rows for number in row if number is not None]

    return flat


def repacked(table: Table) -> Table:
    """The table as the functions take it, which is more forgiving than a raw command."""
    loose = ListOf(Anything())
    changed = table.changed(
        positions={"adapt": _repack(_first_three)},
        normals={"adapt": _repack(_first_three)},
        indices={"adapt": _repack(_whole), "written_as": ListOf(NUMBER)},
        colors={"adapt": _repack(_flatten(4)), "written_as": loose},
        uvs={"adapt": _repack(_flatten(2)), "written_as": loose},
    )
    return Table(table.name, *changed.fields.values(), rules=table.rules, ignores_unknown=True)
