"""Safe repairs. Each changes only the characters at fault, so the file's formatting stays."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..base.source import Edit, Source
from ..game.codes import Diagnostic
from ..game.limits import RIDER_BYTES
from ..game.package.folder import only_file
from ..game.paths import resolve
from ..project.writing import write_files
from .check import check_unsaved

# One repair can uncover the next, as with a number in curly quotes.
_MAX_PASSES = 25


class Repair(NamedTuple):
    """A file of a mod, before and after a number of `fixes`."""

    path: Path
    saved: bytes
    """The file as it was read."""
    before: Source
    after: str
    fixes: int


def plan_repairs(folder: Path, game: str | None = None) -> list[Repair]:
    """The repairs for a mod's folder. Nothing is written."""
    repairs: dict[str, Repair] = {}
    for _ in range(_MAX_PASSES):
        unsaved = {
            file: repair.after.encode() if repair.fixes else repair.saved
            for file, repair in repairs.items()
        }
        fixable: dict[str, list[Diagnostic]] = {}
        for found in check_unsaved(folder, game, unsaved).diagnostics:
            if found.edits and (file := resolve(found.edits[0].span.file)):
                fixable.setdefault(file, []).append(found)
        progressed = False
        for file, diagnostics in fixable.items():
            if file not in repairs:
                # Edits are applied only to text that they were found in, so it is checked again.
                repairs[file], progressed = _untouched(folder, file), True
                continue
            repair = repairs[file]
            text, fixes = _apply(Source(file, repair.after), diagnostics)
            repairs[file] = repair._replace(after=text, fixes=repair.fixes + fixes)
            progressed = progressed or text.encode() != unsaved[file]
        if not progressed:
            break
    return [repairs[file] for file in sorted(repairs) if repairs[file].fixes]


def save_repairs(folder: Path, repairs: Sequence[Repair]) -> None:
    """Save a mod's repairs together, unless one of the files has been edited since."""
    files = {repair.before.file: repair.after.encode() for repair in repairs}
    write_files(folder, files, {repair.before.file: repair.saved for repair in repairs})


def _untouched(folder: Path, file: str) -> Repair:
    saved = only_file(folder, file).read(file, RIDER_BYTES)
    source = Source.decode(file, saved)
    return Repair(folder / file, saved, source, source.text, 0)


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
