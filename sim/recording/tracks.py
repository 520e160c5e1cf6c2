"""Values over time, kept within a fixed size however long the run is."""

from array import array
from collections.abc import Sequence

_BYTES_PER_KEY = 40  # Python's own, on top of the value
_MAX_BUCKETS = 4096


class Samples:
    """A set of tracks with one clock and one size limit. When it is full, the rate is halved."""

    def __init__(self, max_bytes: int) -> None:
        self.stride = 1
        """Ticks from one sample to the next."""
        self.tick = 0
        self.used = 0
        self.tracks: list[Track] = []
        self._max_bytes = max_bytes

    def thin_if_full(self) -> None:
        """After a sample: if over the limit, keep only what half the rate would have recorded."""
        if self.used > self._max_bytes and self.tick % (2 * self.stride) == 0:
            self.stride *= 2
            self.used = sum(track.thin(self.stride) for track in self.tracks)


class Track:
    """One value over time, with a key only where it differs from the sample before."""

    __slots__ = ("_last", "_samples", "ticks", "values")

    def __init__(self, samples: Samples) -> None:
        self.ticks = array("q")
        self.values: list[bytes] = []
        self._samples = samples
        self._last: object = None
        samples.tracks.append(self)

    def put(self, numbers: Sequence[float]) -> None:
        """Record numbers for the present tick, as 32-bit floats."""
        if numbers != self._last:
            self._last = numbers
            self.put_bytes(array("f", numbers).tobytes())

    def put_bytes(self, value: bytes) -> None:
        samples, values = self._samples, self.values
        if values and value == values[-1]:
            return
        if values and self.ticks[-1] == samples.tick:
            values[-1] = value
            return
        self.ticks.append(samples.tick)
        values.append(value)
        samples.used += len(value) + _BYTES_PER_KEY

    def thin(self, stride: int) -> int:
        """Keep one key for each `stride` ticks, and return the bytes still in use."""
        keys = zip(self.ticks, self.values, strict=True)
        kept = {tick + -tick % stride: value for tick, value in keys}
        self.ticks, self.values = array("q", kept), list(kept.values())
        return sum(map(len, self.values)) + len(kept) * _BYTES_PER_KEY


class Tracks(dict):
    """Tracks by name, each made when it is first asked for."""

    def __init__(self, samples: Samples) -> None:
        super().__init__()
        self._samples = samples

    def __missing__(self, key: object) -> Track:
        track = self[key] = Track(self._samples)
        return track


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
