"""A JSON parser that is as strict as the game's, but reports each error and keeps reading."""

import json
import math
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, NoReturn

from ...base.hints import quote, shorten
from ...base.source import Edit, Source
from ..codes import Code
from ..codes.json_text import (
    JSON_COMMENT,
    JSON_NUMBER,
    JSON_QUOTES,
    JSON_SYNTAX,
    JSON_TOO_DEEP,
    JSON_TRAILING_COMMA,
)
from ..codes.package import TOO_LARGE_TO_CHECK
from ..limits import JSON_DEPTH, JSON_VALUES
from ..problems import Problem, encoding_problems

Kind = Literal["object", "array", "string", "number", "boolean", "null", "packed", "broken"]
Packer = Callable[[str, int], tuple[object, int] | None]
"""Reads the value at an offset in bulk and gives it with its end, or declines with None."""

MAX_SLIPS = 1000
_SPACE = re.compile(r"[ \t\r\n]*")
_COMMENT = re.compile(r"(?://|#|--(?![\d.]))[^\r\n]*|/\*.*?\*/", re.DOTALL)
_ODD_SPACE = re.compile("[\x00\x0b\x0c\x1a\xa0\u2000-\u200d\u2028\u2029\u202f\u2060\u3000\ufeff]+")
_FENCE = re.compile(r"```\w*[ \t]*(?:\r\n?|\n)?")
_STRING = re.compile(r'"(?:[^"\\\r\n]++|\\[^\r\n])*+"')
_MISQUOTED = re.compile(r"""[“”„][^“”"\r\n]*+[“”"]|[‘’][^‘’\r\n]*+[‘’]|'[^'\r\n]*+'""")
_CURLY_CLOSED = re.compile(r'"[^“”"\r\n]*+[“”](?=\s*+[:,\]}])')
_STRING_FAULT = re.compile(
    r'(?:[^\\\x00-\x1f]++|\\["\\/bfnrt]|\\u(?![dD][89a-fA-F])[0-9a-fA-F]{4}'
    r"|\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2})*+"
    r"(?:(?P<surrogate>\\u[0-9a-fA-F]{4})|(?P<escape>\\.?)|(?P<control>[\x00-\x1f]))"
)
_WORD = re.compile(r"[\w.+\-−$]+")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?")
_LOOSE_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_DECIMAL_COMMA = re.compile(r",[0-9]+(?=\s*[,}])")
_LITERALS: dict[str, tuple[Kind, bool | None]] = {
    "true": ("boolean", True),
    "false": ("boolean", False),
    "null": ("null", None),
}
_MEMBER_START = re.compile(rf"{_STRING.pattern}\s*+:")
_ITEM_START = re.compile(r'["\[{0-9-]')
_LINE_BREAK = re.compile(r"[\r\n]")
_FOLLOWS_VALUE = re.compile(r"\s*+(?:[:,\]}]|$)")


class JsonNode:
    """A value and where it stands. An object's `value` lists (key, value) pairs of nodes.

    A number's value is an int only if the game takes it for one. `closed` is false for a
    container inside which the parser had to give up.
    """

    __slots__ = ("closed", "end", "kind", "start", "value")

    def __init__(self, kind: Kind, value: Any, start: int, end: int) -> None:
        self.kind: Kind = kind
        self.value = value
        self.start = start
        self.end = end
        self.closed = True

    def get(self, key: str) -> "JsonNode | None":
        """The last member called `key`, if this is an object."""
        members = self.value if self.kind == "object" else []
        return next((node for name, node in reversed(members) if name.value == key), None)

    def names(self) -> list[str]:
        return [key.value for key, _ in self.value] if self.kind == "object" else []


def parse_json(
    source: Source, packers: dict[str, Packer] | None = None
) -> tuple[JsonNode, list[Problem]]:
    """The tree, as far as it can be read, and every reason why the game refuses the text.

    `packers` offers the items of the arrays under the given keys to a faster reader.
    """
    parser = _Parser(source, packers or {})
    return parser.document(), parser.problems


class _GiveUp(Exception):
    pass


