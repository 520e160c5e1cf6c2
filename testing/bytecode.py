"""The lines of a Lua chunk's functions, read from what Lua 5.4's `string.dump` gives."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..sim.lua.sandbox import new_runtime

# Such a line can hold an instruction that never runs, as the implicit return after a `return`.
_ONLY_CLOSES = re.compile(r"(?:\s|\bend\b|\belse\b|[)}\],;])*+(?:--.*)?")
_HEADER_BYTES = 32  # with the main function's count of upvalues
_INSTRUCTION_BYTES = 4
_NUMBER_TAGS, _STRING_TAGS = (3, 19), (4, 20)
_ABSOLUTE_LINE = 0x80
_NO_LINES = b"\x80\x80"  # two empty lists


class LuaFunction(NamedTuple):
    """One function of a chunk, without those inside it."""

    first_line: int
    code_lines: frozenset[int]
    line_data: slice
    """Where the bytecode has the lines of its instructions."""


class Bytecode:
    """A compiled chunk. It has no functions if the source does not compile."""

    def __init__(self, source: str, name: str = "") -> None:
        compile_chunk = new_runtime().eval(
            "function(text, name) local f = load(text, name, 't') return f and string.dump(f) end"
        )
        self._data: bytes = compile_chunk(source.encode(), name.encode()) or b""
        self._at = _HEADER_BYTES
        rows = enumerate(re.split(r"\r\n|\n\r|[\r\n]", source), 1)
        self._counted = {line for line, row in rows if not _ONLY_CLOSES.fullmatch(row)}
        self.functions = list(self._read_function()) if self._data else []

    def without_lines(self, functions: Iterable[LuaFunction]) -> bytes:
        """The bytecode, with no line numbers in `functions`, which are in this chunk's order."""
        pieces, start = [], 0
        for function in functions:
            pieces.append(self._data[start : function.line_data.start])
            start = function.line_data.stop
        return _NO_LINES.join([*pieces, self._data[start:]])

    def _take(self, size: int) -> bytes:
        self._at += size
        return self._data[self._at - size : self._at]

    def _number(self) -> int:
        value = 0
        while True:
            (byte,) = self._take(1)
            value = value << 7 | byte & 0x7F
            if byte & 0x80:
                return value

    def _skip_string(self) -> None:
        self._take(max(self._number() - 1, 0))

    def _read_function(self) -> Iterator[LuaFunction]:
        self._skip_string()
        first_line, _ = self._number(), self._number()
        _, is_vararg, _ = self._take(3)
        self._take(self._number() * _INSTRUCTION_BYTES)
        for _ in range(self._number()):
            (tag,) = self._take(1)
            if tag in _NUMBER_TAGS:
                self._take(8)
            elif tag in _STRING_TAGS:
                self._skip_string()
        upvalues = self._number()
        self._take(3 * upvalues)
        for _ in range(self._number()):
            yield from self._read_function()
        start, line, lines = self._at, first_line, set[int]()
        steps = self._take(self._number())
        absolute = {self._number(): self._number() for _ in range(self._number())}
        for index, step in enumerate(steps):
            line = absolute[index] if step == _ABSOLUTE_LINE else line + (step ^ 0x80) - 0x80
            if index or not is_vararg:  # no hook sees the instruction that prepares `...`
                lines.add(line)
        yield LuaFunction(first_line, frozenset(lines & self._counted), slice(start, self._at))
        for _ in range(self._number()):
            self._skip_string()
            self._number()
            self._number()
        for _ in range(self._number()):
            self._skip_string()
