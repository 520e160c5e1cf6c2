"""`skatemod import-kart`."""

from pathlib import Path
from typing import Annotated

import typer

from ..reports.terminal import console, print_json, progress
from .options import Format, FormatOption, finish


def import_kart(
    model: Annotated[
        Path,
        typer.Argument(
            metavar="MODEL", help="A GLB, glTF, FBX or OBJ, or a folder or ZIP of them."
        ),
    ],
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new mod's folder, or a vehicle mod to update.")
    ],
    api: Annotated[
        int | None,
        typer.Option(
            metavar="1|2",
            help="The mod's API; today's game needs 2. Default: the linked game's, else 1.",
        ),
    ] = None,
    length: Annotated[
        float | None, typer.Option(metavar="M", help="The vehicle's length in metres.")
    ] = None,
    up: Annotated[
        str | None, typer.Option(metavar="AXIS", help="The model's up axis, such as +Z.")
    ] = None,
    forward: Annotated[
        str | None, typer.Option(metavar="AXIS", help="Where the model faces, such as -X.")
    ] = None,
    wheel: Annotated[
        list[str] | None,
        typer.Option(metavar="NODE", help="A node that is or holds wheels; may be repeated."),
    ] = None,
    wheel_at: Annotated[
        list[str] | None,
        typer.Option(
            metavar="X,Y,Z,RADIUS,WIDTH",
            help="A wheel to cut out, in the model's units; may be repeated. "
            "Needs --up and --forward.",
        ),
    ] = None,
    pick: Annotated[
        str | None, typer.Option(metavar="FILE", help="Which model of a folder or ZIP to use.")
    ] = None,
    force: Annotated[
        bool,
        typer.Option(
            "--force", help="Replace files of yours that are in the way, never a mod's Lua."
        ),
    ] = False,
    output: FormatOption = Format.TEXT,
) -> None:
    """Turn a downloaded vehicle model into a mod that drives, with a preview picture."""
    from ..importers.kart import run
    from ..reports.text.import_kart import import_json, print_import

    with progress("Importing") as show:
        result = run.import_kart(
            model,
            folder,
            api=api,
            length=length,
            up=up,
            forward=forward,
            wheels=wheel or (),
            wheels_at=wheel_at or (),
            pick=pick,
            force=force,
            progress=show,
        )
    if output is Format.JSON:
        print_json(result.ok, import_json(result))
    else:
        print_import(console(), result, api_given=api is not None)
    finish(result.ok)
