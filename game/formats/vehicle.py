"""A vehicle definition. Metres, +Y up, +Z forward, +X to the driver's left."""

from dataclasses import dataclass, fields
from typing import Any

from ...base.hints import quote
from ...base.source import Source
from ..builds import Build
from ..codes import vehicle as codes
from ..codes.files import INVALID_PATH
from ..codes.json_text import MISSING_FIELD, OUT_OF_RANGE
from ..limits import MAX_ROUNDING_RATIO
from ..numbers import f32
from ..paths import PATH_HELP, package_path_problem
from ..schema.document import Document, Place
from ..schema.records import JsonRecord, described, shape_at
from ..schema.shapes import (
    Items,
    JsonBoolean,
    JsonChoice,
    JsonInteger,
    JsonNumber,
    JsonText,
    Nullable,
)

Vector = tuple[float, float, float]
_MAX_SINGLE_TRACK_M = 0.1
GRAVITY = 9.81
MIN_WHEELS, MAX_WHEELS = 2, 8
_ORIGIN = (0.0, 0.0, 0.0)
_NAME = JsonText(1, 128)


def spring_sag(stiffness: float, wheels: int) -> float:
    """How far the springs sink at rest, in metres. It is the same for any mass."""
    return GRAVITY / (stiffness * wheels)


def _vector(low: float, high: float) -> Items:
    return Items(JsonNumber(low, high), "numbers", 3, 3)


def _number(default: float, low: float, high: float, doc: str, feature: str | None = None) -> Any:
    return described(JsonNumber(low, high), doc, float(default), feature)


def _slot(when: str, feature: str | None = None) -> Any:
    return described(Nullable(_NAME), f"The clip played {when}.", None, feature)


@dataclass(frozen=True, kw_only=True)
class Wheel:
    position: Vector = described(_vector(-10, 10), "The top mount of the spring, not the hub.")
    radius: float = described(JsonNumber(0.05, 2), "The tyre's radius in metres.")
    steering: bool = described(JsonBoolean(), "Whether the wheel turns with the steering.")
    driven: bool = described(JsonBoolean(), "Whether the engine drives the wheel.")
    node: str | None = described(Nullable(_NAME), "The model node that moves with it.", None)


@dataclass(frozen=True, kw_only=True)
class EngineAudio:
    enabled: bool = described(JsonBoolean(), "Play the built-in engine sound.", False)
    volume: float = _number(0.45, 0, 1, "Loudness at full throttle.")
    idle_pitch: float = _number(0.7, 0.25, 2, "Playback rate at rest.")
    max_pitch: float = _number(2.8, 0.25, 5, "Playback rate flat out; at least idle_pitch.")
    profile: str = described(
        JsonChoice("generic", "four_stroke_single"), "The kind of engine.", "generic", "bikes"
    )


@dataclass(frozen=True, kw_only=True)
class RiderSafety:
    enabled: bool = described(JsonBoolean(), "Throw the rider off in a crash.", True)
    offset: Vector = described(
        _vector(-5, 5), "The rider's capsule, from the seat.", (0.0, 0.5, 0.0)
    )
    radius: float = _number(0.25, 0.1, 1, "The capsule's radius.")
    half_height: float = _number(0.25, 0.05, 1, "Half the capsule's straight part.")
    crash_delta_v: float = _number(6, 1, 50, "The sudden change of speed that ejects, in m/s.")
    hit_impulse: float = _number(180, 10, 10000, "The blow to the rider that ejects, in N·s.")
    inverted_up_y: float = _number(-0.2, -1, 0.5, "Below this Y of chassis up, it is overturned.")
    inverted_seconds: float = _number(0.2, 0.05, 3, "How long overturned before ejecting.")
    eject_up_speed: float = _number(2, 0, 10, "Upward speed added to an ejected rider, in m/s.")


