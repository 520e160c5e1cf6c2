"""`skatemod sim`"""

from pathlib import Path
from typing import Annotated

import typer

from ..game.errors import SkatemodError
from ..reports.terminal import print_json, progress
from .options import Format, FormatOption, GameOption, ModsArgument, finish

_INPUT, _WORLD, _TRIALS = "Input", "The game", "Vehicle trials"


def _repeatable(flag: str, metavar: str, text: str, panel: str = _INPUT) -> object:
    return typer.Option(flag, metavar=metavar, help=f"{text} Repeatable.", rich_help_panel=panel)


def _world(flag: str, metavar: str, text: str) -> object:
    return typer.Option(flag, metavar=metavar, help=text, rich_help_panel=_WORLD)


def sim(
    mods: ModsArgument = None,
    ticks: Annotated[int, typer.Option(metavar="N", help="Fixed ticks; 60 make a second.")] = 600,
    press: Annotated[
        list[str] | None,
        _repeatable(
            "--press",
            "KEY@TICK[-TICK]",
            "Hold a key or a pad input: F10@5, KeyW@200-600, PadLeftX=0.5@10-70.",
        ),
    ] = None,
    click: Annotated[
        list[str] | None,
        _repeatable("--click", "MENU/ITEM@TICK", "Choose an item of a mod's menu."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        _repeatable("--set", "KEY=VALUE[@TICK]", "Change a setting, before loading or at a tick."),
    ] = None,
    change_map: Annotated[
        list[str] | None, _repeatable("--change-map", "MAP@TICK", "Load another map.")
    ] = None,
    reload: Annotated[
        list[int] | None,
        _repeatable("--reload", "TICK", "Restart the mods, as saving a file does."),
    ] = None,
    map: Annotated[
        str,
        _world("--map", "MAP", "flat, raised, ramp:DEGREES, park, or a mesh or heightmap file."),
    ] = "flat",
    peers: Annotated[int, _world("--peers", "N", "Players in all, each running the mods.")] = 1,
    fps: Annotated[float, _world("--fps", "N", "Rendered frames per second.")] = 60,
    seed: Annotated[int, _world("--seed", "N", "Seed for math.random.")] = 0,
    engine: Annotated[str, _world("--engine", "rapier|bullet", "The physics engine.")] = "rapier",
    incline: Annotated[
        list[float] | None,
        _repeatable("--incline", "DEGREES", "A slope to climb, instead of the project's.", _TRIALS),
    ] = None,
    no_trials: Annotated[
        bool, typer.Option("--no-trials", help="Leave the trials out.", rich_help_panel=_TRIALS)
    ] = False,
    game: GameOption = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Run mods without the game, and put their vehicles through trials."""
    from ..sim.job import SimJob
    from ..sim.options import GameOptions
    from ..sim.run import run_in_worker
    from ..sim.timeline import Timeline

    saved, live = _split_settings(settings or [])
    timeline = Timeline(
        ticks,
        press=press or (),
        click=click or (),
        change_setting=live,
        change_map=change_map or (),
        reload=reload or (),
    )
    options = GameOptions(map=map, fps=fps, seed=seed, peers=peers, engine=engine, settings=saved)
    inclines = tuple(incline) if incline else None
    work = SimJob(tuple(mods or [Path()]), timeline, game, options, not no_trials, inclines)
    with progress("Simulating") as show:
        result, _ = run_in_worker(work, show)
    if output is Format.JSON:
        print_json(result.ok, result.to_json())
    else:
        from ..reports.sim_text import print_simulation

        print_simulation(result, had_input=bool(press or click))
    finish(result.ok)


def _split_settings(changes: list[str]) -> tuple[dict[str, str], list[str]]:
    """The values that are saved before loading, and the changes that name a tick."""
    from ..sim.timeline import split_tick

    saved: dict[str, str] = {}
    live: list[str] = []
    for change in changes:
        key, equals, value = change.partition("=")
        if not equals:
            raise SkatemodError(f"cannot read the setting {change!r}", "write --set KEY=VALUE")
        if split_tick(change)[1] is None:
            saved[key.strip()] = value
        else:
            live.append(change)
    return saved, live
