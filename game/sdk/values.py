"""How Lua values are represented in Python, and the errors for a wrong one.

A value is None, bool, int, float, str, a list (a table with a length), a dict (any other
table) or one of the classes here.
"""

import json
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from ..errors import Refusal

Path = tuple[str | int, ...]
"""Steps into a value: field names, and list positions counted from 1."""

_SHOWN_CHARACTERS = 40


@dataclass(frozen=True)
class Opaque:
    """A value that cannot leave Lua, such as a function or a table that contains itself."""

    what: str


@dataclass(frozen=True)
class Unknown:
    """A value that only running the mod would reveal. It is assumed to be valid.

    `lua_type` is what is certain: "string", "number", "float", "boolean", "table", "function".
    A list of unknown length may be known to have certain `items`.
    """

    lua_type: str | None = None
    items: tuple[Any, ...] = field(default=(), compare=False)


UNKNOWN = Unknown()


class OpenTable(dict[Any, Any]):
    """A table that may have more fields than the ones known."""


class MismatchKind(Enum):
    """The ways in which an argument can be wrong."""

    TYPE = "type"
    MISSING = "missing"
    UNKNOWN_FIELD = "unknown field"
    VALUE = "value"
    KEY = "key"
    EMPTY_LIST = "empty list"
    FLOAT = "float"


class Mismatch(Exception):
    """A value does not fit its description. Containers add their step to `path` on the way out.

    `game_text` is the game's wording. Without one, the game names only the command's kind.
    """

    def __init__(
        self, kind: MismatchKind, problem: str, help: str, game_text: str = "", path: Path = ()
    ) -> None:
        super().__init__(problem)
        self.kind = kind
        self.problem = problem
        self.help = help
        self.game_text = game_text
        self.path = path

    def inside(self, step: str | int) -> "Mismatch":
        self.path = (step, *self.path)
        return self


def bad_value(problem: str, help: str, *path: str | int) -> Mismatch:
    """The mismatch for a value of the right type that breaks a limit."""
    return Mismatch(MismatchKind.VALUE, problem, help, path=path)


class ArgumentError(Exception):
    """The game raises a Lua error for this call. `path` starts with the parameter's name."""

    def __init__(self, message: str, mismatch: Mismatch) -> None:
        super().__init__(message)
        self.message, self.help, self.kind = message, mismatch.help, mismatch.kind
        self.path, self.field = mismatch.path, path_text(mismatch.path)

    def __str__(self) -> str:
        return f"{self.message}; {self.help}"


class ExecutionRefusal(Refusal):
    """The game accepts the call but refuses the command later. `path` locates the bad field."""

    def __init__(self, text: str, help: str = "", path: Path = ()) -> None:
        super().__init__(text, help)
        self.path = path


def path_text(path: Path) -> str:
    """A path as Lua would write it: `options.items[2].key`."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".")


def lua_text(value: Any) -> str:
    """What Lua's `tostring` gives for nil, a boolean or a number."""
    if value is None:
        return "nil"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        text = f"{value:.14g}"
        return f"{text}.0" if text.lstrip("-").isdigit() else text
    return str(value)


def show(value: Any) -> str:
    """A short description of a value, for a message."""
    if isinstance(value, str):
        cut = value[:_SHOWN_CHARACTERS] + ("..." if len(value) > _SHOWN_CHARACTERS else "")
        return json.dumps(cut, ensure_ascii=False)
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    if isinstance(value, dict):
        return "a table with named fields" if value else "{}"
    if isinstance(value, Opaque):
        return value.what if value.what.startswith(("a ", "an ")) else f"a {value.what}"
    if isinstance(value, Unknown):
        return f"a {value.lua_type or 'value'}"
    return lua_text(value)


def false_as_nil(value: Any) -> Any:
    """Lua's `value or default`."""
    return None if value is False else value
