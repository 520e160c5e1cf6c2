"""The game's own HUD: its central message, its chase alerts and its minimap."""

from ....paths import CONTROL_CHARACTER
from ...common import BOOLEAN, FRACTION, KEY, NUMBER
from ...family import Family
from ...spec.base import Constraint
from ...spec.lists import Vector
from ...spec.scalars import Number, Text
from ...spec.tables import Field, Table
from ...wrappers import command, forwards, queues, truthy
from ..values import WORLD_POSITION, optional

_MESSAGE = Constraint(
    Text(),
    "of 1 to 64 characters on one line",
    lambda text: 1 <= len(text) <= 64 and not CONTROL_CHARACTER.search(text),
)
_ICON = Table(
    "MinimapIcon",
    WORLD_POSITION,
    Field("icon", Text(64, least=1), "One of the game's map icons.", "race_gate"),
    Field("angle", NUMBER, "Radians, with 0 pointing north.", 0),
    Field("scale", Number(above=0, high=10), "Its size, as a factor.", 1),
    Field("fade", BOOLEAN, "Fades it out with distance.", True),
    *optional("max_distance", Number(0), "It is hidden beyond this distance."),
    Field("colour", Vector(FRACTION, size=4), "Red, green, blue and alpha.", (1, 1, 1, 1)),
)
_FORWARDED = {
    "ui.central_message": command(
        "ui_central_message",
        "Shows one line in the middle of the screen.",
        Field("text", _MESSAGE, "Plain text, or the id of one of the game's texts."),
        Field("seconds", Number(above=0, high=60), "For how long; else 6.", None),
        leaves_state=False,
    ),
    "ui.chase_alerts": command(
        "ui_chase_alerts",
        "Shows or hides the alerts over pedestrians who warn or chase the player.",
        Field("enabled", BOOLEAN, "True shows them."),
        may_restore=True,
    ),
    "minimap.icon": command(
        "minimap_icon",
        "Puts an icon on the minimap, replacing the one with that key.",
        KEY,
        Field("options", _ICON, "The icon."),
    ),
    "minimap.remove": command("minimap_remove", "Removes an icon, if it exists.", KEY, clears=True),
}
_SHOWN = Field("shown", BOOLEAN, "True shows it.")
_SHOW = command("minimap_show", "Shows or hides the minimap.", _SHOWN, may_restore=True)

FAMILY = Family(
    commands=(*_FORWARDED.values(), _SHOW),
    functions=(
        *(forwards(name, target) for name, target in _FORWARDED.items()),
        queues("minimap.show", _SHOW, truthy(_SHOWN)),
    ),
    constants={"minimap.version": 1},
)
