"""What the skater does on the board: pops, airs, manuals, powerslides and grinds."""

import math

from ....base.geometry.vectors import ZERO, Vec3, dot, length
from ...maps.game_map import GameMap
from .graphs import Graphs
from .grinds import entry
from .grinds.grind import Ending, Grind, RailGrind
from .grinds.kinds import GrindStyle
from .grinds.rails import RailIndex, Segment, rail_index
from .movement.capsule import TURN_RAD_PER_S, WALKABLE_Y
from .movement.controls import IDLE, SkaterControls
from .movement.gaits import FAKIE_MPS
from .movement.transitions import Rider
from .phases import (
    AIR,
    GRIND,
    LEAVING_RAIL,
    PLANTING,
    POPPED_AIR,
    POPPING,
    POWERSLIDE,
    RIDING,
    ROLLING_OFF,
    Phase,
)
from .tricks.catalog import CATALOG
from .tricks.flight import BAIL_RAD, SPIN_RAD_PER_S, Flight
from .tricks.held import HeldTrick, ground_trick, is_powerslide
from .tricks.naming import Trick
from .tricks.pops import FlickReader, Pop, pop_by_keys
from .tricks.scoring import Scorer

_LINGER_TICKS = 3
"""For how long the game's filtered state stays as it was after an edge or a rail."""
_TICKS_BETWEEN_GRINDS = 10
_SIDEWAYS_BAIL_MPS = 4.0
_STALL_MPS, _STALL_SECONDS = 1.0, 0.75
"""Slower than this for this long, a skater falls off a steep wall."""


