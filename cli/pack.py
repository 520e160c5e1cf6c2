"""`skatemod pack`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from .options import ForceOption, Format, FormatOption, GameOption, StrictOption, finish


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
    force: ForceOption = False,
    game: GameOption = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Check a mod, then write the ZIP that players put into their mods folder."""
    from ..reports.text.release import print_release
    from ..validators.release.run import pack_mod

    release = partial(pack_mod, mod, file, game=game, strict=strict, force=force)
    finish(print_release(release, "packed", strict, output is Format.JSON))
