"""One vehicle: a chassis on raycast wheels."""

from dataclasses import replace
from typing import Protocol

from .....base.geometry.vectors import ZERO, Vec3, from_heading
from .....game.builds import Build
from .....game.formats.vehicle import VehicleDefinition
from ....physics.vehicle import WheelState
from ....physics.world import PhysicsWorld
from .arcade import ArcadeHandling
from .chassis import Chassis
from .controls import RELEASED
from .safety import Rider
from .tyres import TyreHandling

TUNABLE_FIELDS = ("engine_force", "max_speed", "brake_impulse", "steering_angle", "tire_grip")
"""Those of a definition that `sdk.vehicle.tune` can change, besides the engine's volume."""


class Handling(Protocol):
    """Turns controls into impulses on the chassis."""

    def drive(self, seconds: float) -> None:
        """Act on the vehicle before a step of the world."""

    def speed(self) -> float:
        """The speed that Lua sees."""
        ...

    def wheel_states(self) -> list[WheelState]: ...

    def slipping(self) -> list[bool]: ...

    def retune(self) -> None:
        """The vehicle has a new definition."""

    def reset(self) -> None: ...


class Vehicle(Chassis):
    """A chassis with its build's handling, and a rider while it is occupied."""

    def __init__(
        self,
        world: PhysicsWorld,
        build: Build,
        definition: VehicleDefinition,
        position: Vec3,
        heading_rad: float,
        label: str,
    ) -> None:
        super().__init__(world, build, definition, position, heading_rad, label)
        self.rider: Rider | None = None
        """Present while someone who can be thrown out is aboard."""
        self.handling: Handling = TyreHandling(self) if build.tyres else ArcadeHandling(self)

    @property
    def speed(self) -> float:
        return self.handling.speed()

    def wheel_states(self) -> list[WheelState]:
        return self.handling.wheel_states()

    def wheel_speed(self) -> float:
        """The driven wheels' mean rate in rad/s, which only the later tyres have."""
        return self.handling.driven_rate() if isinstance(self.handling, TyreHandling) else 0.0

    def tune(self, *, engine_volume: float | None = None, **fields: float) -> None:
        tuned = replace(self.definition, **fields)
        if engine_volume is not None:
            tuned = replace(tuned, engine_audio=replace(tuned.engine_audio, volume=engine_volume))
        if tuned != self.definition:
            self.definition = tuned
            self.handling.retune()

    def redefine(self, definition: VehicleDefinition) -> None:
        """Take another definition with as many wheels, in mid-drive."""
        self.definition = definition
        self.rebuild()
        if not self.build.tyres:  # the arcade handling remembers what it told the old wheels
            self.handling = ArcadeHandling(self)
        self.handling.retune()
        self.rider = None
        occupied, self.occupied = self.occupied, False
        self.set_occupied(occupied)

    def set_occupied(self, occupied: bool) -> None:
        if occupied == self.occupied:
            return
        self.occupied = occupied
        if not self.build.rider_safety:
            return
        self.body.wake()
        if self.rider:
            self.world.remove_collider(self.rider.capsule)
        self.rider = Rider(self) if occupied and self.definition.rider_safety.enabled else None

    def reset(self, position: Vec3, heading_rad: float) -> None:
        self.body.set_pose(position, from_heading(heading_rad))
        self.body.set_linvel(ZERO)
        self.body.set_angvel(ZERO)
        self.controls = RELEASED
        self.handling.reset()
        if self.rider:
            self.rider.reset()
