"""Choosing the game for a set of mods."""

import math
from collections.abc import Sequence
from dataclasses import replace

from ...base.errors import SkatemodError
from ...game.builds import BUILDS
from ...project.mod import Mod
from ..core.journal import Journal
from ..core.options import GameOptions
from ..physics.engines import new_world
from .game import SimGame

MAX_FPS = 1000


def on_one_build(mods: Sequence[Mod]) -> list[Mod]:
    """The mods, all set to the newest build that any of them needs."""
    ids = [mod.manifest.id for mod in mods]
    for mod in mods:
        if ids.count(mod.manifest.id) > 1:
            raise SkatemodError(
                f"{mod.path} shares the id {mod.manifest.id!r} with another mod",
                "the game rejects every copy of such an id; keep one",
            )
    newest = max(mods, key=lambda mod: list(BUILDS).index(mod.build.name))
    for mod in mods:
        if mod.build.api != newest.build.api:
            raise SkatemodError(
                f"{mod.path} is an API {mod.build.api} mod and {newest.path} an API "
                f"{newest.build.api} mod",
                "no game build runs both; simulate them apart",
            )
    # A copy would have to build its entry file again.
    return [m if m.build == newest.build else replace(m, build=newest.build) for m in mods]


def new_game(
    mods: Sequence[Mod], options: GameOptions, journal: Journal, peer: str = "0"
) -> SimGame:
    """A game that has not loaded its mods yet: call `start()`."""
    if not (math.isfinite(options.fps) and 1 <= options.fps <= MAX_FPS):
        raise SkatemodError(f"fps cannot be {options.fps:g}", f"use 1 to {MAX_FPS}")
    if options.engine != "rapier":
        new_world(options.engine).close()  # fails now, even if no mod ever needs physics
    mods = on_one_build(mods)
    if options.recording:
        from .recorded import RecordedApi1Game, RecordedApi2Game

        Game = RecordedApi1Game if mods[0].build.api == 1 else RecordedApi2Game
    elif mods[0].build.api == 1:
        from .api1 import Api1Game as Game
    else:
        from .api2 import Api2Game as Game
    game = Game(mods, options, journal, peer)
    if options.engine != "rapier":
        note = f"physics: {options.engine} stands in for Rapier, the game's engine"
        game.reporter.approximate(note)
    return game
