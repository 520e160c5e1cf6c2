"""Teleports that land on the ground below, and can arrive on foot."""

from ...common import BOOLEAN
from ...family import Family
from ...spec.tables import Field, Table

FAMILY = Family(
    extensions=(
        Table(
            "Destination",
            Field("ground_fit", BOOLEAN, "False arrives exactly there, in the air or not.", True),
            Field("on_board", BOOLEAN, "False arrives on foot.", True),
        ),
    )
)
