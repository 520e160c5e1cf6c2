"""What API 1 tells a mod: the snapshot and the events."""

from ...builds import Build
from ..common import (
    BOOLEAN,
    INTEGER,
    MAP,
    NETWORK_FIELDS,
    NUMBER,
    QUATERNION,
    SHARED_SNAPSHOT_FIELDS,
    TEXT,
    VECTOR,
    WORLD_CHANGED,
)
from ..model import Event
from ..spec.lists import ListOf, MapOf
from ..spec.scalars import Choice
from ..spec.tables import Field, Table

_GRIND = Table(
    "Grind",
    Field("active", BOOLEAN, "Whether the player is grinding."),
    Field("name", TEXT, "The grind's name."),
    Field("kind", INTEGER, "The game's number for that grind."),
    Field("distance", NUMBER, "How far it has gone."),
)
_PLAYER = Table(
    "Player",
    Field("position", VECTOR, "Where the skater is; in a vehicle, its seat."),
    Field("heading", NUMBER, "Radians about +Y, with 0 facing +Z."),
    Field("velocity", VECTOR, "The board's velocity, even on foot or in a vehicle."),
    Field("state", INTEGER, "The game's state number."),
    Field("category", INTEGER, "The group of that state."),
    Field("on_board", BOOLEAN, "False on foot."),
    Field("bailing", BOOLEAN, "True during a wipeout."),
    Field("grind", _GRIND, "The current grind."),
)
_SLOT = Table(
    "AnimationSlot",
    Field("fps", NUMBER, "Frames per second."),
    Field("frame_count", INTEGER, "The clip's length."),
)
_ANIMATION = Table(
    "AnimationInfo",
    Field("bone_names", ListOf(TEXT), "The skater's bones, in the order that clips use."),
    Field("slots", MapOf(_SLOT), "The clips that can be replaced, by name."),
)
_VEHICLE = (
    Field("position", VECTOR, "The chassis origin."),
    Field("rotation", QUATERNION, "The chassis orientation."),
    Field("heading", NUMBER, "Radians about +Y, with 0 facing +Z."),
    Field("speed", NUMBER, "Metres per second; negative in reverse."),
    Field("phase", Choice("parked", "entering", "driving", "exiting"), "What the rider is doing."),
    Field("occupied", BOOLEAN, "True unless it is parked."),
    Field("ready", BOOLEAN, "True once the model has loaded."),
)
_BIKE_ERA_VEHICLE = (
    Field("velocity", VECTOR, "The chassis velocity."),
    Field("angular_velocity", VECTOR, "The chassis spin."),
    Field("wheel_contacts", INTEGER, "How many wheels touch the ground."),
    Field("airborne", BOOLEAN, "True when none does."),
    Field("wheel_speed", NUMBER, "How fast the wheels turn."),
)
_INPUT = (
    Field("throttle", NUMBER, "W and S, or the triggers: -1 to 1."),
    Field("steering", NUMBER, "A and D, or the left stick: -1 to 1, positive to the left."),
    Field("brake", NUMBER, "1 while Space or A is held."),
    Field("handbrake", BOOLEAN, "Left Shift or B is held."),
    Field("interact", BOOLEAN, "E or Y is held."),
    Field("pad_buttons", INTEGER, "The gamepad's buttons, as XInput bits."),
)
_PITCH_INPUT = Field("pitch", NUMBER, "The up and down arrows, or the left stick: -1 to 1.")
_BIKE_INPUT = (
    Field("weight", NUMBER, "The opposite of pitch."),
    Field("whip", NUMBER, "The same as steering."),
    Field("lean", NUMBER, "J and L, or the right stick sideways."),
    Field("rider_y", NUMBER, "I and K, or the right stick up and down."),
    Field("trigger_l", NUMBER, "The left trigger."),
    Field("trigger_r", NUMBER, "The right trigger."),
    Field("trick_a", BOOLEAN, "Z or LB is held."),
    Field("trick_b", BOOLEAN, "X or RB is held."),
    Field("clutch", BOOLEAN, "C or A is held."),
)


def snapshot(build: Build) -> Table:
    vehicle = Table("Vehicle", *_VEHICLE, *(_BIKE_ERA_VEHICLE if build.bikes else ()))
    later_input = (*([_PITCH_INPUT] if build.tyres else []), *(_BIKE_INPUT if build.bikes else ()))
    return Table(
        "Snapshot",
        *SHARED_SNAPSHOT_FIELDS,
        Field("map", MAP, "The loaded map."),
        Field("player", _PLAYER, "The local skater."),
        Field("animation", _ANIMATION, "The skater's skeleton and clips."),
        Field("vehicles", MapOf(MapOf(vehicle)), "Every mod's vehicles, by mod id and key."),
        Field(
            "vehicle_input",
            Table("VehicleInput", *_INPUT, *later_input),
            "The keyboard and gamepad, read as driving controls.",
        ),
        Field("network", Table("Network", *NETWORK_FIELDS), "The multiplayer session."),
    )


_WHICH_VEHICLE = (
    Field("owner", TEXT, "The id of the vehicle's mod. Every mod hears of every vehicle."),
    Field("key", TEXT, "The vehicle's key."),
)
_EVENTS = (
    WORLD_CHANGED,
    Event(
        "bail_changed", "A wipeout began or ended.", (Field("bailing", BOOLEAN, "It has begun."),)
    ),
    Event(
        "player_state_changed",
        "The skater's state number changed.",
        (Field("previous", INTEGER, "The old state."), Field("state", INTEGER, "The new state.")),
    ),
    Event("grind_changed", "A grind began or ended.", (Field("grind", _GRIND, "The grind."),)),
    Event("vehicle_spawned", "A vehicle was created.", _WHICH_VEHICLE),
    Event("vehicle_entering", "The skater has begun to get in.", _WHICH_VEHICLE),
    Event("vehicle_entered", "The skater is seated.", _WHICH_VEHICLE),
    Event("vehicle_exited", "The skater has got out.", _WHICH_VEHICLE),
    Event("vehicle_exit_blocked", "The vehicle is too fast to leave.", _WHICH_VEHICLE),
    Event("vehicle_reset", "A vehicle was put back on its wheels.", _WHICH_VEHICLE),
    Event("vehicle_removed", "A vehicle was removed.", _WHICH_VEHICLE),
)
_BAILED = Event(
    "vehicle_bailed",
    "The rider was thrown out.",
    (
        *_WHICH_VEHICLE,
        Field("reason", TEXT, "What threw the rider out."),
        Field("position", VECTOR, "Where the seat was."),
        Field("velocity", VECTOR, "The rider's velocity."),
        Field("angular_velocity", VECTOR, "The rider's spin."),
    ),
)


def events(build: Build) -> tuple[Event, ...]:
    return (*_EVENTS, _BAILED) if build.rider_safety else _EVENTS
