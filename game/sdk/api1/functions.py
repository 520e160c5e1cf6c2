"""The commands and functions of API 1."""

from ...builds import Build
from ...limits import PATH_BYTES
from ..common import (
    BOOLEAN,
    CALLBACKS,
    FRACTION,
    KEY,
    LOOKUP_KEY,
    NUMBER,
    POINT,
    RGB,
    SCALE,
    SHARED_COMMANDS,
    on_event,
    package_path,
    shared_functions,
    within,
)
from ..model import MOD_ID, Api, Arg, CommandSpec
from ..spec.scalars import Integer, Number, Text
from ..spec.tables import Field, Table
from ..wrappers import command, forwards, reads
from .snapshot import events, snapshot

_POSITION = Field("position", POINT, "Where in the world.")
_HEADING_DOC = "Radians about +Y, with 0 facing +Z."
_HEADING = Field("heading", NUMBER, _HEADING_DOC, 0)

_MULTIPLIERS = {
    "pop": "ollie height",
    "grind_pop": "the pop out of a grind",
    "push_speed": "the top speed from pushing",
    "push_power": "the strength of a push",
    "braking": "braking",
    "steering": "steering",
    "offboard_jump": "the jump on foot",
    "grip": "wheel grip",
    "turn_power": "the strength of a turn",
    "manual_drag": "the drag in a manual",
}
_TRAINER = Table(
    "TrainerTuning",
    *(Field(name, Number(0.25, 4), f"Scales {what}.", 1) for name, what in _MULTIPLIERS.items()),
    Field("wobble", Number(0, 2), "Scales speed wobble.", 1),
    Field("hold_fakie", BOOLEAN, "Keeps the skater riding fakie.", False),
)

_CONTROLS = (
    Field("throttle", within(1), "Negative reverses.", 0),
    Field("steering", within(1), "Positive turns left.", 0),
    Field("brake", FRACTION, "Brakes every wheel.", 0),
    Field("handbrake", BOOLEAN, "Brakes the wheels that do not steer.", False),
)
_PITCH = Field("pitch", within(1), "In the air, positive lowers the nose.", 0)
_BIKE_CONTROLS = (
    Field("lean", within(1), "The rider's sideways lean.", 0),
    Field("weight", within(1), "The rider's weight along the bike.", 0),
    Field("whip", within(1), "Swings the bike sideways in the air.", 0),
    Field("trick", Integer(bits=32), "Which of the definition's tricks; 0 for none.", 0),
    Field("trick_extend", FRACTION, "How far into the trick the rider is.", 0),
    Field("clutch", BOOLEAN, "Holds the clutch.", False),
)
_TUNING = (
    Field("engine_force", Number(0, 100_000), "Newtons, over all driven wheels.", None),
    Field("max_speed", Number(1, 100), "Metres per second.", None),
    Field("brake_impulse", Number(0, 10_000), "Newton seconds per wheel and substep.", None),
    Field("steering_angle", Number(0.01, 1.2), "Radians at full lock.", None),
    Field("tire_grip", Number(0.1, 20), "How well the tyres hold.", None),
    Field("engine_volume", FRACTION, "How loud the engine is.", None),
)
_BIKE_TUNING = (
    Field("lean_max", Number(0.05, 1.4), "The furthest lean, in radians.", None),
    Field("lean_rate", Number(0, 60), "How fast the bike leans.", None),
    Field("counter_steer", Number(0, 2), "How much it steers against a lean.", None),
    Field("lean_yaw", Number(0, 40), "How much a lean turns it.", None),
    Field("preload_release", Number(0, 20_000), "The kick when the springs are let go.", None),
    Field("air_yaw", Number(0, 20), "How strongly it turns in the air.", None),
    Field("flip_rate", Number(0, 12), "How fast it flips.", None),
    Field("whip_rate", Number(0, 12), "How fast it whips.", None),
    Field("lean_expo", FRACTION, "Softens small leans; newest bike builds only.", None),
    Field("berm_assist", Number(0, 2), "Help in banked turns; newest bike builds only.", None),
    Field("steer_rate", Number(0, 8), "How fast it steers; newest bike builds only.", None),
    Field("grip_assist", FRACTION, "Help against slides; newest bike builds only.", None),
    Field("step_assist", Number(0, 0.6), "Help up ledges; newest bike builds only.", None),
)


