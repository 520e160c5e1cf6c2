"""Which lines of a mod hold code, and which of them ran."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from ..game.errors import Refusal
from ..project.bundle.library import is_library
from ..project.mod import open_mod
from .bytecode import Bytecode
from .results import FileCoverage


def code_lines(source: str) -> set[int]:
    """The lines that Lua compiles to instructions; none if it does not compile."""
    return {line for function in Bytecode(source).functions for line in function.code_lines}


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
