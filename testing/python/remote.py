"""A `Game` whose mods run in a worker, so that one which hangs cannot take the caller down."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from itertools import count
from pathlib import Path
from typing import Any, cast

from ...base.errors import SkatemodError
from ...project.package import inspect_package
from ...sim.lua.worker import ModStuck, ModWorker
from ..failures import GameFailure, log_rows, mod_stopped
from ..game.api import Game
from ..game.calls import call, method_named, methods_of
from ..game.view import Handle
from ..runner import in_worker
from ..setup import Setup

_game_numbers = count()


@dataclass(frozen=True)
class HandleAddress:
    """Names a handle that lives in the worker."""

    game: int
    handle: int
    kind: type[Handle]


class _Link:
    """One game in a worker."""

    def __init__(self, worker: ModWorker) -> None:
        self._worker = worker
        self.over: str | None = None
        """Why it cannot be played any more."""

    def ask(self, function: str, *arguments: object) -> Any:
        __tracebackhide__ = True
        if self.over:
            raise SkatemodError(f"this game is over: {self.over}", "open a new one")
        try:
            return self._worker.call(in_worker, f"python.served.{function}", *arguments)
        except ModStuck as stuck:
            self.over = "its mod hung"
            assert stuck.error is not None
            rows = [str(mod_stopped(stuck.error)), *log_rows(stuck.rescued or ())]
            problem = GameFailure("\n".join(rows), stuck.error)
        except (GameFailure, SkatemodError) as error:
            problem = error
            vars(problem).pop("__notes__", None)  # the worker's traceback says nothing of the mod
        except KeyboardInterrupt:
            self.over = "it was interrupted"
            raise
        raise problem.with_traceback(None)


class _Remote:
    """A proxy that forwards a handle's methods to the worker."""

    def __init__(self, link: _Link, address: HandleAddress) -> None:
        self._link, self._address = link, address

    def __dir__(self) -> list[str]:
        return list(methods_of(self._address.kind))

    def __repr__(self) -> str:
        return f"<skatemod {self._address.kind.__name__}>"

    def __getattr__(self, name: str) -> Callable[..., Any]:
        __tracebackhide__ = True
        try:
            method = method_named(self._address.kind, name)
        except SkatemodError as error:
            raise AttributeError(str(error)) from None

        @wraps(method)
        def forward(*args: Any, **options: Any) -> Any:
            __tracebackhide__ = True
            if getattr(method, "calls_back", False):
                return call(self, method, args, options)
            result = self._link.ask("invoke", self._address, name, args, options)
            return _Remote(self._link, result) if isinstance(result, HandleAddress) else result

        return forward


@contextmanager
def game_in(worker: ModWorker, mod: Path, build: str | None) -> Iterator[Game]:
    inspect_package(mod, build)  # raises if this is no mod at all
    link, number = _Link(worker), next(_game_numbers)
    link.ask("begin", number, Setup((mod.absolute(),), build))
    finished = False
    try:
        yield cast(Game, _Remote(link, HandleAddress(number, 0, Game)))
        finished = True
    finally:
        try:
            if not link.over:
                link.ask("end", number, finished)
        finally:
            link.over = link.over or "its `with` block or its test has ended"


@contextmanager
def open_game(mod: str | os.PathLike[str] = ".", *, game: str | None = None) -> Iterator[Game]:
    """A fresh game with a mod's folder or ZIP loaded, on the build `game`, for a `with` block.

    A mod that stops raises `GameFailure`, unless `expect_stop` has announced it.
    """
    with ModWorker() as worker, game_in(worker, Path(mod), game) as played:
        yield played
