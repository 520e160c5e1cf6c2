"""Changing numbers in a vehicle definition while every other byte stays as the author left it."""

from collections.abc import Mapping

from ...game.builds import Build
from ...game.formats.jsontext import Node
from ...game.formats.vehicle import read_vehicle
from ...game.numbers import f32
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
            added += _new_member(text, root, name, value)
    end_of_members = root.value[-1][1].end
    splices.append((end_of_members, end_of_members, added))
    for start, end, replacement in sorted(splices, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text.encode()


def _replacements(node: Node, value: FieldValue) -> list[_Splice]:
    if isinstance(value, tuple):
        items = zip(node.value, value, strict=True)
        return [splice for item, number in items for splice in _replacements(item, number)]
    return [] if f32(node.value) == f32(value) else [(node.start, node.end, value_text(value))]


def _new_member(text: str, root: Node, name: str, value: FieldValue) -> str:
    """A member to follow the last one, spaced like it."""
    key, last = root.value[-1]
    before = text[: key.start]
    indent, colon = before[len(before.rstrip()) :], text[key.end : last.start]
    return f',{indent}"{name}"{colon}{value_text(value)}'
