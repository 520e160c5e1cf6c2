"""`skatemod new`."""

from pathlib import Path
from typing import Annotated

import typer

from ..reports.terminal import print_json
from ..reports.text.new import print_new_mod
from ..templates.scaffold import DEFAULT_TEMPLATE, create_mod, template_names
from ..templates.source import lines_to_fill_in
from .options import Format, FormatOption


def new(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The new mod's folder, which also names it.")
    ],
    template: Annotated[
        str, typer.Option(metavar="NAME", help=f"One of {', '.join(template_names())}.")
    ] = DEFAULT_TEMPLATE,
    source: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="Where the mod's CI installs skatemod from. "
            "Default: the git URL and commit that this skatemod was installed from.",
        ),
    ] = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Write a working mod, with tests, to start from. Nothing is ever overwritten."""
    mod = create_mod(folder, template, source)
    if output is Format.JSON:
        fields = {"template": template, "id": mod.id, "name": mod.name, "files": mod.files}
        blanks = [
            {"file": file.relative_to(folder).as_posix(), "line": line}
            for file, line in lines_to_fill_in(folder)
        ]
        print_json(True, fields | {"fill_in": blanks})
    else:
        print_new_mod(mod, folder, template)
