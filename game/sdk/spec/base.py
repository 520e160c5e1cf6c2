"""`Spec`, the base of all descriptions of Lua values, and the wrappers that add checks to one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from ..values import UNKNOWN, Mismatch, MismatchKind, Opaque, Unknown, bad_value, show

Converter = Callable[[Any], Any]
"""Takes a Lua value and gives what the host sees, or raises `Mismatch`."""

_GAME_TYPE_NAMES = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "floating point",
    str: "string",
    list: "sequence",
    tuple: "sequence",
}


@dataclass(frozen=True)
class CheckStage:
    """Which checks a converter makes. Types are checked at every stage."""

    execution: bool = False
    limits: bool = True
    empty_tables_are_lists: bool = False


class Spec(ABC):
    """The description of one kind of value."""

    @property
    @abstractmethod
    def expected(self) -> str:
        """What fits, as a noun phrase: "a number from 0 to 2"."""

    @abstractmethod
    def converter(self, stage: CheckStage) -> Converter: ...

    @property
    def parts(self) -> tuple["Spec", ...]:
        return ()

    @property
    def plain(self) -> "Spec":
        """This description without the wrappers that only add checks."""
        return self

    def walk(self) -> Iterator["Spec"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def other_type(self, value: Any, lua_types: tuple[str, ...], game_expects: str) -> Unknown:
        """Handle a value that is not of this type: accept it if it is unknown, else raise."""
        if isinstance(value, Unknown) and value.lua_type in (None, *lua_types):
            return UNKNOWN
        help = f"pass {self.expected}"
        if "string" in lua_types and type(value) in (int, float):
            help += "; tostring() turns a number into one"
        raise Mismatch(
            MismatchKind.TYPE, f"is {show(value)}", help, _game_text(value, game_expects)
        )

    def refuse(self, problem: str) -> Mismatch:
        return bad_value(problem, f"use {self.expected}")


def _game_text(value: Any, expected: str) -> str:
    if isinstance(value, Opaque):
        cyclic = "cycl" in value.what or "itself" in value.what
        return "recursive table detected" if cyclic else "unsupported value type"
    if isinstance(value, Unknown):
        return "invalid type"
    return f"invalid type: {_GAME_TYPE_NAMES.get(type(value), 'map')}, expected {expected}"


class Wrapped(Spec):
    """A description that changes how another one is checked."""

    def __init__(self, inner: Spec) -> None:
        self.inner = inner

    @property
    def expected(self) -> str:
        return self.inner.expected

    @property
    def parts(self) -> tuple[Spec, ...]:
        return (self.inner,)

    @property
    def plain(self) -> Spec:
        return self.inner.plain


class CheckedAtExecution(Wrapped):
    """Limits that the game checks only when it executes the command, failing with `text`."""

    def __init__(self, inner: Spec, text: str) -> None:
        super().__init__(inner)
        self.text = text

    def converter(self, stage: CheckStage) -> Converter:
        inner = self.inner.converter(replace(stage, limits=stage.execution))
        if not stage.execution:
            return inner

        def convert(value: Any) -> Any:
            try:
                return inner(value)
            except Mismatch as mismatch:
                mismatch.game_text = mismatch.game_text or self.text
                raise

        return convert


class Constraint(Wrapped):
    """An extra condition on a value. `holds` tests it, and `condition` says it in words.

    `game_text` is the game's error, where it has a specific one.
    """

    def __init__(
        self, inner: Spec, condition: str, holds: Callable[[Any], bool], game_text: str = ""
    ) -> None:
        super().__init__(inner)
        self.condition = condition
        self.holds = holds
        self.game_text = game_text

    @property
    def expected(self) -> str:
        return f"{self.inner.expected}, {self.condition}"

    def converter(self, stage: CheckStage) -> Converter:
        inner, holds = self.inner.converter(stage), self.holds
        if not stage.limits:
            return inner

        def convert(value: Any) -> Any:
            result = inner(value)
            if result is UNKNOWN or holds(result):
                return result
            shown = show(value)
            if isinstance(result, tuple) and all(type(part) in (int, float) for part in result):
                shown = f"{{{', '.join(f'{part:g}' for part in result)}}}"
            raise Mismatch(
                MismatchKind.VALUE, f"is {shown}", f"use {self.expected}", self.game_text
            )

        return convert


class Anything(Spec):
    """A value that the game does not check."""

    @property
    def expected(self) -> str:
        return "any value"

    def converter(self, stage: CheckStage) -> Converter:
        return lambda value: value
