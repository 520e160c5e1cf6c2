"""Tuning every vehicle of a mod, and saving the result."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...base.errors import SkatemodError
from ...game.errors import Refusal
from ...project.atomic import write_file
from ...project.build import refresh_entry
from ...project.mod import Mod
from ...sim.lua.worker import ModStuck, ModWorker
from ...sim.systems.api1.vehicles.vehicle import TUNABLE_FIELDS
from ...sim.trials.run import required_inclines
from .overrides import played_overrides, suspected_overrides
from .result import Override, Tuning
from .vehicle import tune_vehicle, with_definition


def tune_mod(
    package: Mod,
    inclines: Sequence[float] | None = None,
    seed: int = 0,
    progress: Callable[[float], None] = lambda fraction: None,
) -> list[Tuning]:
    """Search, and write nothing. A mod's Lua only ever runs in a worker process."""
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
    for tuning in ready:
        if (package.path / tuning.vehicle).read_bytes() != tuning.original:
            raise SkatemodError(
                f"{tuning.vehicle} was edited during the search, so nothing was written",
                "run tune again",
            )
    for tuning in ready:
        write_file(package.path / tuning.vehicle, tuning.tuned)
    if ready:
        refresh_entry(package.path)