class _Parser:
    def __init__(self, source: Source, packers: dict[str, Packer]) -> None:
        self.source = source
        self.text = source.text
        self.packers = packers
        self.problems = encoding_problems(source)
        self.at = 0
        self.values = 0
        self.stopped = False

    def document(self) -> JsonNode:
        root = JsonNode("broken", None, 0, 0)
        try:
            root = self.value(1)
            if not self.stopped and self.peek():
                self.fail("there is text after the end of the JSON value", "remove it")
        except _GiveUp:
            pass
        return root

    def syntax_error(
        self, code: Code, start: int, end: int, message: str, help: str, fix: str | None = None
    ) -> None:
        span = self.source.span(start, end)
        edits = () if fix is None else (Edit(span, fix),)
        self.problems.append(Problem(code, span, message, help, edits))
        if len(self.problems) >= MAX_SLIPS:
            self.stopped = True
            raise _GiveUp

    def fail(self, message: str, help: str, code: Code = JSON_SYNTAX) -> NoReturn:
        self.stopped = True
        self.syntax_error(code, self.at, min(self.at + 1, len(self.text)), message, help)
        raise _GiveUp

    def unexpected(self, wanted: str) -> NoReturn:
        if self.at < len(self.text):
            self.fail(f"expected {wanted}, found `{self.text[self.at]}`", "correct the JSON here")
        self.at = len(self.text.rstrip())
        if not self.at:
            self.fail("the file is empty", "write a JSON object: { ... }")
        self.fail(f"the file ends where {wanted} should follow", "close every { and [")

    def peek(self) -> str:
        """The next character that matters, or "" at the end."""
        while True:
            space = _SPACE.match(self.text, self.at)
            start = self.at = space.end() if space else self.at
            if found := _COMMENT.match(self.text, start):
                self.at = found.end()
                # No fix: deleting a comment would lose what the author wrote.
                self.syntax_error(JSON_COMMENT, start, self.at, "JSON has no comments", "remove it")
            elif found := _ODD_SPACE.match(self.text, start):
                self.at = found.end()
                message = f"the invisible character U+{ord(self.text[start]):04X} is not JSON"
                self.syntax_error(JSON_SYNTAX, start, self.at, message, "use a plain space", " ")
            elif found := _FENCE.match(self.text, start):
                self.at = found.end()
                message = "a Markdown code fence was pasted in with the JSON"
                self.syntax_error(JSON_SYNTAX, start, self.at, message, "remove this line", "")
            else:
                return self.text[start : start + 1]

    def value(self, depth: int, packer: Packer | None = None) -> JsonNode:
        first = self.peek()
        self.values += 1
        if self.values > JSON_VALUES:
            help = "mend the other problems in this file first"
            self.fail(f"stopped reading after {JSON_VALUES:,} values", help, TOO_LARGE_TO_CHECK)
        if first in ("{", "["):
            if depth > JSON_DEPTH:
                self.fail(f"nested more than {JSON_DEPTH} deep", "flatten it", JSON_TOO_DEEP)
            return self.container(first == "{", depth, packer)
        return self.string() or self.word() or self.unexpected("a value")

    def container(self, is_object: bool, depth: int, packer: Packer | None) -> JsonNode:
        node = JsonNode("object" if is_object else "array", [], self.at, self.at + 1)
        closer = "}" if is_object else "]"
        self.at += 1
        try:
            while self.peek() != closer:
                node.value.append(self.member(depth) if is_object else self.item(depth, packer))
                if self.stopped:
                    raise _GiveUp
                self.separator(closer)
            node.end = self.at = self.at + 1
        except _GiveUp:
            node.closed = False
        return node

    def item(self, depth: int, packer: Packer | None) -> JsonNode:
        start = self.at
        if packer and self.values < JSON_VALUES and (packed := packer(self.text, start)):
            self.values += 1
            value, self.at = packed
            return JsonNode("packed", value, start, self.at)
        return self.value(depth + 1)

    def member(self, depth: int) -> tuple[JsonNode, JsonNode]:
        key = self.string() or self.bare_key() or self.unexpected("a field name in quotes")
        if self.peek() != ":":
            self.unexpected("`:`")
        self.at += 1
        value = self.value(depth + 1, self.packers.get(key.value))
        if isinstance(value.value, int) and (rest := _DECIMAL_COMMA.match(self.text, self.at)):
            self.at = value.end = rest.end()
            value.kind = "broken"
            written = shorten(self.text[value.start : self.at])
            help = f"write {written.replace(',', '.')}"
            if len(rest.group()) == len(",000"):
                help = f"write {written.replace(',', '')} if it marks thousands, else {help}"
            self.syntax_error(JSON_NUMBER, value.start, self.at, "a number has a comma in it", help)
        return key, value

    def separator(self, closer: str) -> None:
        value_end = self.at
        following = self.peek()
        if following == ",":
            comma = self.at
            self.at += 1
            while self.peek() == ",":
                self.at += 1
                # In a list, a value may have been lost between the two.
                fix = "" if closer == "}" else None
                self.syntax_error(
                    JSON_SYNTAX, self.at - 1, self.at, "a comma is doubled", "remove it", fix
                )
            if self.peek() == closer:
                message = f"a comma comes right before the closing `{closer}`"
                self.syntax_error(JSON_TRAILING_COMMA, comma, comma + 1, message, "remove it", "")
        elif self.starts_next(closer, value_end):
            message = "a comma is missing after this value"
            self.syntax_error(JSON_SYNTAX, value_end, value_end, message, "add it", ",")
        elif following != closer:
            self.unexpected(f"`,` or `{closer}`")

    def starts_next(self, closer: str, value_end: int) -> bool:
        """Whether what follows can only be the next member or item, and not a misplaced bracket."""
        if _MEMBER_START.match(self.text, self.at):
            return closer == "}"
        on_new_line = _LINE_BREAK.search(self.text, value_end, self.at)
        return closer == "]" and bool(on_new_line and _ITEM_START.match(self.text, self.at))

    def string(self) -> JsonNode | None:
        start = self.at
        found = _STRING.match(self.text, start)
        if found and not _FOLLOWS_VALUE.match(self.text, found.end()):
            found = None if _CURLY_CLOSED.match(self.text, start) else found
        if not found:
            found = _MISQUOTED.match(self.text, start) or _CURLY_CLOSED.match(self.text, start)
            if not found:
                if self.text.startswith('"', start):
                    self.fail("this string does not end on its line", 'close it with `"`')
                return None
            inner = found.group()[1:-1]
            style = "single" if found.group()[0] == "'" else "curly"
            message = f"{quote(inner)} is in {style} quotes"
            fix = None if '"' in inner or "\\" in inner else f'"{inner}"'
            self.syntax_error(
                JSON_QUOTES, start, found.end(), message, 'use straight quotes: "', fix
            )
        self.at = found.end()
        return JsonNode("string", self.unescape(start + 1, self.at - 1), start, self.at)

    def unescape(self, start: int, end: int) -> str:
        """A string's value. One that is faulty is taken as it is written."""
        written = self.text[start:end]
        with suppress(ValueError):
            value = json.loads(f'"{written}"')
            value.encode()  # Python lets half of a surrogate pair through
            return value
        while fault := _STRING_FAULT.match(self.text, start, end):
            at, start = fault.span(fault.lastgroup or 0)
            piece, fix = self.text[at:start], None
            if fault["control"]:
                fix = json.dumps(piece)[1:-1]
                message, help = "a string holds a raw tab or control character", f"write {fix}"
            elif fault["escape"]:
                message, help = f"`{piece}` is not a JSON escape", "use / in paths, or write \\\\"
            else:
                message, help = f"`{piece}` is half of a character", "write the character itself"
            self.syntax_error(JSON_SYNTAX, at, start, message, help, fix)
        return written

    def bare_key(self) -> JsonNode | None:
        found = _WORD.match(self.text, self.at)
        if not found:
            return None
        start, self.at = found.span()
        fix = f'"{found.group()}"'
        message = f"the field name {quote(found.group())} has no quotes"
        self.syntax_error(JSON_QUOTES, start, self.at, message, "put it in straight quotes", fix)
        return JsonNode("string", found.group(), start, self.at)

    def word(self) -> JsonNode | None:
        found = _WORD.match(self.text, self.at)
        if not found:
            return None
        start, self.at = found.span()
        word = found.group()
        literal = "null" if word in ("None", "nil") else word.lower()
        if literal in _LITERALS:
            if word != literal:
                message = f"`{word}` is not JSON"
                self.syntax_error(JSON_SYNTAX, start, self.at, message, f"write {literal}", literal)
            return JsonNode(*_LITERALS[literal], start, self.at)
        number = number_in(word)
        if number is None and _LOOSE_NUMBER.fullmatch(ascii_word := word.replace("−", "-")):
            number = float(ascii_word)
            if math.isfinite(number):
                number = int(number) if ascii_word.lstrip("+-").isdigit() else number
                message = f"JSON does not allow a number to be written {quote(word)}"
                self.syntax_error(
                    JSON_NUMBER, start, self.at, message, f"write {number}", str(number)
                )
        if number is not None and math.isfinite(number):
            return JsonNode("number", number, start, self.at)
        if number is not None or literal.lstrip("+-") in ("nan", "inf", "infinity"):
            message = f"{quote(word)} is not a finite number"
            self.syntax_error(JSON_NUMBER, start, self.at, message, "write an ordinary number")
        else:
            help = "put text in straight quotes, and write a number without a unit"
            self.syntax_error(
                JSON_SYNTAX, start, self.at, f"{quote(word)} is not a JSON value", help
            )
        return JsonNode("broken", None, start, self.at)


def number_in(text: str) -> int | float | None:
    """The number that `text` spells in JSON. As in the game, `-0` and huge integers are floats."""
    found = _NUMBER.fullmatch(text)
    if not found:
        return None
    whole = not any(found.groups()) and text != "-0" and len(text) <= 20
    return int(text) if whole and -(2**63) <= int(text) < 2**64 else float(text)
