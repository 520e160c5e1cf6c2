"""Numbers, booleans, strings and functions."""

import re
from typing import Any

from ....base.hints import did_you_mean
from ...keys import KEY_RULE, key_problem
from ...numbers import f32
from ..values import Mismatch, MismatchKind, Unknown, show
from .base import CheckStage, Converter, Spec

MAX_F32 = 3.4028234663852886e38
_MIN_F32 = 1.401298464324817e-45
_REMEMBERED_KEYS = 4096


def _figure(number: float) -> str:
    return str(int(number)) if number == int(number) else f"{number:.7g}"


class Number(Spec):
    """A finite number from `low` to `high`, or above `above`, rounded to binary32 first."""

    def __init__(
        self,
        low: float | None = None,
        high: float | None = None,
        *,
        above: float | None = None,
        rounded: bool = True,
    ) -> None:
        self.low, self.high, self.above, self.rounded = low, high, above, rounded

    @property
    def range_text(self) -> str:
        if self.low is not None and self.high is not None:
            return f"from {_figure(self.low)} to {_figure(self.high)}"
        limits = (("above", self.above), ("of at least", self.low), ("up to", self.high))
        return " and ".join(f"{word} {_figure(n)}" for word, n in limits if n is not None)

    @property
    def expected(self) -> str:
        return f"a number {self.range_text}" if self.range_text else "a finite number"

    @property
    def bounds(self) -> tuple[float, float]:
        """The least and the greatest binary32 value that fit."""
        high = MAX_F32 if self.high is None else f32(self.high)
        if self.above is not None:
            return f32(self.above) * (1 + 2**-30) or _MIN_F32, high
        return (-MAX_F32 if self.low is None else f32(self.low)), high

    def converter(self, stage: CheckStage) -> Converter:
        low, high = self.bounds
        narrow = f32 if self.rounded else float
        unlimited = not stage.limits

        def convert(value: Any) -> Any:
            if type(value) is not float and type(value) is not int:
                return self.other_type(value, ("number", "float"), "f32")
            number = narrow(value)
            if low <= number <= high or unlimited:
                return number
            raise self.refuse(f"is {value:.7g}")

        return convert


class Integer(Spec):
    """A Lua integer that the game keeps in `bits` bits. `3.0` is not one."""

    def __init__(
        self, low: int = 0, high: int | None = None, *, bits: int = 64, signed: bool = False
    ) -> None:
        self.low, self.high, self.bits, self.signed = low, high, bits, signed

    @property
    def expected(self) -> str:
        if self.high is None and self.bits == 64:
            return f"an integer of at least {self.low}"
        return f"an integer from {self.low} to {self.high or 2 ** (self.bits - self.signed) - 1}"

    def converter(self, stage: CheckStage) -> Converter:
        largest = 2 ** (self.bits - self.signed) - 1
        smallest = -largest - 1 if self.signed else 0
        low, high = (self.low, self.high or largest) if stage.limits else (smallest, largest)
        game_type = f"{'i' if self.signed else 'u'}{self.bits}"

        def convert(value: Any) -> Any:
            if type(value) is int:
                if low <= value <= high:
                    return value
                mismatch = self.refuse(f"is {value}")
                if not smallest <= value <= largest:
                    mismatch.game_text = f"invalid value: integer `{value}`, expected {game_type}"
                raise mismatch
            if type(value) is float or value == Unknown("float"):
                raise Mismatch(
                    MismatchKind.FLOAT,
                    f"is {show(value)}, not an integer",
                    "math.floor() gives an integer; '/' and '^' always give a float",
                    f"invalid type: floating point, expected {game_type}",
                )
            return self.other_type(value, ("number",), game_type)

        return convert


class Boolean(Spec):
    @property
    def expected(self) -> str:
        return "true or false"

    def converter(self, stage: CheckStage) -> Converter:
        def convert(value: Any) -> Any:
            if value is True or value is False:
                return value
            return self.other_type(value, ("boolean",), "a boolean")

        return convert


class Text(Spec):
    """A string whose length is counted in UTF-8 bytes. `role` tells `check` what it names."""

    def __init__(self, most: int | None = None, *, least: int = 0, role: str = "") -> None:
        self.most, self.least, self.role = most, least, role

    @property
    def expected(self) -> str:
        if self.most is None:
            return "a string"
        size = f"{self.least} to {self.most}" if self.least else f"at most {self.most}"
        return f"a string of {size} bytes"

    def converter(self, stage: CheckStage) -> Converter:
        least, most = self.least, self.most if stage.limits else None

        def convert(value: Any) -> Any:
            if type(value) is not str:
                return self.other_type(value, ("string",), "a string")
            if most is not None:
                size = len(value) if value.isascii() else len(value.encode("utf-8", "replace"))
                if not least <= size <= most:
                    raise self.refuse(f"is {size} bytes long" if size else "is empty")
            return value

        return convert


class Key(Text):
    """The name of one of the mod's objects."""

    @property
    def expected(self) -> str:
        return "a key"

    def converter(self, stage: CheckStage) -> Converter:
        valid: set[str] = set()

        def convert(value: Any) -> Any:
            if type(value) is not str:
                return self.other_type(value, ("string",), "a string")
            if value not in valid:
                if problem := key_problem(value):
                    raise Mismatch(MismatchKind.KEY, f"{show(value)} {problem}", _key_help(value))
                if len(valid) < _REMEMBERED_KEYS:
                    valid.add(value)
            return value

        return convert


def _key_help(key: str) -> str:
    repaired = re.sub(r"[^a-z0-9_.-]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key).lower())
    example = "" if key_problem(repaired) else f', such as "{repaired}"'
    return f"a key has {KEY_RULE}{example}"


class Choice(Spec):
    """One of a few words. With `variant`, the game's error for any other is `unknown variant`."""

    def __init__(self, *words: str, variant: bool = False) -> None:
        self.words, self.variant = words, variant

    @property
    def expected(self) -> str:
        quoted = [f'"{word}"' for word in self.words]
        return " or ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))

    def converter(self, stage: CheckStage) -> Converter:
        words = frozenset(self.words)

        def convert(value: Any) -> Any:
            if type(value) is not str:
                return self.other_type(value, ("string",), "a string")
            if value in words:
                return value
            raise Mismatch(
                MismatchKind.VALUE,
                f"is {show(value)}",
                did_you_mean(value, self.words),
                f"unknown variant `{show(value)[1:-1]}`" if self.variant else "",
            )

        return convert


class LuaFunction(Spec):
    """A Lua function, such as a timer's callback."""

    @property
    def expected(self) -> str:
        return "a function"

    def converter(self, stage: CheckStage) -> Converter:
        return lambda value: self.other_type(value, ("function",), "a function")
