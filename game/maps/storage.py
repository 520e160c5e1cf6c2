"""The numbers, strings and compressed blocks of a `.skate` file. Faults raise `Refusal`."""

import io
import math
import struct
import zlib
from typing import Any, NamedTuple

import numpy as np

from ..errors import Refusal

_MAX_BLOCK_BYTES = 2**31
_RAW, _ZLIB, _ZSTANDARD = 0, 1, 2
_BEST_RATIO = {_RAW: 1, _ZLIB: 1032, _ZSTANDARD: 32768}
"""How many bytes one stored byte can decode to."""
_TRANSFORMED = range(3, 11)
_VERTEX_STREAM_WORDS = (3, 3, 2, 2, 1, 2, 1)
_PIECE_BYTES = 2**24


def require(condition: object, game_text: str) -> None:
    if not condition:
        raise Refusal(game_text)


class ByteCursor:
    """Reads little-endian values from the start of some bytes on."""

    def __init__(self, data: Any) -> None:
        self._data = memoryview(data).cast("B")
        self.offset = 0

    @property
    def remaining(self) -> int:
        return len(self._data) - self.offset

    def take(self, size: int) -> memoryview:
        require(size <= self.remaining, f"Truncated SKATE at byte {self.offset} (need {size})")
        self.offset += size
        return self._data[self.offset - size : self.offset]

    def fields(self, layout: str) -> tuple[Any, ...]:
        """Values by `struct`'s codes. Floats must be finite."""
        at = self.offset
        values = struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))
        require(all(map(math.isfinite, values)), f"Non-finite SKATE float after byte {at}")
        return values

    def integer(self) -> int:
        return int.from_bytes(self.take(4), "little")

    def string(self) -> str:
        try:
            return str(self.take(self.integer()), "utf-8")
        except UnicodeDecodeError:
            raise Refusal("Invalid SKATE UTF-8") from None

    def repeat(self, count: int, min_bytes: int) -> range:
        """The numbers of `count` records, once it is certain that the data can hold them."""
        require(count * min_bytes <= self.remaining, "SKATE count exceeds remaining data")
        return range(count)

    def rows(self, count: int, words: int) -> np.ndarray:
        """`count` records of 32-bit words."""
        self.repeat(count, 4 * words)
        return np.frombuffer(self.take(4 * count * words), "<u4").reshape(count, words)

    def points(self) -> np.ndarray:
        """A count, then that many points."""
        return finite_floats(self.rows(self.integer(), 3))

    def block(self, size: int) -> "StoredBlock":
        """The next block, which has to decode to `size` bytes. It is not decoded yet."""
        require(size <= _MAX_BLOCK_BYTES, "SKATE decoded block exceeds 2 GiB reader limit")
        method = self.integer()
        return StoredBlock(method, self.take(self.integer()), size)


def finite_floats(words: np.ndarray) -> np.ndarray:
    floats = words.view("<f4")
    require(np.isfinite(floats).all(), "Non-finite SKATE float")
    return floats


class StoredBlock(NamedTuple):
    """Bytes as the file stores them, with the size that they claim to decode to."""

    method: int
    stored: memoryview
    size: int

    @property
    def _codec(self) -> int:
        if self.method in _TRANSFORMED:
            return _ZSTANDARD if self.method <= 6 else _ZLIB
        require(self.method in _BEST_RATIO, f"Unsupported SKATE storage method {self.method}")
        return self.method

    def check_size(self) -> None:
        """Refuse a size that the stored bytes cannot reach, without decoding them."""
        ratio = _BEST_RATIO[self._codec] * (4 if self.method in _TRANSFORMED else 1)
        require(
            self.size <= ratio * len(self.stored),
            f"SKATE block declares {self.size} bytes, "
            f"more than its {len(self.stored)} stored bytes can decode to",
        )

    def decode(self) -> ByteCursor:
        self.check_size()
        if self.method in _TRANSFORMED:
            size = ByteCursor(self.stored).integer()
            fits = size <= min(3 * self.size + 16, _MAX_BLOCK_BYTES)
            require(fits, "SKATE transformed block exceeds size limit")
            require(self.method % 4 != 3, "SKATE stores something other than a texture as one")
            source = StoredBlock(self._codec, self.stored[4:], size).decode()
            restore = (_interleaved_vertices, _summed_indices, _expanded_collision)[self.method % 4]
            data = restore(source, self.size).ravel()
            require(not source.remaining, "SKATE transformed size mismatch or trailing data")
        elif self.method == _RAW:
            data = self.stored
        else:
            data = (_inflate if self.method == _ZLIB else _decompress)(self.stored, self.size + 1)
        cursor = ByteCursor(data)
        require(cursor.remaining == self.size, "SKATE decoded block size mismatch")
        return cursor


def _inflate(stored: memoryview, limit: int) -> bytes:
    decoder = zlib.decompressobj()
    try:
        data = decoder.decompress(stored, limit)
    except zlib.error as error:
        raise Refusal(f"SKATE DEFLATE: {error}") from None
    require(decoder.eof, "SKATE decoded block size mismatch")
    require(not decoder.unused_data, "SKATE compressed block has unused input")
    return data


def _decompress(stored: memoryview, limit: int) -> bytearray:
    import zstandard

    data = bytearray()
    reader = zstandard.ZstdDecompressor().stream_reader(io.BytesIO(stored), read_across_frames=True)
    try:
        # In pieces, so that memory follows the real size and not the claimed one.
        while len(data) < limit and (piece := reader.read(min(_PIECE_BYTES, limit - len(data)))):
            data += piece
    except zstandard.ZstdError as error:
        raise Refusal(f"SKATE Zstandard: {error}") from None
    return data


def _interleaved_vertices(source: ByteCursor, size: int) -> np.ndarray:
    """Vertex records, from one stream for each of their fields."""
    require(size % 56 == 0 and source.remaining == size, "Invalid SKATE vertex streams")
    return np.hstack([source.rows(size // 56, words) for words in _VERTEX_STREAM_WORDS])


def _summed_indices(source: ByteCursor, size: int) -> np.ndarray:
    """Indices, from their differences as zigzag varints."""
    data = np.frombuffer(source.take(source.remaining), np.uint8)
    ends = np.flatnonzero(data < 128)
    lengths = np.diff(ends, prepend=-1)
    whole = len(ends) == size // 4 and lengths.sum() == len(data)
    require(whole and lengths.max(initial=0) <= 5, "Invalid SKATE index varint")
    zigzag = data[ends].astype(np.int64)
    for back in range(1, 5):
        longer = np.flatnonzero(lengths > back)
        zigzag[longer] = zigzag[longer] << 7 | data[ends[longer] - back] & 127
    indices = np.cumsum((zigzag >> 1) ^ -(zigzag & 1))
    require(not (indices >> 32).any(), "SKATE index delta overflow")
    return indices.astype("<u4")


def _expanded_collision(source: ByteCursor, size: int) -> np.ndarray:
    """Collision records, from shared points and records that name them."""
    require(size % 48 == 0, "Invalid SKATE collision block size")
    points = source.rows(source.integer(), 3)
    records = source.rows(size // 48, 6)
    require((records[:, :3] < len(points)).all(), "Invalid SKATE collision vertex reference")
    return np.hstack([points[records[:, :3]].reshape(-1, 9), records[:, 3:]])
