"""`skatemod build`."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Format, FormatOption, finish


def build(
    mod: Annotated[Path, typer.Argument(metavar="MOD", help="A mod folder.")] = Path(),
    force: Annotated[
        bool, typer.Option("--force", help="Replace a hand-edited entry file, keeping a copy.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit with 1 if it is not up to date.")
    ] = False,
    output: FormatOption = Format.TEXT,
) -> None:
    """Join the modules under src/ into the one Lua file that the game loads."""
    from ..base.errors import SkatemodError
    from ..game.errors import Refusal
    from ..project.build import build_mod
    from ..project.editor import add_modules_to_editor
    from ..project.mod import open_mod
    from ..reports.text.build import print_build, print_build_json

    try:
        result = build_mod(open_mod(mod), force=force, write=not check)
    except Refusal as refusal:
        raise SkatemodError(refusal.text, refusal.help) from refusal
    if result.written:
        add_modules_to_editor(mod)
    (print_build_json if output is Format.JSON else print_build)(result)
    finish(not result.problems)
