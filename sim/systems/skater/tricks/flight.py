"""One jump on the board: its flips, grabs and spin, and how well it is landed."""

import math

from ..movement.controls import SkaterControls
from .catalog import CATALOG, Listing
from .naming import Trick, air_trick
from .pops import Pop
from .scoring import Scorer

SPIN_RAD_PER_S = 9.5
"""Enough for a 360 in an ollie on level ground."""
CLEAN_RAD = math.radians(35)
BAIL_RAD = math.radians(60)
"""How far the board may be from a whole half turn at the touchdown."""
_REPEATED_FLIPS = {18: "Double", 30: "Triple"}
"""By the ticks for which a flip is held."""
_FLIP_TICKS = 10
_FLIPS = {1: "Kickflip", -1: "Heelflip"}
_DIRECTIONS = ((0, 0), (0, 1), (0, -1), (-1, 0), (1, 0))
_GRABS = {
    (True, False): ("Melon", "Seatbelt", "Nose Grab", "Method", "Mute"),
    (False, True): ("Indy", "Tail Grab", "Crail", "Stale", "Cross Bone"),
    (True, True): ("Double Grab", "Airwalk", "Superdude", "Christ Air", "Rocket Air"),
}
"""By the front and the back hand, for each of `_DIRECTIONS`."""
_STANCE_FACTOR = 1.25
_POINTS_PER_HALF_TURN = 50
_POINTS_PER_BODY_FLIP = 200
_POINTS_PER_METRE_ALONG = 2
_POINTS_PER_METRE_UP = 10


class Flight:
    """Tells the scorer what the skater does between a take-off and a touchdown."""

    def __init__(self, scorer: Scorer, *, scored: bool) -> None:
        self._scorer, self._scored = scorer, scored
        self._fakie = scorer.fields["fakie"]
        scorer.fields["nollie"] = False
        self._pop: Pop | None = None
        self._listing: Listing | None = None
        self._announced = False
        self._body_flip = ""
        self._spin_rad = 0.0
        self._half_turns = 0
        self._flip_held_ticks: int | None = None
        self._flipping_ticks = 0
        self._grabbing = False

    @property
    def is_trick(self) -> bool:
        """Whether anything has been announced. An air without a trick gives no landing."""
        return self._announced

    @property
    def misalignment_rad(self) -> float:
        return abs(math.remainder(self._spin_rad, math.pi))

    @property
    def quality(self) -> str:
        unfinished = self._flipping_ticks or self._grabbing
        return "sketchy" if unfinished or self.misalignment_rad > CLEAN_RAD else "clean"

    def pop(self, pop: Pop) -> None:
        self._pop = pop
        self._flip_held_ticks = 0 if pop.flip and not pop.shove else None
        self._scorer.fields["nollie"] = pop.nollie
        self.begin(CATALOG[pop.name])

    def begin(self, listing: Listing, *, converts: bool = False) -> None:
        self._listing, self._announced, self._body_flip = listing, True, ""
        self._scorer.announce(self._trick(), converts=converts)

    def step(self, controls: SkaterControls, held: SkaterControls, turned_rad: float) -> None:
        """`held` is the last tick's controls."""
        self._flipping_ticks = max(self._flipping_ticks - 1, 0)
        if controls.front_hand or controls.back_hand:
            self._grab(controls, held)
        else:
            self._grabbing = False
            self._flip(controls, held)
        self._spin(turned_rad)

    def add_air_bonus(self, distance_m: float, height_m: float) -> None:
        if self._announced and self._scored:
            along, up = _POINTS_PER_METRE_ALONG * distance_m, _POINTS_PER_METRE_UP * height_m
            self._scorer.add_bonus(round(along + up))

    def _grab(self, controls: SkaterControls, held: SkaterControls) -> None:
        across, along = controls.direction
        direction = (0, along) if along else (across, 0)
        names = _GRABS[controls.front_hand, controls.back_hand]
        listing = CATALOG[names[_DIRECTIONS.index(direction)]]
        # Letting go of a direction or of one hand before the rest must not undo the grab.
        added = controls.front_hand > held.front_hand or controls.back_hand > held.back_hand
        tweaked = controls.direction not in ((0, 0), held.direction)
        if not self._grabbing or ((added or tweaked) and listing is not self._listing):
            self.begin(listing, converts=self._grabbing)
        elif abs(controls.forward) > 0.5 >= abs(held.forward) and not self._body_flip:
            self._body_flip = "Frontflip" if controls.forward > 0 else "Backflip"
            self._scorer.rewrite(self._trick())
        self._grabbing, self._pop = True, None

    def _flip(self, controls: SkaterControls, held: SkaterControls) -> None:
        pop, side = self._pop, controls.direction[0]
        if pop is None:
            return
        nollie = "Nollie " * pop.nollie
        if self._flip_held_ticks is not None and side == pop.flip:
            self._flip_held_ticks += 1
            if times := _REPEATED_FLIPS.get(self._flip_held_ticks):
                self._convert(f"{nollie}{times} {_FLIPS[side]}")
            return
        self._flip_held_ticks = None
        flicked = side and side != held.direction[0]
        if pop.flip == pop.shove == 0 and (flicked or (controls.shove and not held.shove)):
            self._convert(f"Late {_FLIPS[side]}" if flicked else "Late Shuvit")
            self._pop = None
        elif flicked and side == -pop.flip and not pop.shove:
            self._convert(f"{nollie}{_FLIPS[pop.flip]} Underflip")
            self._pop = None

    def _convert(self, name: str) -> None:
        self._flipping_ticks = _FLIP_TICKS
        self.begin(CATALOG[name], converts=True)

    def _spin(self, turned_rad: float) -> None:
        self._spin_rad += turned_rad
        # A half turn counts as soon as the board could be landed with it.
        half_turns = int((self._spin_rad + math.copysign(BAIL_RAD, self._spin_rad)) / math.pi)
        if abs(half_turns) <= abs(self._half_turns):
            return
        self._half_turns = half_turns
        if self._announced:
            self._scorer.rewrite(self._trick())
        else:
            self._announced = True
            self._scorer.announce(self._trick())

    def _trick(self) -> Trick:
        fields = self._scorer.fields
        cab = self._fakie and not (fields["switch"] or fields["nollie"])
        trick = air_trick(self._listing, self._half_turns, cab=cab, body_flip=self._body_flip)
        points = trick.points * self._scorer.repetition_factor(trick.base)
        points *= _STANCE_FACTOR if self._fakie or fields["switch"] or fields["nollie"] else 1
        points += _POINTS_PER_HALF_TURN * abs(self._half_turns)
        points += _POINTS_PER_BODY_FLIP * bool(self._body_flip)
        return trick._replace(points=points * self._scored)
