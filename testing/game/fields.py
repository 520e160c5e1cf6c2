"""The fields that the game's readings can have, so that a test's typo in one can be noticed."""

from collections.abc import Mapping
from typing import NamedTuple

from ...game.sdk.catalog import Sdk
from ...game.sdk.spec.tables import Table

Shape = Mapping[str, "Shape | None"]
"""The fields that a record may have besides those that it has, each with its own shape."""


class VehicleField(NamedTuple):
    apis: tuple[int, ...]
    meaning: str


_BOTH = (1, 2)
VEHICLE_FIELDS = {
    "position": VehicleField(_BOTH, "The origin of the chassis, in the world"),
    "rotation": VehicleField(_BOTH, "A quaternion: x, y, z, w"),
    "heading": VehicleField(_BOTH, "Where it points: 0 along +Z, and π/2 along +X, to its left"),
    "speed": VehicleField(_BOTH, "Along its own +Z, in m/s; negative in reverse"),
    "tilt_degrees": VehicleField(
        _BOTH, "The angle of its up axis to the vertical; 180 on its roof"
    ),
    "phase": VehicleField(_BOTH, "`parked`, `entering`, `driving` or `exiting`"),
    "occupied": VehicleField(_BOTH, "Whether a player has the seat"),
    "ready": VehicleField(_BOTH, "Whether its model has loaded; always true on API 2"),
    "driver": VehicleField((2,), "The id of the player who has the seat, or nil"),
    "wheels_down": VehicleField((1,), "How many wheels touch the ground"),
    "controls": VehicleField((1,), "The controls in effect, named as in `sdk.vehicle.control`"),
    "camera": VehicleField((1,), "The chase camera's `eye` and `target`; nil while parked"),
}
_OPTIONAL = {
    "body": ("dents", "deepest_dent"),
    "menu_item": (),
    "commands": (),
    "receipts": (),
    "contacts": (),
    "warnings": (),
    "errors": (),
}
_SET_BY_COMMAND = {"mesh": "graphics_mesh", "canvas": "ui_canvas"}


def shape_of(reading: str, sdk: Sdk) -> Shape | None:
    """The shape of what the method `reading` returns, or of each item. None if it is free."""
    if reading == "player":
        return _shape(sdk.functions["player.read"].returns)
    if reading == "vehicle":
        return {name: None for name, f in VEHICLE_FIELDS.items() if sdk.build.api in f.apis}
    if command := sdk.commands.get(_SET_BY_COMMAND.get(reading, "")):
        table = command.table
        options = table.fields["options"].spec if "options" in table.fields else table
        return dict.fromkeys(_shape(options) or ())
    return dict.fromkeys(_OPTIONAL[reading]) if reading in _OPTIONAL else None


def _shape(spec: object) -> Shape | None:
    if not isinstance(spec, Table) or not spec.fields:
        return None
    return {name: _shape(field.spec) for name, field in spec.fields.items()}
