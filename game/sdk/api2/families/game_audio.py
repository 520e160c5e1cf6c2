"""The game's own audio: its mixer, its sound classes and globals, its events and its tuning."""

from dataclasses import replace
from typing import Any

from ...common import BOOLEAN, FRACTION, INTEGER, KEY, LOOKUP_KEY, NUMBER, TEXT, VECTOR
from ...family import Family
from ...model import MOD_ID, Arg, CommandSpec, Local, Param, SdkFunction
from ...spec.base import Anything, CheckStage, Constraint
from ...spec.choices import Either
from ...spec.lists import ListOf, MapOf
from ...spec.scalars import Choice, Integer, Number, Text
from ...spec.tables import REQUIRED, Field, Table, rule
from ...values import UNKNOWN, Mismatch, bad_value, show
from ...wrappers import (
    command,
    copied_fields,
    false_as_nil,
    flattened,
    forwards,
    number_as_text,
    param,
    queues,
    reads,
)
from ..audio_values import (
    AUDIO_PATCH,
    AUDIO_RULE,
    FALLOFF,
    MIXMAP_SLOTS,
    PATCH_KEY_PATTERN,
    SYMBOL,
    VOLUME_GROUP,
    WORD,
)
from ..values import matching, optional

TUNING_DOMAINS = ("player", "world", "bus", "reverb")

_MIXER_OPTIONS = Table(
    "Sound",
    *optional("native", BOOLEAN, "True insists on the game's mixer; false uses Bevy's."),
    *optional("falloff", FALLOFF, "How far it carries in the game's mixer; else 40 m."),
    *optional("reverb", BOOLEAN, "False keeps it out of the game's reverb."),
    *optional("group", VOLUME_GROUP, "Which of the player's volume settings applies."),
    rules=tuple(
        rule(
            f"{name} needs the game's mixer, so it cannot go with native = false",
            f"{name} native",
            lambda value, native: value is None or native is not False,
        )
        for name in ("falloff", "reverb", "group")
    ),
)

_POST_KEY = replace(KEY, doc="The post's key.")
_WORDS = Field("words", ListOf(WORD, 0, 32), "The values that the class's program gets.", ())
_OBJECT = Field("object", Integer(0, 127, bits=32), "The object in that slot.")
_INSTANCE = Field("instance", Integer(0, 31, bits=32), "The object's instance.")
_OUTPUT = Table(
    "MixmapOutput",
    Field("slot", Choice(*MIXMAP_SLOTS), "A part of the game's mix."),
    replace(_OBJECT, default=0),
    replace(_INSTANCE, default=0),
    Field("output", Integer(0, 31, bits=32), "Which of its outputs."),
)
_WATCH = command(
    "audio_watch",
    "Chooses the globals and MixMap outputs that the mod can read, replacing the last choice.",
    Field("globals", ListOf(SYMBOL, 0, 16), "The names of globals.", ()),
    Field("mixmap", ListOf(_OUTPUT, 0, 16), "MixMap outputs.", ()),
)
_TAGS = Field("tags", ListOf(SYMBOL, 0, 16), "The tags of the rows; empty for every row.", None)
_SUBSCRIBE = command("audio_subscribe", "Starts or stops the rows of sdk.audio.events.", _TAGS)
_FLOAT = Field("float", BOOLEAN, "The input takes a fraction.", False)
_SET_INPUT = command(
    "audio_set_mixmap_input",
    "Holds an input of a MixMap controller at a value. A mod can hold 16.",
    Field("slot", SYMBOL, "A part of the game's mix."),
    _OBJECT,
    _INSTANCE,
    Field("input", Integer(0, 15, bits=32), "Which of its inputs."),
    Field("value", Number(rounded=False), "The value; nil releases the input.", None),
    _FLOAT,
    rules=(
        rule(
            "value is a whole number that fits in 32 bits, unless float is true",
            "value float",
            lambda value, float: (
                value is None or float or (value % 1 == 0 and -(2**31) <= value < 2**31)
            ),
        ),
    ),
)
_DOMAIN = Field("domain", Choice(*TUNING_DOMAINS), "Which part of the sound.")
_FORWARDED = {
    "post": command(
        "audio_post",
        "Starts one of the game's sound classes, replacing that key's post. A mod can have 32.",
        _POST_KEY,
        Field("class", SYMBOL, "The class, such as c_emitter."),
        _WORDS,
    ),
    "redeliver": command("audio_redeliver", "Gives a post new values.", _POST_KEY, _WORDS),
    "release": command("audio_release", "Ends a post, if it exists.", _POST_KEY, clears=True),
    "set_global": command(
        "audio_set_global",
        "Sets one of the sound programs' globals. The first mod to set one owns it.",
        Field("name", SYMBOL, "The global."),
        Field("value", WORD, "The value; nil restores the game's.", None),
    ),
    "rule": command(
        "audio_rule",
        "Mutes, replaces or adds to the game's own sounds. A mod can have 32 rules.",
        replace(KEY, doc="The rule's key."),
        Field("rule", AUDIO_RULE, "The rule; nil removes it.", None),
    ),
    "seed": command(
        "audio_seed",
        "Makes the game's random sounds repeatable. One mod at a time can.",
        Field("seed", Integer(), "The seed; nil releases it.", None),
    ),
    "set_tuning": command(
        "audio_set_tuning",
        "Changes the tuning of the game's sounds. The first mod to write a field owns it.",
        _DOMAIN,
        Field("patch", AUDIO_PATCH, "The fields to change; nil restores them.", None),
    ),
    "frontend": command(
        "audio_frontend",
        "Plays one of the sounds of the game's menus. An unknown name plays nothing.",
        Field("name", matching("[a-z0-9_]*", 64, "a-z, 0-9 and _"), "The sound."),
        leaves_state=False,
    ),
    "teleport_effect": command(
        "audio_teleport_effect",
        "Shows the static and crackle of a teleport for 1/15 s.",
        Field("amount", FRACTION, "How strong it is."),
        leaves_state=False,
    ),
}
_TUNING_PATH = Constraint(
    matching(
        rf"audio_tuning:({'|'.join(TUNING_DOMAINS)})(/{PATCH_KEY_PATTERN})*",
        len("audio_tuning:") + 256,
        "the form audio_tuning:DOMAIN/FIELD/FIELD",
    ),
    "without ..",
    lambda text: ".." not in text,
)


