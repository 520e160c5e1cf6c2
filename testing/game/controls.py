"""Time, keys, the pad, menus and settings."""

from collections.abc import Callable, Iterator
from typing import Any

from ...base.errors import SkatemodError
from ...base.geometry.vectors import Pose, Vec3
from ...game.builds import TICKS_PER_SECOND
from ...sim.core.input import check_input
from ...sim.core.options import SettingValue
from ...sim.games.game import SimGame
from ...sim.run.timeline import menus_of
from ..failures import GameFailure
from .view import Count, Seconds, View, calls_back


def point_text(position: Vec3) -> str:
    return "(" + ", ".join(f"{round(part, 1) + 0.0:g}" for part in position) + ")"


def _vehicles(game: SimGame, mod: str) -> dict[str, Any]:
    return game.describe_part(mod, "vehicles") or {}


def ridden_pose(game: SimGame) -> Pose | None:
    """The pose of the vehicle that the player drives, or of the body that carries them."""
    if game.build.api == 1:
        vehicles = (v for mod in game.mods for v in _vehicles(game, mod).values())
        driven = next((v for v in vehicles if v["occupied"]), None)
        return driven and (tuple(driven["position"]), tuple(driven["rotation"]))
    from ...sim.systems.skater.attachment import Attachment

    body = game.system(Attachment).carrier
    return body and (body.position, body.rotation)


class TimeAndInput(View):
    """Time and input"""

    def run(self, ticks: Count = 1) -> None:
        """Run ticks; 60 make a second."""
        self._stage.run(ticks)

    def wait(self, seconds: Seconds) -> None:
        """Run for this much game time."""
        self._stage.run(round(seconds * TICKS_PER_SECOND))

    @calls_back
    def wait_until(self, condition: Callable[[], Any], seconds: Seconds = 10) -> Any:
        """Run until `condition` gives a true value, and return that. Fails after `seconds`."""
        for _ in range(round(seconds * TICKS_PER_SECOND)):
            if value := condition():
                return value
            self.run(1)
        if value := condition():
            return value
        message = f"the condition was still not met after {seconds:g} s"
        raise GameFailure("\n".join([message, *self.where()]))

    def where(self) -> list[str]:
        """A line on where each player and each vehicle is."""
        return [line for game in self._stage.session.games.values() for line in self._places(game)]

    def _places(self, game: SimGame) -> Iterator[str]:
        from ...sim.systems.skater.player import Player

        who = f"player {game.peer}" if len(self._stage.session.games) > 1 else "the player"
        if pose := ridden_pose(game):
            yield f"{who} is riding at {point_text(pose[0])}"
        else:
            yield f"{who} is at {point_text(game.system(Player).record()['position'])}"
        for mod in game.mods:
            for key, vehicle in _vehicles(game, mod).items():
                state = [vehicle["phase"], f"{abs(vehicle['speed']):.1f} m/s"]
                state += [f"tilted {t:.0f}°"] if (t := vehicle["tilt_degrees"]) > 30 else []
                yield f"{who}'s {key!r} is at {point_text(vehicle['position'])}: {', '.join(state)}"

    def press(self, key: str, *more: str) -> None:
        """Hold keys or pad inputs together for one tick, after a tick up if one was just down."""
        keys, peer = (key, *more), self._game.peer
        for name in keys:
            check_input(name)
        for name in self._stage.keys_down.get(peer, set()).intersection(keys):
            self.release(name)
        if self._stage.were_down.get(peer, set()).intersection(keys):
            self._stage.run(1)
        for name in keys:
            self.hold(name)
        self._stage.run(1)
        self.release(*keys)

    def hold(self, key: str, value: float = 1.0) -> None:
        """Keep a key or a pad input down. A trigger takes 0 to 1, a stick -1 to 1. Runs no tick."""
        self._game.input.hold(key, value)
        self._stage.keys_down.setdefault(self._game.peer, set()).add(key)

    def release(self, *keys: str) -> None:
        """Let go of these inputs, or of all if none is named. Runs no tick."""
        game = self._game
        down = self._stage.keys_down.setdefault(game.peer, set())
        for key in keys or sorted(down):
            game.input.release(key)
            if key in down:
                down.remove(key)
                self._stage.were_down.setdefault(game.peer, set()).add(key)

    def click(self, menu: str, item: str) -> None:
        """Choose an item of the mod's menu. Fails if it is missing or disabled."""
        try:
            menus_of(self._game).click(self._mod, menu, item)
        except SkatemodError as error:
            raise GameFailure(str(error)) from None
        self._run_one_tick()

    def set(self, key: str, value: SettingValue) -> None:
        """Change a setting as the game's menu does, which makes every number a float."""
        self._game.set(key if "/" in key else f"{self._mod}/{key}", value)
        self._run_one_tick()

    def reset_settings(self) -> None:
        """Put every setting back to its default."""
        self._game.reset_settings(self._mod)
        self._run_one_tick()
