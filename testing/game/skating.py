"""What the player does."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from ...game.builds import TICKS_PER_SECOND
from ..failures import GameFailure
from .view import View

if TYPE_CHECKING:
    from .staging import Staging

_MAX_MOVE_SECONDS = 120


def _given(**arguments: float | None) -> dict[str, float]:
    return {name: value for name, value in arguments.items() if value is not None}


class Skating(View):
    """The player"""

    @property
    def _staging(self) -> "Staging":
        from .staging import Staging

        return Staging(self._game)

    def _play_out(self, what: str) -> None:
        from ...sim.systems.skater.player import Player

        game, staging = self._game, self._staging
        player = game.system(Player)
        for _ in range(_MAX_MOVE_SECONDS * TICKS_PER_SECOND):
            self._stage.run(1)
            if not staging.busy or game.paused or game.replay or player.carried or player.suspended:
                return
        raise GameFailure(f"the player did not {what} within {_MAX_MOVE_SECONDS} s")

    def place(
        self,
        position: Sequence[float],
        heading: float | None = None,
        *,
        on_board: bool | None = None,
    ) -> None:
        """Stand the player there. Mods see no teleport."""
        self._staging.place(position, heading, on_board=on_board)
        self._let_show()

    def place_near(self, body: str, offset: Sequence[float]) -> None:
        """Stand the player at `offset` in the frame of one of the mod's bodies."""
        self._staging.place_near(body, offset, self._mod)
        self._let_show()

    def teleport(
        self,
        position: Sequence[float],
        heading: float = 0.0,
        *,
        velocity: Sequence[float] | None = None,
        on_board: bool = True,
    ) -> None:
        """Use the game's own teleport, which mods can see."""
        self._staging.teleport(position, heading, velocity, on_board)
        self._let_show()

    def move_to(
        self, position: Sequence[float], *, speed: float | None = None, wait: bool = True
    ) -> None:
        """Go there over the ground, walking unless `speed` is given. Runs until the arrival."""
        self.follow([position], speed=speed, wait=wait)

    def follow(
        self, points: Sequence[Sequence[float]], *, speed: float | None = None, wait: bool = True
    ) -> None:
        """Go to each point in turn. With `wait` false, this only sets off."""
        self._staging.follow(points, **_given(speed=speed))
        if wait:
            self._play_out("arrive")

    def set_velocity(self, velocity: Sequence[float], *, keep: bool = False) -> None:
        """Launch the player. With `keep`, the level part lasts until the next velocity."""
        self._staging.set_velocity(velocity, keep=keep)
        self._let_show()

    def set_on_board(self, on_board: bool) -> None:
        """Step on or off the board."""
        self._staging.set_on_board(on_board)
        self._let_show()

    def set_stance(
        self, *, switch: bool | None = None, fakie: bool | None = None, nollie: bool | None = None
    ) -> None:
        """Change the stance."""
        self._staging.set_stance(switch=switch, fakie=fakie, nollie=nollie)
        self._let_show()

    def set_name(self, name: str) -> None:
        """Rename the player."""
        self._staging.set_name(name)
        self._let_show()

    def set_counters(
        self, *, tricks: int | None = None, landings: int | None = None, bails: int | None = None
    ) -> None:
        """Start the counters above 0, as if the player had skated before. Runs no tick."""
        self._staging.set_counters(tricks=tricks, landings=landings, bails=bails)

    def announce(
        self,
        name: str,
        *,
        base: str | None = None,
        spin: int = 0,
        points: float | None = None,
        converts: bool = False,
    ) -> None:
        """Pop into a trick without landing it."""
        self._staging.announce(name, base, spin, points, converts=converts)
        self._let_show()

    def land(
        self,
        name: str | None = None,
        *,
        base: str | None = None,
        spin: int = 0,
        quality: Literal["clean", "plain", "sketchy"] = "clean",
        points: float | None = None,
    ) -> None:
        """Land this trick, or the announced one. Runs until the landing counts, about 0.8 s."""
        self._staging.land(name, base, spin, quality, points)
        self._play_out("land")

    def bail(self, *, velocity: Sequence[float] | None = None, recover: bool = True) -> None:
        """Fall off. With `recover` false, the player stays down until `recover`."""
        if recover:
            self._staging.bail(velocity)
        else:
            self._staging.bail(velocity, recover_after=None)
        self._let_show()

    def recover(self) -> None:
        """Get up from a bail."""
        self._staging.recover()
        self._let_show()

    def grind(self, name: str, kind: int | str = 0) -> None:
        """Grind until `end_grind`, `land` or a bail."""
        self._staging.grind(name, kind)
        self._let_show()

    def end_grind(self) -> None:
        """Stop grinding."""
        self._staging.end_grind()
        self._let_show()

    def contact(
        self, limb: str | int, closing_speed: float, impulse: float, ticks: int = 1
    ) -> None:
        """Report a contact of a limb with the map, in m/s and N·s, that lasts `ticks`."""
        self._staging.contact(limb, closing_speed, impulse, ticks)
        self._let_show()
