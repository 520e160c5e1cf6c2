"""The GLB container: a 12-byte header, then chunks."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

MAGIC = b"glTF"
JSON_CHUNK, BINARY_CHUNK = b"JSON", b"BIN\0"
HEADER_BYTES, CHUNK_HEADER_BYTES = 12, 8


class GlbChunk(NamedTuple):
    kind: bytes
    data: memoryview
    missing_bytes: int
    """How many bytes of the chunk lie past the end of the file."""


def glb_chunks(data: bytes) -> Iterator[GlbChunk]:
    """The chunks up to the end of the file, whatever length the header gives."""
    rest = memoryview(data)[HEADER_BYTES:]
    while len(rest) >= CHUNK_HEADER_BYTES:
        size, kind = struct.unpack_from("<I4s", rest)
        content, rest = rest[CHUNK_HEADER_BYTES:][:size], rest[CHUNK_HEADER_BYTES + size :]
        yield GlbChunk(kind, content, size - len(content))
