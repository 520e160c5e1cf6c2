"""The codes for which the game refuses a vehicle definition."""

from ..limits import MAX_ROUNDING_RATIO
from . import Group

COLLIDER_ROUNDING_TOO_LARGE = Group.VEHICLE.error(
    "collider-rounding-too-large",
    f"""The rounded edge does not fit inside the chassis collider.

    Rounding is cut out of `half_extents`, so it may be at most {MAX_ROUNDING_RATIO} of the \
smallest of them.
    """,
)
NO_DRIVEN_WHEEL = Group.VEHICLE.error(
    "no-driven-wheel",
    """No wheel is driven.

    The game needs one, even on a trailer. Set `engine_force` to 0 for a vehicle without an engine.
    """,
)
BIKE_WHEELS = Group.VEHICLE.error(
    "bike-wheels",
    """A bike does not have exactly two wheels, or neither of them steers.

    This applies when `bike.enabled` is true.
    """,
)
SLOT_WITHOUT_FILE = Group.VEHICLE.error(
    "slot-without-file",
    """`animations` names a clip, but no `file`.

    Set `animations.file`, or remove the names; the game then hides the rider.
    """,
)
