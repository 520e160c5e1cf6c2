"""Every command's limits, written out apart from the SDK description so as to test it."""

import copy
import math
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np


class Limit(NamedTuple):
    accepted: list
    refused: list


class Case(NamedTuple):
    """`call` is a function and the fields that its arguments are; `*` holds the other fields.

    `limits` hold at the call, and `later` at execution, by the game's text. Both map paths such
    as "options.size.1" to a `Limit`; several paths may share a key, apart by spaces.
    """

    call: str
    fields: dict
    limits: Mapping = MappingProxyType({})
    later: Mapping = MappingProxyType({})


def step(value, direction):
    return float(np.nextafter(np.float32(value), np.float32(direction * math.inf)))


def between(low, high):
    return Limit([low, high], [step(low, -1), step(high, 1), math.nan, math.inf, "1", True])


def within(limit):
    return between(-limit, limit)


def above(low, high=3.4e38):
    return Limit([step(low, 1), high], [low, step(high, 1) if high < 1e38 else 3.5e38, math.nan])


def at_least(low):
    return Limit([low, 3.4e38], [step(low, -1), 3.5e38, math.nan])


def integer(low, high):
    return Limit([low, high], [low - 1, high + 1, float(high), "1"])


def vector(limit, size=3):
    """`limit` on the first and the last component."""
    fine = [limit.accepted[0]] * (size - 1)
    return Limit(
        [[value] * size for value in limit.accepted],
        [wrong for value in limit.refused for wrong in ([value, *fine], [*fine, value])],
    )


def text(most, least=0):
    accepted = ["a" * least, "a" * most, "é" * (most // 2)]
    return Limit(accepted, ["a" * (most + 1), "é" * (most // 2 + 1), *[""] * least])


def words(*names):
    return Limit(list(names), [names[0].upper(), "", 1])


def count(least, most, make):
    sizes = [most + 1, *([least - 1] if least > 1 else [])]
    lists = [[[make(n) for n in range(size)] for size in group] for group in ([least, most], sizes)]
    return Limit(*lists)


def numbers_only(limit):
    """Without the wrong types, which fail at the call even where ranges are checked later."""

    def numeric(value):
        return all(map(numeric, value)) if isinstance(value, list) else type(value) in (int, float)

    return Limit(limit.accepted, [value for value in limit.refused if numeric(value)])


def path(extension, any_case=False):
    name, upper = f"a.{extension}", [f"A.{extension.upper()}"]
    wrong = [f"{start}{name}" for start in ("/", "./", "../", "a//", "a\\", "c:", "#", "\t")]
    return Limit(
        [name, f"é f/{name}", name.rjust(256, "a"), *(upper if any_case else [f"?{name}"])],
        [*wrong, "a.txt", name.rjust(257, "a"), *([f"?{name}"] if any_case else upper)],
    )


FINITE = Limit([-3.4e38, 3.4e38], [3.5e38, -math.inf, math.nan, "1"])
BOOLEAN = Limit([True, False], [1, "true"])
KEY = Limit(["a", "a-b_c.9", "a" * 64, "con1"], ["", "A", "a b", "a" * 65, "..", "nul.x", "é", 5])
VEC = Limit(vector(FINITE).accepted, [*vector(FINITE).refused, [1, 2], [1] * 4, {"x": 1}, {}])
POINT = vector(within(100_000))
UNIT = between(0, 1)
RGB = vector(UNIT)
SCALE = vector(above(0, 100))


def with_value(fields, path, value):
    result = table = copy.deepcopy(fields)
    *steps, last = [int(part) - 1 if part.isdigit() else part for part in path.split(".")]
    for part in steps:
        table = table[part]
    table[last] = value
    return result


def arguments(case, fields):
    """The function's name and its Lua arguments for a command with these fields."""
    function, *names = case.call.split()
    rest = {name: value for name, value in fields.items() if name not in names}
    return function, [rest if name == "*" else fields.get(name) for name in names]


def variations(case, limits):
    """(path, fields, whether the game accepts them) for each value of each limit."""
    for paths, limit in limits.items():
        for each in paths.split():
            for accepted, values in ((True, limit.accepted), (False, limit.refused)):
                yield from ((each, with_value(case.fields, each, v), accepted) for v in values)
