"""`skatemod pack`."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Format, FormatOption, GameOption, StrictOption, finish


def pack(
    mod: Annotated[Path, typer.Argument(metavar="MOD", help="A mod folder.")] = Path(),
    file: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The ZIP, or a folder for it. Default: dist/ID.zip in the mod.",
        ),
    ] = None,
    strict: StrictOption = False,
    game: GameOption = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Check a mod, then write the ZIP that players put into their mods folder."""
    from ..reports.text import release as report
    from ..validators.release.run import CheckFailed, pack_mod

    try:
        release = pack_mod(mod, file, game=game, strict=strict)
    except CheckFailed as failed:
        if output is Format.JSON:
            report.print_refused_json(failed.report, strict)
        else:
            report.print_refused(failed.report, strict, "packed")
        finish(False)
    (report.print_release_json if output is Format.JSON else report.print_packed)(release, strict)
