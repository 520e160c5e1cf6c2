"""What a function can do while it runs in a worker. Outside one, these have no effect."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Hooks:
    tell: Callable[[object], None] = lambda message: None
    rescue: Callable[[], object] = lambda: None


hooks = Hooks()


def tell(message: object) -> None:
    """Pass `message` to the caller's `on_message`."""
    hooks.tell(message)


def on_stuck(rescue: Callable[[], object]) -> None:
    """If a mod hangs, `rescue()` runs on another thread and the caller gets its result."""
    hooks.rescue = rescue
