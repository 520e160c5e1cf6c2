"""One whole simulation, as the worker process runs it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from ...base.worker import job
from ...game.errors import Refusal
from ...project.mod import Mod, open_mod
from ...project.stand_ins import with_stand_ins
from ..core.faults import error_fields, load_fault
from ..core.journal import LISTS
from ..core.options import GameOptions
from .result import SimResult
from .timeline import menus_of

if TYPE_CHECKING:
    from .session import Session


class Recording(Protocol):
    """Watches a run inside the worker, for a replay or a sound file. It has to be picklable."""

    def attach(self, session: "Session") -> None:
        """Called before the mods load."""
        ...

    def trial_step(self, *step: Any) -> None:
        """The `record` hook of the trials."""
        ...

    def finish(self) -> object:
        """What the caller gets. It must not call into Lua, which may be stuck."""
        ...


@dataclass(frozen=True)
class SimJob:
    mods: tuple[Path, ...]
    director: Callable[["Session"], None]
    """Runs the ticks of a session whose mods are loaded."""
    game: str | None = None
    options: GameOptions = field(default_factory=GameOptions)
    trials: bool = True
    inclines: tuple[float, ...] | None = None
    recordings: tuple[Recording, ...] = ()


Outcome = tuple[SimResult, list[Any]]
"""The result, and what each recording made. There are none if the mods could not be opened."""


def summarise(session: "Session") -> SimResult:
    """The result so far. It does not call into Lua, which may be stuck."""
    host, journal = session.host, session.journal
    menu_items = menus_of(host).clickable() if host.build.api == 2 else []
    return SimResult(
        ticks=host.tick,
        game=host.build.name,
        engine=host.options.engine,
        digest=journal.digest,
        **{name: list(getattr(journal, name)) for name in LISTS},
        mods={mod: host.describe(mod) for mod in host.mods},
        approximated=list(journal.approximated),
        cut=dict(journal.cut),
        polled=list(host.input.polled),
        clickable=[f"{item.menu}/{item.id}" for item in menu_items],
    )


def _refused(refusal: Refusal, mod: str, callback: str) -> dict[str, Any]:
    fault = load_fault(refusal)
    return {"tick": 0, **error_fields(fault, mod, callback, fault.place or (None, None))}


def add_trials(result: SimResult, mods: list[Mod], work: SimJob) -> None:
    from ..trials.run import run_trials

    def record(*step: Any) -> None:
        for recording in work.recordings:
            recording.trial_step(*step)

    for mod in mods:
        try:
            result.trials += run_trials(
                mod, work.inclines, work.options.engine, record=record if work.recordings else None
            )
        except Refusal as refusal:
            if not any(refusal.text in error["message"] for error in result.errors):
                result.errors.append(_refused(refusal, mod.manifest.id, "trials"))


def run_job(work: SimJob) -> Outcome:
    from .session import Session

    mods: list[Mod] = []
    stand_ins: list[str] = []
    refused: list[dict[str, Any]] = []
    for path in work.mods:
        try:
            mod, notes = with_stand_ins(open_mod(path, work.game))
        except Refusal as refusal:
            refused.append(_refused(refusal, path.resolve().name, "load"))
        else:
            mods.append(mod)
            stand_ins += notes
    # The game runs the other mods. Saved settings, though, may be those of a refused one.
    if not mods or (refused and work.options.settings):
        return SimResult(game=work.game, engine=work.options.engine, errors=refused), []
    session = Session(mods, work.options)
    session.journal.errors += refused
    session.journal.approximated += stand_ins
    for recording in work.recordings:
        recording.attach(session)
    job.on_stuck(lambda: (summarise(session), [each.finish() for each in work.recordings]))
    session.start()
    work.director(session)
    session.settle()
    session.host.try_unloading()
    result = summarise(session)
    if work.trials:
        add_trials(result, [run.package for run in session.host.mods.values()], work)
    return result, [recording.finish() for recording in work.recordings]
