"""`skatemod link`."""

from pathlib import Path
from typing import Annotated

import typer

from ..base.errors import SkatemodError
from ..reports.terminal import plain, print_json
from .options import Format, FormatOption


def link(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="The game's folder, or its checkout.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Forget the linked game.")] = False,
    output: FormatOption = Format.TEXT,
) -> None:
    """Remember where the game is, for install, record, import-kart and --map game:NAME."""
    from ..game.installation import find_game
    from ..project.user_settings import GAME_VARIABLE, path_in_variable, set_linked_game
    from ..reports.text.doctor import game_json, game_lines

    if (folder is None) != remove:
        raise SkatemodError("link takes either a folder or --remove", "see `skatemod link --help`")
    game = find_game(folder.expanduser()) if folder else None
    was_linked = set_linked_game(game)
    if output is Format.JSON:
        return print_json(True, {"game": game_json(game)})
    if game:
        lines = ["Linked.", *game_lines(game)]
    else:
        lines = ["The game is no longer linked." if was_linked else "No game was linked."]
    if override := path_in_variable(GAME_VARIABLE):
        lines.append(f"note: {GAME_VARIABLE} is set, so commands use {override}")
    return print("\n".join(map(plain, lines)))
