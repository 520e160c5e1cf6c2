"""`skatemod sim`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ..reports.terminal import print_json, progress
from . import run_options as flags
from .options import (
    ForceOption,
    Format,
    FormatOption,
    GameOption,
    ModsArgument,
    StrictOption,
    WatchOption,
    finish,
    keep_watching,
    option,
    refresh_editors,
)

_TRIALS, _OUTPUT, _INSIDE = "Vehicle trials", "Output", "Inside the mod"


def sim(
    mods: ModsArgument = None,
    ticks: flags.TicksOption = None,
    press: flags.PressOption = None,
    click: flags.ClickOption = None,
    settings: flags.SetOption = None,
    change_map: flags.ChangeMapOption = None,
    reload: flags.ReloadOption = None,
    scenario: flags.ScenarioOption = None,
    keyword: flags.KeywordOption = None,
    recording: flags.RecordingOption = None,
    map: flags.MapOption = None,
    peers: flags.PeersOption = 1,
    fps: flags.FpsOption = 60,
    seed: flags.SeedOption = 0,
    engine: flags.EngineOption = "rapier",
    incline: Annotated[
        list[float] | None,
        flags.repeatable(
            "--incline", "DEGREES", "A slope to climb, instead of the project's.", _TRIALS
        ),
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
    profile: Annotated[
        bool,
        typer.Option(
            "--profile",
            help="Show which functions run the most instructions.",
            rich_help_panel=_INSIDE,
        ),
    ] = False,
    flame: Annotated[
        Path | None, option("--flame", "FILE.json", "Write the profile for speedscope.", _INSIDE)
    ] = None,
    trace: Annotated[
        list[str] | None,
        flags.repeatable("--trace", "[FILE:]EXPR", "Follow a Lua expression's value.", _INSIDE),
    ] = None,
    strict: StrictOption = False,
    watch: WatchOption = False,
    force: ForceOption = False,
    game: GameOption = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Run mods without the game, and put their vehicles through trials."""
    from ..reports.run_files import RunFiles, sound_json
    from ..reports.text.sim import print_simulation  # now, while the worker is still importing
    from ..sim.inspection import Profiler, Tracer, add_to_result
    from ..sim.run.request import RunRequest
    from ..sim.run.simulate import run_in_worker

    request = RunRequest(
        ticks=ticks,
        press=press or (),
        click=click or (),
        settings=settings or (),
        change_map=change_map or (),
        reload=reload or (),
        scenario=scenario,
        keyword=keyword,
        recording=recording,
        map=map,
        peers=peers,
        fps=fps,
        seed=seed,
        engine=engine,
        game=game,
    )
    paths = mods or [Path()]

    def run() -> bool:
        refresh_editors(paths)
        work = request.job(paths)
        tools = (*([Profiler()] if profile or flame else []), *([Tracer(trace)] if trace else []))
        files = RunFiles(report, replay, audio, force, flame)
        with files.recording(request.length) as recordings, progress("Simulating") as show:
            inclines = tuple(incline) if incline else None
            work = replace(
                work,
                trials=not (no_trials or recording),
                inclines=inclines,
                recordings=(*recordings, *tools),
            )
            if scenario:
                from ..testing.scenario import run_scenario

                result, recorded = run_scenario(work, scenario, keyword)
            else:
                result, recorded = run_in_worker(work, show)
        add_to_result(result, recorded)
        written = files.write(result, recorded)
        if output is Format.JSON:
            print_json(result.passes(strict), result.to_json() | sound_json(recorded))
        else:
            print_simulation(result, bool(press or click or scenario or recording), written, strict)
        return result.passes(strict)

    if watch:
        inputs = [p for p in (scenario, recording, map and Path(map)) if p and p.is_file()]
        outputs = [path for path in (report, replay, audio, flame) if path]
        keep_watching([*paths, *inputs], output, run, ignore=outputs)
    finish(run())
