"""Games that run inside the test's own process."""

from skatemod.project.mod import open_mod
from skatemod.sim.core.options import GameOptions
from skatemod.sim.run.session import Session
from support.mods import write_mod


def start_session(folders, game=None, **options):
    session = Session([open_mod(folder, game) for folder in folders], GameOptions(**options))
    session.start()
    return session


def play_mods(folders, game=None, **options):
    """A one-player game with these mods loaded."""
    return start_session(folders, game, **options).host


def play(folder, lua, *, api=2, files=None, manifest=None, game=None, **options):
    """A game with one mod, whose id is `demo`, written under `folder`."""
    mod = write_mod(folder / "demo", lua, api=api, files=files, **(manifest or {}))
    return play_mods([mod], game, **options)


def logged(game):
    return [entry.text for entry in game.journal.log]


def warning_codes(game):
    return [entry.code for entry in game.journal.warnings]
