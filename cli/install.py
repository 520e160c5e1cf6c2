"""`skatemod install`."""

from pathlib import Path
from typing import Annotated

import typer

from ..base.errors import SkatemodError
from ..reports.terminal import plain
from .options import Format, FormatOption, GameOption, ModArgument, StrictOption, finish


def install(
    mod: ModArgument = Path(),
    to: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The game's mods folder. Default: SKATE3_MODS."),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Install again after every save, until Ctrl-C.")
    ] = False,
    strict: StrictOption = False,
    game: GameOption = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Check a mod, then copy it into the game's mods folder. A running game reloads it."""
    if not watch:
        finish(_install_once(mod, to, game, strict, output))
    if output is Format.JSON:
        raise SkatemodError("--watch does not go with --format json", "leave one of them out")
    from ..project.release.mods_folder import ModsFolder
    from ..project.watch import changes

    # Checked before watching, as saving a file cannot correct these two.
    mods = ModsFolder(to)
    if not mod.exists():
        raise SkatemodError(f"{mod} does not exist", "name a mod's folder or ZIP")
    for _ in changes([mod]):
        try:
            _install_once(mod, mods.path, game, strict, output)
        except (SkatemodError, OSError) as failure:
            print(f"error: {plain(str(failure))}")
        print("Watching for changes. Press Ctrl-C to stop.\n", flush=True)


def _install_once(
    mod: Path, to: Path | None, game: str | None, strict: bool, output: Format
) -> bool:
    from ..reports.text import release as report
    from ..validators.release.run import CheckFailed, install_mod

    try:
        release = install_mod(mod, to, game=game, strict=strict)
    except CheckFailed as failed:
        if output is Format.JSON:
            report.print_refused_json(failed.report, strict)
        else:
            report.print_refused(failed.report, strict, "installed")
        return False
    (report.print_release_json if output is Format.JSON else report.print_installed)(
        release, strict
    )
    return True
