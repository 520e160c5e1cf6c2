"""Changing a mod's JSON files while every other byte stays as the author left it."""

import json
from collections.abc import Mapping

from ...game.builds import Build
from ...game.formats.vehicle import read_vehicle
from ...game.numbers import f32
from ...game.schema.jsontext import Node
from .result import FieldValue, value_text

_Splice = tuple[int, int, str]


def with_fields(data: bytes, build: Build, fields: Mapping[str, FieldValue]) -> bytes:
    """`data` must be a definition that the game accepts."""
    document = read_vehicle(data, build)
    text, root = document.source.text, document.node()
    assert root is not None
    splices: list[_Splice] = []
    added = ""
    for name, value in fields.items():
        if node := root.get(name):
            splices += _replacements(node, value)
        else:
            added += _new_member(text, root, name, value_text(value))
    end_of_members = root.value[-1][1].end
    splices.append((end_of_members, end_of_members, added))
    for start, end, replacement in sorted(splices, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text.encode()


def with_member(text: str, parent: Node, name: str, written: str) -> str:
    """`text`, in which the object `parent` has the JSON `written` under `name`."""
    newline = "\r\n" if "\r\n" in text else "\n"
    if not parent.value:
        member = f"{json.dumps(name)}: {written}".replace("\n", "\n  ")
        content = f"{{\n  {member}\n}}".replace("\n", newline + _indent(text, parent))
        return text[: parent.start] + content + text[parent.end :]
    last_key, last = parent.value[-1]
    written = written.replace("\n", newline + _indent(text, last_key))
    if old := parent.get(name):
        return text[: old.start] + written + text[old.end :]
    return text[: last.end] + _new_member(text, parent, name, written) + text[last.end :]


def _indent(text: str, node: Node) -> str:
    line = text[text.rfind("\n", 0, node.start) + 1 : node.start]
    return line[: len(line) - len(line.lstrip())]


def _replacements(node: Node, value: FieldValue) -> list[_Splice]:
    if isinstance(value, tuple):
        items = zip(node.value, value, strict=True)
        return [splice for item, number in items for splice in _replacements(item, number)]
    return [] if f32(node.value) == f32(value) else [(node.start, node.end, value_text(value))]


def _new_member(text: str, root: Node, name: str, written: str) -> str:
    """A member to follow the last one, spaced like it."""
    key, last = root.value[-1]
    before = text[: key.start]
    indent, colon = before[len(before.rstrip()) :], text[key.end : last.start]
    return f",{indent}{json.dumps(name)}{colon}{written}"
