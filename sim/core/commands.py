"""A mod's calls to `sdk`, and the places in its code that they came from."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from ...game.sdk.catalog import Sdk


class CallSite(Struct, frozen=True, gc=False):
    """Where and when a mod did something."""

    mod: str
    callback: str = "host"
    """The running callback, `load` for the entry file's top level, or `host` for none."""
    line: int | None = None
    """The line of the entry file."""
    tick: int = 0

    @property
    def during(self) -> str:
        """The callback, as a message names it."""
        return "at the top level" if self.callback == "load" else f"in {self.callback}"


class Command(CallSite, frozen=True, kw_only=True):
    """One call to `sdk`, with its arguments converted and validated."""

    kind: str
    """The command kind, or for an immediate query its function, such as `physics.raycast`."""
    fields: dict[str, Any]
    """Every field of the kind. Defaults are filled in, and an absent optional field is None.
    They must not be changed: equal calls share them, and the digest reads them later."""
    in_range: bool = False
    """Whether the fields are known to pass `Sdk.check_execution`."""


Handler = Callable[[Command], object]
"""Carries a command out, or raises `Refusal`. Its result is a query's or a receipt's value."""


def only_clears(command: Command, sdk: Sdk) -> bool:
    """Whether the command takes something away and sets nothing up."""
    return sdk.commands[command.kind].clears or command.fields.get("text") == ""


def sets_something_up(command: Command, sdk: Sdk) -> bool:
    return sdk.commands[command.kind].leaves_state and not only_clears(command, sdk)
