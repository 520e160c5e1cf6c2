"""Putting `play` together: the stored versions, the game loop, the page and the server."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib.resources import files
from pathlib import Path

from ...project.package import inspect_package
from ...reports.html.page import render_page
from ...sim.core.options import GameOptions
from .loop import GameLoop, peer_ids
from .saved_mods import SavedMods
from .server import PlayServer

_SCRIPTS = ("series", "connection", "input", "sound", "panel", "play")


def play_page(socket_origins: list[str]) -> str:
    def asset(name: str) -> str:
        return (files(__package__ or "") / "assets" / name).read_text(encoding="utf-8")

    scripts = [asset(f"{name}.js") for name in _SCRIPTS]
    return render_page("play", scripts, asset("play.css"), asset("play.html"), socket_origins)


@contextmanager
def playing(
    mods: Sequence[Path], game: str | None, options: GameOptions, port: int = 0
) -> Iterator[tuple[GameLoop, PlayServer]]:
    """A loaded session and its running server. Leaving ends every thread and process."""
    for mod in mods:
        inspect_package(mod, game)  # raises if this is no mod at all
    with ExitStack() as stack:
        store = stack.enter_context(
            tempfile.TemporaryDirectory(prefix="skatemod-play-", ignore_cleanup_errors=True)
        )
        saved = SavedMods(mods, game, Path(store))
        loop = GameLoop(saved, game, options)
        stack.callback(loop.close)
        loop.start()
        server = stack.enter_context(PlayServer(play_page, peer_ids(options), port))
        saved.start_watching()
        stack.callback(saved.stop_watching)
        yield loop, server
