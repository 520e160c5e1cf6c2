"""`skatemod check`."""

import sys
from contextlib import suppress
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..base.errors import SkatemodError
from ..reports.terminal import count, json_text, plain, print_json
from .options import (
    ExitCode,
    GameOption,
    ModsArgument,
    StrictOption,
    keep_watching,
    refresh_editors,
)
from .streams import current_output


class CheckFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"
    SARIF = "sarif"


def check(
    mods: ModsArgument = None,
    strict: StrictOption = False,
    fix: Annotated[bool, typer.Option("--fix", help="Make the safe repairs, then check.")] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="Show what --fix would change, and write nothing.")
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Check again after every save, until Ctrl-C.")
    ] = False,
    output: Annotated[
        CheckFormat, typer.Option("--format", help="github prints workflow annotations.")
    ] = CheckFormat.TEXT,
    game: GameOption = None,
) -> None:
    """Report everything that the game would refuse, without running the mod.

    MOD can also be a folder of mods. `skatemod explain CODE` says more about a finding.
    """
    paths = mods or [Path()]
    run = partial(_check_once, paths, game, strict, output, fix, diff, watch)
    if watch and fix:
        raise SkatemodError("--watch does not go with --fix", "leave one of them out")
    if watch:
        keep_watching(paths, output, run)
    raise typer.Exit(run())


def _check_once(
    paths: list[Path],
    game: str | None,
    strict: bool,
    output: CheckFormat,
    fix: bool,
    diff: bool,
    watch: bool,
) -> ExitCode:
    from ..reports.check import data, text
    from ..validators.mods_folder import check_mods

    changes = _repair(paths, game, save=not diff) if fix or diff else []
    reports, failures = check_mods(paths, game)
    if watch:
        reports = [report.excusing_stale_entry() for report in reports]
    if not diff:
        refresh_editors([r.path for r in reports], [] if game else [r.game for r in reports])
    unchecked = list(dict.fromkeys(map(str, failures)))
    if not reports:
        raise failures[0] if len(unchecked) == 1 else SkatemodError("\n".join(unchecked))
    ok = all(report.ok(strict) for report in reports) and not unchecked
    if changes and output == CheckFormat.TEXT:
        print("\n".join(changes) + "\n")
    elif changes and output != CheckFormat.JSON:
        print("\n".join(map(data.log_line, changes)), file=sys.stderr)
    match output:
        case CheckFormat.TEXT:
            text.print_reports(reports, strict)
        case CheckFormat.JSON:
            repairs = {"diff" if diff else "fixed": changes} if fix or diff else {}
            error = {"error": "\n".join(unchecked)} if unchecked else {}
            print_json(ok, data.json_fields(reports, strict) | repairs | error)
        case CheckFormat.GITHUB:
            summaries = (data.log_line(text.summary(report, strict)) for report in reports)
            current_output().write_verbatim("".join(f"{x}\n" for x in data.github_lines(reports)))
            print("\n".join(summaries))
        case CheckFormat.SARIF:
            print(json_text(data.sarif(reports), indent=2))
    for reason in unchecked if output != CheckFormat.JSON else ():
        line = f"error: one mod was not checked: {plain(reason)}"
        print(line if output == CheckFormat.TEXT else data.log_line(line), file=sys.stderr)
    return ExitCode.CANNOT_RUN if unchecked else ExitCode.OK if ok else ExitCode.FAILED


def _repair(paths: list[Path], game: str | None, save: bool) -> list[str]:
    """Make the safe repairs and return a line on each. Without `save`, return their diff."""
    from ..reports.check.text import diff_lines
    from ..validators.fix import plan_repairs, save_repairs
    from ..validators.mods_folder import mods_at

    for path in paths:
        if path.is_file() and path.suffix.lower() == ".zip":
            raise SkatemodError(f"cannot repair {path} in place", "unpack it, and fix the folder")
    plans = {}
    for folder in (mod for path in paths for mod in mods_at(path) if mod.is_dir()):
        with suppress(SkatemodError, OSError):  # the check that follows reports it
            plans[folder] = plan_repairs(folder, game)
        if save:
            save_repairs(folder, plans.get(folder, []))
    repairs = [repair for plan in plans.values() for repair in plan]
    if not save:
        return [line for repair in repairs for line in diff_lines(repair)]
    return [f"Fixed {count(r.fixes, 'problem')} in {plain(r.path.as_posix())}" for r in repairs]
