"""`skatemod import-prop`."""

from pathlib import Path
from typing import Annotated

import typer

from ..reports.terminal import console, print_json
from .options import Format, FormatOption


def import_prop(
    model: Annotated[
        Path,
        typer.Argument(
            metavar="MODEL", help="A GLB, glTF, FBX or OBJ, or a folder or ZIP of them."
        ),
    ],
    mod: Annotated[Path, typer.Argument(metavar="MOD", help="The folder of a mod for API 2.")],
    name: Annotated[
        str | None, typer.Option(help="The prop's name. Default: after the model's file.")
    ] = None,
    size: Annotated[
        float | None, typer.Option(metavar="M", help="Its longest side, in metres.")
    ] = None,
    height: Annotated[
        float | None, typer.Option(metavar="M", help="Its height, in metres.")
    ] = None,
    up: Annotated[
        str | None, typer.Option(metavar="AXIS", help="The model's up axis, such as +Z.")
    ] = None,
    pick: Annotated[
        str | None, typer.Option(metavar="FILE", help="Which model of a folder or ZIP to use.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a prop of this name.")] = False,
    output: FormatOption = Format.TEXT,
) -> None:
    """Put a downloaded model into a mod as a ramp or an obstacle, with a collider and its Lua."""
    from ..importers.prop import run
    from ..reports.text.import_prop import print_prop, prop_json

    result = run.import_prop(
        model, mod, name=name, size=size, height=height, up=up, pick=pick, force=force
    )
    if output is Format.JSON:
        print_json(True, prop_json(result))
    else:
        print_prop(console(), result)
