"""Starting the linked game on a temporary mods folder, and keeping what it prints."""

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ...base.errors import SkatemodError
from ...base.text import decode_text
from ...game.installation import InstalledGame
from ...project.outputs import OutputKind, marked
from ...project.writing import write_files
from .log import GameLog, read_log

_LOG_HEADING = b"# The log of a game session, kept by skatemod.\n"
GAME_LOG = OutputKind("game log", marked(_LOG_HEADING))
MAX_UNATTENDED_SECONDS = 40
"""The game gives up on `--verify` at 45 s, and ends 2 s after the time that it is given."""
_LOADING_SECONDS = 600
_LAST_LINES = 5
_UNWANTED_VARIABLES = ("RUST_LOG", "SKATE_TRACE_ALL")
"""The first can hide the log, and the second can drop lines of it."""


def map_arguments(game: InstalledGame, spec: str | None) -> list[str]:
    """The game's options for a `--map` of ours. Without one, it starts where the player set."""
    if spec is None:
        return []
    if spec == "test-world":
        return ["--test-world"]
    path = game.find_map(spec.removeprefix("game:")) if spec.startswith("game:") else Path(spec)
    if path.suffix.lower() != ".skate" or not path.is_file():
        raise SkatemodError(
            f"the game cannot start on the map {spec!r}",
            "use test-world, game:NAME or a .skate file",
        )
    return ["--map", str(path.resolve())]


def run_game(
    game: InstalledGame,
    mods: Mapping[str, Mapping[str, bytes]],
    log: Path,
    arguments: list[str],
    seconds: float | None = None,
) -> int:
    """Run the game with only these mods, given as files by id, and return its exit code.

    It runs until the player quits or presses Ctrl-C here, or else for `seconds`.
    """
    if seconds is not None and not 0 < seconds <= MAX_UNATTENDED_SECONDS:
        raise SkatemodError(
            f"the game cannot run unattended for {seconds:g} s",
            f"use up to {MAX_UNATTENDED_SECONDS}: it has no other way to end by itself",
        )
    if game.assets is None:
        raise SkatemodError(
            f"the game in {game.path} has not been set up", "start it once and finish its set-up"
        )
    with tempfile.TemporaryDirectory(prefix="skatemod-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        for number, (mod, files) in enumerate(mods.items()):
            write_files(folder / "mods" / f"mod-{number}", files)
            saved = {"enabled": True, "values": game.saved_settings(mod)}
            write_files(folder / "settings", {f"{mod}.json": json.dumps(saved).encode()})
        environment = {k: v for k, v in os.environ.items() if k not in _UNWANTED_VARIABLES} | {
            "SKATE3_MODS": str(folder / "mods"),
            "SKATE3_MOD_SETTINGS": str(folder / "settings"),
            "SKATE_REPORT_CHILD": "1",  # no crash window to wait on
            "NO_COLOR": "1",
        }
        command = [str(game.program), *arguments]
        command += [] if game.is_download else ["--assets", str(game.assets)]
        if seconds is not None:
            command += ["--verify", str(folder / "verify.png")]
            environment["SKATE_VERIFY_AT"] = f"{seconds:g}"
        limit = seconds and seconds + _LOADING_SECONDS
        return _run_to_end(command, game.path, environment, log, limit)


def _run_to_end(
    command: list[str], folder: Path, environment: dict[str, str], log: Path, limit: float | None
) -> int:
    # Straight into the file: a pipe that is read too slowly would stall the game.
    with log.open("xb", buffering=0) as stream:
        stream.write(_LOG_HEADING)
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=stream,
            )
        except OSError as error:
            message = f"cannot start {command[0]}: {error.strerror}"
            raise SkatemodError(message, "check that it is a build for this system") from None
        try:
            return process.wait(limit)
        except (KeyboardInterrupt, subprocess.TimeoutExpired):
            process.kill()
            return process.wait()


def read_kept_log(log: Path, mod: str, exit_code: int) -> GameLog:
    """The recording in the log of `run_game`. Without one, the error quotes the game."""
    try:
        return read_log(log, mod)
    except SkatemodError:
        lines = decode_text(log.read_bytes()[len(_LOG_HEADING) :]).text.strip().splitlines()
        about_mod = [line for line in lines if f"[{mod}]" in line]
        said = "".join(f"\n{line[:300]}" for line in about_mod[:1] or lines[-_LAST_LINES:])
        message = f"the game ended with exit code {exit_code} before it recorded anything{said}"
        raise SkatemodError(message, "`skatemod doctor` checks the game's folder") from None
