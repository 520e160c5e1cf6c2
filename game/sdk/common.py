"""Values, commands, functions and snapshot fields that both APIs have."""

import re
from dataclasses import replace

from ..builds import MAX_TIMERS
from ..limits import PATH_BYTES
from ..paths import package_path_problem
from .inputs import ACTIONS
from .model import MOD_ID, Arg, Callback, Event, Immediate, Local, Param, SdkFunction
from .spec.base import Anything, Constraint, Spec
from .spec.lists import Json, ListOf, MapOf, Vector
from .spec.scalars import Boolean, Choice, Integer, Key, LuaFunction, Number, Text
from .spec.tables import Field, Table
from .wrappers import as_text, command, forwards, number_as_text, param, reads


def within(limit: float) -> Number:
    return Number(-limit, limit)


def package_path(role: str, pattern: str = ".*", *, least: int = 1) -> Spec:
    """A path inside the package that matches `pattern`. `role` says what kind of file it is."""
    return Constraint(
        Text(PATH_BYTES, least=least, role=role),
        f"the path of a {role} file from the mod's folder, like folder/name, without .. : or #",
        lambda path: (
            not path or (not package_path_problem(path) and bool(re.fullmatch(pattern, path)))
        ),
    )


BOOLEAN = Boolean()
NUMBER = Number()
INTEGER = Integer()
TEXT = Text()
FRACTION = Number(0, 1)
VECTOR = Vector()
POINT = Vector(within(100_000))
SCALE = Vector(Number(above=0, high=100))
RGB = Vector(FRACTION)
KEY = Field("key", Key(), "A name of your choice, private to the mod.")
LOOKUP_KEY = param(KEY, doc="The key that it was created with.")
PEER_ID = Text(role="peer")
PEER_PARAM = Param("peer", TEXT, "A player's id.", adapt=as_text, written_as=PEER_ID)

LOG = command(
    "log",
    "Writes a line to the game's log.",
    Field("text", Text(2048), "The line."),
    leaves_state=False,
)
OVERLAY = command(
    "overlay",
    "Shows a row of text at the top left of the screen, replacing the row with that key.",
    KEY,
    Field("text", Text(1024), "What the row says."),
)
MAX_PUBLISHED_BYTES = 512
NETWORK_STATE = command(
    "network_state",
    "Shares a value with the copies of this mod that other players run.",
    KEY,
    Field("value", Json(MAX_PUBLISHED_BYTES), "The latest value; nil withdraws it.", None),
)
SHARED_COMMANDS = (LOG, OVERLAY, NETWORK_STATE)

DT = Field("dt", NUMBER, "Seconds since the last call.")
STEP = Table("Step", DT)
CALLBACKS = (
    Callback("on_load", "Runs once, straight after the file itself."),
    Callback("on_unload", "Runs when the mod stops. The game discards the commands it queues."),
    Callback("on_fixed_update", "Runs 60 times a second, except in pause and replay.", STEP),
    Callback("on_update", "Runs for every drawn frame, except in pause and replay.", STEP),
    Callback(
        "on_settings",
        "Runs after the player has changed a setting.",
        Table(
            "SettingChange",
            Field("key", Text(role="setting"), "The setting's key in mod.json."),
            Field("value", Anything(), "Its new value."),
        ),
    ),
)

_TIMER_KEY = Param("key", Text(64, least=1), "Any name for the timer.")
ACTION_ID = Constraint(
    Number(min(ACTIONS), max(ACTIONS), rounded=False), "a whole one", lambda n: n % 1 == 0
)


def shared_functions(snapshot: Table) -> tuple[SdkFunction, ...]:
    return (
        forwards("log", LOG),
        forwards("ui.text", OVERLAY),
        forwards("net.publish", NETWORK_STATE),
        reads(
            "net.read",
            "The value that a player's copy of this mod has published under a key.",
            snapshot,
            ("network", "states", MOD_ID, Arg(0, as_string=True), Arg(1)),
            PEER_PARAM,
            LOOKUP_KEY,
        ),
        SdkFunction(
            "read_text",
            "The text of a UTF-8 file of at most 256 KiB in the mod.",
            (file_param(Text(role="text")),),
            Immediate(),
            TEXT,
        ),
        SdkFunction(
            "input.down",
            "Whether a key is held. A name that the game does not know is never held.",
            (Param("key", Text(role="keyboard"), 'A key name, such as "KeyW" or "F10".'),),
            Local(),
            BOOLEAN,
        ),
        SdkFunction(
            "input.action",
            "A gamepad control: 0 or 1 for a button, 0 to 1 for a trigger, -1 to 1 for a stick.",
            (Param("id", ACTION_ID, "The action's number."),),
            Local(strict=True),
            NUMBER,
        ),
        SdkFunction(
            "time.after",
            f"Calls a function once, later, replacing that key's timer. {MAX_TIMERS} can wait.",
            (
                _TIMER_KEY,
                Param("seconds", Number(0, 86400, rounded=False), "How long to wait."),
                Param("callback", LuaFunction(), "Called without arguments."),
            ),
            Local(strict=True),
        ),
        SdkFunction("time.cancel", "Forgets a timer, if it exists.", (_TIMER_KEY,), Local()),
    )


def file_param(spec: Spec) -> Param:
    return Param("path", spec, "A path from the mod's folder.", adapt=number_as_text)


QUATERNION = Vector(size=4)
MAP = Table(
    "Map",
    Field("name", TEXT, "The map's name."),
    Field("generation", INTEGER, "Rises with every map that is loaded."),
)
SHARED_SNAPSHOT_FIELDS = (
    Field("tick", INTEGER, "How many steps the skater's physics has made."),
    Field("paused", BOOLEAN, "The pause menu is open."),
    Field("replay", BOOLEAN, "A replay is showing."),
    Field("keys", MapOf(BOOLEAN, role="keyboard"), "True for each key that is held."),
    Field("actions", ListOf(NUMBER), "The gamepad actions; action 64 comes first."),
)
SESSION_FIELDS = (
    Field("active", BOOLEAN, "True in multiplayer."),
    Field("local_id", TEXT, 'This player\'s id; "0" offline.'),
    Field("is_host", BOOLEAN, "True for the host, and offline."),
)
NETWORK_FIELDS = (
    *SESSION_FIELDS,
    Field("status", TEXT, "A line about the connection."),
    Field("states", MapOf(MapOf(MapOf(Anything()))), "Published values by mod, player and key."),
)
WORLD_CHANGED = Event(
    "world_changed",
    "Another map was loaded, and the game removed everything that the mod had created.",
    (Field("map", MAP, "The new map."),),
)


def on_event(events: tuple[Event, ...]) -> Callback:
    """The `on_event` callback, whose argument has the fields of all these events."""
    name = Field("name", Choice(*(event.name for event in events)), "Which event this is.")
    fields: dict[str, Field] = {}
    for field in (field for event in events for field in event.fields):
        first = fields.setdefault(field.name, replace(field, default=None))
        if first.spec is not field.spec:  # events that share a name need not share its type
            fields[field.name] = Field(field.name, Anything(), "It depends on the event.", None)
    argument = Table("Event", name, *fields.values())
    return Callback("on_event", "Runs when something has happened.", argument)
