"""The game's tests of a bone matrix, done for a whole clip at once and in binary32."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..codes import Code
from ..codes.rider import RIDER_CENTIMETRES, RIDER_MATRIX, RIDER_ROW_MAJOR

MIN_AXIS_LENGTH, MAX_AXIS_LENGTH = 0.9, 1.1
MAX_TRANSLATION_M = 20
LAST_ROW_TOLERANCE = 0.001
_CM_PER_M = 100


class MatrixFault(NamedTuple):
    """A fault that `total` matrices share. `first` is the index of the first of them."""

    code: Code
    first: int
    total: int
    what: str
    help: str


def matrix_faults(matrices: np.ndarray, limit_translation: bool) -> list[MatrixFault]:
    """Each kind of fault among `matrices`, one to a row. A matrix counts for one kind only."""
    faults = []
    unblamed = np.ones(len(matrices), bool)
    with np.errstate(all="ignore"):
        for code, failing, what, help in _tests(matrices, limit_translation):
            if (failing := failing & unblamed).any():
                faults.append(
                    MatrixFault(code, int(failing.argmax()), int(failing.sum()), what, help)
                )
                unblamed &= ~failing
    return faults


def _tests(
    matrices: np.ndarray, limit_translation: bool
) -> Iterator[tuple[Code, np.ndarray, str, str]]:
    m = np.ascontiguousarray(matrices.T)
    yield (
        RIDER_MATRIX,
        np.count_nonzero(np.isfinite(m), axis=0) < len(m),
        "holds a number too large for a 32-bit float",
        "export the clip again",
    )
    reach = np.abs(m[12:15]).max(axis=0)
    projective = np.abs(m[3]) + np.abs(m[7]) + np.abs(m[11]) > LAST_ROW_TOLERANCE
    yield (
        RIDER_ROW_MAJOR,
        projective & (reach <= LAST_ROW_TOLERANCE),
        "is row-major: its translation is in items 3, 7 and 11",
        "transpose every matrix, so that the translation is in items 12 to 14 (from 0)",
    )
    yield (
        RIDER_MATRIX,
        projective | (np.abs(m[15] - 1) > LAST_ROW_TOLERANCE),
        "does not have 0, 0, 0, 1 as its last row",
        "items 3, 7 and 11 (from 0) must be 0, and item 15 must be 1",
    )
    lengths = np.sqrt(np.stack([m[n] ** 2 + m[n + 1] ** 2 + m[n + 2] ** 2 for n in (0, 4, 8)]))
    to_metres = "export in metres, with the armature's scale applied"
    yield (
        RIDER_CENTIMETRES,
        _unit_length(lengths * _CM_PER_M) | _unit_length(lengths / _CM_PER_M),
        "is scaled by 0.01 or 100, as in a rig made in centimetres",
        to_metres,
    )
    yield (
        RIDER_MATRIX,
        ~_unit_length(lengths),
        f"is scaled: each axis must be {MIN_AXIS_LENGTH} to {MAX_AXIS_LENGTH} long",
        "take the scale out; the game hides the board by itself",
    )
    yield (
        RIDER_MATRIX,
        ~(_determinant(m) > 0),
        "is mirrored or flat: its determinant is not above 0",
        "turn the rig instead of negating or swapping an axis",
    )
    if not limit_translation:
        return
    far = reach > MAX_TRANSLATION_M
    beyond = f"is more than {MAX_TRANSLATION_M} m from the seat"
    # A rig in centimetres has many bones far out, yet all within a body's reach.
    if far.any() and reach.max() < 5 * _CM_PER_M and far.mean() > 0.2:
        yield RIDER_CENTIMETRES, far, f"{beyond}: the clip looks to be in centimetres", to_metres
    yield RIDER_MATRIX, far, beyond, "make the pose relative to the seat, in metres"


def _unit_length(lengths: np.ndarray) -> np.ndarray:
    return (lengths.min(axis=0) >= MIN_AXIS_LENGTH) & (lengths.max(axis=0) <= MAX_AXIS_LENGTH)


def _determinant(m: np.ndarray) -> np.ndarray:
    """Each matrix's determinant, from the 2×2 minors of the first two and the last two columns."""

    def minor(column: int, a: int, b: int) -> np.ndarray:
        return m[column + a] * m[column + 4 + b] - m[column + b] * m[column + 4 + a]

    pairs = ((0, 1, 2, 3), (0, 2, 3, 1), (0, 3, 1, 2), (1, 2, 0, 3), (1, 3, 2, 0), (2, 3, 0, 1))
    return np.sum([minor(0, a, b) * minor(8, c, d) for a, b, c, d in pairs], axis=0)
