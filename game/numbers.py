"""The game keeps most numbers as 32-bit floats."""

import math
import struct
from array import array
from collections.abc import Iterable

_BINARY32 = struct.Struct("<f")


def f32(value: float) -> float:
    """`value` rounded to binary32; infinite when it is too large for that."""
    try:
        return _BINARY32.unpack(_BINARY32.pack(value))[0]
    except (OverflowError, struct.error):
        return math.inf if value > 0 else -math.inf


def f32s(values: Iterable[float]) -> list[float]:
    return array("f", values).tolist()
