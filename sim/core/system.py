"""The interface between a game's frame loop and the things that it simulates."""

from collections.abc import Mapping
from typing import Any, ClassVar

from .commands import Handler
from .host import Host

SnapshotFields = dict[str, Any]
"""The top-level fields of `sdk.snapshot`, by name.

A value is plain data, which must not change afterwards, or a function that builds it on the first
read. That can be many ticks later, so the function must hold the values of its own tick. Pass the
same object again while nothing has changed, and it is not converted twice.
"""


class System:
    """One part of the game, such as the vehicles or the menus. Override only what you need."""

    family: ClassVar[str | None] = None
    """If set, only the builds with this family have the system."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.reporter = host.reporter

    def handlers(self) -> Mapping[str, Handler]:
        """The command kinds and the immediate queries that this system carries out."""
        return {}

    def snapshot(self, fields: SnapshotFields) -> None:
        """Add this system's fields to the snapshot that all mods share.

        It runs twice a tick, so a field that seldom changes is better set in `host.standing`.
        """

    def mod_snapshot(self, mod: str, fields: SnapshotFields) -> None:
        """Add the fields that only `mod` sees, and only in `on_fixed_update` (API 2)."""

    def before_mods(self, dt: float) -> None:
        """A fixed tick begins: the game's own skater moves, before the snapshot is built."""

    def after_snapshot(self) -> None:
        """The tick's snapshot is built and `on_fixed_update` is next: send the tick's events."""

    def before_apply(self) -> None:
        """Every `on_fixed_update` has run, and its commands are about to be applied."""

    def after_apply(self) -> None:
        """An apply pass of API 2 has ended. A frame has several, paused or not."""

    def step(self, dt: float) -> None:
        """The tick's commands are applied: advance the physics."""

    def after_step(self, dt: float) -> None:
        """Every system has stepped: follow the bodies."""

    def end_frame(self, dt: float) -> None:
        """A rendered frame ends, paused or not: network, camera and audio."""

    def release(self, mod: str) -> None:
        """`mod` has stopped: give back all that it held."""

    def change_world(self) -> None:
        """`host.map` is a new map: drop all that belonged to the old one."""

    def state(self) -> bytes:
        """What this tick adds to the run's digest. Called every tick, so it has to be cheap."""
        return b""

    def describe(self, mod: str) -> dict[str, Any]:
        """Entries for `mods[mod]` in the report, as JSON data. Tests read the same entries."""
        return {}
