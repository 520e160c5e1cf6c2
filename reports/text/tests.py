"""The results of `test` and `explore`, for the terminal."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.console import Console
from rich.text import Text

from ...game.builds import TICKS_PER_SECOND
from ...testing.explorer.findings import Exploration
from ...testing.results import CaseResult, SuiteResult
from ..terminal import console, count, plain
from .coverage import print_coverage
from .inspection import print_profile
from .sim import print_problem

_WARNINGS_SHOWN = 10


def print_indented(out: Console, text: str, indent: int) -> None:
    for line in text.split("\n"):
        out.print(" " * indent + plain(line.expandtabs(4)))


def print_approximated(out: Console, texts: Sequence[str]) -> None:
    if texts:
        out.print(Text("Approximated", style="bold"))
    for text in texts:
        out.print("  " + plain(text))


class CasePrinter:
    """Prints each test's result as it arrives, under the name of its file."""

    def __init__(self, out: Console) -> None:
        self._out = out
        self._heading = ""

    def __call__(self, test: CaseResult, page: Path | None) -> None:
        out, heading = self._out, (test.mod / test.file).as_posix()
        if heading != self._heading:
            self._heading = heading
            out.print(Text(plain(heading), style="bold"))
        mark = ("skip", "yellow") if test.skipped else ("ok  ", "green")
        out.print(
            Text.assemble("  ", mark if test.ok else ("FAIL", "bold red"), " ", plain(test.name))
        )
        printed = [f"print: {line}" for line in test.output]
        for text in filter(None, [test.message, *printed, page and f"replay: {page}"]):
            print_indented(out, text, 7)


def print_summary(out: Console, result: SuiteResult, shortfall: str | None) -> None:
    """Print the totals. `shortfall` is why the run fails although its tests may pass."""
    print_approximated(out, result.approximated)
    for warning in result.warnings[:_WARNINGS_SHOWN]:
        print_problem(out, (f"warning[{warning['code']}]", "bold yellow"), warning)
    for note in result.notes:
        out.print(Text.assemble(("note", "bold yellow"), ": ", plain(note)))
    if result.coverage is not None:
        print_coverage(out, result.coverage)
    if result.profile is not None:
        print_profile(out, result.profile)
    failed = sum(not test.ok for test in result.tests)
    skipped = sum(test.skipped for test in result.tests)
    parts = [
        f"{len(result.tests) - failed - skipped} of {count(len(result.tests), 'test')} passed",
        failed and f"{failed} failed",
        skipped and f"{skipped} skipped",
        result.warnings and count(len(result.warnings), "warning"),
        shortfall,
    ]
    word = ("OK", "bold green") if result.ok and not shortfall else ("FAILED", "bold red")
    out.print(Text.assemble(word, ": ", ", ".join(str(part) for part in parts if part)))


def print_exploration(result: Exploration, pages: Mapping[str, Path]) -> None:
    """Print what `explore` found. `pages` are the replays, by the finding's test."""
    out = console()
    minutes = result.ticks / TICKS_PER_SECOND / 60
    played = f"{count(result.runs, 'run')} with seed {result.seed}: {minutes:.1f} minutes of play"
    out.print(Text(played, style="bold"))
    more = f"; a larger --runs tries the other {result.untried:,}" if result.untried else ""
    out.print(f"  {count(result.combinations, 'combination')} tried in turn{more}")
    print_approximated(out, result.approximated)
    print_coverage(out, result.coverage)
    for finding in result.findings:
        print_problem(out, ("error", "bold red"), finding.error)
        out.print(Text.assemble("  ", ("test:", "cyan"), " ", plain(finding.test)))
        for step in finding.steps:
            print_indented(out, step, 4)
        if page := pages.get(finding.test):
            out.print(Text.assemble("  ", ("replay:", "cyan"), " ", plain(str(page))))
    if result.ok:
        out.print(Text.assemble(("OK", "bold green"), ": nothing that was tried stops the mod"))
    else:
        found = count(len(result.findings), "finding")
        out.print(Text.assemble(("FAILED", "bold red"), f": {found}, each with a test that fails"))
