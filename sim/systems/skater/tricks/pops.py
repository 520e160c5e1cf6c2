"""Which trick a pop is: by the keys that are held, or by a flick of the right stick."""

import math
from typing import NamedTuple

from ..movement.controls import STICK_RIM, SkaterControls

_SIDE_HOLD_TICKS = 4
"""A stick that stays at the side for this long has ended a scoop, and is not passing by."""
_FLICK_TICKS = 12
_NAMES = {
    (0, 0): "Ollie",
    (0, 1): "Pop Shuvit",
    (0, -1): "FS Pop Shuvit",
    (0, 2): "360 Pop Shuvit",
    (0, -2): "FS 360 Pop Shuvit",
    (1, 0): "Kickflip",
    (1, 1): "Varial Kickflip",
    (1, -1): "Hardflip",
    (1, 2): "360 Flip",
    (1, -2): "360 Hardflip",
    (-1, 0): "Heelflip",
    (-1, 1): "Inward Heelflip",
    (-1, -1): "Varial Heelflip",
    (-1, 2): "360 Inward Heelflip",
    (-1, -2): "Laser Flip",
}
"""By flip and shove."""


class Pop(NamedTuple):
    """What the board does as the skater jumps."""

    flip: int = 0
    """1 is a kickflip, and -1 a heelflip."""
    shove: int = 0
    """Half turns of the board. Backside is positive."""
    nollie: bool = False

    @property
    def name(self) -> str:
        name = _NAMES[self.flip, self.shove]
        return name if not self.nollie else "Nollie" if name == "Ollie" else f"Nollie {name}"


def pop_by_keys(controls: SkaterControls) -> Pop:
    across, along = controls.direction
    return Pop(across, controls.shove * (2 if controls.strong else 1), along > 0)


class FlickReader:
    """Follows the right stick around its rim, and recognises the gestures that pop the board."""

    def __init__(self) -> None:
        self._path: list[tuple[int, int]] = []
        self._ticks_at_end = 0
        self._ticks_off_rim = 0
        self._spent = False

    @property
    def winding_up(self) -> bool:
        return bool(self._path)

    def forget(self) -> None:
        """Ignore the stick until it has left the rim."""
        self._path, self._spent = [], True

    def read(self, controls: SkaterControls) -> Pop | None:
        at_rim = math.hypot(controls.skew, controls.lean) > STICK_RIM
        self._spent &= at_rim
        self._ticks_off_rim = 0 if at_rim else self._ticks_off_rim + 1
        self._ticks_at_end += 1
        if at_rim and not self._spent and self._path[-1:] != [controls.direction]:
            # The last few places are all that a gesture has, however long the stick is stirred.
            self._path, self._ticks_at_end = [*self._path[-7:], controls.direction], 0
        pop = self._gesture() if self._path else None
        if pop:
            self.forget()
        elif self._ticks_off_rim > _FLICK_TICKS:
            self._path = []
        return pop

    def _gesture(self) -> Pop | None:
        (start_x, start_y), (end_x, end_y) = self._path[0], self._path[-1]
        loaded = next((y for _, y in self._path if y), 0)
        if not loaded:
            return None
        if end_y == -loaded:
            return Pop(end_x, -start_x * (1 if start_y else 2), loaded > 0)
        if end_y == 0 and self._ticks_at_end >= _SIDE_HOLD_TICKS:
            whole_turn = (start_x, start_y) == (-end_x, 0)
            return Pop(0, end_x * (2 if whole_turn else 1), loaded > 0)
        only_up = all(y > 0 for _, y in self._path)
        return Pop() if only_up and self._ticks_at_end >= _FLICK_TICKS else None
