"""`sdk.world_audio`: cars, pedestrians, skaters and places that exist only as sound."""

import math
from dataclasses import replace

from ...common import BOOLEAN, FRACTION, INTEGER, KEY, LOOKUP_KEY, NUMBER, POINT, within
from ...family import Family
from ...model import MOD_ID, Arg
from ...spec.base import Anything, Constraint, Spec
from ...spec.choices import Dependent, Either
from ...spec.lists import ListOf, MapOf, Vector
from ...spec.scalars import Choice, Integer, Key, Number
from ...spec.tables import REQUIRED, Field, Table
from ...wrappers import command, forwards, reads
from ..audio_values import AUDIO_NAME, CURVE, PATCH_KEY_PATTERN, SYMBOL
from ..values import matching, optional


def _count(low: int, high: int) -> Spec:
    return Integer(low, high, bits=32)


_MATERIAL = _count(0, 143)
_VOICE = _count(0, 96)
_PLACE = (
    *optional("position", POINT, "Where in the world."),
    *optional("heading", within(1000), "Radians about +Y."),
    *optional("body", Key(), "The key of a body that it follows."),
)
_MOVING = (
    *_PLACE,
    *optional("velocity", Vector(within(200)), "In metres per second."),
    *optional("voice", _VOICE, "Whose voice it has; 0 for none."),
)
_SLOTS = optional(
    "slots", Choice("own", "shared", "retail"), "Whether it competes with the game's own objects."
)
_SPEED = optional("speed", Number(0, 200), "In metres per second.")
_AREA = (
    *_PLACE,
    Field("extent", Vector(Number(0.1, 10_000)), "How far it reaches along each axis."),
    *optional(
        "forward",
        Constraint(Vector(within(1000)), "not zero", lambda v: math.hypot(*v) > 0.001),
        "The direction of its first axis; else +X.",
    ),
    *optional("core", FRACTION, "The part of its reach at full strength."),
)
KINDS = {
    "traffic": Table(
        "TrafficSound",
        *_MOVING,
        *_SLOTS,
        *_SPEED,
        *optional("engine", AUDIO_NAME, "Its engine, such as c04_taxi01."),
        *optional("load", within(100), "Its acceleration."),
        *optional("horn", _count(0, 6), "The horn that it holds; 0 for none."),
        *optional("skidding", BOOLEAN, "Its tyres squeal."),
        *optional("parked", BOOLEAN, "An impact sets its alarm off."),
    ),
    "ped": Table(
        "PedSound",
        *_MOVING,
        *_SLOTS,
        *optional("shoe_class weight", _count(1, 5), "Chooses its footsteps."),
        *optional("feet", Vector(BOOLEAN, size=2), "Whether each foot is down."),
        *optional("materials", Vector(_MATERIAL, size=2), "The ground under each foot."),
        *optional("close_range footsteps tazing photo_flag", BOOLEAN, "Turns that on."),
    ),
    "skater": Table(
        "SkaterSound",
        *_MOVING,
        *_SPEED,
        *optional(
            "source",
            matching(
                rf"lite|state_log:(?!.*\.\.){PATCH_KEY_PATTERN}", 74, "lite or state_log:NAME"
            ),
            "Follows these fields, or replays the mod's logs/NAME.tsv.",
        ),
        *optional("from", Number(0, 36_000), "Where in the log it starts, in seconds."),
        *optional("seconds", Number(1, 600), "How much of the log it loops; else 20."),
        *optional("wheels", Vector(BOOLEAN, size=4), "Whether each wheel is down."),
        *optional("material grind_material", _MATERIAL, "What it rolls or grinds on."),
        *optional("loose_board", _count(0, 2), "The state of a dropped board."),
        *optional("grinding air", BOOLEAN, "What it is doing."),
    ),
    "emitter": Table(
        "EmitterSound",
        *_AREA,
        Field("bank", AUDIO_NAME, "A bank of the game, or of an audio.json."),
        *optional("patch", _count(0, 500), "Which of the bank's sounds."),
        *optional("volume", FRACTION, "How loud it is."),
        *optional("falloff", CURVE, "How it fades with distance."),
    ),
    "reverb_zone": Table(
        "ReverbZone",
        *_AREA,
        Field("preset", matching("[0-9A-Fa-f]{16}", 16, "exactly 16 hex digits"), "The reverb."),
    ),
}
_CHANGE = Table(
    "WorldSoundChange",
    *(
        replace(field, default=None)
        for table in KINDS.values()
        for field in table.fields.values()
        if field.name not in ("source", "slots")
    ),
)
_SECONDS = Number(0, 30)
_EVENTS: dict[str, Spec] = {
    "horn": Table(
        "HornEvent",
        *optional("kind", _count(1, 5), "Which horn; else 1."),
        *optional("seconds", _SECONDS, "For how long; else 0.6."),
    ),
    "alarm": Table("AlarmEvent"),
    "impact": Table(
        "ImpactEvent",
        replace(_SPEED[0], default=REQUIRED),
        *optional("source", Choice("player", "character", "vehicle", "object"), "What hit it."),
    ),
    "speech": Table(
        "SpeechEvent",
        Field(
            "value",
            Either(
                _count(0, 127), matching("[A-Za-z0-9_ /]*", 64, "letters, digits, _, / and spaces")
            ),
            "What it says, such as warn, cheer or slam.",
        ),
    ),
    "tazer": Table("TazerEvent", *optional("seconds", _SECONDS, "For how long; else 2.")),
    "body_fall": Table("BodyFallEvent", Field("kind", Integer(1, 255, bits=8), "Which fall.")),
    "reaction": Table(
        "ReactionEvent",
        Field("value", Choice("slam", "slam_b", "trick", "crash", "chase"), "What it reacts to."),
        *optional("by", _VOICE, "The voice of whoever did it."),
    ),
}
_OBJECT_KEY = replace(KEY, doc="The object's key.")
_SPAWN_OPTIONS = Dependent("object", {**KINDS})
_EVENT_OPTIONS = Dependent("event", _EVENTS)
_COMMANDS = {
    "spawn": command(
        "world_audio_spawn",
        "Adds a source of sound, replacing the one with that key. A mod can have 48.",
        _OBJECT_KEY,
        Field("object", Choice(*KINDS, variant=True), "What it is."),
        Field("options", _SPAWN_OPTIONS, "Its description.", {}),
        rules=(_SPAWN_OPTIONS.rule("options"),),
    ),
    "update": command(
        "world_audio_update",
        "Changes an object. Without an update for 0.5 s, a moving one is parked.",
        _OBJECT_KEY,
        Field("options", _CHANGE, "What to change; only fields of the object's own kind.", {}),
    ),
    "event": command(
        "world_audio_event",
        "Makes an object honk, speak or react.",
        _OBJECT_KEY,
        Field("event", Choice(*_EVENTS), "What happens."),
        Field("options", _EVENT_OPTIONS, "The details.", {}),
        rules=(_EVENT_OPTIONS.rule("options"),),
        leaves_state=False,
    ),
    "remove": command(
        "world_audio_remove", "Removes an object, if it exists.", _OBJECT_KEY, clears=True
    ),
    "announcer": command(
        "world_audio_announcer",
        "Chooses the announcer. Only 35 and 36 speak.",
        Field("character", _count(1, 103), "The character; nil for none.", None),
    ),
    "announce": command(
        "world_audio_announce",
        "Asks the announcer for a line.",
        Field("event", Either(_count(24_576, 24_751), SYMBOL), "The line's number or name."),
        Field(
            "options",
            Table(
                "Announcement",
                *optional("pro", _VOICE, "The skater that it is about."),
                *optional("words", ListOf(Integer(bits=32), 0, 33), "The raw request."),
            ),
            "The details.",
            {},
        ),
        leaves_state=False,
    ),
    "alarm_rule": command(
        "world_audio_alarm_rule",
        "Changes when the alarm of every parked car goes off.",
        Field(
            "options",
            Table(
                "AlarmRule",
                *optional("enabled", BOOLEAN, "False keeps impacts from starting it."),
                *optional(
                    "min_impact", Number(0, 200), "It needs more than this; at first 0.1 m/s."
                ),
                *optional("seconds", Number(0, 600), "How long it sounds; at first 8."),
            ),
            "What to change; nil restores the game's rule.",
            None,
        ),
    ),
}

