"""`skatemod install`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from .options import (
    Format,
    FormatOption,
    GameOption,
    ModArgument,
    StrictOption,
    finish,
    keep_watching,
)


def install(
    mod: ModArgument = Path(),
    to: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The game's mods folder. Default: SKATE3_MODS, else the linked game's.",
        ),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Install again after every save, until Ctrl-C.")
    ] = False,
    strict: StrictOption = False,
    game: GameOption = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Check a mod, then copy it into the game's mods folder. A running game reloads it."""
    from ..project.release.mods_folder import ModsFolder
    from ..reports.text.release import print_release
    from ..validators.release.run import install_mod

    release = partial(install_mod, mod, ModsFolder(to).path, game=game, strict=strict)
    run = partial(print_release, release, "installed", strict, output is Format.JSON)
    if watch:
        keep_watching([mod], output, run)
    finish(run())
