"""API 1's order of work within a frame."""

from ...game.builds import TICK_SECONDS
from ..core.basics import Basics
from ..core.game import Game
from ..core.mod_run import ModRun
from ..core.system import Roots, System
from ..systems.api1.animation import Animation
from ..systems.api1.scene import Scene
from ..systems.api1.trainer import Trainer
from ..systems.api1.vehicles.systems import systems as vehicle_systems
from ..systems.network.systems import systems as network_systems
from ..systems.skater.systems import systems as skater_systems


class Api1Game(Game):
    def _make_systems(self) -> list[System]:
        return [
            Basics(self),
            Scene(self),
            Trainer(self),
            Animation(self),
            *skater_systems(self),
            *vehicle_systems(self),
            *network_systems(self),
        ]

    def _first_snapshot(self) -> Roots:
        self._build_snapshot()
        return self.roots

    def _begin_frame(self) -> None:
        if self._next_map is not None:
            self._enter_next_map()
        elif self._queued_events:
            self._build_snapshot()
            self._send_queued_events()
        self._apply()

    def _fixed_update(self, run: ModRun) -> None:
        run.invoke("on_fixed_update", self.roots, TICK_SECONDS)

    def _apply(self) -> None:
        for run in self._runs:
            if run.pending:
                commands, run.pending = run.pending, []
                commands.sort(key=lambda command: command.kind == "teleport")
                self._carry_out(run, commands)

    def _stopped(self, mod: str) -> None:
        self._release(mod)
