"""`skatemod play`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..base.errors import SkatemodError
from ..reports.terminal import print_json
from ..sim.core.options import GameOptions
from .options import Format, FormatOption, GameOption, ModsArgument


def play(
    mods: ModsArgument = None,
    map: Annotated[
        str, typer.Option("--map", metavar="MAP", help="Any map that `sim` takes, such as park.")
    ] = "flat",
    peers: Annotated[
        int, typer.Option(metavar="N", min=1, max=10, help="Players in all, each in a tab.")
    ] = 1,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A setting to start with. Repeatable."),
    ] = None,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="Default: any free port.")
    ] = 0,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open the browser.")] = False,
    game: GameOption = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Play mods by hand in the browser. Saving a file reloads them, and Ctrl-C ends it."""
    import threading
    import webbrowser

    from ..live.play.loop import peer_ids
    from ..live.play.run import playing

    options = GameOptions(map=map, peers=peers, settings=dict(_pair(s) for s in settings or ()))
    with playing(mods or [Path()], game, options, port) as (loop, server):
        urls = [server.url(peer) for peer in peer_ids(options)]
        if output is Format.JSON:
            print_json(True, {"url": urls[0], "urls": urls})
        else:
            for number, url in enumerate(urls, 1):
                print(f"Player {number}: {url}" if peers > 1 else f"Playing at {url}")
            print("Save a file to reload. Press Ctrl-C to stop.")
        sys.stdout.flush()
        for url in () if no_open else urls:  # on a thread, as some browsers do not return
            threading.Thread(target=webbrowser.open_new_tab, args=(url,), daemon=True).start()
        loop.run_forever(server.events)


def _pair(setting: str) -> tuple[str, str]:
    key, equals, value = setting.partition("=")
    if not equals:
        raise SkatemodError(f"cannot read the setting {setting!r}", "write --set KEY=VALUE")
    return key.strip(), value
