"""The worker's side of a game that Python plays."""

from dataclasses import replace
from typing import Any

from ...base.worker import job
from ...sim.run.opening import open_for_play
from ..cases import new_stage
from ..failures import GameFailure, log_rows
from ..game.api import Game
from ..game.calls import call, method_named, plain_data
from ..game.stage import Stage
from ..game.view import Handle
from ..setup import Setup
from .remote import HandleAddress

_games: dict[int, tuple[Stage, list[Handle]]] = {}


def begin(game: int, setup: Setup) -> None:
    stage = new_stage(setup, open_for_play)
    _games[game] = (stage, [Game(stage)])


def invoke(
    address: HandleAddress, name: str, args: tuple[Any, ...], options: dict[str, Any]
) -> Any:
    stage, handles = _games[address.game]
    target = handles[address.handle]
    job.on_stuck(stage.last_log)
    try:
        result = call(target, method_named(type(target), name), args, options)
    except GameFailure as failure:
        message = "\n".join([str(failure), *log_rows(stage.last_log())])
        raise GameFailure(message, failure.error) from None
    if not isinstance(result, Handle):
        return plain_data(result)
    handles.append(result)
    return replace(address, handle=len(handles) - 1, kind=type(result))


def end(game: int, check: bool) -> None:
    stage, _ = _games.pop(game)
    if check and stage.failure is None:  # a failure has been raised in the test already
        stage.finish()
