"""Tricks, landings and the score."""

import re
from typing import Any, NamedTuple

from ....game.numbers import f32

IDLE_TICKS_TO_BANK = 3
_LINE_SECONDS = 8.0
_MULTIPLIER_PER_TRICK = 0.5
_LABEL_BYTES = 64
_BASE_BYTES = 128
_UNLISTED_POINTS = 100
_KINDS = ("BASIC", "FLIP", "GRAB", "GRIND")
_TRICKS = (
    ("Ollie", "BASIC", 20),
    ("Nollie", "BASIC", 30),
    ("Kickflip", "FLIP", 100),
    ("Heelflip", "FLIP", 100),
    ("Pop Shuvit", "FLIP", 60),
    ("360 Flip", "FLIP", 250),
    ("Indy", "GRAB", 120),
    ("Melon", "GRAB", 120),
    ("Boardslide", "GRIND", 80),
    ("50-50", "GRIND", 80),
)


class Trick(NamedTuple):
    label: str
    base: str
    spin_degrees: int
    points: float


def clipped(text: str, limit_bytes: int) -> str:
    """As much of `text` as fits, in whole characters."""
    return text.encode()[:limit_bytes].decode(errors="ignore")


def _label_id(*words: str) -> str:
    return re.sub(r"\W+", "_", "_".join(("ID_TRICK", *words))).upper()


def trick_named(label: str, base: str | None, spin_degrees: int, points: float | None) -> Trick:
    """A trick. Missing values come from the catalog, or are defaults if it is not listed."""
    listed = (row for row in _TRICKS if row[0].lower() == label.lower())
    _, kind, usual_points = next(listed, (label, "BASIC", _UNLISTED_POINTS))
    return Trick(
        clipped(label, _LABEL_BYTES),
        clipped(base or _label_id(kind, label), _BASE_BYTES),
        spin_degrees,
        usual_points if points is None else points,
    )


def scoring_catalog() -> list[dict[str, Any]]:
    return [
        {
            "id": number,
            "identifier": label.replace(" ", ""),
            "label": _label_id(kind, label),
            "points": points,
            "type": _KINDS.index(kind),
            "class": _KINDS.index(kind),
            "score_type": 0,
            "variant": 0,
        }
        for number, (label, kind, points) in enumerate(_TRICKS)
    ]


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
        self._quality: str | None = None
        self._idle_ticks = 0

    @property
    def sequence_open(self) -> bool:
        return bool(self._sequence)

    @property
    def landing(self) -> bool:
        """Whether a landing is waiting to be scored."""
        return self._quality is not None

    @property
    def at_rest(self) -> bool:
        return not (self.landing or (self.fields["line_time"] and not self._sequence))

    def begin_step(self) -> None:
        self.fields.update(new_trick=False, modified_trick=False, close_tricks=False)

    def announce(self, trick: Trick, *, converts: bool = False) -> None:
        """Add a trick to the sequence, or turn the last one into it."""
        converts = converts and self.sequence_open
        self._sequence = [*(self._sequence[:-1] if converts else self._sequence), trick]
        self._idle_ticks = 0
        multiplier = 1 + _MULTIPLIER_PER_TRICK * (len(self._sequence) - 1)
        self.fields["trick_seq"] += 1
        self.fields["modified_trick" if converts else "new_trick"] = True
        self.fields.update(
            trick=trick.label,
            sequence=True,
            multiplier=multiplier,
            score=f32(sum(trick.points for trick in self._sequence) * multiplier),
            clean=False,
            sketchy=False,
        )

    def land(self, quality: str) -> None:
        """Bank the open sequence once the skater has rolled on the ground for a moment."""
        if self._sequence:
            self._quality, self._idle_ticks = quality, 0

    def cancel(self) -> None:
        self.fields["close_tricks"] |= self.sequence_open
        self._close()
        self.fields.update(score=0.0, line=0.0, line_time=0.0, clean=False, sketchy=False)

    def bail(self) -> None:
        self.cancel()
        self.fields["bail_seq"] += 1

    def end_step(self, dt: float, *, on_ground: bool) -> None:
        fields = self.fields
        if self.landing:
            self._idle_ticks = self._idle_ticks + 1 if on_ground else 0
            if on_ground:
                fields.update(clean=self._quality == "clean", sketchy=self._quality == "sketchy")
            if self._idle_ticks > IDLE_TICKS_TO_BANK:
                self._bank()
        elif fields["line_time"] and not self._sequence:
            fields["line_time"] = f32(max(fields["line_time"] - dt, 0.0))
            if not fields["line_time"]:
                fields.update(score=0.0, line=0.0)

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
        self._close()

    def _close(self) -> None:
        self._sequence, self._quality = [], None
        self.fields.update(sequence=False, multiplier=1.0)