def inspection(*more_catalogs: str) -> tuple[CommandSpec, SdkFunction]:
    """`engine_inspect` and its function, with the audio catalogs and any others."""
    catalogs = Choice("graphs", "scoring", "audio_catalog", *more_catalogs)
    inspect = command(
        "engine_inspect",
        "Asks for a catalog, which arrives as the value of a receipt.",
        Field("system", Either(catalogs, _TUNING_PATH), "Which catalog."),
    )
    return inspect, queues("engine.inspect", inspect, param(KEY), "system", requested=True)


def _tuning_system(fields: dict[str, Any]) -> dict[str, Any]:
    key, domain, path = fields["key"], fields["domain"], fields["path"]
    if UNKNOWN in (domain, path):
        return {"key": key, "system": UNKNOWN}
    system = f"audio_tuning:{domain}" + ("" if path is None else f"/{path}")
    try:
        return {"key": key, "system": _TUNING_PATH.converter(CheckStage())(system)}
    except Mismatch:
        help = "use names of letters, digits, _, - and single dots, with / between them"
        raise bad_value(
            f"is {show(path)}", f"{help}, in at most 256 bytes with the domain", "path"
        ) from None


def _subscription(fields: dict[str, Any]) -> dict[str, Any]:
    options = fields["options"]
    return {"tags": options["tags"] if isinstance(options, dict) else options}


_INSPECT, _INSPECT_FUNCTION = inspection()

_OUTPUT_ROW = Table(
    "MixmapReading",
    *(replace(field, default=REQUIRED) for field in _OUTPUT.fields.values()),
    Field("level", INTEGER, "0 to 32767."),
    Field("raw", INTEGER, "0 to 65535."),
    Field("pitch", INTEGER, "4096 is the normal pitch."),
    Field("half", INTEGER, "The raw word."),
)
_EVENT_ROW = Table(
    "AudioEvent",
    Field("kind", TEXT, "post, release, splice, emitter_start, emitter_stop, zone or speech."),
    Field("source", TEXT, "player, world, npc, emitter, ambience or speech."),
    Field("class", TEXT, "The sound's class or bank."),
    Field("slot", TEXT, "What posted it."),
    Field("id", INTEGER, "The sound's number."),
    Field("owner", TEXT, 'Who made the sound; "0" is the player.'),
    *optional("tag", TEXT, "What it is in plain words, such as pop or land."),
    *optional("region impact tier material", Anything(), "Describes a body_impact."),
    *optional("position", VECTOR, "Where a body_impact was."),
)
_HANDLE = Table(
    "AudioPost",
    Field("live", BOOLEAN, "False until the game has started it, and after a map change."),
    Field("class", TEXT, "Its class."),
)
_HELD_INPUT = Table(
    "MixmapInput",
    Field("slot", TEXT, "A part of the game's mix."),
    *(Field(name, INTEGER, f"The {name}'s number.") for name in ("object", "instance", "input")),
    Field("value", NUMBER, "What it is held at."),
)
_MOD_AUDIO = Table(
    "ModAudio",
    *optional("handles", MapOf(_HANDLE), "The mod's posts, by key."),
    *optional("set_globals", MapOf(INTEGER), "The globals that the mod has set."),
    *optional(
        "watch",
        Table(
            "AudioReadings",
            Field("globals", MapOf(INTEGER), "The watched globals."),
            Field("mixmap", ListOf(_OUTPUT_ROW), "The watched outputs."),
        ),
        "What sdk.audio.watch asked for.",
    ),
    *optional(
        "events",
        Table(
            "AudioEvents",
            Field("serial", INTEGER, "Rises with every frame."),
            Field("rows", ListOf(_EVENT_ROW), "The last frame's events."),
            Field("truncated", BOOLEAN, "There were more than 256."),
        ),
        "Present while the mod subscribes.",
    ),
    *optional("inputs", ListOf(_HELD_INPUT), "The MixMap inputs that the mod holds."),
    *optional("tuning", ListOf(TEXT), "The paths of the tuning fields that the mod owns."),
)
_INFO = Table(
    "AudioInfo",
    Field("native", BOOLEAN, "The game's own mixer is running."),
    *optional("map_epoch generation restarts swaps", INTEGER, "Counts reloads of the sound."),
    *optional("overlays", ListOf(TEXT), "The running mods that have an audio.json."),
    *optional("tags", ListOf(TEXT), "The tags that a mod can subscribe to."),
    *optional("last_change mixmap_inputs seed conflicts map limits", Anything(), "For diagnosis."),
)
_SNAPSHOT = Table(
    "Snapshot",
    *optional("audio", MapOf(_MOD_AUDIO), "Each mod's part in the game's audio, by mod id."),
    *optional("audio_info", _INFO, "The state of the game's audio."),
)
_MINE = ("audio", MOD_ID)

