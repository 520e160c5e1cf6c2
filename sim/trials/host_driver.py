"""Trials on the game's own vehicle physics, stepped as the game's tests step it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ...base.geometry.vectors import Pose, Vec3
from ...game.builds import Build
from ...game.formats.vehicle import VehicleDefinition
from ...game.numbers import f32
from ..maps.game_map import GameMap
from ..physics.world import pressed_points
from ..systems.api1.vehicles.controls import Controls
from ..systems.api1.vehicles.simulation import Simulation
from ..systems.api1.vehicles.vehicle import Vehicle
from .driver import WheelPose, WheelReading


class HostRun:
    """A `Run` of an API 1 vehicle."""

    step_seconds = 1 / 120

    def __init__(self, simulation: Simulation, vehicle: Vehicle) -> None:
        self._simulation = simulation
        self._vehicle = vehicle

    def step(self, controls: Controls) -> Pose:
        self._vehicle.controls = controls
        self._simulation.substep(self.step_seconds)
        return self._vehicle.body.pose()

    def speed(self) -> float:
        return self._vehicle.speed

    def wheels(self) -> list[WheelReading]:
        wheels = zip(self._vehicle.wheel_states(), self._vehicle.handling.slipping(), strict=True)
        return [WheelReading(state.support is not None, slips) for state, slips in wheels]

    def wheel_poses(self) -> list[WheelPose]:
        return [WheelPose(w.length, w.steering, w.spin) for w in self._vehicle.wheel_states()]

    def touches(self) -> list[Vec3]:
        return pressed_points(self._simulation.world, self._vehicle.body)

    def close(self) -> None:
        self._simulation.close()


@dataclass(frozen=True)
class HostDriver:
    """A `Driver` of an API 1 vehicle."""

    definition: VehicleDefinition
    build: Build
    engine: str = "rapier"
    api = 1
    balances = False

    def start(self, ground: GameMap, position: Vec3, heading_rad: float) -> HostRun:
        simulation = Simulation(self.build, ground, self.engine)
        return HostRun(simulation, simulation.spawn(self.definition, position, heading_rad))

    def changed(self, fields: Mapping[str, Any]) -> "HostDriver":
        rounded = {
            name: tuple(map(f32, value)) if isinstance(value, list | tuple) else f32(value)
            for name, value in fields.items()
        }
        return replace(self, definition=replace(self.definition, **rounded))
