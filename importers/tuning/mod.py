"""Tunes each vehicle of a mod, and saves the results."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...base.errors import SkatemodError
from ...base.worker.job import tell
from ...game.codes.trials import NO_STEERING, REAR_STEERING, SINGLE_TRACK, TOO_HEAVY
from ...game.errors import Refusal
from ...game.limits import VEHICLE_BYTES
from ...project.build import update_mod
from ...project.mod import Mod, open_mod
from ...sim.lua.worker import ModStuck, ModWorker
from ...sim.systems.api1.vehicles.vehicle import TUNABLE_FIELDS
from ...sim.trials.run import driver_for, required_inclines, run_vehicle_trials
from .overrides import played_overrides, suspected_overrides
from .result import Change, Override, Tuning, with_fields
from .search import TuningSearch, goals_for
from .space import SearchSpace, as_written, each, model_envelope

_INCURABLE = (SINGLE_TRACK, TOO_HEAVY, NO_STEERING, REAR_STEERING)


def with_definition(package: Mod, path: str, data: bytes) -> Mod:
    return replace(package, files=package.files.with_overlay({path: data}))


def tune_vehicle(
    package: Mod,
    path: str,
    inclines: Sequence[float],
    seed: int,
    progress: Callable[[float], None] = tell,
) -> Tuning:
    original = package.files.read(path, VEHICLE_BYTES)
    driver = driver_for(package, path)
    space = SearchSpace(driver.definition, model_envelope(package, driver.definition))
    steepest = package.build.api == 1  # in a Lua car that search would double the wait
    before = tuple(run_vehicle_trials(driver, path, inclines, steepest=steepest))
    search = TuningSearch(driver, space, goals_for(inclines), seed, progress)
    unmet = search.unmet_at_start
    untouched = Tuning(path, original, original, (), before, before, tuple(g.text for g in unmet))

    findings = [finding for result in before for finding in result.findings]
    if unmet and (obstacle := next((f for f in findings if f.code in _INCURABLE), None)):
        return replace(untouched, obstacle=obstacle)
    settings = space.start
    if unmet:
        blamed = [finding.fields for finding in findings]
        likeliest = {fields[0] for fields in blamed} | {f for goal in unmet for f in goal.suspects}
        settings = search.run(likeliest, likeliest.union(*blamed))
        unmet = search.unmet(settings)
    fields = space.fields(settings)
    if not fields:
        return replace(untouched, candidates=search.tried)

    tuned = with_fields(original, fields)
    tuned_driver = driver_for(with_definition(package, path, tuned), path)
    changes = tuple(
        Change(name, each(as_written, getattr(driver.definition, name)), value)
        for name, value in fields.items()
    )
    after = tuple(run_vehicle_trials(tuned_driver, path, inclines, steepest=steepest))
    missed = tuple(goal.text for goal in unmet)
    return Tuning(path, original, tuned, changes, before, after, missed, search.tried)


def tune_mod(
    package: Mod,
    inclines: Sequence[float] | None = None,
    seed: int = 0,
    progress: Callable[[float], None] = lambda fraction: None,
) -> list[Tuning]:
    """Search for each vehicle's best values without writing them. Lua runs in a worker process."""
    inclines = required_inclines(package, inclines)
    paths = package.vehicle_definitions()
    if not paths:
        raise SkatemodError(
            f"{package.path} has no vehicle definition to tune",
            "`skatemod import-kart` and `skatemod new --template kart` each write one",
        )
    with ModWorker() as worker:
        if package.build.api == 2:
            return [
                worker.call(tune_vehicle, package, path, inclines, seed, on_message=progress)
                for path in paths
            ]
        tunings = [tune_vehicle(package, path, inclines, seed, progress) for path in paths]
        return [replace(found, overrides=_overrides(worker, package, found)) for found in tunings]


def _overrides(worker: ModWorker, package: Mod, tuning: Tuning) -> tuple[Override, ...]:
    fields = [change.field for change in tuning.changes if change.field in TUNABLE_FIELDS]
    if not fields:
        return ()
    tuned = with_definition(package, tuning.vehicle, tuning.tuned)
    try:
        played = worker.call(played_overrides, tuned, tuning.vehicle, fields)
    except (ModStuck, Refusal):
        played = None
    return tuple(suspected_overrides(tuned, fields) if played is None else played)


def require_folder(package: Mod) -> None:
    if not package.path.is_dir():
        raise SkatemodError(
            f"cannot write into {package.path}, which is a ZIP",
            "tune the folder that it was packed from, then pack it again",
        )


def write_tunings(package: Mod, tunings: Sequence[Tuning]) -> None:
    """Save the definitions whose changes meet every goal."""
    require_folder(package)
    ready = [tuning for tuning in tunings if tuning.worth_writing]
    if ready:
        tuned = {tuning.vehicle: tuning.tuned for tuning in ready}
        seen = {tuning.vehicle: tuning.original for tuning in ready}
        update_mod(open_mod(package.path, package.build.name), tuned, seen)
