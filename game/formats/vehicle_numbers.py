"""The numbers that a vehicle definition's file gives, and changing one of them in its text."""

import json
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...base.errors import SkatemodError
from ...base.hints import did_you_mean
from ...base.json_edit import with_value
from ..builds import Build
from ..errors import Refusal
from ..schema.records import JsonRecord, shape_at
from ..schema.shapes import JsonNumber
from .vehicle import VEHICLE, parse_vehicle

_UNUSED_BY_LUA_CAR = ("rider_safety", "bike", "ground_stability", "air_control")


class TunableNumber(NamedTuple):
    """A number of a vehicle definition, with the bounds that the game puts on it."""

    field: str
    """Keys and indices from 0, joined by dots, such as `wheels.0.radius`."""
    value: float
    low: float
    high: float
    doc: str


def tunable_numbers(data: bytes, build: Build, file: str) -> list[TunableNumber]:
    """The numbers that a definition's file gives. Raises `Refusal` if it is invalid."""
    parse_vehicle(data, build, file)
    numbers = []
    for path, value in _numbers_in(json.loads(data), ()):
        names = [step for step in path if isinstance(step, str)]
        if not names or (build.api == 2 and names[0] in _UNUSED_BY_LUA_CAR):
            continue
        shape = shape_at(VEHICLE, ".".join(names))
        owner = shape_at(VEHICLE, ".".join(names[:-1])) if names[1:] else VEHICLE
        if isinstance(shape, JsonNumber) and isinstance(owner, JsonRecord):
            is_angle = math.isinf(shape.high)
            bounds = (-math.tau, math.tau) if is_angle else (shape.low, shape.high)
            field = ".".join(map(str, path))
            numbers.append(TunableNumber(field, value, *bounds, owner.fields[names[-1]].doc))
    return numbers


def _numbers_in(data: Any, path: tuple[str | int, ...]) -> Iterator[tuple[Any, float]]:
    if isinstance(data, dict | list):
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _numbers_in(item, (*path, key))
    elif type(data) in (int, float):
        yield path, data


def field_path(field: str) -> list[str | int]:
    return [int(step) if step.isdecimal() else step for step in field.split(".")]


def with_number(data: bytes, field: str, value: float, build: Build, file: str) -> bytes:
    """A definition's text with one number changed, and every other character as it was."""
    try:
        parse_vehicle(data, build, file)
        known = [".".join(map(str, path)) for path, _ in _numbers_in(json.loads(data), ())]
        if field not in known:
            help_text = did_you_mean(field, known, "write it into the file first")
            raise SkatemodError(f"{file} has no number {field!r}", help_text)
        written = repr(int(value) if value % 1 == 0 and abs(value) < 1e9 else value)
        edited = with_value(data.decode(), field_path(field), written).encode()
        parse_vehicle(edited, build, file)
    except Refusal as refusal:
        message = f"cannot set {field} to {value:g}: {refusal.text}"
        raise SkatemodError(message, refusal.help) from None
    return edited
