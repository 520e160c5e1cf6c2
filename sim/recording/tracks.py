"""Values over time, kept within a fixed size however long the run is."""

from array import array
from collections.abc import Sequence

_BYTES_PER_KEY = 40  # Python's own, on top of the value
_MAX_BUCKETS = 4096


class Reel:
    """Tracks that share a clock and a size. When it is full, samples come half as often."""

    def __init__(self, most_bytes: int) -> None:
        self.stride = 1
        """Ticks from one sample to the next."""
        self.tick = 0
        self.used = 0
        self.tracks: list[Track] = []
        self._most_bytes = most_bytes

    def thin_if_full(self) -> None:
        """Call this after a sample. What is left is what the slower rate would have recorded."""
        if self.used > self._most_bytes and self.tick % (2 * self.stride) == 0:
            self.stride *= 2
            self.used = sum(track.thin(self.stride) for track in self.tracks)


class Track:
    """Has a key only where the value differs from the sample before."""

    __slots__ = ("_last", "_reel", "ticks", "values")

    def __init__(self, reel: Reel) -> None:
        self.ticks = array("q")
        self.values: list[bytes] = []
        self._reel = reel
        self._last: object = None
        reel.tracks.append(self)

    def put(self, numbers: Sequence[float]) -> None:
        """Stored as 32-bit floats."""
        if numbers != self._last:
            self._last = numbers
            self.put_bytes(array("f", numbers).tobytes())

    def put_bytes(self, value: bytes) -> None:
        reel, values = self._reel, self.values
        if values and value == values[-1]:
            return
        if values and self.ticks[-1] == reel.tick:
            values[-1] = value
            return
        self.ticks.append(reel.tick)
        values.append(value)
        reel.used += len(value) + _BYTES_PER_KEY

    def thin(self, stride: int) -> int:
        """Returns the bytes still in use."""
        keys = zip(self.ticks, self.values, strict=True)
        kept = {tick + -tick % stride: value for tick, value in keys}
        self.ticks, self.values = array("q", kept), list(kept.values())
        return sum(map(len, self.values)) + len(kept) * _BYTES_PER_KEY


class Peaks:
    """The highest value in each stretch of `width` ticks, so that no spike is thinned away."""

    def __init__(self) -> None:
        self.width = 1
        self.values: list[int] = []

    def note(self, tick: int, value: int) -> None:
        while tick >= _MAX_BUCKETS * self.width:
            self.width *= 2
            self.values = [max(self.values[n : n + 2]) for n in range(0, len(self.values), 2)]
        index, values = tick // self.width, self.values
        if index >= len(values):
            values += [0] * (index + 1 - len(values))
        if value > values[index]:
            values[index] = value
