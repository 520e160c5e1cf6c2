"""The six kinds of grind, their names in each API, and which one a board's angle makes."""

import math
import re
from typing import NamedTuple

from ..movement.controls import SkaterControls
from ..tricks.catalog import GRINDS_BY_IDENTIFIER
from ..tricks.naming import Trick, listed_trick

_SLIDE_RAD = math.radians(45)
_SKEWED_RAD = math.radians(15)


class GrindKind(NamedTuple):
    name: str
    """API 2's `grind`."""
    state: int
    api1_number: int
    cross_speed_lost: float
    """The share of the speed across the rail that a landing on it removes."""
    drag: float
    """The middle of the game's range of strengths."""


BOARDSLIDE = GrindKind("boardslide", 400, 1, 0.2, 57.5)
FIFTY_FIFTY = GrindKind("50-50", 401, 0, 0.4, 45)
TIPSLIDE = GrindKind("tipslide", 402, 2, 0.8, 60)
FIVE_O = GrindKind("5-0", 403, 3, 0.4, 45)
BACKSLASH = GrindKind("backslash", 404, 4, 0.8, 75)
DARKSLIDE = GrindKind("darkslide", 405, 5, 0.2, 57.5)
KINDS = (BOARDSLIDE, FIFTY_FIFTY, TIPSLIDE, FIVE_O, BACKSLASH, DARKSLIDE)

_VARIANTS = {
    FIFTY_FIFTY: ("50_50",),
    BOARDSLIDE: ("BOARD", "LIP"),
    TIPSLIDE: ("NOSESLIDE", "TAILSLIDE", "BLUNT", "NOSEBLUNT"),
    FIVE_O: (
        *("5_O", "NOSEGRIND", "CROOK", "OVERCROOK"),
        *("SMITH", "FEEBLE", "SALAD", "WILLY", "OVERWILLY"),
    ),
    DARKSLIDE: ("DARKSLIDE",),
}


class GrindStyle(NamedTuple):
    """What a grind is called."""

    kind: GrindKind
    name: str
    """What `player.grind` shows in API 2."""
    api1_name: str
    trick: Trick | None = None


def grind_style(yaw_rad: float, rail_on_left: bool, controls: SkaterControls) -> GrindStyle:
    """The style for a board that is turned `yaw_rad` to the left of its travel along the rail.

    `rail_on_left` is the side from which the skater came at it. The skater rides regular.
    """
    backwards = abs(yaw_rad) > math.pi / 2
    turned = math.remainder(yaw_rad, math.pi)
    across, along = controls.direction
    skewed = turned if abs(turned) >= _SKEWED_RAD else -across
    over = (skewed > 0) == rail_on_left
    """The leading end points over the rail, away from where the skater came from."""
    dipped = controls.front_hand or controls.back_hand
    if abs(turned) >= _SLIDE_RAD:
        kind, variant = _slide(along, (yaw_rad > 0) == rail_on_left, controls)
    elif not along:
        kind, variant = FIFTY_FIFTY, "50_50"
    elif not skewed and dipped:
        kind, variant = BACKSLASH, "NOSEBLUNT" if along > 0 else "BLUNT"
    elif not skewed:
        kind, variant = FIVE_O, "NOSEGRIND" if along > 0 else "5_O"
    elif along > 0:
        kind, variant = FIVE_O, "OVER" * (not over) + ("WILLY" if dipped else "CROOK")
    else:
        kind, variant = FIVE_O, "SALAD" if not dipped else "FEEBLE" if over else "SMITH"
    side = "BS" if rail_on_left else "FS"
    prefix = "BF_" if backwards and kind in (FIFTY_FIFTY, FIVE_O) else ""
    trick = listed_trick(GRINDS_BY_IDENTIFIER[variant.lower()], side)
    return GrindStyle(kind, kind.name, f"{prefix}{side}_{variant}", trick)


def _slide(along: int, nose_over: bool, controls: SkaterControls) -> tuple[GrindKind, str]:
    if controls.front_hand and controls.back_hand:
        return DARKSLIDE, "DARKSLIDE"
    if not along:
        return BOARDSLIDE, "BOARD" if nose_over else "LIP"
    if controls.front_hand or controls.back_hand:
        return TIPSLIDE, "NOSEBLUNT" if along > 0 else "BLUNT"
    return TIPSLIDE, "NOSESLIDE" if along > 0 else "TAILSLIDE"


GRIND_NAMES = {
    **{
        name: kind
        for kind, variants in _VARIANTS.items()
        for variant in variants
        for name in (variant, GRINDS_BY_IDENTIFIER[variant.lower()].name)
    },
    **{kind.name: kind for kind in KINDS},
}
"""Each API's names, and the trick labels, without FS or BS."""


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def kind_named(name: str) -> GrindKind | None:
    bare = _letters(re.sub(r"(?i)^(bf_)?[fb]s[_ ]", "", name))
    return next((kind for known, kind in GRIND_NAMES.items() if _letters(known) == bare), None)
