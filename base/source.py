"""Text files, and places in them."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from .text import decode_text

_LINE_END = re.compile(r"\r\n?|\n")
_LINE_END_BYTES = re.compile(_LINE_END.pattern.encode())


class Span(NamedTuple):
    """A stretch of a file. Lines and columns count from 1, in characters; the end is exclusive.

    Without an end it stands for a point, or for the file as a whole.
    """

    file: str
    line: int = 1
    column: int = 1
    end_line: int = 0
    end_column: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}" if self.end_line else self.file


class Edit(NamedTuple):
    """A replacement: `text` goes in place of `span`."""

    span: Span
    text: str


class Source:
    """The text of one file.

    `saved_as` names its encoding when that is not plain UTF-8. `first_guess` is set for a file
    in a code page, whose characters are a guess: it is the offset of the first that is not UTF-8.
    """

    def __init__(
        self, file: str, text: str, saved_as: str | None = None, first_guess: int | None = None
    ) -> None:
        self.file = file
        self.text = text
        self.saved_as = saved_as
        self.first_guess = first_guess

    @classmethod
    def decode(cls, file: str, data: bytes) -> "Source":
        """Read `data` however an editor saved it."""
        # The game accepts plain UTF-8 only. UTF-16 can be valid UTF-8, but then starts with a zero.
        try:
            text = data.decode()
            if text.startswith("\ufeff"):
                return cls(file, text[1:], "UTF-8 with a byte order mark (BOM)")
            if "\0" not in text[:2]:
                return cls(file, text)
            invalid_at = 0
        except UnicodeDecodeError as error:
            invalid_at = error.start
        text, encoding = decode_text(data)
        if encoding.startswith(("utf_16", "utf_32")):
            return cls(file, text, f"UTF-{encoding[4:6]}")
        return cls(file, text, "a Windows code page (ANSI)", invalid_at)

    @cached_property
    def _line_starts(self) -> Sequence[int]:
        return array("I", chain([0], map(re.Match.end, _LINE_END.finditer(self.text))))

    @cached_property
    def _utf8(self) -> tuple[bytes, list[int]]:
        data = self.text.encode()
        return data, [0, *(end.end() for end in _LINE_END_BYTES.finditer(data))]

    def span(self, start: int, end: int) -> Span:
        """The span between two offsets into `text`."""
        return Span(self.file, *self._position(start), *self._position(end))

    def span_bytes(self, start: int, end: int) -> Span:
        """The span between two offsets into the UTF-8 form of `text`."""
        return Span(self.file, *self._byte_position(start), *self._byte_position(end))

    def offset(self, line: int, column: int) -> int:
        starts = self._line_starts
        return starts[line - 1] + column - 1 if line <= len(starts) else len(self.text)

    def line(self, number: int) -> str:
        return self.text[self.offset(number, 1) : self.offset(number + 1, 1)].rstrip("\r\n")

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def _byte_position(self, offset: int) -> tuple[int, int]:
        data, starts = self._utf8
        line = bisect_right(starts, offset)
        return line, len(data[starts[line - 1] : offset].decode(errors="ignore")) + 1
