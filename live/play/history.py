"""All that the players did, by tick. Replaying it gives the same session again."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from msgspec import msgpack

from ...testing.explorer.steps import GameCall

FILES = "files"
"""The step by which a mod gets other files. Its argument is the path of a stored version."""
INSTANT = ("hold", "release", FILES)
"""In a test, any other step also runs a tick."""

_decode = msgpack.Decoder(list[GameCall]).decode


class History:
    """The steps before each tick, packed so that an hour on a gamepad takes a few megabytes."""

    def __init__(self) -> None:
        self.tick = 0
        """The last tick that has run."""
        self._ticks = array("q")
        self._ends = array("q")
        self._data = bytearray()

    def add(self, steps: Sequence[GameCall]) -> None:
        """Note the next tick."""
        self.tick += 1
        if steps:
            self._data += msgpack.encode(steps)
            self._ticks.append(self.tick)
            self._ends.append(len(self._data))

    def until(self, tick: int) -> "History":
        """A copy that ends with `tick`."""
        copy, kept = History(), bisect_right(self._ticks, tick)
        copy.tick = min(tick, self.tick)
        copy._ticks, copy._ends = self._ticks[:kept], self._ends[:kept]
        copy._data = self._data[: self._ends[kept - 1] if kept else 0]
        return copy

    def __iter__(self) -> Iterator[tuple[int, list[GameCall]]]:
        """Each tick that had steps, and those steps."""
        start = 0
        for tick, end in zip(self._ticks, self._ends, strict=True):
            yield tick, _decode(self._data[start:end])
            start = end
