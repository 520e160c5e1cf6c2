"""The methods of a test's game that make the player act."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from ...game.builds import TICKS_PER_SECOND
from ..failures import GameFailure
from .staging import Speed, Staging, Waypoints
from .view import Vector, View

_MAX_MOVE_SECONDS = 120
_P = ParamSpec("_P")


def staged(
    action: Callable[Concatenate[Staging, _P], None],
    then: Callable[[View], None] | None = View._run_one_tick,
    note: str = "",
) -> Callable[Concatenate[View, _P], None]:
    """A method with the signature and docstring of `action`, which it calls before `then`."""

    @wraps(action)
    def method(view: View, /, *args: _P.args, **options: _P.kwargs) -> None:
        action(Staging(view._game), *args, **options)
        if then:
            then(view)

    method.__doc__ = f"{action.__doc__} {note if then else 'Runs no tick.'}".strip()
    return method


def _run_until_done(view: View, what: str) -> None:
    game, staging = view._game, Staging(view._game)
    for _ in range(_MAX_MOVE_SECONDS * TICKS_PER_SECOND):
        view._stage.run(1)
        if not staging.busy or game.paused or game.replay or staging.held:
            return
    raise GameFailure(f"the player did not {what} within {_MAX_MOVE_SECONDS} s")


class Skating(View):
    """The player"""

    place = staged(Staging.place)

    def place_near(self, body: str, offset: Vector) -> None:
        """Stand the player at `offset` in the frame of one of the mod's bodies."""
        Staging(self._game).place_near(body, offset, self._mod)
        self._run_one_tick()

    teleport = staged(Staging.teleport)

    def move_to(self, position: Vector, *, speed: Speed | None = None, wait: bool = True) -> None:
        """Go there over the ground, walking unless `speed` is given. Runs until the arrival."""
        self.follow([position], speed=speed, wait=wait)

    def follow(self, points: Waypoints, *, speed: Speed | None = None, wait: bool = True) -> None:
        """Go to each point in turn. With `wait` false, this only sets off."""
        Staging(self._game).follow(points, speed)
        if wait:
            _run_until_done(self, "arrive")

    set_velocity = staged(Staging.set_velocity)
    set_on_board = staged(Staging.set_on_board)
    set_stance = staged(Staging.set_stance)
    set_name = staged(Staging.set_name)
    set_counters = staged(Staging.set_counters, then=None)
    announce = staged(Staging.announce)
    land = staged(
        Staging.land,
        then=lambda view: _run_until_done(view, "land"),
        note="Runs until the landing counts, about 0.8 s.",
    )
    bail = staged(Staging.bail)
    recover = staged(Staging.recover)
    grind = staged(Staging.grind)
    end_grind = staged(Staging.end_grind)
    contact = staged(Staging.contact)
