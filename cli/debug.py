"""`skatemod debug`."""

from pathlib import Path
from typing import Annotated

from . import run_options as flags
from .options import GameOption, ModArgument, finish


def debug(
    mod: ModArgument = Path(),
    breakpoints: Annotated[
        list[str] | None,
        flags.repeatable(
            "--break",
            "FILE:LINE",
            "Stop there, at a function or at 'tick N'; 'if CONDITION' may follow. "
            "Default: at the first line.",
            "Options",
        ),
    ] = None,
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
    game: GameOption = None,
) -> None:
    """Step through a mod's Lua, forwards and backwards. Type `help` at the prompt."""
    from ..live.debug.debugger import Debugger
    from ..live.debug.terminal import Prompt, say
    from ..reports.text.sim import print_simulation
    from ..sim.run.request import RunRequest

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
    with Debugger(mod, request, say) as debugger:
        result = Prompt(debugger).run(breakpoints or ())
    if result:
        print_simulation(result, bool(press or click or scenario or recording), ())
    finish(result is None or result.ok)