class Riding:
    """Steps a skater who is upright on the board. A new one starts at each bail or placing."""

    def __init__(self, rider: Rider, scorer: Scorer, graphs: Graphs, game_map: GameMap) -> None:
        self._rider, self._scorer, self._graphs, self._map = rider, scorer, graphs, game_map
        self.grind: Grind | None = None
        self._flicks = FlickReader()
        self._held_trick = HeldTrick()
        self._sliding = False
        self._backwards = False
        self._stalled_seconds = 0.0
        self._ticks_until_grind = 0
        self._air_ticks = 0
        self._flight: Flight | None = None
        self._air_phases: list[Phase] = [AIR]
        """For the coming ticks of this air. The last one lasts."""
        self._spinning = False
        self._planted = False
        self._aim: Segment | None = None
        self._took_off_at = ZERO
        self._highest_y = 0.0

    @property
    def phase(self) -> Phase:
        if self.grind:
            return GRIND._replace(state=self.grind.style.kind.state)
        if self._rider.footing:
            return POWERSLIDE if self._sliding else RIDING
        return self._air_phases[min(self._air_ticks, len(self._air_phases)) - 1]

    @property
    def holding_trick(self) -> bool:
        return self._held_trick.trick is not None

    @property
    def at_rest(self) -> bool:
        busy = self._flicks.winding_up or self._stalled_seconds or self.holding_trick
        return not busy and not isinstance(self.grind, RailGrind)

    @property
    def _rails(self) -> RailIndex:
        return rail_index(self._map)

    def stage_grind(self, style: GrindStyle) -> None:
        """Grind on the nearest rail, or with no rail near, wherever the skater goes."""
        rider = self._rider
        if near := self._rails.near(rider.feet):
            self.grind = RailGrind(self._rails, near[0].towards(rider.velocity), rider, style)
        else:
            self.grind = Grind(style)

    def end_grind(self) -> None:
        grind, self.grind = self.grind, None
        if isinstance(grind, RailGrind):
            self._rider.velocity, self._rider.footing = grind.exit_velocity, None
            self._rider.face_travel()
            self._ticks_until_grind = _TICKS_BETWEEN_GRINDS
            self._begin_air([LEAVING_RAIL] * _LINGER_TICKS + [AIR])

    def dismount(self) -> None:
        """End whatever is under way, as the skater steps off the board."""
        self.end_grind()
        if (flight := self._end_air()) and flight.is_trick:
            self._scorer.land("sketchy")

    def step(
        self, dt: float, controls: SkaterControls, held: SkaterControls, course: Vec3 | None
    ) -> Ending | None:
        """`held` is the last tick's controls. Returns what ends the ride, if anything does."""
        self._ticks_until_grind = max(self._ticks_until_grind - 1, 0)
        pop = self._pop_asked_for(controls)
        if isinstance(self.grind, RailGrind):
            if pop is None:
                return self._follow_rail(self.grind, dt, controls)
            self.end_grind()
            self._rider.jump()
            self._begin_pop(pop, None)
            pop = None
        elif self.grind:
            start = self._rider.position
            self._rider.step(dt, IDLE, True, course)
            self.grind.distance += math.dist(start, self._rider.position)
            return None
        return self._roll_or_fly(dt, controls._replace(jump=pop is not None), held, course, pop)

    def _pop_asked_for(self, controls: SkaterControls) -> Pop | None:
        if self._rider.footing is None:
            self._flicks.forget()
        pop = pop_by_keys(controls) if controls.jump else self._flicks.read(controls)
        return pop if pop and self._graphs.can_enter("motion", "Air") else None

    def _follow_rail(self, grind: RailGrind, dt: float, controls: SkaterControls) -> Ending | None:
        ending = grind.step(dt, controls)
        self._hold(grind.style.trick, dt)
        if ending is None:
            return None
        self.end_grind()
        self._air_ticks = 1
        return None if ending is Ending.LOST_CONTACT else ending

    def _roll_or_fly(
        self,
        dt: float,
        controls: SkaterControls,
        held: SkaterControls,
        course: Vec3 | None,
        pop: Pop | None,
    ) -> Ending | None:
        rider, start = self._rider, self._rider.feet
        was_rolling, was_vert = rider.footing is not None, rider.in_vert_air
        speed = length(rider.velocity)
        self._sliding = was_rolling and is_powerslide(controls, speed, sliding=self._sliding)
        self._spinning |= bool(self._flight and controls.turn and not held.turn)
        if self._aim:
            rider.velocity = entry.aimed(self._aim, start, rider.velocity, dt)
        turning = SPIN_RAD_PER_S * (1 + controls.strong) if self._spinning else TURN_RAD_PER_S
        rider.step(dt, controls, True, course, 0.0 if self._sliding else turning)
        if pop and rider.jumped:
            self._begin_pop(pop, controls)
        elif was_rolling and rider.footing is None:
            self._begin_air([ROLLING_OFF] * _LINGER_TICKS + [AIR])
        elif self._flight and self._air_ticks:
            self._fly(self._flight, controls, held, rider.turn_rate * dt * self._spinning)
        self._air_ticks += not was_rolling or rider.footing is None
        if rail := self._caught_rail(start, dt, was_rolling and rider.footing is not None):
            return self._begin_grind(rail, controls)
        if rider.footing is None:
            self._hold(None, dt)
            return None
        fell = self._land(was_vert) if self._air_ticks else False
        self._hold(ground_trick(controls, speed, sliding=self._sliding), dt)
        self._note_stance()
        stalled = rider.up[1] < WALKABLE_Y and speed < _STALL_MPS
        self._stalled_seconds = self._stalled_seconds + dt if stalled else 0.0
        return Ending.BAIL if fell or self._stalled_seconds > _STALL_SECONDS else None

    def _begin_air(self, phases: list[Phase]) -> None:
        self._air_phases, self._air_ticks, self._sliding = phases, 0, False
        self._took_off_at = self._rider.feet
        self._highest_y = self._took_off_at[1]
        if self._graphs.can_enter("action", "Trick"):
            self._flight = Flight(self._scorer, scored=self._graphs.runs("action", "Score"))

    def _begin_pop(self, pop: Pop, from_ground: SkaterControls | None) -> None:
        hands = from_ground or IDLE
        self._planted = hands.front_hand or hands.back_hand
        self._begin_air([PLANTING if self._planted else POPPING, POPPED_AIR])
        self._spinning = True
        if self._flight and self._planted:
            self._flight.begin(CATALOG["BS Fastplant" if hands.front_hand else "FS Fastplant"])
        elif self._flight:
            self._flight.pop(pop)
        if self._map.rails and not self._rider.in_vert_air:
            self._aim = entry.rail_to_aim_at(self._rails, self._rider.feet, self._rider.velocity)

    def _fly(
        self, flight: Flight, controls: SkaterControls, held: SkaterControls, turned_rad: float
    ) -> None:
        self._planted &= controls.front_hand or controls.back_hand
        if self._planted:  # the hand of a fastplant makes no grab
            controls = controls._replace(front_hand=False, back_hand=False)
        flight.step(controls, held, turned_rad)
        self._highest_y = max(self._highest_y, self._rider.feet[1])

    def _end_air(self) -> Flight | None:
        flight, self._flight = self._flight, None
        self._air_phases, self._air_ticks, self._aim, self._spinning = [AIR], 0, None, False
        if flight:
            distance = math.dist(self._rider.feet[::2], self._took_off_at[::2])
            flight.add_air_bonus(distance, self._highest_y - self._took_off_at[1])
        return flight

    def _land(self, from_vert_air: bool) -> bool:
        """Returns whether the landing is a bail."""
        flight = self._end_air()
        if flight is None:
            return False
        if flight.misalignment_rad > BAIL_RAD:
            if length(self._rider.velocity) > _SIDEWAYS_BAIL_MPS:
                return True
        elif flight.misalignment_rad or from_vert_air:
            self._rider.face_travel()
        if flight.is_trick:
            self._scorer.land(flight.quality, penalise=True)
        return False

    def _caught_rail(self, start: Vec3, dt: float, rolling: bool) -> Segment | None:
        rider = self._rider
        if not self._map.rails or self._ticks_until_grind or rider.jumped:
            return None
        if not self._graphs.can_enter("motion", "Grind"):
            return None
        if rolling or self._air_ticks == 1:
            return entry.caught_from_ground(self._rails, rider.feet, rider.velocity, rider.up)
        if self._air_ticks * dt < entry.MIN_AIR_SECONDS or rider.in_vert_air:
            return None
        # The capsule may have landed on the rail's own mesh in this very tick.
        velocity = rider.landing_velocity if rider.footing else rider.velocity
        return entry.caught_from_air(self._rails, start, rider.feet, velocity, rider.forward)

    def _begin_grind(self, rail: Segment, controls: SkaterControls) -> Ending | None:
        velocity = self._rider.velocity
        flight = self._end_air()
        grind = RailGrind(self._rails, rail, self._rider, controls)
        if grind.too_rough:
            self._rider.velocity = velocity
            return Ending.BAIL
        if flight and flight.is_trick:
            self._scorer.land("clean")
        self.grind, self._sliding = grind, False
        return None

    def _hold(self, trick: Trick | None, dt: float) -> None:
        if trick is None and not self.holding_trick:
            return
        trick = trick if self._graphs.can_enter("action", "Trick") else None
        speed, scored = length(self._rider.velocity), self._graphs.runs("action", "Score")
        self._held_trick.step(self._scorer, trick, dt, speed, scored=scored)

    def _note_stance(self) -> None:
        """Set `fakie` only when it changes, so that a stance which a test staged lasts."""
        ahead = dot(self._rider.relative_velocity, self._rider.forward)
        if abs(ahead) > FAKIE_MPS and self._backwards != (ahead < 0):
            self._backwards = self._scorer.fields["fakie"] = ahead < 0
