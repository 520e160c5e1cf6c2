"""`skatemod tune`."""

from pathlib import Path
from typing import Annotated

import typer

from ..game.errors import Refusal
from ..reports.terminal import console, plain, print_json, progress
from .options import Format, FormatOption, GameOption, ModArgument, finish

_CHECK_FIRST = "the mod has to work before it can be tuned; `skatemod check` lists its problems"


def tune(
    mod: ModArgument = Path(),
    incline: Annotated[
        list[float] | None,
        typer.Option(
            metavar="DEGREES",
            help="A slope to climb; may be repeated. Default: those in skatemod.toml, "
            "else 20, 30 and 40.",
        ),
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Save the new values.")] = False,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Picks another search.")] = 0,
    game: GameOption = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Find handling and collider values with which a vehicle climbs and stays upright."""
    from ..importers.tuning.mod import require_folder, tune_mod, write_tunings
    from ..project.mod import open_mod
    from ..reports.text.tune import print_tunings, tuning_json
    from ..sim.lua.worker import ModStuck

    try:
        package = open_mod(mod, game)
        if write:
            require_folder(package)
        with progress("Tuning") as show:
            tunings = tune_mod(package, incline or None, seed, show)
    except (Refusal, ModStuck) as fault:
        if output is Format.JSON:
            print_json(False, {"error": str(fault), "vehicles": []})
        else:
            console(stderr=True).print(f"error: {plain(str(fault))}\n help: {_CHECK_FIRST}")
        finish(False)
    if write:
        write_tunings(package, tunings)
    ok = all(tuning.ok for tuning in tunings)
    if output is Format.JSON:
        vehicles = [tuning_json(tuning, write) for tuning in tunings]
        print_json(ok, {"game": package.build.name, "vehicles": vehicles})
    else:
        print_tunings(console(), tunings, write)
    finish(ok)
