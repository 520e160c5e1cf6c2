"""Safe repairs. Each changes only the characters at fault, so the file's formatting stays."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..base.source import Edit, Source
from ..game.codes import Diagnostic
from ..game.limits import RIDER_BYTES
from ..game.package.folder import only_file
from ..game.paths import resolve
from ..project.atomic import write_file
from .check import check_unsaved

# One repair can uncover the next, as with a number in curly quotes.
_MAX_PASSES = 25


class Repair(NamedTuple):
    """A file of a mod, before and after a number of `fixes`."""

    path: Path
    before: Source
    after: str
    fixes: int

    def save(self) -> None:
        write_file(self.path, self.after)


def plan_repairs(folder: Path, game: str | None = None) -> list[Repair]:
    """The repairs for a mod's folder. Nothing is written."""
    repairs: dict[str, Repair] = {}
    for _ in range(_MAX_PASSES):
        unsaved = {file: repair.after.encode() for file, repair in repairs.items()}
        fixable: dict[str, list[Diagnostic]] = {}
        for found in check_unsaved(folder, game, unsaved).diagnostics:
            if found.edits and (file := resolve(found.edits[0].span.file)):
                fixable.setdefault(file, []).append(found)
        progressed = False
        for file, diagnostics in fixable.items():
            repair = repairs.get(file) or _untouched(folder, file)
            text, fixes = _apply(Source(file, repair.after), diagnostics)
            repairs[file] = repair._replace(after=text, fixes=repair.fixes + fixes)
            progressed = progressed or text.encode() != unsaved.get(file)
        if not progressed:
            break
    return [repairs[file] for file in sorted(repairs)]


def _untouched(folder: Path, file: str) -> Repair:
    source = Source.decode(file, only_file(folder, file).read(file, RIDER_BYTES))
    return Repair(folder / file, source, source.text, 0)


def _apply(source: Source, diagnostics: Iterable[Diagnostic]) -> tuple[str, int]:
    """The text with each repair that overlaps no earlier one, and how many those are."""

    def offsets(edit: Edit) -> tuple[int, int, str]:
        _, line, column, end_line, end_column = edit.span
        return source.offset(line, column), source.offset(end_line, end_column), edit.text

    pieces, at, fixes = [], 0, 0
    for edits in sorted(sorted(map(offsets, found.edits)) for found in diagnostics):
        if edits[0][0] < at:
            continue
        for start, end, text in edits:
            pieces += [source.text[at:start], text]
            at = end
        fixes += 1
    return "".join(pieces) + source.text[at:], fixes
