"""Values that the game's own audio, world audio and audio.json share."""

from typing import Any

from ..common import BOOLEAN, FRACTION, POINT, within
from ..spec.base import CheckStage, Constraint, Converter, Spec
from ..spec.lists import CheckedMap, Json, ListOf, Vector
from ..spec.scalars import Choice, Integer, Number, Text
from ..spec.tables import Field, Table, TableRule, rule
from ..values import OpenTable, bad_value
from .values import matching, media_path, optional

MAX_RULES = 32
MAX_PATCH_DEPTH = 8
MAX_PATCH_LEAVES = 512
MAX_PATCH_BYTES = 64 * 1024
RULE_TAGS = (
    *("pop", "land", "grind_start", "grind_end", "footstep"),
    *("horn", "alarm", "tazer", "body_fall", "emitter"),
)
EVENT_TAGS = (*RULE_TAGS, "zone_change", "speech", "body_impact")
MIXMAP_SLOTS = ("global", "player", "ambience", "collision", "traffic", "pedestrian", "emitter")

SYMBOL = matching("[A-Za-z0-9_]*", 64, "letters, digits and _")
WORD = Integer(-(2**31), 2**31 - 1, bits=32, signed=True)
PATCH_KEY_PATTERN = "[A-Za-z0-9_.-]{1,64}"
AUDIO_NAME = matching(
    rf"(?!.*\.\.){PATCH_KEY_PATTERN}", 64, "letters, digits, _, - and single dots"
)
VOLUME_GROUP = Choice("world", "player")
CURVE = Choice("squared", "linear", "flat", variant=True)
FALLOFF = Table(
    "Falloff",
    Field("radius", Number(0.1, 10_000), "It is silent beyond this many metres."),
    Field("core", FRACTION, "The part of the radius at full volume.", 0),
    Field("curve", CURVE, "How it fades from there.", "squared"),
)

_MATCH_FIELDS = (
    *optional("tag", Choice(*RULE_TAGS), "What the sound is."),
    *optional("kind", Choice("post", "splice", "emitter_start"), "How the game starts it."),
    *optional("source", Choice("player", "world", "npc", "emitter"), "Who makes it."),
    *optional("class", AUDIO_NAME, "Its class or bank."),
    *optional("slot", AUDIO_NAME, "What posts it."),
    *optional("id", WORD, "Its number."),
)
_MATCH = Constraint(
    Table("AudioMatch", *_MATCH_FIELDS),
    "with at least one field",
    lambda fields: any(value is not None for value in fields.values()),
)


def _only_at(name: str, *places: str) -> TableRule:
    return rule(
        f"{name} needs at = {' or '.join(places)}",
        f"{name} at",
        lambda value, at: value is None or at in places,
    )


_RULE_SOUND = Table(
    "AudioRuleSound",
    Field("path", media_path("wav"), "A 16-bit PCM WAV file of at most 30 s."),
    Field("volume", FRACTION, "How loud it is.", 1),
    Field("pitch", Number(0.25, 4), "Its speed, as a factor.", 1),
    *optional("reverb", BOOLEAN, "False keeps it out of the game's reverb."),
    *optional("group", VOLUME_GROUP, "Which volume setting applies; else player."),
    Field(
        "at",
        Choice("owner", "world", "centre", "center", variant=True),
        "At what made the sound, at a position, or the same everywhere.",
        "owner",
    ),
    *optional("offset", Vector(within(100)), "From the owner."),
    *optional("frame", Choice("world", "owner", variant=True), "Whose axes the offset uses."),
    *optional("position", POINT, "Where in the world."),
    *optional("falloff", FALLOFF, "How far it carries; else 40 m."),
    rules=(
        _only_at("offset", "owner"),
        _only_at("frame", "owner"),
        _only_at("position", "world"),
        _only_at("falloff", "owner", "world"),
        rule(
            "at = world needs a position",
            "at position",
            lambda at, position: at != "world" or position is not None,
        ),
    ),
)
AUDIO_RULE = Table(
    "AudioRule",
    Field("match", _MATCH, "The sounds that it applies to."),
    Field("action", Choice("mute", "replace", "layer", variant=True), "What happens to them."),
    *optional("play", _RULE_SOUND, "The mod's own sound."),
    Field("min_interval", Number(0, 10), "The least time between two plays, in seconds.", 0.05),
    rules=(
        rule(
            "replace and layer need play, and mute cannot have it",
            "action play",
            lambda action, play: (action == "mute") == (play is None),
        ),
    ),
)


def patch_leaves(patch: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """The values in nested tables, by their path with `/` between the names."""
    leaves = {}
    for name, value in patch.items():
        if isinstance(value, dict):
            leaves |= patch_leaves(value, f"{prefix}{name}/")
        else:
            leaves[prefix + name] = value
    return leaves


class _Patch(Spec):
    """Nested tables of tuning values. Which names exist depends on the player's disc."""

    def __init__(self, depth: int = 1) -> None:
        self.depth = depth

    @property
    def expected(self) -> str:
        return (
            f"tables nested up to {MAX_PATCH_DEPTH} deep and none empty, with at most "
            f"{MAX_PATCH_LEAVES} numbers, booleans, strings or lists of numbers in all"
        )

    def converter(self, stage: CheckStage) -> Converter:
        table = CheckedMap(AUDIO_NAME, _PatchValue(self.depth)).converter(stage)
        size = Json(MAX_PATCH_BYTES).converter(stage)

        def convert(value: Any) -> Any:
            if type(value) is dict and not value:
                raise self.refuse("is empty")
            patch = table(value)
            if self.depth == 1 and isinstance(patch, dict):
                if (leaves := len(patch_leaves(patch))) > MAX_PATCH_LEAVES:
                    raise self.refuse(f"has {leaves} values")
                size(value)
            return patch

        return convert


class _PatchValue(Spec):
    def __init__(self, depth: int) -> None:
        self.depth = depth

    @property
    def expected(self) -> str:
        return "a number, a boolean, a string, a list of numbers or a table of these"

    def converter(self, stage: CheckStage) -> Converter:
        number = Number(-1e9, 1e9, rounded=False)
        by_type = {
            **dict.fromkeys((int, float), number.converter(stage)),
            bool: BOOLEAN.converter(stage),
            str: Text(64).converter(stage),
            list: ListOf(number, 0, 256).converter(stage),
        }
        if self.depth < MAX_PATCH_DEPTH:
            by_type[dict] = by_type[OpenTable] = _Patch(self.depth + 1).converter(stage)

        def convert(value: Any) -> Any:
            if type(value) in by_type:
                return by_type[type(value)](value)
            if isinstance(value, dict):
                raise bad_value("is nested too deeply", "flatten the patch")
            return self.other_type(value, ("number", "float", "boolean", "string", "table"), "JSON")

        return convert


AUDIO_PATCH = _Patch()
