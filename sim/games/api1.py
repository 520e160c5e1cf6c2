"""API 1's order of work within a frame."""

from ..core.system import SnapshotFields
from ..systems.api1.animation import AnimationSlots
from ..systems.api1.scene import SceneObjects
from ..systems.api1.trainer import Trainer
from ..systems.api1.vehicles.host import VehicleHost
from ..systems.api1.vehicles.input import VehicleInput
from ..systems.basics import Basics
from ..systems.limb_impacts import LimbImpacts
from ..systems.network.published import Api1Published
from ..systems.network.records import SharedRecords
from ..systems.skater.api1 import Api1Player
from ..systems.skater.player import Player
from .game import SimGame


class Api1Game(SimGame):
    SYSTEMS = (
        Basics, SceneObjects, Trainer, AnimationSlots,
        Player, LimbImpacts, Api1Player,
        VehicleHost, VehicleInput,
        SharedRecords, Api1Published,
    )  # fmt: skip

    def _first_snapshot(self) -> SnapshotFields:
        self._build_snapshot()
        return self.snapshot

    def _begin_frame(self) -> None:
        if self._next_map is not None:
            self._enter_next_map()
        elif self._queued_events:
            self._build_snapshot()
            self._send_queued_events()
        self._apply()

    def _apply(self) -> None:
        for run in self._runs:
            if run.pending:
                commands, run.pending = run.pending, []
                self._carry_out(run, commands)

    def _stopped(self, mod: str) -> None:
        self._release(mod)
