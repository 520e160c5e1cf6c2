"""What the trials need from a vehicle, whether the game's host or a mod's Lua moves it."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from ...base.geometry.vectors import Pose, Vec3
from ...game.formats.vehicle import VehicleDefinition
from ..maps.game_map import GameMap
from ..systems.api1.vehicles.controls import Controls


class WheelReading(NamedTuple):
    """Whether a wheel grips."""

    on_ground: bool
    slipping: bool
    """The tyre is asked for more than its grip gives."""


class WheelPose(NamedTuple):
    """How a wheel is drawn."""

    length: float
    """Of the suspension."""
    steering: float
    spin: float


class Run(Protocol):
    """One vehicle alone on one ground."""

    step_seconds: float

    def step(self, controls: Controls) -> Pose:
        """Advance by `step_seconds`, and return the pose of the chassis origin."""
        ...

    def speed(self) -> float:
        """The speed in m/s, negative when moving backwards."""
        ...

    def wheels(self) -> list[WheelReading]:
        """Each wheel's grip, in the definition's order."""
        ...

    def wheel_poses(self) -> list[WheelPose]:
        """Each wheel's pose, for the replay. The first call may give an empty list."""
        ...

    def touches(self) -> list[Vec3]:
        """The world points at which the chassis collider pressed on the ground in the last step."""
        ...

    def close(self) -> None: ...


class Starter(Protocol):
    """Starts runs of one vehicle. The same steps must always give the same run."""

    @property
    def api(self) -> int: ...

    @property
    def balances(self) -> bool:
        """Whether it is a two-wheeler that is kept up, and so leans into its turns."""
        ...

    def start(self, ground: GameMap, position: Vec3, heading_rad: float) -> Run: ...


class Driver(Starter, Protocol):
    """A `Starter` whose handling follows from a definition."""

    @property
    def definition(self) -> VehicleDefinition: ...

    def changed(self, fields: Mapping[str, Any]) -> "Driver":
        """The same vehicle with other numbers or vectors in some top-level fields."""
        ...
