"""What the parts of `Game` share."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from msgspec import Meta

from ...base.errors import SkatemodError

if TYPE_CHECKING:
    from ...sim.games.game import SimGame
    from .stage import Stage

_Method = TypeVar("_Method", bound=Callable[..., Any])

Count = Annotated[int, Meta(ge=0, le=10**9)]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
Coordinate = Annotated[float, Meta(ge=-1e5, le=1e5)]
Vector = Annotated[Sequence[Coordinate], Meta(min_length=3, max_length=3)]
Record = dict[str, Any]


def vec3(vector: Vector) -> tuple[float, float, float]:
    return float(vector[0]), float(vector[1]), float(vector[2])


def calls_back(method: _Method) -> _Method:
    """Mark a method that takes a function, and so has to run in the test's own process.

    Such a method may use only the game's public methods.
    """
    vars(method)["calls_back"] = True
    return method


class Handle:
    """An object whose public methods a test may call."""


class View(Handle):
    """One mod in one player's game. None stands for the mod under test, and the first player."""

    def __init__(self, stage: "Stage", peer: str | None = None, mod: str | None = None) -> None:
        self._stage = stage
        self._peer = peer
        self._chosen_mod = mod

    @property
    def _game(self) -> "SimGame":
        return self._stage.peer_game(self._peer)

    @property
    def _mod(self) -> str:
        mods = self._game.mods
        mod = self._chosen_mod or self._stage.mods[0].manifest.id
        if mod not in mods:
            raise SkatemodError(f"no mod has the id {mod!r}", f"loaded: {', '.join(mods)}")
        return mod

    def _run_one_tick(self) -> None:
        """Run the tick in which the mods see what was just done."""
        self._stage.check()
        self._stage.run(1)
