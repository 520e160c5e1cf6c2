"""What passes between the server and its worker. The server need not import the simulator."""

from importlib import import_module
from typing import Any, NamedTuple

from ...base.errors import SkatemodError


class TabView(NamedTuple):
    """What one tab wants to see."""

    peer: str
    expressions: tuple[tuple[str, str], ...] = ()
    """Each with its mod."""
    wants_frame: bool = True


class TickResult(NamedTuple):
    """What came of a tick."""

    messages: dict[int, bytes]
    """By tab."""
    refusal: SkatemodError | None
    """Why the last step was not possible. The tick then ran without it."""


def in_session(function: str, *arguments: object) -> Any:
    """Call a function of `hosted`, in the worker."""
    return getattr(import_module(".hosted", __package__), function)(*arguments)
