"""`skatemod build`."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..base.errors import SkatemodError
from ..game.errors import Refusal
from .options import Format, FormatOption, WatchOption, finish, keep_watching, refresh_editors


def build(
    mod: Annotated[Path, typer.Argument(metavar="MOD", help="A mod folder.")] = Path(),
    force: Annotated[
        bool, typer.Option("--force", help="Replace a hand-edited entry file, keeping a copy.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit with 1 if it is not up to date.")
    ] = False,
    watch: WatchOption = False,
    output: FormatOption = Format.TEXT,
) -> None:
    """Join the modules under src/ into the one Lua file that the game loads."""
    run = partial(_build_once, mod, force, check, output)
    if watch and force:
        raise SkatemodError("--watch does not go with --force", "force one build, then watch")
    if watch:
        from ..project.mod import open_mod

        entry = []
        with suppress(Refusal, SkatemodError):  # the first build reports it
            entry = [] if check else [mod / open_mod(mod).manifest.entry]
        keep_watching([mod], output, run, ignore=entry)
    finish(run())


def _build_once(mod: Path, force: bool, check: bool, output: Format) -> bool:
    from ..project.build import build_mod
    from ..project.mod import open_mod
    from ..reports.text.build import print_build, print_build_json

    try:
        result = build_mod(open_mod(mod), force=force, write=not check)
    except Refusal as refusal:
        raise SkatemodError(refusal.text, refusal.help) from refusal
    if not check:
        refresh_editors([mod], thoroughly=True)
    (print_build_json if output is Format.JSON else print_build)(result)
    return not result.problems
