"""The event of the session marker, the spot that a player sets and returns to."""

from ...family import Family
from ...model import Event
from ...spec.scalars import Choice
from ...spec.tables import Field

MARKER_ACTIONS = ("opened", "placed", "refused", "returned")

FAMILY = Family(
    events=(
        Event(
            "session_marker",
            "The player used the session marker.",
            (Field("action", Choice(*MARKER_ACTIONS), "What happened to the marker."),),
        ),
    )
)
