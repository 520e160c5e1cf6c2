"""`skatemod record`."""

import sys
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from ..base.errors import SkatemodError
from ..game.errors import Refusal
from ..project.mod import Mod, open_mod
from ..reports.terminal import count, plain, print_json
from .options import ForceOption, Format, FormatOption, GameOption, ModArgument, finish


def record(
    mod: ModArgument = Path(),
    out: Annotated[
        Path | None,
        typer.Option("-o", "--out", metavar="DIR", help="Only write the recording copy, there."),
    ] = None,
    log: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where to keep the log. Default: ID-TIME.recording.log."),
    ] = None,
    map: Annotated[
        str | None,
        typer.Option(metavar="MAP", help="test-world, game:NAME or a .skate file to start on."),
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(metavar="N", help="Run unattended, and end after this long.")
    ] = None,
    force: ForceOption = False,
    game: GameOption = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Record a mod in the real game, for `sim --recording` to play back."""
    from ..sim.playback.recorder import write_recorder

    if out and (log or map or seconds is not None):
        raise SkatemodError("-o does not start the game", "leave out --log, --map and --seconds")
    try:
        opened = open_mod(mod, game)
        if out:
            fields = {"folder": str(out), "files": write_recorder(opened, out)}
            lines = [
                f"Wrote the recording copy to {out}.",
                "Put it in the game's mods folder in place of the mod, and start the game with "
                "2> session.log.",
                f"Then: skatemod sim {mod} --recording session.log",
            ]
        else:
            log = log or Path(f"{opened.file_stem}-{time.strftime('%Y%m%d-%H%M%S')}.recording.log")
            fields = _record_in_game(opened, log, map, seconds, force)
            lines = [f"Recorded {count(fields['ticks'], 'tick')} in {log}.", *fields["notes"]]
            lines.append(f"Play it back: skatemod sim {mod} --recording {log}")
    except Refusal as refusal:
        message = f"the game would not load {mod}: {refusal.text}"
        raise SkatemodError(message, "`skatemod check` lists what to mend") from None
    if output is Format.JSON:
        print_json(True, fields)
    else:
        print("\n".join(plain(line) for line in lines))
    finish(True)


def _record_in_game(
    mod: Mod, log: Path, map: str | None, seconds: float | None, force: bool
) -> dict[str, Any]:
    from ..project.outputs import Output
    from ..project.user_settings import require_game
    from ..sim.playback.comparison import locate_game_error
    from ..sim.playback.launch import GAME_LOG, map_arguments, read_kept_log, run_game
    from ..sim.playback.recorder import recorder_files

    game = require_game("`record` without -o")
    if game.api != mod.build.api:
        message = (
            f"the linked game takes API {game.api} mods, and this is an API {mod.build.api} mod"
        )
        raise SkatemodError(message, "link a build of that API, or write the copy with -o DIR")
    if mod.would_ship(log):
        help_text = "keep it under tests/, or end its name in .recording.log"
        raise SkatemodError(f"{log} would be packed with the mod", help_text)
    destination, arguments = Output(log, GAME_LOG, force), map_arguments(game, map)
    mods = {mod.manifest.id: recorder_files(mod)}
    ending = "Quit it to end the recording." if seconds is None else "It ends by itself."
    print(f"Starting the game. {ending}", file=sys.stderr, flush=True)
    with destination.replacing() as scratch:
        code = run_game(game, mods, scratch, arguments, seconds)
    session = read_kept_log(log, mod.manifest.id, code)
    error = locate_game_error(session.error, mod) if session.error else None
    notes = [*session.notes, *([f"The game stopped the mod: {error['message']}"] if error else [])]
    return {"log": str(log), "ticks": session.ticks, "game_error": error, "notes": notes}
