"""What the SDK consists of: functions, what each does, commands and callbacks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Final

from .spec.base import Spec
from .spec.tables import Field, Table


@dataclass(frozen=True)
class Param(Field):
    """A function's parameter. It fills the command's field of the same name.

    With `spread`, its own fields go to the command's top level.
    """

    spread: bool = False

    @property
    def picks(self) -> tuple[str, ...] | None:
        """The only table fields that the game's wrapper reads, if it drops the others."""
        table = self.written_as or self.spec
        return table.names if isinstance(table, Table) and table.picks else None


@dataclass(frozen=True)
class Command:
    """Something that the host does in its apply pass."""

    kind: str
    doc: str
    table: Table


@dataclass(frozen=True)
class Queues:
    """The function queues a command.

    `fixed` are fields that no parameter fills. With `requested`, the command goes inside a
    request under the parameter `key`. `for_mod_body` is the function that takes over when the
    first argument refers to one of the mod's own bodies.
    """

    kind: str
    fixed: Mapping[str, Any] = field(default_factory=dict)
    requested: bool = False
    for_mod_body: str = ""


@dataclass(frozen=True)
class Immediate:
    """The host answers at once; with `fixed_only`, only during `on_fixed_update`."""

    fixed_only: bool = False


@dataclass(frozen=True)
class Arg:
    """A step into the snapshot that is the function's argument number `index`, from 0."""

    index: int
    as_string: bool = False


class _ModId:
    def __repr__(self) -> str:
        return "MOD_ID"


MOD_ID: Final = _ModId()
"""A step into the snapshot that is the calling mod's id."""


@dataclass(frozen=True)
class Reads:
    """The function gives a part of the snapshot, or `fallback` when that is absent."""

    path: tuple[str | Arg | _ModId, ...]
    fallback: Any = None


@dataclass(frozen=True)
class Local:
    """The function works inside Lua. Unless it is `strict`, a wrong argument is no error."""

    strict: bool = False


@dataclass(frozen=True)
class Function:
    """One function under `sdk`. `may_be_nil` qualifies `returns`."""

    name: str
    doc: str
    params: tuple[Param, ...]
    effect: Queues | Immediate | Reads | Local
    returns: Spec | None = None
    may_be_nil: bool = False


@dataclass(frozen=True)
class Callback:
    """A function that the game calls on the table that the mod returns."""

    name: str
    doc: str
    argument: Spec | None = None


@dataclass(frozen=True)
class Event:
    """Something that `on_event` is told about."""

    name: str
    doc: str
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class Api:
    """Everything that one build offers a mod."""

    functions: tuple[Function, ...]
    commands: tuple[Command, ...]
    constants: Mapping[str, int]
    callbacks: tuple[Callback, ...]
    events: tuple[Event, ...]
    snapshot: Table
