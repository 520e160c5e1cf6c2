"""The world that API 1 vehicles share: the map and each other, but not the skater."""

from collections.abc import Callable
from functools import lru_cache

from .....base.errors import SkatemodError
from .....base.geometry.shapes import Capsule
from .....base.geometry.vectors import DOWN, IDENTITY, UP, Vec3, add_scaled
from .....game.builds import Build
from .....game.formats.vehicle import VehicleDefinition
from ....maps.game_map import GameMap
from ....physics.tiled_world import world_with_ground
from ....physics.world import Body, Filter, substep_count
from .vehicle import Vehicle

MAX_STEP_SECONDS = 0.1
GROUND_LABEL = "ground"
_STANDING_ROOM = Capsule(half_height=0.55, radius=0.3)


def refuse_bike(definition: VehicleDefinition) -> None:
    if definition.bike.enabled:
        raise SkatemodError(
            "skatemod cannot simulate a vehicle with bike.enabled",
            "the game balances, leans and flies a bike with dynamics that skatemod lacks, so any "
            "result would mislead; `skatemod check` still checks the mod",
        )


@lru_cache(maxsize=4)
def _substeps(seconds: float) -> tuple[float, ...]:
    count = substep_count(seconds)
    return (min(seconds, MAX_STEP_SECONDS) / count,) * count


class Simulation:
    def __init__(self, build: Build, ground: GameMap, engine: str = "rapier") -> None:
        self.build = build
        self.world, _ = world_with_ground(engine, ground, GROUND_LABEL, welded=build.tyres)
        self.vehicles: list[Vehicle] = []
        self.after_substep: Callable[[], None] | None = None
        self.blown_up: list[Body] = []
        """The bodies that the engine gave up on because their numbers stopped being finite."""
        self.world.step(1 / 60)

    def spawn(
        self,
        definition: VehicleDefinition,
        position: Vec3,
        heading_rad: float = 0.0,
        label: str = "vehicle",
    ) -> Vehicle:
        refuse_bike(definition)
        vehicle = Vehicle(self.world, self.build, definition, position, heading_rad, label)
        self.vehicles.append(vehicle)
        return vehicle

    def remove(self, vehicle: Vehicle) -> None:
        self.vehicles.remove(vehicle)
        self.world.remove_body(vehicle.body)

    def step(self, seconds: float) -> None:
        for substep in _substeps(seconds):
            self.substep(substep)

    def substep(self, seconds: float) -> None:
        for vehicle in self.vehicles:
            if vehicle.rider is None:
                vehicle.handling.drive(seconds)
            elif self.build.tyres:  # these builds do not count the tyres' own work as a crash
                vehicle.handling.drive(seconds)
                vehicle.rider.brace()
            else:
                vehicle.rider.brace()
                vehicle.handling.drive(seconds)
        if broken := self.world.step(seconds):
            self.blown_up += broken
        for vehicle in self.vehicles:
            if vehicle.rider is not None:
                vehicle.rider.check(seconds)
        if self.after_substep:
            self.after_substep()

    def floor_near(self, point: Vec3) -> Vec3 | None:
        """The ground under `point`, if there is any and a person has room to stand on it."""
        hit = self.world.cast_ray(add_scaled(point, UP, 2), DOWN, 12.0, Filter(static_only=True))
        if hit is None:
            return None
        waist = add_scaled(hit.point, UP, 1)
        return None if self.world.overlaps(_STANDING_ROOM, (waist, IDENTITY)) else hit.point

    def close(self) -> None:
        self.world.close()
