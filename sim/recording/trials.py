"""A take of each trial."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ...base.geometry.vectors import Pose
from ...game.builds import TICK_SECONDS
from ...game.errors import Refusal
from ...game.formats.vehicle import VehicleDefinition, parse_vehicle
from ...game.limits import VEHICLE_BYTES
from ...project.mod import Mod
from ..maps.game_map import GameMap
from ..trials.driver import Run
from .cast import Cast, put_touches
from .replay import TrialTake
from .vehicles import show_vehicle

_MAX_BYTES = 1_000_000


class TrialFilmer:
    def __init__(self, mods: Sequence[Mod]) -> None:
        self.takes: list[TrialTake] = []
        self._waiting = _definitions(mods)
        self._trial = ""
        self._steps = 0

    def step(
        self, vehicle: str, name: str, ground: GameMap, seconds: float, pose: Pose, run: Run
    ) -> None:
        begins = name != self._trial or seconds == run.step_seconds
        if begins:
            if name == "settle":  # each vehicle's first; two mods may use one file name
                self._mod, _, self._definition = next(v for v in self._waiting if v[1] == vehicle)
            self._trial, self._steps, self._cast = name, 0, Cast(_MAX_BYTES)
        tick, between_ticks = divmod(self._steps, round(TICK_SECONDS / run.step_seconds))
        self._steps += 1
        if between_ticks:
            return
        cast, definition = self._cast, self._definition
        cast.begin(tick)
        cast.show("map", None, lambda: ground)
        wheels = run.wheel_poses()
        chassis = show_vehicle(cast, vehicle, self._mod, definition, pose, run.speed(), wheels)
        put_touches(chassis, pose, run.touches())
        cast.end()
        if begins:
            self.takes.append(TrialTake(vehicle, name, definition, ground, cast.take, chassis))


def _definitions(mods: Sequence[Mod]) -> Iterator[tuple[str, str, VehicleDefinition]]:
    """In the order of the trials, which leave a mod at its first definition that is refused."""
    for mod in mods:
        with suppress(Refusal):
            for path in mod.vehicle_definitions():
                data = mod.files.read(path, VEHICLE_BYTES)
                yield mod.manifest.id, path, parse_vehicle(data, mod.build, path)
