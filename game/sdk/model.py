"""What the SDK consists of: functions, what each does, commands and callbacks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Final

from .spec.base import Spec
from .spec.tables import Field, Table


@dataclass(frozen=True, eq=False)
class Param(Field):
    """A function's parameter. It fills the command's field of the same name.

    With `flattened`, it is a table whose fields each fill the command's field of that name.
    """

    flattened: bool = False

    @property
    def copied_names(self) -> tuple[str, ...] | None:
        """The table fields that the game's wrapper copies, or None if it passes the whole table."""
        table = self.written_as or self.spec
        return table.names if isinstance(table, Table) and table.ignores_unknown else None


@dataclass(frozen=True, eq=False)
class CommandSpec:
    """One kind of command: work that a mod queues and the game carries out after the callback."""

    kind: str
    doc: str
    table: Table
    rank: int = 3
    """A mod's queued commands run in order of rank, and within a rank in the order of the calls."""
    checked_by_handler: bool = False
    """The game looks up or removes an object before it checks the values, so the handler checks."""
    clears: bool = False
    """It only removes or stops something."""
    may_restore: bool = False
    """It is also the usual way to put something back as it was."""
    leaves_state: bool = True
    """False if losing the command changes nothing that the mod relies on."""
    outlasts_mod: bool = False
    """Its effect remains after the mod has stopped."""
    needs_fixed_update: bool = False
    """It has no effect when queued from another callback."""


@dataclass(frozen=True, eq=False)
class Queues:
    """The effect of a function that queues a command.

    `fixed` holds fields that always have the same value. With `requested`, the command is wrapped
    in a request, named by the parameter `key`. `for_mod_body` names the function that is called
    instead when the first argument refers to one of the mod's own bodies.
    """

    kind: str
    fixed: Mapping[str, Any] = field(default_factory=dict)
    requested: bool = False
    for_mod_body: str = ""
    clears: bool = False
    """This function only removes something, although its command can do more."""
    compose: Callable[[dict[str, Any]], dict[str, Any]] | None = None
    """Turns the arguments, by name, into the command's fields, where the two differ."""


@dataclass(frozen=True)
class Immediate:
    """The effect of a query: it answers at once; with `fixed_only`, in `on_fixed_update` alone."""

    fixed_only: bool = False


@dataclass(frozen=True)
class Arg:
    """A key in a snapshot path, taken from the function's argument number `index`, from 0."""

    index: int
    as_string: bool = False


class _ModId:
    def __repr__(self) -> str:
        return "MOD_ID"


MOD_ID: Final = _ModId()
"""A key in a snapshot path that stands for the calling mod's id."""


@dataclass(frozen=True)
class Reads:
    """The effect of a function that returns part of the snapshot, or `fallback` if it is absent."""

    path: tuple[str | Arg | _ModId, ...]
    fallback: Any = None


@dataclass(frozen=True)
class Local:
    """The effect of a function written in Lua. A wrong argument raises only if it is `strict`."""

    strict: bool = False


@dataclass(frozen=True, eq=False)
class SdkFunction:
    """One function under `sdk`. With `may_be_nil`, it can return nil instead of `returns`."""

    name: str
    doc: str
    params: tuple[Param, ...]
    effect: Queues | Immediate | Reads | Local
    returns: Spec | None = None
    may_be_nil: bool = False


@dataclass(frozen=True, eq=False)
class Callback:
    """A function that the game calls on the table that the mod returns."""

    name: str
    doc: str
    argument: Spec | None = None


@dataclass(frozen=True, eq=False)
class Event:
    """An event that the game passes to `on_event`."""

    name: str
    doc: str
    fields: tuple[Field, ...]


@dataclass(frozen=True, eq=False)
class Api:
    """Everything that one build offers a mod."""

    functions: tuple[SdkFunction, ...]
    commands: tuple[CommandSpec, ...]
    constants: Mapping[str, int]
    callbacks: tuple[Callback, ...]
    events: tuple[Event, ...]
    snapshot: Table
    first_snapshot: Mapping[str, Any] = field(default_factory=dict)
    empty_tables_are_lists: bool = False
