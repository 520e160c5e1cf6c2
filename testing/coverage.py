"""Which lines of a mod hold code, and which of them ran."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..game.errors import Refusal
from ..project.bundle.library import is_library
from ..project.mod import open_mod
from ..sim.lua.sandbox import new_runtime
from .results import FileCoverage

# Such a line can hold an instruction that never runs, as the implicit return after a `return`.
_ONLY_CLOSES = re.compile(r"(?:\s|\bend\b|\belse\b|[)}\],;])*+(?:--.*)?")
_HEADER_BYTES = 32  # with the main function's count of upvalues
_INSTRUCTION_BYTES = 4
_NUMBER_TAGS, _STRING_TAGS = (3, 19), (4, 20)
_ABSOLUTE_LINE = 0x80


class _Bytecode:
    """Reads the line of every instruction from what Lua 5.4's `string.dump` gives."""

    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, _HEADER_BYTES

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

    def function_lines(self) -> Iterator[int]:
        self._skip_string()
        line, _ = self._number(), self._number()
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
            yield from self.function_lines()
        steps = self._take(self._number())
        absolute = {self._number(): self._number() for _ in range(self._number())}
        for index, step in enumerate(steps):
            line = absolute[index] if step == _ABSOLUTE_LINE else line + (step ^ 0x80) - 0x80
            if index or not is_vararg:  # no hook sees the instruction that prepares `...`
                yield line
        for _ in range(self._number()):
            self._skip_string()
            self._number()
            self._number()
        for _ in range(self._number()):
            self._skip_string()


def code_lines(source: str) -> set[int]:
    """The lines that Lua compiles to instructions; none if it does not compile."""
    dump = new_runtime().eval(
        "function(text) local f = load(text, '', 't') return f and string.dump(f) end"
    )(source.encode())
    rows = re.split(r"\r\n|\n\r|[\r\n]", source)
    lines = set(_Bytecode(dump).function_lines()) if dump else set()
    return {n for n in lines if 0 < n <= len(rows) and not _ONLY_CLOSES.fullmatch(rows[n - 1])}


def file_coverage(path: Path, game: str | None, hits: Mapping[int, int]) -> list[FileCoverage]:
    """The coverage of the author's files, from `hits` by line of the entry file."""
    try:
        mod = open_mod(path, game)
        source = mod.entry_source()
    except Refusal:
        return []
    files: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for entry_line in sorted(code_lines(source)):
        file, line = mod.locate(entry_line)
        if not is_library(file) and not file.endswith(".json"):
            files[file][line] = hits.get(entry_line, 0)
    return [FileCoverage(path, file, lines) for file, lines in sorted(files.items())]
