"""The user's flags for `import-kart`, and the record of what the importer decided itself."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ...base.errors import SkatemodError
from ...base.geometry.transforms import Array

MIN_LENGTH_M, MAX_LENGTH_M = 0.3, 20.0
SAME_AXIS_COSINE = 0.7


class Sureness(StrEnum):
    """How far a decision can be trusted."""

    GIVEN = "given"
    SURE = "sure"
    LIKELY = "likely"
    GUESS = "a guess"


@dataclass(frozen=True)
class Decision:
    sureness: Sureness
    reason: str


def axis_name(direction: Array) -> str:
    """The nearest axis, such as `-X`."""
    index = int(np.abs(direction).argmax())
    return "+-"[int(direction[index] < 0)] + "XYZ"[index]


def parse_axis(flag: str, text: str | None) -> Array | None:
    if text is None:
        return None
    name = text.strip().upper().replace("−", "-").rjust(2, "+")
    for direction in np.vstack([np.eye(3), -np.eye(3)]):
        if axis_name(direction) == name:
            return direction
    raise SkatemodError(f"{flag} {text} is not an axis", "use one of +X, -X, +Y, -Y, +Z, -Z")


def _cylinder(text: str) -> Array:
    try:
        numbers = [float(number) for number in text.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) != 5 or not all(map(math.isfinite, numbers)) or min(numbers[3:]) <= 0:
        raise SkatemodError(
            f"--wheel-at {text} is not X,Y,Z,RADIUS,WIDTH",
            "give five numbers in the model's own units, such as 0.6,0.3,1.1,0.3,0.2",
        )
    return np.array(numbers)


@dataclass(frozen=True)
class Choices:
    """The parsed flags that override detection."""

    up: Array | None
    forward: Array | None
    length_m: float | None
    wheel_nodes: tuple[str, ...]
    wheel_cylinders: tuple[Array, ...]

    @staticmethod
    def parse(
        up: str | None,
        forward: str | None,
        length_m: float | None,
        wheel_nodes: tuple[str, ...],
        wheels_at: tuple[str, ...],
    ) -> "Choices":
        up_axis, forward_axis = parse_axis("--up", up), parse_axis("--forward", forward)
        if up_axis is not None and forward_axis is not None and up_axis @ forward_axis:
            raise SkatemodError(f"--up {up} and --forward {forward} lie on the same axis")
        if length_m is not None and not MIN_LENGTH_M <= length_m <= MAX_LENGTH_M:
            raise SkatemodError(
                f"--length {length_m:g} is not between {MIN_LENGTH_M:g} and {MAX_LENGTH_M:g}",
                "give the vehicle's length in metres",
            )
        if wheels_at and (up is None or forward is None):
            raise SkatemodError(
                "--wheel-at needs --up and --forward, which give the axle's direction"
            )
        cylinders = tuple(map(_cylinder, wheels_at))
        return Choices(up_axis, forward_axis, length_m, wheel_nodes, cylinders)

    def allows(self, frame: Array) -> bool:
        """Whether an (across, up, along) frame agrees with the given axes, facing either way."""
        return (self.up is None or frame[1] @ self.up > SAME_AXIS_COSINE) and (
            self.forward is None or abs(frame[2] @ self.forward) > SAME_AXIS_COSINE
        )
