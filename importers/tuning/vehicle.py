"""Tuning one vehicle definition."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...base.worker.job import tell
from ...game.codes.trials import NO_STEERING, REAR_STEERING, SINGLE_TRACK, TOO_HEAVY
from ...game.limits import VEHICLE_BYTES
from ...project.mod import Mod
from ...sim.trials.run import driver_for, run_vehicle_trials
from .envelope import model_envelope
from .goals import goals_for
from .result import Change, Tuning, with_fields
from .search import Search
from .space import Space, as_written, each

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
    space = Space(driver.definition, model_envelope(package, driver.definition))
    steepest = package.build.api == 1  # in a Lua car that search would double the wait
    before = tuple(run_vehicle_trials(driver, path, inclines, steepest=steepest))
    search = Search(driver, space, goals_for(inclines), seed, progress)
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