@dataclass(frozen=True, kw_only=True)
class Bike:
    enabled: bool = described(
        JsonBoolean(), "Ride as a bike: two wheels, at least one steering.", False
    )
    lean_max: float = _number(0.9, 0.05, 1.4, "The largest lean.")
    lean_rate: float = _number(9, 0, 60, "How quickly it leans.")
    counter_steer: float = _number(1, 0, 2, "The amount of counter-steering.")
    upright_gain: float = _number(60, 0, 60, "How firmly it stays upright.")
    steer_falloff: float = _number(0.03, 0, 1, "How steering fades with speed.")
    cornering_scale: float = _number(2, 0.1, 10, "The scale of cornering force.")
    lean_yaw: float = _number(8, 0, 40, "How much leaning turns it.")
    preload_force: float = _number(1100, 0, 50000, "The force that compresses it before a jump.")
    preload_release: float = _number(500, 0, 20000, "The kick when the preload is let go.")
    air_yaw: float = _number(8, 0, 20, "Yaw control in the air.")
    air_pitch_down: float = _number(10, 0, 20, "Nose-down control in the air.")
    air_pitch_up: float = _number(10, 0, 20, "Nose-up control in the air.")
    air_roll: float = _number(8, 0, 20, "Roll control in the air.")
    flip_rate: float = _number(5.5, 0, 12, "The rate of a flip.")
    whip_rate: float = _number(3.5, 0, 12, "The rate of a whip.")
    air_level: float = _number(3, 0, 20, "Self-levelling in the air.")
    wheelie_limit: float = _number(0.85, 0.1, 1.4, "The steepest wheelie.")
    stoppie_limit: float = _number(0.5, 0.1, 1.2, "The steepest stoppie.")
    clutch_boost: float = _number(1.6, 1, 4, "The boost from the clutch.")
    landing_roll: float = _number(0.75, 0.1, 3.2, "The roll that a landing tolerates.")
    landing_pitch: float = _number(0.95, 0.1, 3.2, "The pitch that a landing tolerates.")
    landing_yaw: float = _number(0.9, 0.1, 3.2, "The yaw that a landing tolerates.")


@dataclass(frozen=True, kw_only=True)
class Animations:
    file: str | None = described(
        Nullable(JsonText()), "The rider's clips, such as rider.json.", None
    )
    enter: str | None = _slot("once on entering")
    exit: str | None = _slot("once on leaving")
    drive: str | None = _slot("when moving, and for any slot left unset")
    idle: str | None = _slot("at rest")
    reverse: str | None = _slot("when reversing")
    brake: str | None = _slot("when braking")
    steer_left: str | None = _slot("at full left lock")
    steer_right: str | None = _slot("at full right lock")
    stand: str | None = _slot("standing on the pegs", "bikes")
    crouch: str | None = _slot("crouching", "bikes")
    weight_back: str | None = _slot("with the weight back", "bikes")
    weight_forward: str | None = _slot("with the weight forward", "bikes")
    lean_left: str | None = _slot("leaning left", "bikes")
    lean_right: str | None = _slot("leaning right", "bikes")
    tricks: tuple[str, ...] = described(
        Items(_NAME, "clip names", 0, 32), "The clips that the trick control picks.", (), "bikes"
    )

    def slots(self) -> dict[str, str]:
        """The clip of each slot that is set."""
        names = (field.name for field in fields(self) if field.name not in ("file", "tricks"))
        return {name: clip for name in names if (clip := getattr(self, name)) is not None}

    def clips_named(self) -> dict[Place, str]:
        """Every clip name, by its place in the definition."""
        slots = {("animations", slot): clip for slot, clip in self.slots().items()}
        tricks = {("animations", "tricks", n): clip for n, clip in enumerate(self.tricks)}
        return {**slots, **tricks}


