"""Arguments, options and exit codes that several commands share."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import IntEnum, StrEnum
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from ..base.errors import SkatemodError
from ..game.builds import BUILDS
from ..reports.terminal import plain
from .streams import current_output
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
ForceOption = Annotated[
    bool, typer.Option("--force", help="Let an output replace a file that skatemod did not write.")
]
JobsOption = Annotated[
    int | None,
    typer.Option(metavar="N", help="Processes to use; by default one for each core, up to 4."),
]
WatchOption = Annotated[
    bool, typer.Option("--watch", help="Run again after every save, until Ctrl-C.")
]
GameOption = Annotated[
    str | None,
    typer.Option(
        "--game",
        metavar="BUILD",
        help=f"The game build: {', '.join(BUILDS)}. "
        "Default: from skatemod.toml, else api2-main, or for API 1 from the mod's fields.",
    ),
]


def option(flag: str, metavar: str | None, text: str, panel: str | None = None) -> Any:
    """An option under the heading `panel` of the help page."""
    return typer.Option(flag, metavar=metavar, help=text, rich_help_panel=panel)


def refresh_editors(
    mods: Sequence[Path], builds: Sequence[str] = (), thoroughly: bool = False
) -> None:
    """Bring each mod's editor files up to date, and say so. `builds` are theirs, if known."""
    from ..project.editor import refresh_editor

    for mod, build in zip_longest(mods, builds):
        with suppress(SkatemodError, OSError):  # the command itself must not fail on these
            if refresh_editor(mod, build, thoroughly):
                print(
                    plain(f"note: updated the editor's files in {mod / '.skatemod'}"),
                    file=sys.stderr,
                )


def keep_watching(
    mods: Sequence[Path], output: str, run: Callable[[], object], ignore: Sequence[Path] = ()
) -> None:
    """`--watch`: call `run` now and after every save, until Ctrl-C."""
    from ..project import watch

    if output != Format.TEXT:
        raise SkatemodError("--watch prints only text", f"leave out --format {output}")
    for mod in mods:
        if not mod.exists():
            raise SkatemodError(f"{mod} does not exist", "name a mod's folder or ZIP")
    for _ in watch.changes(mods, ignore):
        try:
            run()
        except (SkatemodError, OSError) as failure:  # the next save may correct it
            print(f"error: {plain(str(failure))}")
        print("Watching for changes. Press Ctrl-C to stop.\n", flush=True)
        if current_output().failure:  # nobody is reading any more
            return


def finish(ok: bool) -> NoReturn:
    raise typer.Exit(ExitCode.OK if ok else ExitCode.FAILED)
