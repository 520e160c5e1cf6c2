"""`skatemod sim`."""

from pathlib import Path
from typing import Annotated

import typer

from ..base.errors import SkatemodError
from ..reports.terminal import print_json, progress
from ..sim.core.options import DEFAULT_TICKS, GameOptions
from .options import ForceOption, Format, FormatOption, GameOption, ModsArgument, finish, option

_INPUT, _WORLD, _TRIALS, _OUTPUT = "Input", "The game", "Vehicle trials", "Output"


def _repeatable(flag: str, metavar: str, text: str, panel: str = _INPUT) -> object:
    return option(flag, metavar, f"{text} Repeatable.", panel)


def sim(
    mods: ModsArgument = None,
    ticks: Annotated[
        int | None,
        typer.Option(metavar="N", help=f"Fixed ticks; 60 make a second. Default: {DEFAULT_TICKS}."),
    ] = None,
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
    scenario: Annotated[
        Path | None,
        option("--scenario", "FILE", "Play a Lua test script instead of staged input.", _INPUT),
    ] = None,
    keyword: Annotated[
        str | None, option("-k", "TEXT", "Which of the scenario's tests.", _INPUT)
    ] = None,
    map: Annotated[
        str,
        option(
            "--map",
            "MAP",
            "flat, raised, void, ramp:DEGREES, park, a mesh or a heightmap.",
            _WORLD,
        ),
    ] = "flat",
    peers: Annotated[int, option("--peers", "N", "Players, each with the mods.", _WORLD)] = 1,
    fps: Annotated[float, option("--fps", "N", "Rendered frames per second.", _WORLD)] = 60,
    seed: Annotated[int, option("--seed", "N", "Seed for math.random.", _WORLD)] = 0,
    engine: Annotated[
        str, option("--engine", "rapier|bullet", "Physics engine.", _WORLD)
    ] = "rapier",
    incline: Annotated[
        list[float] | None,
        _repeatable("--incline", "DEGREES", "A slope to climb, instead of the project's.", _TRIALS),
    ] = None,
    no_trials: Annotated[
        bool, typer.Option("--no-trials", help="Leave the trials out.", rich_help_panel=_TRIALS)
    ] = False,
    report: Annotated[
        Path | None,
        option("--report", "FILE.html", "Write a page with a 3D replay and plots.", _OUTPUT),
    ] = None,
    replay: Annotated[
        Path | None, option("--replay", "FILE.glb", "Write the run as an animated GLB.", _OUTPUT)
    ] = None,
    audio: Annotated[
        Path | None, option("--audio", "FILE.wav", "Write what the player would hear.", _OUTPUT)
    ] = None,
    force: ForceOption = False,
    game: GameOption = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Run mods without the game, and put their vehicles through trials."""
    from ..reports.run_files import RunFiles, sound_json
    from ..sim.run.job import SimJob
    from ..sim.run.simulate import run_in_worker
    from ..sim.run.timeline import Timeline, split_settings

    saved, live = split_settings(settings or [])
    if scenario and (ticks is not None or press or click or live or change_map or reload):
        raise SkatemodError(
            "a scenario stages its own input and decides how long the run is",
            "leave out --ticks, --press, --click, --change-map, --reload and --set with @TICK",
        )
    if keyword is not None and not scenario:
        raise SkatemodError("-k chooses among a scenario's tests", "add --scenario FILE")
    ticks = DEFAULT_TICKS if ticks is None else ticks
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
    files = RunFiles(report, replay, audio, force)
    with files.recording(ticks) as recordings, progress("Simulating") as show:
        paths = tuple(mods or [Path()])
        work = SimJob(paths, timeline, game, options, not no_trials, inclines, recordings)
        if scenario:
            from ..testing.scenario import run_scenario

            result, recorded = run_scenario(work, scenario, keyword)
        else:
            result, recorded = run_in_worker(work, show)
    written = files.write(result, recorded)
    if output is Format.JSON:
        print_json(result.ok, result.to_json() | sound_json(recorded))
    else:
        from ..reports.text.sim import print_simulation

        print_simulation(result, bool(press or click or scenario), written)
    finish(result.ok)
