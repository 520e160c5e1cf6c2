"""The options for a run's input and its game, which `sim` and `debug` share."""

from pathlib import Path
from typing import Annotated

import typer

from ..sim.core.options import DEFAULT_TICKS
from .options import option

_INPUT, _WORLD = "Input", "The game"


def repeatable(flag: str, metavar: str, text: str, panel: str = _INPUT) -> object:
    return option(flag, metavar, f"{text} Repeatable.", panel)


TicksOption = Annotated[
    int | None,
    typer.Option(metavar="N", help=f"Fixed ticks; 60 make a second. Default: {DEFAULT_TICKS}."),
]
PressOption = Annotated[
    list[str] | None,
    repeatable(
        "--press",
        "KEY@TICK[-TICK]",
        "Hold a key or a pad input: F10@5, KeyW@200-600, PadLeftX=0.5@10-70.",
    ),
]
ClickOption = Annotated[
    list[str] | None,
    repeatable("--click", "MENU/ITEM@TICK", "Choose an item of a mod's menu."),
]
SetOption = Annotated[
    list[str] | None,
    repeatable("--set", "KEY=VALUE[@TICK]", "Change a setting, before loading or at a tick."),
]
ChangeMapOption = Annotated[
    list[str] | None, repeatable("--change-map", "MAP@TICK", "Load another map.")
]
ReloadOption = Annotated[
    list[int] | None,
    repeatable("--reload", "TICK", "Restart the mods, as saving a file does."),
]
ScenarioOption = Annotated[
    Path | None,
    option("--scenario", "FILE", "Play a Lua test script instead of staged input.", _INPUT),
]
KeywordOption = Annotated[
    str | None, option("-k", "TEXT", "Which of the scenario's tests.", _INPUT)
]
RecordingOption = Annotated[
    Path | None,
    option("--recording", "FILE", "Play a log of `skatemod record`, and compare with it.", _INPUT),
]
MapOption = Annotated[
    str | None,
    option(
        "--map",
        "MAP",
        "flat (the default), raised, void, ramp:DEGREES, park, test-world, game:NAME, "
        "a .skate map, a mesh or a heightmap.",
        _WORLD,
    ),
]
PeersOption = Annotated[int, option("--peers", "N", "Players, each with the mods.", _WORLD)]
FpsOption = Annotated[float, option("--fps", "N", "Rendered frames per second.", _WORLD)]
SeedOption = Annotated[int, option("--seed", "N", "Seed for math.random.", _WORLD)]
EngineOption = Annotated[str, option("--engine", "rapier|bullet", "Physics engine.", _WORLD)]