@dataclass(frozen=True, kw_only=True)
class VehicleDefinition:
    version: int = described(JsonInteger(only=1), "Always 1.", 1)
    model: str = described(JsonText(pattern=r"\.glb$"), "The GLB, from the mod's root folder.", "")
    model_scale: float = _number(1, 0.001, 100, "Scales the model, not the collider.")
    model_offset: Vector = described(_vector(-100, 100), "Moves the model only.", _ORIGIN)
    model_yaw: float = described(JsonNumber(), "Turns the model about +Y, in radians.", 0.0)
    half_extents: Vector = described(
        _vector(0.05, 10), "Half the width, height and length of the collider.", (0.7, 0.2, 1.1)
    )
    center_of_mass: Vector = described(_vector(-10, 10), "Lower is harder to overturn.", _ORIGIN)
    inertia_half_extents: Vector | None = described(
        Nullable(_vector(0.05, 10)), "The box that gives the inertia; null uses half_extents.", None
    )
    collider_offset: Vector = described(_vector(-10, 10), "The collider's centre.", _ORIGIN)
    collider_rounding: float = _number(
        0, 0, 9.5, f"Edge radius: at most {MAX_ROUNDING_RATIO} of the smallest half extent."
    )
    chassis_friction: float = _number(0.3, 0, 2, "The collider's friction.")
    engine_audio: EngineAudio = described(
        JsonRecord(EngineAudio), "The engine sound.", EngineAudio()
    )
    rider_safety: RiderSafety = described(
        JsonRecord(RiderSafety), "When the rider is thrown off.", RiderSafety(), "rider_safety"
    )
    mass: float = _number(220, 10, 10000, "In kg.")
    engine_force: float = _number(1800, 0, 100000, "In N, for all driven wheels together.")
    brake_impulse: float = _number(100, 0, 10000, "In N·s, for each wheel and physics substep.")
    max_speed: float = _number(25, 1, 100, "The speed at which the engine cuts out, in m/s.")
    steering_angle: float = _number(0.5, 0.01, 1.2, "Full lock at rest, in radians.")
    suspension_length: float = _number(0.25, 0.01, 2, "From mount to hub with no load.")
    suspension_stiffness: float = _number(30, 1, 200, "Spring rate for each kg of the chassis.")
    suspension_damping: float = _number(4, 0.1, 30, "Damping for each kg of the chassis.")
    tire_grip: float = described(
        JsonNumber(0.1, 20), "Tyre friction.", lambda build: 1.3 if build.tyres else 3.0
    )
    ground_stability: float = _number(0, 0, 1, "Help against rolling on the ground.", "tyres")
    air_control: float = _number(0, 0, 10, "Pitch and roll control in the air.", "tyres")
    wheels: tuple[Wheel, ...] = described(
        Items(JsonRecord(Wheel), "wheels", MIN_WHEELS, MAX_WHEELS), "At least one is driven.", ()
    )
    seat: Vector = described(_vector(-10, 10), "The origin of the rider's clips.", (0.0, 0.25, 0.0))
    exit: Vector = described(_vector(-10, 10), "Where the rider gets out.", (1.8, 0.0, 0.0))
    camera_distance: float = _number(5, 2, 30, "How far behind the camera follows.")
    camera_height: float = _number(2, 0.5, 15, "How high the camera follows.")
    animations: Animations = described(JsonRecord(Animations), "The rider's clips.", Animations())
    bike: Bike = described(JsonRecord(Bike), "Two-wheel handling.", Bike(), "bikes")
    parked_nodes: tuple[str, ...] = described(
        Items(_NAME, "node names", 0, 16), "Model nodes hidden while ridden.", (), "bikes"
    )

    @property
    def is_two_wheeler(self) -> bool:
        """Whether the wheels stand one behind the other, so that `skatemod.vehicle` balances it."""
        (x, _, z), *others = (wheel.position for wheel in self.wheels)
        in_line = all(abs(other[0] - x) <= _MAX_SINGLE_TRACK_M for other in others)
        return in_line and any(abs(other[2] - z) > _MAX_SINGLE_TRACK_M for other in others)


VEHICLE = JsonRecord(VehicleDefinition)
VehicleDocument = Document[VehicleDefinition]


