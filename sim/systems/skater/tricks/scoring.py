"""The scorer: open sequences, banked landings, the line and the multiplier."""

from collections import Counter
from typing import Any

from .....game.numbers import f32
from .naming import Trick

IDLE_TICKS_TO_BANK = 3
_LINE_SECONDS = 8.0
_MULTIPLIERS = ((800, 3.0), (450, 2.0), (50, 1.5), (0, 1.0))
"""The multiplier from each level of the meter up."""
_METER_DRAIN_PER_SECOND = 25.0
_REPETITION_FACTOR = 0.75
_SKETCHY_FACTOR = 0.5


class Scorer:
    """Keeps the score. `fields` holds the scoring fields of the snapshot's `player`."""

    def __init__(self) -> None:
        self.fields: dict[str, Any] = {
            **dict.fromkeys(("trick", "landed_trick", "landed_trick_base"), ""),
            **dict.fromkeys(("trick_seq", "landing_seq", "bail_seq", "landed_spin_degrees"), 0),
            **dict.fromkeys(("landed_clean", "landed_sketchy", "clean", "sketchy"), False),
            **dict.fromkeys(("new_trick", "modified_trick", "close_tricks", "sequence"), False),
            **dict.fromkeys(("switch", "fakie", "nollie"), False),
            **dict.fromkeys(("score", "line", "line_time"), 0.0),
            "multiplier": 1.0,
        }
        self._sequence: list[Trick] = []
        self._bonus = 0.0
        self._quality: str | None = None
        self._idle_ticks = 0
        self._meter = 0.0
        self._banked_in_line = Counter[str]()

    @property
    def sequence_open(self) -> bool:
        return bool(self._sequence)

    @property
    def landing(self) -> bool:
        """Whether a landing is waiting to be banked."""
        return self._quality is not None

    @property
    def at_rest(self) -> bool:
        return not (self.landing or (self.fields["line_time"] and not self._sequence))

    def begin_step(self) -> None:
        self.fields.update(new_trick=False, modified_trick=False, close_tricks=False)

    def announce(self, trick: Trick, *, converts: bool = False) -> None:
        """Add a trick to the sequence, or turn the last one into it."""
        self.fields["trick_seq"] += 1
        if converts and self._sequence:
            self.rewrite(trick)
        else:
            self._sequence.append(trick)
            self.fields["new_trick"] = True
            self._show_sequence()

    def rewrite(self, trick: Trick) -> None:
        """Replace the last trick without counting an announcement, as each half turn does."""
        self._sequence[-1] = trick
        self.fields["modified_trick"] = True
        self._show_sequence()

    def repetition_factor(self, base: str) -> float:
        """What is left of a trick's points after its earlier landings in this line."""
        return _REPETITION_FACTOR ** self._banked_in_line[base]

    def add_bonus(self, points: float) -> None:
        if self._sequence:
            self._bonus += points
            self._show_score()

    def land(self, quality: str, *, penalise: bool = False) -> None:
        """Bank the open sequence once the skater has rolled on the ground for a moment."""
        if self._sequence:
            self._quality, self._idle_ticks = quality, 0
            if penalise and quality == "sketchy":
                self.add_bonus(self._sequence[-1].points * (_SKETCHY_FACTOR - 1))

    def cancel(self) -> None:
        self.fields["close_tricks"] |= self.sequence_open
        self._close()
        self._end_line()
        self.fields.update(clean=False, sketchy=False)

    def bail(self) -> None:
        self.cancel()
        self.fields["bail_seq"] += 1

    def end_step(self, dt: float, *, idle: bool) -> None:
        """`idle` says that the skater is on the ground and doing no trick."""
        fields = self.fields
        if self.landing:
            self._idle_ticks = self._idle_ticks + 1 if idle else 0
            if idle:
                fields.update(clean=self._quality == "clean", sketchy=self._quality == "sketchy")
            if self._idle_ticks > IDLE_TICKS_TO_BANK:
                self._bank()
        elif fields["line_time"] and not self._sequence:
            fields["line_time"] = f32(max(fields["line_time"] - dt, 0.0))
            self._set_meter(self._meter - _METER_DRAIN_PER_SECOND * dt)
            if not fields["line_time"]:
                self._end_line()

    @property
    def _raw_score(self) -> float:
        return sum(trick.points for trick in self._sequence) + self._bonus

    def _show_sequence(self) -> None:
        self._idle_ticks = 0
        self.fields.update(
            trick=self._sequence[-1].label, sequence=True, clean=False, sketchy=False
        )
        self._show_score()

    def _show_score(self) -> None:
        self.fields["score"] = f32(self._raw_score * self.fields["multiplier"])

    def _bank(self) -> None:
        fields, trick = self.fields, self._sequence[-1]
        fields.update(
            landing_seq=fields["landing_seq"] + 1,
            landed_trick=trick.label,
            landed_trick_base=trick.base,
            landed_spin_degrees=trick.spin_degrees,
            landed_clean=fields["clean"],
            landed_sketchy=fields["sketchy"],
            line=f32(fields["line"] + fields["score"]),
            line_time=_LINE_SECONDS,
        )
        self._banked_in_line.update(trick.base for trick in self._sequence)
        self._set_meter(self._meter + self._raw_score)
        self._close()

    def _set_meter(self, points: float) -> None:
        self._meter = max(points, 0.0)
        self.fields["multiplier"] = next(m for level, m in _MULTIPLIERS if self._meter >= level)

    def _end_line(self) -> None:
        self._banked_in_line.clear()
        self._set_meter(0.0)
        self.fields.update(score=0.0, line=0.0, line_time=0.0)

    def _close(self) -> None:
        self._sequence, self._quality, self._bonus = [], None, 0.0
        self.fields["sequence"] = False
