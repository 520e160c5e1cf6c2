"""One whole simulation, as the worker process runs it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from ...base.worker import job
from ...game.errors import Refusal
from ...project.mod import Mod
from ..core.journal import LISTS
from ..core.options import GameOptions
from .result import SimResult
from .timeline import menus_of

if TYPE_CHECKING:
    from ..trials.run import TrialHook
    from .session import Session


class Recording(Protocol):
    """Watches a run inside the worker, for a replay or a sound file. It has to be picklable."""

    def attach(self, session: "Session") -> None:
        """Called before the mods load."""
        ...

    def trial_hook(self) -> "TrialHook | None":
        """What to call in each step of the trials, if this records them."""
        ...

    def finish(self) -> object:
        """What the caller gets. It must not call into Lua, which may be stuck."""
        ...


@dataclass(frozen=True)
class SimJob:
    """What to simulate, and how."""

    mods: tuple[Path, ...]
    director: Callable[["Session"], None]
    """Runs the ticks of a session whose mods are loaded."""
    game: str | None = None
    options: GameOptions = field(default_factory=GameOptions)
    trials: bool = True
    inclines: tuple[float, ...] | None = None
    recordings: tuple[Recording, ...] = ()


Outcome = tuple[SimResult, list[object]]
"""The result, and what each recording made: nothing, if the mods could not be opened."""


def summarise(session: "Session") -> SimResult:
    """The result so far. It does not call into Lua, which may be stuck."""
    host, journal = session.host, session.journal
    menu_items = menus_of(host).clickable() if host.build.api == 2 else []
    lists: dict[str, Any] = {name: journal.as_dicts(name) for name in LISTS}
    return SimResult(
        ticks=host.tick,
        game=host.build.name,
        engine=host.options.engine,
        digest=journal.digest,
        **lists,
        mods={mod: host.describe(mod) for mod in host.mods},
        approximated=list(journal.approximated),
        cut=dict(journal.cut),
        comparison=host.comparison(),
        input_ignored=host.input.ignored,
        polled=list(host.input.polled),
        clickable=[f"{item.menu}/{item.id}" for item in menu_items],
    )


def add_trials(result: SimResult, mods: list[Mod], work: SimJob) -> None:
    from ..mods.faults import refusal_error

    record = next(filter(None, (each.trial_hook() for each in work.recordings)), None)
    for mod in mods:
        try:
            if work.inclines or mod.config.start or mod.vehicle_definitions():
                from ..trials.run import run_trials

                engine = work.options.engine
                result.trials += run_trials(mod, work.inclines, engine, record=record)
        except Refusal as refusal:
            if not any(refusal.text in error["message"] for error in result.errors):
                result.errors.append(refusal_error(refusal, mod.manifest.id, "trials").to_dict())


def run_job(work: SimJob) -> Outcome:
    from .opening import ModsRefused, open_session

    try:
        session = open_session(work.mods, work.game, work.options)
    except ModsRefused as refused:
        errors = [error.to_dict() for error in refused.errors]
        return SimResult(game=work.game, engine=work.options.engine, errors=errors), []
    for recording in work.recordings:
        recording.attach(session)
    job.on_stuck(lambda: (summarise(session), [each.finish() for each in work.recordings]))
    session.start()
    work.director(session)
    session.settle()
    session.host.try_unloading()
    result = summarise(session)
    if work.trials:
        add_trials(result, list(session.host.packages.values()), work)
    return result, [recording.finish() for recording in work.recordings]
