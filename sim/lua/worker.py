"""The worker process in which mods run, with a watchdog that ends Lua that hangs."""

import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from ...base.errors import SkatemodError
from ...base.worker import job
from ...base.worker.client import (
    MAX_SILENT_SECONDS,
    Worker,
    WorkerCrashed,
    WorkerSilent,
    WorkerTimeout,
)

_Result = TypeVar("_Result")

STUCK_CPU_SECONDS = 3
"""A whole instruction budget takes milliseconds. CPU time keeps a busy machine from mattering."""


class ModStuck(Exception):
    """Lua did not return, and the worker was ended. The next call starts a new one."""

    def __init__(self, error: dict[str, Any] | None = None, rescued: Any = None) -> None:
        super().__init__(error["message"] if error else "the time limit ran out")
        self.error = error
        """The journal's entry for the mod, or None when the caller's `timeout` ran out."""
        self.rescued = rescued
        """What the job's `on_stuck` function returned."""

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return ModStuck, (self.error, self.rescued)


class ModWorker(Worker):
    """A worker whose calls raise `ModStuck` if a mod hangs, and `SkatemodError` if it dies."""

    def __init__(self) -> None:
        super().__init__(setup=_start_watchdog)

    def call(self, function: Callable[..., _Result], *arguments: object, **options: Any) -> _Result:
        try:
            return super().call(function, *arguments, **options)
        except WorkerTimeout:
            raise ModStuck from None
        except WorkerSilent:
            raise SkatemodError(
                f"the simulation gave no sign of life for {MAX_SILENT_SECONDS} s",
                "try a smaller map or simpler collision models",
            ) from None
        except WorkerCrashed as crash:
            raise SkatemodError(
                "the simulation's process ended unexpectedly",
                "the machine may be out of memory; otherwise this is a bug in skatemod",
            ) from crash


def _start_watchdog() -> None:
    """Time each call into Lua. No Lua hook can interrupt a C function such as a pattern match."""
    from .sandbox import Sandbox

    watched, spent = None, 0.0
    main_thread = threading.main_thread().ident or 0

    def watchdog(seconds: float) -> ModStuck | None:
        nonlocal watched, spent
        sandbox = Sandbox.active
        current = sandbox and (id(sandbox), sandbox.calls)
        if not current or current != watched:
            watched, spent = current, 0.0
        elif Sandbox.is_lua_running(sys._current_frames().get(main_thread)):
            spent += seconds  # our own work, such as building a large map, is no hang
        if sandbox is None or spent <= STUCK_CPU_SECONDS:
            return None
        error = sandbox.host.give_up(sandbox.last_line, STUCK_CPU_SECONDS)
        return ModStuck(error, job.hooks.rescue())

    job.hooks.watchdog = watchdog
