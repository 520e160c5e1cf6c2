"""`skatemod port`."""

from pathlib import Path
from typing import Annotated

import typer

from ..reports.terminal import console, print_json, progress
from .options import Format, FormatOption, finish


def port(
    mod: Annotated[Path, typer.Argument(metavar="MOD", help="An API 1 mod's folder or ZIP.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder for the result.")],
    game: Annotated[
        str | None,
        typer.Option(metavar="BUILD", help="The API 1 build that it is for. Default: as in check."),
    ] = None,
    no_rider: Annotated[
        bool, typer.Option("--no-rider", help="Seat no figure in its vehicles.")
    ] = False,
    no_trials: Annotated[
        bool, typer.Option("--no-trials", help="Do not compare the vehicle trials.")
    ] = False,
    output: FormatOption = Format.TEXT,
) -> None:
    """Turn an API 1 mod into one for today's game, with its own Lua unchanged."""
    from ..importers.port.run import port_mod
    from ..reports.text.port import port_json, print_port

    with progress("Porting") as show:
        result = port_mod(
            mod, folder, game=game, rider=not no_rider, trials=not no_trials, progress=show
        )
    if output is Format.JSON:
        print_json(result.ok, port_json(result))
    else:
        print_port(console(), result)
    finish(result.ok)
