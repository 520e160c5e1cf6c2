"""Opening mods from disk into a session, for `sim` and for a mod's tests."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ...game.errors import Refusal
from ...project.mod import Mod, open_mod
from ...project.stand_ins import with_stand_ins
from ..core.entries import ModError
from ..core.options import GameOptions
from ..mods.faults import refusal_error
from .session import Session

Opener = Callable[[Path, str | None], tuple[Mod, list[str]]]
"""Opens a mod for a build, and names the placeholders that it put in for missing assets."""


class ModsRefused(Exception):
    """The game would refuse packages that the session cannot do without."""

    def __init__(self, errors: list[ModError]) -> None:
        super().__init__(errors[0].message)
        self.errors = errors


def open_for_play(path: Path, game: str | None) -> tuple[Mod, list[str]]:
    return with_stand_ins(open_mod(path, game))


def open_session(
    paths: Sequence[Path],
    game: str | None,
    options: GameOptions,
    peer_ids: Sequence[str] | None = None,
    *,
    need_all: bool = False,
    opener: Opener = open_for_play,
) -> Session:
    """A session that has not started yet.

    Like the game, it runs the other mods when one is refused, and that one is an error in its
    journal. `ModsRefused` is raised if none is left, or with `need_all` if any is refused.
    """
    mods: list[Mod] = []
    placeholders: list[str] = []
    refused: list[ModError] = []
    for path in paths:
        try:
            mod, notes = opener(path, game)
        except Refusal as refusal:
            refused.append(refusal_error(refusal, path.resolve().name))
        else:
            mods.append(mod)
            placeholders += notes
    # Saved settings may be those of a refused mod.
    if refused and (need_all or options.settings or not mods):
        raise ModsRefused(refused)
    session = Session(mods, options, peer_ids)
    session.journal.errors += refused
    session.journal.approximated += placeholders
    return session
