"""Line coverage, as a table and as LCOV."""

import os
import re
from itertools import groupby
from pathlib import Path

from rich.console import Console
from rich.text import Text

from ...project.outputs import OutputKind
from ...testing.results import Coverage, FileCoverage
from ..terminal import plain

_RANGES_SHOWN = 20


def _missed_ranges(file: FileCoverage) -> str:
    """The ranges of lines that did not run. A range continues over lines without code."""
    ranges = []
    for ran, group in groupby(sorted(file.hits), key=lambda line: file.hits[line] > 0):
        first, *rest = group
        if not ran:
            ranges.append(f"{first}-{rest[-1]}" if rest else str(first))
    return ", ".join(ranges[:_RANGES_SHOWN]) + (", ..." if len(ranges) > _RANGES_SHOWN else "")


def _share(covered: int, lines: int) -> str:
    """A percentage, rounded down so that 100% means every line."""
    return f"{1000 * covered // max(lines, 1) / 10:.1f}%"


def print_coverage(out: Console, coverage: Coverage) -> None:
    share = _share(coverage.covered, coverage.lines)
    title = f"Coverage: {share}, {coverage.covered:,} of {coverage.lines:,} lines"
    out.print(Text(title, style="bold"))
    several_mods = len({file.mod for file in coverage.files}) > 1
    names = [plain((f.mod / f.file).as_posix() if several_mods else f.file) for f in coverage.files]
    for name, file in zip(names, coverage.files, strict=True):
        missed = f"  not run: {_missed_ranges(file)}" if file.missed else ""
        share = _share(file.covered, len(file.hits))
        out.print(f"  {name:<{max(map(len, names))}}  {share:>6}{missed}")


def _is_our_lcov(path: Path) -> bool:
    """LCOV has no place for a mark, but other tools write more kinds of line than we do."""
    with path.open("rb") as stream:
        return all(re.fullmatch(rb"(TN:|(SF|DA|LF|LH):.+|end_of_record)\s*", row) for row in stream)


LCOV = OutputKind("coverage file", _is_our_lcov)


def lcov(coverage: Coverage, folder: Path) -> str:
    """The text of an LCOV file that is to lie in `folder`, from where its paths count."""
    rows = []
    for file in coverage.files:
        path = (file.mod / file.file).resolve()
        if path.drive == folder.resolve().drive:
            path = Path(os.path.relpath(path, folder.resolve()))
        rows += ["TN:", f"SF:{plain(path.as_posix())}"]
        rows += [f"DA:{line},{hits}" for line, hits in sorted(file.hits.items())]
        rows += [f"LF:{len(file.hits)}", f"LH:{file.covered}", "end_of_record"]
    return "".join(row + "\n" for row in rows)