def field_range(dotted: str) -> tuple[float, float]:
    """The bounds of a numeric field, such as "mass" or "wheels.radius"."""
    shape = shape_at(VEHICLE, dotted)
    if not isinstance(shape, JsonNumber):
        raise KeyError(dotted)
    return shape.low, shape.high


def parse_vehicle(data: bytes, build: Build, file: str = "vehicle.json") -> VehicleDefinition:
    return read_vehicle(data, build, file).accepted()


def read_vehicle(data: bytes, build: Build, file: str = "vehicle.json") -> VehicleDocument:
    document = VehicleDocument(Source.decode(file, data), VEHICLE, build)
    _check_paths(document)
    _check_rounding(document)
    _check_pitch(document)
    _check_wheels(document)
    return document


def _check_paths(document: VehicleDocument) -> None:
    model, animations = document.value.model, document.value.animations
    if document.is_valid("model"):
        if not document.node("model"):
            document.refuse(MISSING_FIELD, ("model",), "is missing", "name the vehicle's GLB")
        elif problem := package_path_problem(model):
            document.refuse(INVALID_PATH, ("model",), problem, PATH_HELP)
        elif not model.endswith(".glb"):
            help = "export as binary glTF, or convert it with `skatemod import-kart`"
            complaint = f"{quote(model)} does not end in lower-case `.glb`"
            document.refuse(INVALID_PATH, ("model",), complaint, help)
    if not document.is_valid("animations", "file"):
        return
    if animations.file is None:
        for place in list(animations.clips_named())[:1]:
            help = "set animations.file, or remove the clip names"
            document.refuse(
                codes.SLOT_WITHOUT_FILE, place, "names a clip, but no file is set", help
            )
    elif problem := package_path_problem(animations.file):
        document.refuse(INVALID_PATH, ("animations", "file"), problem, PATH_HELP)


def _check_rounding(document: VehicleDocument) -> None:
    vehicle = document.value
    limit = f32(min(vehicle.half_extents) * f32(MAX_ROUNDING_RATIO))
    valid = document.is_valid("half_extents") and document.is_valid("collider_rounding")
    if valid and vehicle.collider_rounding > limit:
        document.refuse(
            codes.COLLIDER_ROUNDING_TOO_LARGE,
            ("collider_rounding",),
            f"is {vehicle.collider_rounding:g} m, too large for this chassis",
            f"use at most {limit:g} m, or raise the smallest of half_extents",
        )


def _check_pitch(document: VehicleDocument) -> None:
    audio = document.value.engine_audio
    valid = all(document.is_valid("engine_audio", name) for name in ("idle_pitch", "max_pitch"))
    if valid and audio.max_pitch < audio.idle_pitch:
        complaint = f"is {audio.max_pitch:g}, below the idle_pitch of {audio.idle_pitch:g}"
        help = "raise it; this applies even when the sound is off"
        document.refuse(OUT_OF_RANGE, ("engine_audio", "max_pitch"), complaint, help)


def _check_wheels(document: VehicleDocument) -> None:
    wheels = document.value.wheels
    if not document.node("wheels") and document.is_valid("wheels"):
        help = f"list {MIN_WHEELS} to {MAX_WHEELS} wheels"
        document.refuse(MISSING_FIELD, ("wheels",), "is missing", help)
    if not wheels or not document.is_valid("wheels", -1):
        return

    def none_is(role: str) -> bool:
        return all(
            document.is_valid("wheels", index, role) and not getattr(wheel, role)
            for index, wheel in enumerate(wheels)
        )

    span = document.key_span("wheels")
    if none_is("driven"):
        help = 'set "driven": true on at least one'
        document.report(codes.NO_DRIVEN_WHEEL, span, "no wheel is driven", help)
    if document.value.bike.enabled and (len(wheels) != 2 or none_is("steering")):
        message = "a bike needs exactly two wheels, and one that steers"
        document.report(
            codes.BIKE_WHEELS, span, message, "correct the wheels, or turn bike.enabled off"
        )
