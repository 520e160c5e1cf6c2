"""Recording the vehicle trials."""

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
from .frame import Frame
from .looks import Speedometer, local_touches
from .replay import SceneRecording, TrialRecording
from .vehicles import add_vehicle

_MAX_BYTES = 1_000_000


class TrialRecorder:
    """Records each trial as a scene of its own."""

    def __init__(self, mods: Sequence[Mod]) -> None:
        self.trials: list[TrialRecording] = []
        self._waiting = _definitions(mods)
        self._trial = ""
        self._steps = 0
        self._speed = Speedometer()

    def step(
        self, vehicle: str, name: str, ground: GameMap, seconds: float, pose: Pose, run: Run
    ) -> None:
        begins = name != self._trial or seconds == run.step_seconds
        if begins:
            if name == "settle":  # each vehicle's first; two mods may use one file name
                self._mod, _, self._definition = next(v for v in self._waiting if v[1] == vehicle)
            if seconds == run.step_seconds:
                self._speed.reset()
            self._trial, self._steps, self._scene = name, 0, SceneRecording(_MAX_BYTES)
        tick, between_ticks = divmod(self._steps, round(TICK_SECONDS / run.step_seconds))
        self._steps += 1
        if between_ticks:
            return
        frame, scene, definition = Frame(tick), self._scene, self._definition
        frame.add("map", None, ground)
        wheels = run.wheel_poses()
        speed = min(abs(run.speed()), self._speed.read(tick, pose[0]))
        chassis = add_vehicle(frame, vehicle, self._mod, definition, pose, speed, wheels)
        chassis.channels["touches"] = local_touches(pose, run.touches())
        scene.add(frame)
        if begins:
            recorded = scene.actors[chassis.id]
            self.trials.append(TrialRecording(vehicle, name, definition, ground, scene, recorded))


def _definitions(mods: Sequence[Mod]) -> Iterator[tuple[str, str, VehicleDefinition]]:
    """Each mod, path and definition, in the trials' order. A refused one ends its mod's."""
    for mod in mods:
        with suppress(Refusal):
            for path in mod.vehicle_definitions():
                data = mod.files.read(path, VEHICLE_BYTES)
                yield mod.manifest.id, path, parse_vehicle(data, mod.vehicle_build, path)
