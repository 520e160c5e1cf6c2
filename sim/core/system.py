"""The interface between a game's frame loop and the things that it simulates."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from .game import Game


class Command(NamedTuple):
    """One call of a mod to the `sdk`, already converted and validated."""

    kind: str
    """The command kind, or for an immediate query its function, such as `physics.raycast`."""
    fields: dict[str, Any]
    """Every field of the kind. Defaults are filled in, and an absent optional field is None."""
    mod: str
    callback: str
    line: int | None
    """The line of the entry file that made the call."""
    tick: int = 0

    def only_clears(self) -> bool:
        """Whether it takes something away, and sets nothing up."""
        clearing = ("remove", "stop", "clear", "reset_", "detach")
        return self.fields.get("text") == "" or any(word in self.kind for word in clearing)


def during(callback: str) -> str:
    """A callback, as a message names it."""
    return "at the top level" if callback == "load" else f"in {callback}"


Handler = Callable[[Command], object]
"""Carries a command out, or raises `Refusal`. Its result is a query's or a receipt's value."""

Roots = dict[str, Any]
"""The top level of `sdk.snapshot`. A value is plain data that is never changed afterwards (hand in
the same object again while nothing changed: it is not converted twice), or a function that builds
it, for costly roots that few mods read."""


class System:
    """One part of the game, such as the vehicles or the menus. Override only what you need."""

    def __init__(self, game: "Game") -> None:
        self.game = game

    def connect(self) -> None:
        """Every system exists: look the others up, and subscribe to them."""

    def handlers(self) -> Mapping[str, Handler]:
        """The command kinds and the immediate queries that this system carries out."""
        return {}

    def snapshot(self, roots: Roots) -> None:
        """Add this system's roots to the snapshot that all mods share."""

    def mod_snapshot(self, mod: str, roots: Roots) -> None:
        """Add the roots that only `mod` sees, and only in `on_fixed_update` (API 2)."""

    def before_mods(self, dt: float) -> None:
        """A fixed tick begins: the game's own skater moves, before the snapshot is built."""

    def after_snapshot(self) -> None:
        """The tick's snapshot is built and `on_fixed_update` is next: send the tick's events."""

    def before_apply(self) -> None:
        """Every `on_fixed_update` has run, and its commands are about to be applied."""

    def step(self, dt: float) -> None:
        """The tick's commands are applied: advance the physics."""

    def after_step(self, dt: float) -> None:
        """Every system has stepped: follow the bodies."""

    def end_frame(self, dt: float) -> None:
        """A rendered frame ends, paused or not: network, camera and audio."""

    def release(self, mod: str) -> None:
        """`mod` has stopped: give back all that it held."""

    def change_world(self) -> None:
        """`game.map` is a new map: drop all that belonged to the old one."""

    def state(self) -> bytes:
        """What this tick adds to the run's digest. Called every tick, so it has to be cheap."""
        return b""

    def describe(self, mod: str) -> dict[str, Any]:
        """Entries for `mods[mod]` in the report, as JSON data. Tests read the same entries."""
        return {}
