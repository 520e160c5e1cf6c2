"""`sdk.career`: the player's career. Its changes are saved, and outlive the mod."""

from ...common import BOOLEAN, INTEGER, TEXT
from ...family import Family
from ...model import CommandSpec, Event
from ...spec.base import Anything, CheckStage, Converter
from ...spec.lists import Json, ListOf, MapOf
from ...spec.scalars import Integer, Text
from ...spec.tables import Field, Table
from ...wrappers import command, forwards, is_true, not_false, queues, reads
from ..values import matching, one_line, optional

_ID = matching("[A-Za-z0-9_.-]*", 64, "letters, digits, _, - and .")
_AMOUNT = Field("amount", Integer(0, 10_000_000), "How much to add.")
_NAME = Field("name", one_line(64), "The name, which is cut to 16 characters.")
_TEAMMATE = Field("n", Integer(1, 16, bits=32), "The teammate's number, from 1.")
_VALUE = Field("value", BOOLEAN, "False clears it.")
_BIG = Field("big", BOOLEAN, "Lists it among the big rewards.", False)


class _Profile(Json):
    """Free data that has to be a table with named fields."""

    def converter(self, stage: CheckStage) -> Converter:
        data = super().converter(stage)
        return lambda value: (
            data(value) if isinstance(value, dict) else self.other_type(value, ("table",), "a map")
        )


def _change(name: str, doc: str, *fields: Field) -> CommandSpec:
    return command(f"career_{name}", doc, *fields, outlasts_mod=True)


_FORWARDED = {
    "add_sales": _change(
        "add_sales",
        "Adds to the board sales.",
        _AMOUNT,
        *optional("reason", Text(128), "For the game's log."),
    ),
    "add_money": _change("add_money", "Adds to the player's money.", _AMOUNT),
    "arm_action": _change(
        "arm_action",
        "Makes an action fire as soon as its conditions hold.",
        Field("id", _ID, "An action of the game, or of a file in a mod's progression folder."),
    ),
    "grant_achievement": _change(
        "grant_achievement", "Grants an achievement.", Field("name", _ID, "The achievement.")
    ),
    "grant_unlock": _change(
        "grant_unlock",
        "Unlocks something.",
        Field("category", Integer(0, 12, bits=32), "What kind of thing it is."),
        Field("name", _ID, "The thing."),
    ),
    "skip_start": _change("skip_start", "Completes the challenges that open the career."),
    "activate_challenge": _change(
        "activate_challenge", "Makes a challenge available.", Field("id", _ID, "The challenge.")
    ),
    "activate_group": _change(
        "activate_group", "Makes a group of challenges available.", Field("id", _ID, "The group.")
    ),
    "set_team_name": _change("team_name", "Renames the team.", _NAME),
    "set_teammate_name": _change("teammate_name", "Renames a teammate.", _TEAMMATE, _NAME),
    "set_teammate_preset": _change(
        "teammate_preset",
        "Gives a teammate one of the game's looks.",
        _TEAMMATE,
        Field("id", _ID, "The preset's key."),
    ),
    "set_teammate_look": command(
        "career_teammate_look",
        "Gives a teammate a look until the mod stops.",
        _TEAMMATE,
        *optional(
            "profile",
            _Profile(65_536),
            "A profile of the game's character editor; nil clears it.",
        ),
    ),
}
_SET_FLAG = command(
    "career_set_flag",
    "Sets a flag. One that the career does not have is kept as MOD:NAME until the mod stops.",
    Field("name", _ID, "The flag."),
    _VALUE,
)
_GRANT_REWARD = _change("grant_reward", "Grants a reward.", Field("id", _ID, "The reward."), _BIG)

_STATE = Table(
    "Career",
    Field("on", BOOLEAN, "There is a career. Without one, the other fields are nil."),
    *optional("board_sales money money_earned", INTEGER, "A running total."),
    *optional(
        "milestone",
        Table(
            "Milestone",
            Field("index", INTEGER, "How many milestones have been reached."),
            Field("count", INTEGER, "How many there are."),
            Field("start", INTEGER, "The sales at the last one."),
            Field("goal", INTEGER, "The sales at the next one."),
            Field("thresholds", ListOf(INTEGER), "The sales at each."),
            Field("pending", Anything(), "Those that have not been shown yet."),
        ),
        "The progress of the board sales.",
    ),
    *optional("armed fired", ListOf(TEXT), "The ids of those actions."),
    *optional("flags", MapOf(BOOLEAN), "The flags, by name."),
    *optional("active", ListOf(TEXT), "The challenges that are available."),
    *optional("achievements", ListOf(TEXT), "Those that have been granted."),
    *optional("unlock_all", BOOLEAN, "Everything is unlocked."),
    *optional("team unlocks presets graph queue", Anything(), "As the game keeps it."),
)
_SNAPSHOT = Table("Snapshot", *optional("career", _STATE, "The player's career."))


def _event(name: str, doc: str, fields: str) -> Event:
    return Event(f"career_{name}", doc, optional(fields, Anything(), "A detail of a career event."))


FAMILY = Family(
    commands=(*_FORWARDED.values(), _SET_FLAG, _GRANT_REWARD),
    functions=(
        *(forwards(f"career.{name}", target) for name, target in _FORWARDED.items()),
        queues("career.set_flag", _SET_FLAG, "name", not_false(_VALUE)),
        queues("career.grant_reward", _GRANT_REWARD, "id", is_true(_BIG)),
        reads(
            "career.on", "Whether there is a career.", _SNAPSHOT, ("career", "on"), fallback=False
        ),
        reads("career.get", "The player's career.", _SNAPSHOT, ("career",), fallback={}),
    ),
    constants={"capabilities.career": 1, "career.version": 1},
    events=(
        _event("paid", "A challenge has paid out.", "challenge tier money sales rewards"),
        _event("action_fired", "An armed action has fired.", "action graph"),
        _event("tier", "The team has reached a tier.", "tier"),
        _event("achievement", "An achievement was granted.", "achievement"),
        _event("milestone", "The board sales have reached a milestone.", ""),
        _event("teammate", "A teammate has joined.", ""),
        _event("unlock", "Something was unlocked.", "kind unlock reward"),
        _event("team_name", "The team was renamed.", "team_name"),
        _event("teammate_name", "A teammate was renamed.", "n teammate_name"),
        _event("teammate_look", "A teammate's look has changed.", "n set preset"),
    ),
    extensions=(_SNAPSHOT,),
)
