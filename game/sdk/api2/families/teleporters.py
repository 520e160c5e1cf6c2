"""Trigger volumes that offer to take the player elsewhere."""

from ...common import INTEGER, KEY, NUMBER, POINT, TEXT
from ...family import Family
from ...model import Event
from ...spec.lists import ListOf
from ...spec.scalars import Key
from ...spec.tables import Field, Table
from ...wrappers import command, non_empty, queues
from ..values import WORLD_POSITION, one_line, optional

_EXIT = Table(
    "TeleporterExit",
    WORLD_POSITION,
    Field("heading", NUMBER, "Radians about +Y.", 0),
    *optional("map", Key(), "Another map to load first."),
    *optional("world", TEXT, "One of the game's worlds to load first."),
)
_OPTIONS = Field(
    "options",
    Table(
        "Teleporter",
        Field(
            "volume",
            one_line(160, least=1),
            "A volume of the map, or the key of the mod's own box.",
        ),
        Field("exits", ListOf(_EXIT, 1, 8), "Where it can lead."),
        *optional("title", one_line(128), "The text of its prompt."),
        *optional(
            "indicator indicator_style indicator_colour", one_line(64, least=1), "How it is marked."
        ),
        *optional("indicator_position", POINT, "Where the mark is."),
    ),
    "The teleporter; nil removes it.",
    None,
)
_TELEPORTER = command(
    "trigger_teleporter", "Makes a trigger volume a teleporter. A mod can have 64.", KEY, _OPTIONS
)

FAMILY = Family(
    commands=(_TELEPORTER,),
    functions=(queues("triggers.teleporter", _TELEPORTER, "key", non_empty(_OPTIONS)),),
    events=(
        Event(
            "teleporter_used",
            "The player has taken a teleporter.",
            (
                Field("teleporter", TEXT, "Its id."),
                Field("exit", INTEGER, "Which exit, from 1."),
                Field("body", TEXT, "Who took it."),
            ),
        ),
    ),
)
