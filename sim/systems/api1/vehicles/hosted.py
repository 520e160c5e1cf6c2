"""A vehicle that a mod owns, and how Lua and the report see it."""

import math
from typing import Any

from msgspec import msgpack

from .....base.geometry.vectors import (
    UP,
    Pose,
    Vec3,
    add,
    add_scaled,
    heading_of,
    tilt_degrees,
)
from .....game.formats.spawn import LoadedVehicle
from ....core.commands import Command
from ....lua.wire import Layout
from ...skater.player import Seating
from .vehicle import Vehicle

PHASES = PARKED, ENTERING, DRIVING, EXITING = ("parked", "entering", "driving", "exiting")
_PHASE_CODES = {phase: code for code, phase in enumerate(PHASES)}
_FIELDS = {
    "position": 3,
    "rotation": 4,
    "heading": 1,
    "speed": 1,
    "phase": PHASES,
    "occupied": bool,
    "ready": bool,
}
_RECORD = Layout(**_FIELDS)
_BIKE_ERA_RECORD = Layout(
    **_FIELDS, velocity=3, angular_velocity=3, wheel_contacts=int, airborne=bool, wheel_speed=1
)


class HostedVehicle:
    """A vehicle with its owner, key and phase."""

    def __init__(self, spawn: Command, loaded: LoadedVehicle, vehicle: Vehicle) -> None:
        self.spawn = spawn
        self.mod = spawn.mod
        self.key: str = spawn.fields["key"]
        self.path: str = spawn.fields["definition"]
        """Of its definition."""
        self.loaded = loaded
        self.vehicle = vehicle
        self._is_bike_era = vehicle.build.bikes
        self.phase = PARKED
        self.ready = False
        """Whether its model has loaded."""
        self.tuned_to: dict[str, float] = {}
        """What the mod has asked of `sdk.vehicle.tune`."""
        self.controlled_at = 0.0
        self.controlled_by = spawn
        self.state = vehicle.body.state()
        """The body's, as of the last tick or reset."""

    @property
    def pose(self) -> Pose:
        return self.state.pose

    def seating(self) -> Seating:
        return Seating(self.state, self.vehicle.definition.seat)

    def camera(self) -> tuple[Vec3, Vec3]:
        """The eye of the chase camera, and the point that it looks at."""
        position, rotation = self.pose
        definition, heading = self.vehicle.definition, heading_of(rotation)
        ahead = (math.sin(heading), 0.0, math.cos(heading))
        centre = add_scaled(position, UP, 0.5)
        behind = add_scaled(centre, ahead, -definition.camera_distance)
        return add_scaled(behind, UP, definition.camera_height), add(centre, ahead)

    def wheels_down(self) -> int:
        return sum(wheel.support is not None for wheel in self.vehicle.wheel_states())

    def record(self) -> msgpack.Ext:
        """What `sdk.vehicle.read` gives."""
        state, vehicle, code = self.state, self.vehicle, _PHASE_CODES[self.phase]
        rest = heading_of(state.rotation), vehicle.handling.speed(), code, code > 0, self.ready
        values = state.position + state.rotation + rest
        if not self._is_bike_era:
            return _RECORD.from_bytes(_RECORD.to_bytes(*values))
        down = self.wheels_down()
        motion = state.linvel + state.angvel
        return _BIKE_ERA_RECORD.pack(*values, *motion, down, not down, vehicle.wheel_speed())

    def describe(self) -> dict[str, Any]:
        position, rotation = self.pose
        entry = {
            "position": list(position),
            "rotation": list(rotation),
            "heading": heading_of(rotation),
            "speed": self.vehicle.speed,
            "phase": self.phase,
            "occupied": self.phase != PARKED,
            "ready": self.ready,
            "tilt_degrees": tilt_degrees(rotation),
            "wheels_down": self.wheels_down(),
            "controls": self.vehicle.controls._asdict(),
        }
        if self.phase != PARKED:
            eye, target = self.camera()
            entry["camera"] = {"eye": list(eye), "target": list(target)}
        return entry
