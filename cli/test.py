"""`skatemod test`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..reports.terminal import console, print_json, progress
from .options import (
    ForceOption,
    Format,
    FormatOption,
    GameOption,
    JobsOption,
    ModsArgument,
    StrictOption,
    WatchOption,
    finish,
    keep_watching,
    refresh_editors,
)

if TYPE_CHECKING:
    from ..testing.runner import Plan
    from ..testing.suite import Played

LCOV_FILE = "lcov.info"


@dataclass(frozen=True)
class _Outputs:
    """Where and how the results are reported."""

    format: Format
    junit: Path | None
    lcov: Path | None
    report: Path | None
    min_coverage: float
    force: bool
    strict: bool


def test(
    mods: ModsArgument = None,
    keyword: Annotated[
        str | None,
        typer.Option("-k", metavar="TEXT", help="Only tests with this in their name or file."),
    ] = None,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the results as JUnit XML.")
    ] = None,
    coverage: Annotated[
        bool,
        typer.Option("--coverage", help=f"Show which lines ran, and write {LCOV_FILE} in the mod."),
    ] = False,
    lcov: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the coverage here instead.")
    ] = None,
    min_coverage: Annotated[
        float | None,
        typer.Option(metavar="PERCENT", min=0, max=100, help="Fail if fewer lines ran."),
    ] = None,
    jobs: JobsOption = None,
    shard: Annotated[
        str | None, typer.Option(metavar="I/N", help="Run the I-th of N parts, for a CI matrix.")
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            help="The processor time for one test. Default: from skatemod.toml, else 120.",
        ),
    ] = None,
    strict: StrictOption = False,
    report: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a replay page for each failure.")
    ] = None,
    profile: Annotated[
        bool, typer.Option("--profile", help="Show which functions run the most instructions.")
    ] = False,
    watch: WatchOption = False,
    force: ForceOption = False,
    game: GameOption = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Run the Lua tests in each mod's tests folder."""
    from ..reports.run_files import recordings_for
    from ..sim.core.options import GameOptions
    from ..testing.runner import Plan

    mods = mods or [Path()]
    if coverage and lcov is None:
        lcov = (mods[0] if len(mods) == 1 and mods[0].is_dir() else Path()) / LCOV_FILE
    plan = Plan(
        mods=mods,
        keyword=keyword,
        shard=shard,
        jobs=jobs,
        game=game,
        timeout=timeout,
        options=GameOptions(coverage=lcov is not None or min_coverage is not None),
        recordings=recordings_for(report),
        profile=profile,
    )
    outputs = _Outputs(output, junit, lcov, report, min_coverage or 0, force, strict)
    if watch:
        written = [path for path in (junit, lcov, report) if path]
        keep_watching(mods, output, lambda: _run(plan, outputs), ignore=written)
    finish(_run(plan, outputs))


def _page(played: "Played", outputs: _Outputs) -> Path | None:
    from ..reports.run_files import write_page

    test = played.result
    if outputs.report is None or played.outcome is None:
        return None
    origin = f"{(test.mod / test.file).as_posix()}:{test.line}"
    return write_page(
        outputs.report, origin, test.name, test.message, played.outcome, outputs.force
    )


def _run(plan: "Plan", outputs: _Outputs) -> bool:
    from ..project.outputs import Output
    from ..reports.junit import JUNIT, junit
    from ..reports.text.coverage import LCOV, lcov
    from ..reports.text.tests import CasePrinter, print_summary
    from ..testing.runner import run_plan

    junit_file = outputs.junit and Output(outputs.junit, JUNIT, outputs.force)
    lcov_file = outputs.lcov and Output(outputs.lcov, LCOV, outputs.force)
    refresh_editors(plan.mods)
    out = console()
    if outputs.format is Format.JSON:
        with progress("Testing") as show:
            result = run_plan(plan, lambda played, done: (_page(played, outputs), show(done)))
    else:
        print_case = CasePrinter(out)
        result = run_plan(plan, lambda played, _: print_case(played.result, _page(played, outputs)))
    if junit_file:
        junit_file.write(junit(result))
    if lcov_file and result.coverage:
        lcov_file.write(lcov(result.coverage, lcov_file.path.parent))
    shortfall = None
    if result.coverage and result.coverage.percent < outputs.min_coverage:
        shortfall = f"coverage is below {outputs.min_coverage:g}%"
    if outputs.strict and result.warnings:
        shortfall = shortfall or "--strict allows none"
    ok = result.ok and not shortfall
    if outputs.format is Format.JSON:
        print_json(ok, result.to_json())
    else:
        print_summary(out, result, shortfall)
    return ok