def _commands(build: Build) -> dict[str, CommandSpec]:
    """The commands of API 1 alone, by the function that queues each."""
    controls = (*([_PITCH] if build.tyres else []), *(_BIKE_CONTROLS if build.bikes else ()))
    tuning = Table("VehicleTuning", *_TUNING, *(_BIKE_TUNING if build.bikes else ()))
    return {
        "scene.cube": command(
            "cube",
            "Shows a box that nothing collides with. Texts and cubes share 64 keys.",
            KEY,
            _POSITION,
            Field("size", SCALE, "Its full size in metres."),
            Field("color", RGB, "Red, green and blue."),
        ),
        "scene.remove": command(
            "remove", "Removes a text or a cube, if it exists.", KEY, clears=True
        ),
        "player.teleport": command(
            "teleport",
            "Moves the skater. It stops the mod if the skater is in a vehicle.",
            _POSITION,
            Field("heading", NUMBER, _HEADING_DOC),
            Field("on_board", BOOLEAN, "False arrives on foot."),
            rank=4,
            outlasts_mod=True,
        ),
        "animation.replace": command(
            "animation",
            "Replaces clips of the skater with those in a file.",
            Field("path", Text(PATH_BYTES, least=1, role="animation"), "The JSON file."),
        ),
        "trainer.apply": command(
            "trainer",
            "Changes how skating feels. Fields left out go back to their defaults.",
            Field("tuning", _TRAINER, "The whole tuning."),
            may_restore=True,
        ),
        "vehicle.spawn": command(
            "vehicle_spawn",
            "Creates a vehicle. The key must be free, and a mod can have 8.",
            KEY,
            Field("definition", package_path("vehicle"), "The vehicle's JSON file."),
            _POSITION,
            _HEADING,
        ),
        "vehicle.control": command(
            "vehicle_control",
            "Sets the controls, which lapse after 0.25 s.",
            KEY,
            Field("controls", Table("VehicleControls", *_CONTROLS, *controls), "The controls."),
        ),
        "vehicle.tune": command(
            "vehicle_tune",
            "Changes a vehicle's handling. Fields left out stay as they are.",
            KEY,
            Field("tuning", tuning, "What to change."),
        ),
        "vehicle.reset": command(
            "vehicle_reset",
            "Stands a vehicle upright and still.",
            KEY,
            _POSITION,
            _HEADING,
            may_restore=True,
        ),
        "vehicle.enter": command(
            "vehicle_enter", "Gets in, if the vehicle is ready, within 4 m and under 3 m/s.", KEY
        ),
        "vehicle.exit": command(
            "vehicle_exit", "Gets out, unless it is above 3 m/s.", KEY, may_restore=True
        ),
        "vehicle.remove": command(
            "vehicle_remove", "Removes a vehicle, if it exists.", KEY, clears=True
        ),
    }


def api1(build: Build) -> Api:
    state, commands = snapshot(build), _commands(build)
    functions = (
        *shared_functions(state),
        *(forwards(name, target) for name, target in commands.items()),
        reads("player.read", "The local skater.", state, ("player",)),
        reads("animation.info", "The skater's skeleton and clips.", state, ("animation",)),
        reads("net.info", "The multiplayer session.", state, ("network",)),
        reads("vehicle.input", "What the player's driving keys say.", state, ("vehicle_input",)),
        reads(
            "vehicle.read",
            "One of the mod's vehicles, as it was before this callback.",
            state,
            ("vehicles", MOD_ID, Arg(0)),
            LOOKUP_KEY,
        ),
    )
    return Api(
        functions,
        (*SHARED_COMMANDS, *commands.values()),
        {"api_version": 1},
        (*CALLBACKS, on_event(events(build))),
        events(build),
        state,
    )