_READING = Table(
    "WorldSoundState",
    Field("kind", Choice(*KINDS), "What it is."),
    Field("audible", BOOLEAN, "It is near enough, and among the nearest of its kind."),
    Field("own", BOOLEAN, "It plays outside the game's own pools."),
    Field("waiting", BOOLEAN, "It is near enough, but nearer ones take every place."),
    Field("parked", BOOLEAN, "It has not been updated for 0.5 s."),
    *optional("instance", INTEGER, "Its place in its pool, while it is audible."),
    *optional("slots", Choice("own", "shared"), "The pool of a car or a pedestrian."),
    *optional("alarm", NUMBER, "Seconds left of its alarm."),
)
_COUNTS = Table(
    "WorldSoundCounts", *(Field(n, INTEGER, "How many.") for n in ("traffic", "peds", "skaters"))
)
_INFO = Table(
    "WorldAudioInfo",
    Field("more_audible", BOOLEAN, "The player has chosen larger pools."),
    Field("instances", _COUNTS, "The size of each of the game's pools."),
    *optional("published audible", _COUNTS, "The objects in those pools."),
    *optional("waiting", INTEGER, "How many wait for a place there."),
    *optional("speech_lines", INTEGER, "How many lines have been spoken."),
    *optional("announcer", INTEGER, "The announcer's character."),
    *optional("own", Anything(), "The same counts for the objects with places of their own."),
)
_SNAPSHOT = Table(
    "Snapshot",
    *optional("world_audio", MapOf(MapOf(_READING)), "World audio objects, by mod id and key."),
    *optional("world_audio_info", _INFO, "How many objects are heard."),
)
SHARED_POOLS = {"traffic": 4, "peds": 15, "skaters": 1}

FAMILY = Family(
    commands=tuple(_COMMANDS.values()),
    functions=(
        *(forwards(f"world_audio.{name}", target) for name, target in _COMMANDS.items()),
        reads(
            "world_audio.read",
            "One of the mod's objects.",
            _SNAPSHOT,
            ("world_audio", MOD_ID, Arg(0)),
            LOOKUP_KEY,
        ),
        reads(
            "world_audio.info",
            "How many objects can be heard, and how many are.",
            _SNAPSHOT,
            ("world_audio_info",),
            fallback={"more_audible": False, "instances": SHARED_POOLS},
        ),
    ),
    constants={"capabilities.world_audio": 4, "world_audio.version": 4},
    extensions=(_SNAPSHOT,),
)
