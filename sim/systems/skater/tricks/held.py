"""Tricks that last while they are held: manuals, powerslides, the coffin and grinds."""

import math

from ..movement.controls import STICK_RIM, SkaterControls
from .catalog import CATALOG
from .naming import Trick, listed_trick
from .scoring import Scorer

ANNOUNCE_TICKS = 12
_MIN_ROLLING_MPS = 1.0
_MIN_POWERSLIDE_MPS = 3.0
_POINTS_PER_SECOND = 20
_POINTS_PER_METRE = 5


def is_powerslide(controls: SkaterControls, speed_mps: float, *, sliding: bool) -> bool:
    enough = speed_mps > (_MIN_ROLLING_MPS if sliding else _MIN_POWERSLIDE_MPS)
    return enough and controls.forward < -0.5 and abs(controls.turn) > 0.5


def ground_trick(controls: SkaterControls, speed_mps: float, *, sliding: bool) -> Trick | None:
    """The trick that the controls ask of a rolling skater."""
    along = controls.direction[1]
    if sliding:
        name = "FS Powerslide" if controls.turn > 0 else "BS Powerslide"
    elif speed_mps < _MIN_ROLLING_MPS:
        return None
    elif controls.front_hand and controls.back_hand:
        name = "Coffin"
    elif along and math.hypot(controls.skew, controls.lean) <= STICK_RIM:
        name = "Nose Manual" if along > 0 else "Manual"
    else:
        return None
    return listed_trick(CATALOG[name])


class HeldTrick:
    """Announces a trick once it has lasted a moment, and then adds to its score."""

    def __init__(self) -> None:
        self.trick: Trick | None = None
        self._ticks = 0

    def step(
        self, scorer: Scorer, trick: Trick | None, dt: float, speed_mps: float, *, scored: bool
    ) -> None:
        self._ticks = self._ticks + 1 if trick == self.trick else 0
        self.trick = trick
        if trick is None or self._ticks < ANNOUNCE_TICKS:
            return
        if self._ticks == ANNOUNCE_TICKS:
            points = trick.points * scorer.repetition_factor(trick.base) * scored
            scorer.announce(trick._replace(points=points))
            scorer.land("clean")
        elif scored:
            scorer.add_bonus((_POINTS_PER_SECOND + _POINTS_PER_METRE * speed_mps) * dt)
