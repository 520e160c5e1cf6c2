"""Range checks for the arguments of `Staging`. `calls.py` has checked their types."""

from collections.abc import Sequence
from typing import Any

from ...base.errors import SkatemodError
from ...base.geometry.vectors import Vec3
from ...base.hints import closest, propose
from ...sim.systems.skater.anatomy import MEMBERS, PARTS, RigBody

_MAX_COORDINATE_M = 100_000.0


def _wrong(what: str, value: Any, expected: str) -> SkatemodError:
    return SkatemodError(f"{what} cannot be {value!r:.60}", f"give {expected}")


def _within(value: Any, low: float, high: float) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high


def number(what: str, value: Any, low: float = -1000, high: float = 1000) -> float:
    if not _within(value, low, high):
        raise _wrong(what, value, f"a number from {low:g} to {high:g}")
    return float(value)


def whole(what: str, value: Any, low: int, high: int) -> int:
    if not _within(value, low, high) or value != int(value):
        raise _wrong(what, value, f"a whole number from {low} to {high}")
    return int(value)


def text(what: str, value: Any) -> str:
    if not isinstance(value, str) or not value or not value.isprintable():
        raise _wrong(what, value, "some text on one line")
    return value


def choice(what: str, value: Any, choices: Sequence[str]) -> str:
    if value not in choices:
        raise _wrong(what, value, f"one of {', '.join(choices)}")
    return value


def vector(what: str, value: Any, limit: float) -> Vec3:
    three = isinstance(value, list | tuple) and len(value) == 3
    if not (three and all(_within(item, -limit, limit) for item in value)):
        raise _wrong(what, value, f"a list of three numbers within ±{limit:g}: x, y and z")
    return (float(value[0]), float(value[1]), float(value[2]))


def point(what: str, value: Any) -> Vec3:
    return vector(what, value, _MAX_COORDINATE_M)


def points(what: str, value: Any) -> list[Vec3]:
    if not isinstance(value, list | tuple) or not value:
        raise _wrong(what, value, "a list of one or more points")
    return [point(f"point {n} of {what}", item) for n, item in enumerate(value, 1)]


def limb(value: Any) -> RigBody:
    """A part by its index, or a part or a piece of the board by name, such as `left forearm`."""
    if not isinstance(value, str):
        return PARTS[whole("the limb", value, 0, len(PARTS) - 1)]
    by_name = {_normalised(member.name): member for member in MEMBERS}
    by_name["HEAD"] = by_name["NECK1"]
    if _normalised(value) not in by_name:
        guess = closest(_normalised(value), list(by_name))
        names = ", ".join(member.name for member in MEMBERS if member.collides)
        raise SkatemodError(
            f"the skater has no limb {value!r:.60}",
            propose(guess and by_name[guess].name, f"use one of {names}"),
        )
    return by_name[_normalised(value)]


def _normalised(name: str) -> str:
    return name.upper().replace("_", "").replace(" ", "")
