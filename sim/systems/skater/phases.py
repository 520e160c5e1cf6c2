"""What the skater is doing, in the game's numbers."""

from typing import NamedTuple


class Phase(NamedTuple):
    """The snapshot's `state`, `filtered` and `mode`, and the state of the motion graph."""

    state: int
    filtered: int
    mode: str
    graph_state: str


RIDING = Phase(100, 1, "ground", "Riding")
POWERSLIDE = Phase(101, 1, "ground", "Riding")
POPPING = Phase(103, 1, "ground", "Riding")
ROLLING_OFF = Phase(200, 1, "ground", "Air")
AIR = Phase(200, 2, "air", "Air")
POPPED_AIR = Phase(201, 2, "air", "Air")
WIPEOUT = Phase(300, 4, "bail", "Wipeout")
GRIND = Phase(400, 3, "grind", "Grind")
ON_FOOT = Phase(500, 6, "offboard", "OnFoot")
ON_FOOT_AIR = Phase(501, 7, "offboard_air", "Air")
PLANTING = Phase(602, 1, "ground", "Riding")
LEAVING_RAIL = Phase(701, 3, "grind", "Air")
TELEPORTING = Phase(702, 5, "teleport", "Riding")
