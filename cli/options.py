"""Arguments, options and exit codes that several commands share."""

from enum import IntEnum, StrEnum
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from ..game.builds import BUILDS
from .windows_shell import expand_wildcards


class ExitCode(IntEnum):
    OK = 0
    FAILED = 1
    CANNOT_RUN = 2
    INTERRUPTED = 130


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


ModArgument = Annotated[Path, typer.Argument(metavar="MOD", help="A mod folder or ZIP.")]
ModsArgument = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[MOD]...",
        help="Mod folders or ZIPs. Default: this folder.",
        callback=expand_wildcards,
    ),
]
FormatOption = Annotated[Format, typer.Option("--format", help="json prints one object.")]
StrictOption = Annotated[bool, typer.Option("--strict", help="Exit with 1 on warnings too.")]
GameOption = Annotated[
    str | None,
    typer.Option(
        "--game",
        metavar="BUILD",
        help=f"The game build: {', '.join(BUILDS)}. "
        "Default: from skatemod.toml, else from the mod's fields.",
    ),
]


def finish(ok: bool) -> NoReturn:
    raise typer.Exit(ExitCode.OK if ok else ExitCode.FAILED)
