"""What `explore` found, for the terminal."""

from collections.abc import Mapping
from pathlib import Path

from rich.text import Text

from ...game.builds import TICKS_PER_SECOND
from ...testing.explorer.findings import Exploration
from ..terminal import console, count, plain
from .coverage import print_coverage
from .sim import print_problem
from .tests import print_approximated, print_indented


def print_exploration(result: Exploration, pages: Mapping[str, Path]) -> None:
    """`pages` are the replays, by the finding's test."""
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
