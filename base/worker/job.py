"""What a function can do while it runs in a worker. Outside one, these have no effect."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass
class Hooks:
    """The functions through which a job and the worker's process reach each other."""

    tell: Callable[[object], None] = lambda message: None
    ask: Callable[[object], Any] = lambda question: None
    rescue: Callable[[], object] = lambda: None
    watchdog: Callable[[float], Exception | None] = lambda seconds: None
    """Called on another thread at each heartbeat, with the processor seconds since the last one.
    If it returns an exception, the process ends and the caller raises that."""


hooks = Hooks()


def tell(message: object) -> None:
    """Pass `message` to the caller's `on_message`."""
    hooks.tell(message)


def ask(question: object) -> Any:
    """Make the caller's `call` return `question` early, and wait for its `answer`."""
    return hooks.ask(question)


def on_stuck(rescue: Callable[[], object]) -> None:
    """Set the function with which a watchdog collects the partial result of a job that hangs."""
    hooks.rescue = rescue
