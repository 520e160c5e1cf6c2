"""`skatemod new`."""

from pathlib import Path
from typing import Annotated

import typer

from ..reports.new import print_new_mod
from ..reports.terminal import print_json
from ..templates.scaffold import DEFAULT_TEMPLATE, create_mod, template_names
from .options import Format, FormatOption


def new(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The new mod's folder, which also names it.")
    ],
    template: Annotated[
        str, typer.Option(metavar="NAME", help=f"One of {', '.join(template_names())}.")
    ] = DEFAULT_TEMPLATE,
    output: FormatOption = Format.TEXT,
) -> None:
    """Write a working mod, with tests, to start from. Nothing is ever overwritten."""
    mod = create_mod(folder, template)
    if output is Format.JSON:
        print_json(True, {"template": template, "id": mod.id, "name": mod.name, "files": mod.files})
    else:
        print_new_mod(mod, folder, template)
