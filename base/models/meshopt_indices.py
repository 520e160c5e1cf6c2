"""Decoding meshopt's two index formats. Damaged data raises IndexError or ValueError."""

from collections import deque

_TRIANGLES_HEADER, _SEQUENCE_HEADER = 0xE1, 0xD1
_RECENT = 16
_EXPLICIT = 15


class _Stream:
    """A cursor over the packed bytes."""

    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def byte(self) -> int:
        self.at += 1
        return self.data[self.at - 1]

    def number(self) -> int:
        """Read a variable-length integer: seven bits to a byte, low bits first."""
        value = 0
        for shift in range(0, 35, 7):
            byte = self.byte()
            value |= (byte & 127) << shift
            if byte < 128:
                break
        return value

    def expect_end(self) -> None:
        if self.at != len(self.data):
            raise ValueError(self.at)


def _signed(zigzag: int) -> int:
    return (zigzag >> 1) ^ -(zigzag & 1)


def decode_sequence(data: bytes, count: int) -> list[int]:
    """Decode an index list, in which each index is a step from one of two running values."""
    if data[0] != _SEQUENCE_HEADER:
        raise ValueError(data[0])
    stream, running, indices = _Stream(data[1:-4]), [0, 0], []
    for _ in range(count):
        number = stream.number()
        running[number & 1] += _signed(number >> 1)
        indices.append(running[number & 1])
    stream.expect_end()
    return indices


def decode_triangles(data: bytes, count: int) -> list[int]:
    """Decode triangles. A code for each says which recent edge and vertices it reuses."""
    codes_end = 1 + count // 3
    if data[0] != _TRIANGLES_HEADER or count % 3 or len(data) < codes_end + _RECENT:
        raise ValueError(data[0])
    stream, common_codes = _Stream(data[codes_end:-_RECENT]), data[-_RECENT:]
    edges: deque[tuple[int, int]] = deque(maxlen=_RECENT)
    vertices: deque[int] = deque(maxlen=_RECENT)
    unused = explicit = 0
    indices: list[int] = []
    for code in data[1:codes_end]:
        edge, third = code >> 4, code & 15
        if edge < 15:
            a, b = edges[edge]
            if 0 < third < 13:
                c = vertices[third]
            else:
                if third == 0:
                    c, unused = unused, unused + 1
                else:
                    step = _signed(stream.number()) if third == _EXPLICIT else 2 * third - 27
                    c = explicit = explicit + step
                vertices.appendleft(c)
        else:
            others = common_codes[third] if third < 14 else stream.byte()
            if third >= 14 and others == 0:
                unused = 0
            corners, fresh = [], []
            for source in (_EXPLICIT if third == _EXPLICIT else 0, others >> 4, others & 15):
                if source == 0:
                    corner, unused = unused, unused + 1
                elif source == _EXPLICIT:
                    corner = explicit = explicit + _signed(stream.number())
                else:
                    corners.append(vertices[source - 1])
                    continue
                corners.append(corner)
                fresh.append(corner)
            vertices.extendleft(fresh)
            a, b, c = corners
            edges.appendleft((b, a))
        edges.appendleft((c, b))
        edges.appendleft((a, c))
        indices += (a, b, c)
    stream.expect_end()
    return indices
