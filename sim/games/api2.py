"""API 2's order of work within a frame, and its ranked apply pass."""

from typing import Any

from ...game.builds import TICK_SECONDS
from ..core.basics import Basics
from ..core.game import Game
from ..core.mod_run import ModRun
from ..core.system import Command, Roots, System
from ..systems.api2.assets import Assets
from ..systems.api2.first_snapshot import NO_PHYSICS, first_snapshot
from ..systems.api2.load_work import LoadWork
from ..systems.api2.lua_cars import LuaCars
from ..systems.api2.presentation.systems import systems as presentation_systems
from ..systems.api2.receipts import Receipts
from ..systems.dynamics.systems import systems as dynamics_systems
from ..systems.network.systems import systems as network_systems
from ..systems.skater.systems import systems as skater_systems

_RANKS = {
    "player_detach": 0,
    "physics_remove": 1,
    "physics_remove_joint": 1,
    "physics_spawn": 2,
    "camera_capture": 2,
}
_LAST_RANK = 3


def _rank(command: Command) -> int:
    return _RANKS.get(command.kind, _LAST_RANK)


class Api2Game(Game):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._to_release: dict[str, None] = {}
        self._load_work = LoadWork(self)
        self._mod_snapshot = self._hooks("mod_snapshot")

    def _make_systems(self) -> list[System]:
        return [
            Basics(self),
            Assets(self),
            Receipts(self),
            *skater_systems(self),
            *dynamics_systems(self),
            *presentation_systems(self),
            *network_systems(self),
            LuaCars(self),
        ]

    def _first_snapshot(self) -> Roots:
        return first_snapshot()

    def _build_snapshot(self) -> None:
        super()._build_snapshot()
        self.roots["physics"] = NO_PHYSICS
        self.roots["pad"] = self.input.roots["pad"]

    def _begin_frame(self) -> None:
        if self._queued_events:
            self._send_queued_events()
        if self._next_map is not None:
            self._enter_next_map()
        else:
            self._apply()

    def _fixed_update(self, run: ModRun) -> None:
        roots = dict(self.roots)
        for add_roots in self._mod_snapshot:
            add_roots(run.id, roots)
        run.invoke("on_fixed_update", roots, TICK_SECONDS)

    def _ui_update(self, dt: float) -> None:
        for run in self._runs:
            if run.sandbox is not None and run.sandbox.wants_ui_update:
                run.invoke("on_ui_update", self.roots, dt, self.paused or self.replay)

    def _apply(self) -> None:
        if self._to_release:
            stopped, self._to_release = self._to_release, {}
            for mod in stopped:
                self._release(mod)
                # The game cannot tell a restarted mod's first commands from the old state's last.
                self._load_work.warn_of(self.mods[mod].pending)
                self.mods[mod].pending = []
        for run in self._runs:
            if run.pending:
                commands, run.pending = run.pending, []
                self._load_work.follow(commands)
                commands.sort(key=_rank)
                self._carry_out(run, commands)

    def _stopped(self, mod: str) -> None:
        self._to_release[mod] = None

    def settle(self) -> None:
        super().settle()
        self.system(Receipts).warn_of_unread()
        self._load_work.warn_of_unrepeated()
