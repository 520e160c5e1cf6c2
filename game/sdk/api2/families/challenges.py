"""`sdk.challenges`: the map's own challenges. They need the player's Challenges opt-in."""

from ...common import BOOLEAN, INTEGER, TEXT, VECTOR
from ...family import Family
from ...model import Event, Local, Param, SdkFunction
from ...spec.base import Anything
from ...spec.lists import ListOf
from ...spec.scalars import Choice, Integer, Key, Number
from ...spec.tables import Field, Table
from ...wrappers import command, forwards, non_empty, not_false, queues, reads
from ..values import optional

_ID = Field("id", Key(), "The challenge's id.")
_POINTS = Integer(0, 10_000_000, bits=32, signed=True)
_OPTIONS = Field(
    "options",
    Table(
        "ChallengeOptions",
        *optional("owned_points killed_points", _POINTS, "The score for that result."),
        *optional(
            "out_of_bounds_time", Integer(0, 600, bits=32, signed=True), "Seconds allowed outside."
        ),
        *optional(
            "owned_display_time killed_display_time", Number(0, 600), "How long that result shows."
        ),
    ),
    "What to change; nil restores the game's values.",
    None,
)
_ENABLED = Field("enabled", BOOLEAN, "False hides it.")
_START = command("challenge_start", "Starts one of the map's challenges.", _ID, outlasts_mod=True)
_ABORT = command("challenge_abort", "Abandons the running challenge.", outlasts_mod=True)
_ENABLE = command(
    "challenge_enable", "Shows or hides a challenge's sign-up.", _ID, _ENABLED, may_restore=True
)
_CONFIGURE = command("challenge_configure", "Changes a challenge's values.", _ID, _OPTIONS)

_COMPLETION = Choice("abandoned", "owned", "killed")
_CHALLENGE = Table(
    "Challenge",
    Field("id", TEXT, "Its id."),
    Field("family", TEXT, "What kind of challenge it is."),
    Field("map", TEXT, "The map that it is on."),
    *(Field(name, TEXT, "Its name.") for name in ("title_id", "title")),
    Field("position", VECTOR, "Where it starts."),
    Field("enabled", BOOLEAN, "No mod has hidden it."),
    *(
        Field(f"{name}_points", INTEGER, f"The score to have {name} it.")
        for name in ("owned", "killed")
    ),
    *optional("completion", TEXT, "The best result so far."),
    Field("high_score", INTEGER, "The best score so far."),
    Field("discovery", Anything(), "Whether the player has found it."),
)
_RUN = Table(
    "ChallengeRun",
    Field("id", TEXT, "The challenge's id."),
    Field("points", INTEGER, "The score so far."),
    Field("requirement", INTEGER, "The score to reach."),
    Field("personal_best", Anything(), "The best score so far."),
    *optional("out_of_bounds", Anything(), "Present while the player is outside the area."),
)
_STATE = Table(
    "Challenges",
    Field("on", BOOLEAN, "The player has turned challenges on."),
    *optional("list", ListOf(_CHALLENGE), "The map's challenges."),
    *optional("run", _RUN, "The challenge that is running."),
)
_SNAPSHOT = Table("Snapshot", *optional("challenges", _STATE, "The map's challenges."))
_WHICH = Field("challenge", TEXT, "The challenge's id.")
_SCORE = Field("points", INTEGER, "The score.")

FAMILY = Family(
    commands=(_START, _ABORT, _ENABLE, _CONFIGURE),
    functions=(
        forwards("challenges.start", _START),
        forwards("challenges.abort", _ABORT),
        queues("challenges.set_enabled", _ENABLE, "id", not_false(_ENABLED)),
        queues("challenges.configure", _CONFIGURE, "id", non_empty(_OPTIONS)),
        reads(
            "challenges.on",
            "Whether the player has turned challenges on.",
            _SNAPSHOT,
            ("challenges", "on"),
            fallback=False,
        ),
        reads(
            "challenges.list",
            "The map's challenges.",
            _SNAPSHOT,
            ("challenges", "list"),
            fallback={},
        ),
        reads("challenges.run", "The running challenge.", _SNAPSHOT, ("challenges", "run")),
        SdkFunction(
            "challenges.get",
            "One of the map's challenges.",
            (Param("id", TEXT, _ID.doc),),
            Local(),
            _CHALLENGE,
            may_be_nil=True,
        ),
    ),
    constants={"capabilities.challenges": 1, "challenges.version": 1},
    events=(
        Event("challenge_discovered", "The player has found a challenge.", (_WHICH,)),
        Event("challenge_started", "A challenge has begun.", (_WHICH,)),
        Event("challenge_personal_best", "The player has a new best score.", (_WHICH, _SCORE)),
        Event(
            "challenge_ended",
            "A challenge is over.",
            (_WHICH, _SCORE, Field("completion", _COMPLETION, "How it ended.")),
        ),
    ),
    extensions=(_SNAPSHOT,),
)
