"""`skatemod fidelity`."""

import sys
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..base.errors import SkatemodError
from ..reports.terminal import count, plain, print_json
from .options import ForceOption, Format, FormatOption, GameOption, finish


def fidelity(
    log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the game's log of the probes.")
    ] = None,
    recording: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use a kept log, and not the game.")
    ] = None,
    engine: Annotated[
        str, typer.Option(metavar="rapier|bullet", help="The physics engine.")
    ] = "rapier",
    force: ForceOption = False,
    game: GameOption = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Measure how far skatemod is from the linked game. It runs the game for a few seconds."""
    from ..project.outputs import Output
    from ..project.user_settings import require_game
    from ..sim.fidelity.kit import compare_probes, record_probes
    from ..sim.playback.launch import GAME_LOG

    if log and recording:
        raise SkatemodError("--recording makes no new log", "leave out --log")
    with tempfile.TemporaryDirectory(prefix="skatemod-") as folder:
        if recording is None:
            installed, kept = require_game("`fidelity`"), log and Output(log, GAME_LOG, force)
            recording = Path(folder, "probes.log")
            print(
                "Starting the game. It ends by itself; leave it alone.", file=sys.stderr, flush=True
            )
            try:
                record_probes(installed, recording)
            finally:
                if kept and recording.exists():
                    kept.write(recording.read_bytes())
        ticks, rows = compare_probes(recording, game, engine)
    same = all(row.same for row in rows)
    if output is Format.JSON:
        print_json(same, {"ticks": ticks, "rows": [asdict(row) for row in rows]})
    else:
        width = max(len(row.name) for row in rows)
        for row in rows:
            print(plain(f"{'same' if row.same else 'DIFFERS':<9}{row.name:<{width}}  {row.result}"))
        matching = sum(row.same for row in rows)
        print(f"\n{matching} of {len(rows)} rows match the game, over {count(ticks, 'tick')}.")
    finish(same)
