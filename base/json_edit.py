"""Changing one value in valid JSON, while every other character stays as its author left it."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_read_value = json.JSONDecoder().raw_decode


class _Child(NamedTuple):
    """A member of an object or an item of an array, by its offsets. An item's key is empty."""

    key: str | int
    key_start: int
    key_end: int
    start: int
    end: int


def with_value(text: str, path: Sequence[str | int], written: str) -> str:
    """Return `text` with the JSON `written` at `path`, a list of keys and indices.

    The last key is added if its object lacks it. `written` takes on the file's line ends and
    the indentation of its place.
    """
    start = _skip(text, 0)
    for step in path[:-1]:
        start = {child.key: child for child in _children(text, start)}[step].start
    children, key = list(_children(text, start)), path[-1]
    if not children:
        member = f"\n{json.dumps(key)}: {written}".replace("\n", "\n  ")
        content = _indented(f"{{{member}\n}}", text, start)
        return text[:start] + content + text[_read_value(text, start)[1] :]
    if old := {child.key: child for child in children}.get(key):
        return text[: old.start] + _indented(written, text, old.key_start) + text[old.end :]
    last = children[-1]
    before = text[: last.key_start]
    space, colon = before[len(before.rstrip()) :], text[last.key_end : last.start]
    member = f",{space}{json.dumps(key)}{colon}{_indented(written, text, last.key_start)}"
    return text[: last.end] + member + text[last.end :]


def _skip(text: str, at: int) -> int:
    between = _BETWEEN_VALUES.match(text, at)
    return between.end() if between else at


def _children(text: str, start: int) -> Iterator[_Child]:
    at, index = _skip(text, start + 1), 0
    while text[at] not in "]}":
        key, key_end = _read_value(text, at) if text[start] == "{" else (index, at)
        value_start = _skip(text, key_end)
        end = _read_value(text, value_start)[1]
        yield _Child(key, at, key_end, value_start, end)
        at, index = _skip(text, end), index + 1


def _indented(written: str, text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    indent = line[: len(line) - len(line.lstrip())]
    return written.replace("\n", ("\r\n" if "\r\n" in text else "\n") + indent)
