"""`skatemod explore`."""

from pathlib import Path
from typing import Annotated

import typer

from ..reports.terminal import print_json, progress
from .options import ForceOption, Format, FormatOption, GameOption, JobsOption, ModArgument, finish


def explore(
    mod: ModArgument = Path(),
    runs: Annotated[int, typer.Option(metavar="N", help="Games to play, each a short one.")] = 60,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed plays the same games.")] = 0,
    report: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a replay page for each finding.")
    ] = None,
    map: Annotated[
        str | None, typer.Option(metavar="MAP", help="Start every game on this map, as in `sim`.")
    ] = None,
    from_test: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Start each game where this test ends."),
    ] = None,
    keyword: Annotated[
        str | None, typer.Option("-k", metavar="TEXT", help="Which of that file's tests.")
    ] = None,
    jobs: JobsOption = None,
    force: ForceOption = False,
    game: GameOption = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Play a mod without a script, and write a failing test for each way to stop it."""
    from ..reports.run_files import recordings_for, write_page
    from ..reports.text.tests import print_exploration
    from ..testing.explorer.search import Explorer

    search = Explorer(mod, game, seed, recordings_for(report), map, from_test, keyword)
    with progress("Exploring") as show:
        result = search.run(runs, show, jobs)
    pages = {}
    for finding in result.findings:
        if report and (outcome := search.outcomes.get(finding.test)):
            title, message = Path(finding.test).stem, "\n".join([finding.message, *finding.steps])
            pages[finding.test] = write_page(report, str(mod), title, message, outcome, force)
    if output is Format.JSON:
        print_json(result.ok, result.to_json())
    else:
        print_exploration(result, pages)
    finish(result.ok)