FAMILY = Family(
    commands=(*_FORWARDED.values(), _WATCH, _SUBSCRIBE, _SET_INPUT, _INSPECT),
    functions=(
        *(forwards(f"audio.{name}", target) for name, target in _FORWARDED.items()),
        queues("audio.watch", _WATCH, flattened(_WATCH, "options", "AudioWatch")),
        queues(
            "audio.subscribe",
            _SUBSCRIBE,
            Param(
                "options",
                copied_fields(Table("AudioSubscription", replace(_TAGS, default=()))),
                "Which rows; nil stops them.",
                None,
            ),
            compose=_subscription,
        ),
        queues(
            "audio.set_mixmap_input",
            _SET_INPUT,
            *("slot", "object", "instance", "input", "value"),
            flattened(_SET_INPUT, "options", "MixmapInputOptions", Table("", _FLOAT)),
        ),
        _INSPECT_FUNCTION,
        queues(
            "audio.tuning",
            _INSPECT,
            param(KEY),
            param(_DOMAIN),
            Param(
                "path",
                Text(),
                "Fields inside it, as in traffic_engine/c04_taxi01.",
                None,
                lambda value: number_as_text(false_as_nil(value)),
            ),
            doc="Asks for the tuning in use, which arrives as the value of a receipt.",
            requested=True,
            compose=_tuning_system,
        ),
        reads(
            "audio.handle",
            "One of the mod's posts.",
            _SNAPSHOT,
            (*_MINE, "handles", Arg(0)),
            LOOKUP_KEY,
        ),
        reads(
            "audio.mixmap_inputs",
            "The MixMap inputs that the mod holds.",
            _SNAPSHOT,
            (*_MINE, "inputs"),
            fallback={},
        ),
        reads(
            "audio.tuned",
            "The tuning fields that the mod owns.",
            _SNAPSHOT,
            (*_MINE, "tuning"),
            fallback={},
        ),
        reads(
            "audio.info",
            "The state of the game's audio.",
            _SNAPSHOT,
            ("audio_info",),
            fallback={"native": False},
        ),
        SdkFunction(
            "audio.global",
            "A global that the mod watches or has set.",
            (Param("name", TEXT, "The global."),),
            Local(),
            INTEGER,
            may_be_nil=True,
        ),
        SdkFunction(
            "audio.mixmap",
            "A MixMap output that the mod watches.",
            (
                param(_OUTPUT.fields["slot"]),
                Param("object", NUMBER, _OBJECT.doc, 0),
                Param("instance", NUMBER, _INSTANCE.doc, 0),
                Param("output", NUMBER, "Which of its outputs."),
            ),
            Local(),
            _OUTPUT_ROW,
            may_be_nil=True,
        ),
        SdkFunction(
            "audio.events",
            "The sounds that the game made in the last frame. A second call in a frame gives none.",
            (),
            Local(),
            ListOf(_EVENT_ROW),
        ),
    ),
    constants={
        "capabilities.audio": 4,
        "capabilities.audio_content": 3,
        "capabilities.audio_events": 3,
        "capabilities.audio_tuning": 1,
        "audio.version": 4,
    },
    extensions=(_SNAPSHOT, _MIXER_OPTIONS),
)
