"""Parts of the snapshot and events that both APIs have."""

from dataclasses import replace

from .common import BOOLEAN, INTEGER, NUMBER, TEXT
from .model import Callback, Event
from .spec.base import Anything
from .spec.lists import ListOf, MapOf, Vector
from .spec.scalars import Choice
from .spec.tables import Field, Table

QUATERNION = Vector(size=4)
MAP = Table(
    "Map",
    Field("name", TEXT, "The map's name."),
    Field("generation", INTEGER, "Rises with every map that is loaded."),
)
SHARED_ROOTS = (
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
    """The callback whose argument has the fields of all these events."""
    name = Field("name", Choice(*(event.name for event in events)), "Which event this is.")
    fields = (replace(field, default=None) for event in events for field in event.fields)
    return Callback("on_event", "Runs when something has happened.", Table("Event", name, *fields))
