"""Diagnostics for a person: where, what was found, and what to do next."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from ...game.codes import Diagnostic, Severity
from ...validators.check import CheckReport
from ..terminal import console, count, plain

if TYPE_CHECKING:
    from ...validators.fix import Repair

Line = list[tuple[str, str]]
"""Pieces of text, each with its style."""
_COLOURS = {Severity.ERROR: "bold red", Severity.WARNING: "bold yellow", Severity.NOTE: "bold cyan"}
_MARGIN = "blue"
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def print_reports(reports: Sequence[CheckReport], strict: bool = False) -> None:
    lines = [line for report in reports for line in _report_lines(report, strict, len(reports) > 1)]
    if len(reports) > 1:
        failed = sum(not report.ok(strict) for report in reports)
        lines.append([(f"{count(len(reports), 'mod')} checked, {failed} failed", "bold")])
    print_lines(lines)


def print_lines(lines: Iterable[Line]) -> None:
    # rich takes a while to import, and adds nothing where there is no terminal.
    if not sys.stdout.isatty():
        print("\n".join("".join(text for text, _ in line) for line in lines))
        return
    from rich.text import Text

    console().print(Text("\n").join(Text.assemble(*line) for line in lines))


def summary(report: CheckReport, strict: bool) -> str:
    counts = [count(n, severity) for severity in Severity if (n := report.count(severity))]
    if report.suppressed:
        errors = sum(found.severity == Severity.ERROR for found in report.suppressed)
        among = f" ({count(errors, 'error')})" if errors else ""
        counts.append(f"{len(report.suppressed)} suppressed{among}")
    verdict = "passes" if report.ok(strict) else "fails"
    name = plain(str(report.path) if report.path.name else report.path.resolve().name)
    return f"{name} {verdict} for the {report.game} build: {', '.join(counts) or 'no problems'}"


def _report_lines(report: CheckReport, strict: bool, several: bool) -> Iterator[Line]:
    prefix = f"{report.path.as_posix()}/" if several else ""
    for found in report.diagnostics:
        yield from _diagnostic_lines(found, prefix)
        yield []
    yield from ([(line, "")] for line in _build_lines(report))
    yield [(summary(report, strict), "bold green" if report.ok(strict) else "bold red")]
    fixable = sum(bool(found.edits) for found in report.diagnostics)
    if fixable and report.path.is_dir():
        yield [(f"{fixable} can be repaired with --fix (preview with --diff)", "")]
    if several and report.diagnostics:
        yield []


def _build_lines(report: "CheckReport") -> Iterator[str]:
    """Where the mod runs, and the first line that keeps it from each other build."""
    if not (working := [name for name, runs in report.builds.items() if runs]):
        return
    yield f"Runs on {', '.join(working)}."
    for name in report.builds:
        if errors := report.errors_only_on(name):
            more = f" (and {len(errors) - 1} more; see --game {name})" if len(errors) > 1 else ""
            yield plain(f"Not on {name}: {errors[0].span}: {errors[0].message}{more}")


def _diagnostic_lines(found: Diagnostic, prefix: str) -> Iterator[Line]:
    colour = _COLOURS[found.severity]
    margin = " " * len(str(found.line))
    yield [(f"{found.severity}[{found.code}]", colour), (f": {plain(found.message)}", "bold")]
    yield [(f"{margin}--> ", _MARGIN), (plain(f"{prefix}{found.span}"), "")]
    if found.excerpt:
        before, marked, after = (plain(part.replace("\t", "    ")) for part in found.excerpt)
        yield [(f"{margin} |", _MARGIN)]
        yield [(f"{found.line} | ", _MARGIN), (before + marked + after, "")]
        carets = " " * _width(before) + "^" * max(1, _width(marked))
        yield [(f"{margin} | ", _MARGIN), (carets, colour)]
    if found.call:
        call = plain(f"it is passed to the call at {prefix}{found.call}")
        yield [(f"{margin} = ", _MARGIN), ("note: ", "bold"), (call, "")]
    if found.help:
        yield [(f"{margin} = ", _MARGIN), ("help: ", "bold"), (plain(found.help), "")]


def _width(text: str) -> int:
    """In terminal cells."""
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def diff_lines(repair: "Repair") -> Iterator[str]:
    from difflib import unified_diff

    name = plain(repair.path.as_posix())
    if repair.before.saved_as:
        yield f"{name}: to be saved as plain UTF-8, not {repair.before.saved_as}"
    before, after = _LINE.findall(repair.before.text), _LINE.findall(repair.after)
    for line in unified_diff(before, after, name, name):
        yield "\t".join(map(plain, line.rstrip("\r\n").split("\t")))
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"
