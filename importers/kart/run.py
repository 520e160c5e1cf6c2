"""The steps of `import-kart`, from reading a model to running the trials."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ...base.errors import SkatemodError
from ...game.errors import Refusal
from ...game.limits import VEHICLE_MODEL_BYTES
from ...project.mod import open_mod
from ...sim.lua.worker import ModStuck, ModWorker
from ...sim.trials.result import TrialResult
from ...sim.trials.run import run_trials
from ...validators.check import check_mod
from .choices import Choices, Sureness, axis_name
from .definition import DEFINITION
from .destination import PREVIEW, open_destination
from .detect.recognise import Recognised, recognise
from .fit import fit_definition
from .model_file import write_model
from .preview import draw_preview
from .result import ImportedWheel, KartImport
from .rig import build_rig
from .source import listed, read_source
from .two_wheeler import VehicleKind


def import_kart(
    model: str | os.PathLike[str],
    folder: str | os.PathLike[str],
    *,
    api: int | None = None,
    length: float | None = None,
    up: str | None = None,
    forward: str | None = None,
    wheels: Sequence[str] = (),
    wheels_at: Sequence[str] = (),
    pick: str | None = None,
    force: bool = False,
    progress: Callable[[float], None] = lambda fraction: None,
) -> KartImport:
    """Make `folder` a mod that drives `model`, then check it and run its trials.

    The arguments are the command's flags. Raises `SkatemodError`, with nothing written, if the
    model cannot be read, has no wheels, or would replace something of the user's.
    """
    choices = Choices.parse(up, forward, length, tuple(wheels), tuple(wheels_at))
    destination = open_destination(Path(folder), api, force)
    source = read_source(Path(model), pick)
    progress(0.25)
    # Faces with no area and the like give NaN, which every test of roundness then fails.
    with np.errstate(all="ignore"):
        found = recognise(source.surface, choices, source.up, source.advice)
        progress(0.5)
        rig = build_rig(found, source.unit_m, length)
        if destination.new_files and rig.kind is not VehicleKind.CAR:
            destination = open_destination(Path(folder), api, force, rig.kind)
        fitted = fit_definition(rig)
        merged, definition = destination.merge(fitted)
        warnings = [*source.warnings, *_doubts(found, destination.api)]
        if rig.on_scale.sureness is Sureness.GUESS:
            warnings.append(
                f"the size is a guess; if it is not {rig.extents[2]:.1f} m long, add --length M"
            )
        glb = write_model(rig, source, fitted, VEHICLE_MODEL_BYTES, warnings)
        preview = draw_preview(rig, definition)
    progress(0.75)
    files = {destination.model: glb, DEFINITION: merged.data, PREVIEW: preview}
    if destination.api == 2:
        from .rider import rider_files  # it needs SciPy's rotations, which are slow to import

        files |= rider_files(destination, rig, definition, merged.data, warnings)
    written = destination.write(files)
    if merged.stale:
        warnings.append(
            f"your own {', '.join(merged.stale)} in {DEFINITION} may not suit this model; "
            "--force fits them anew"
        )
    report = check_mod(destination.folder)
    return KartImport(
        folder=destination.folder,
        created=bool(destination.new_files),
        sources=tuple(source.files),
        written=tuple(written),
        up=axis_name(found.stance.frame[1]),
        forward=axis_name(found.stance.frame[2]),
        scale=rig.scale,
        size=tuple(rig.extents.round(3).tolist()),
        triangles=int(np.count_nonzero(~found.scenery)),
        wheels=tuple(
            ImportedWheel(
                pivot.name,
                pivot.radius,
                pivot.source.node,
                tuple(pivot.source.disc.centre.tolist()),
                pivot.source.disc.radius,
            )
            for pivot in rig.pivots
        ),
        decisions={**found.decisions, "scale": rig.on_scale},
        credit=source.credit_line,
        kept=tuple(merged.kept),
        trials=tuple(_trials(destination.folder, warnings) if report.ok(False) else ()),
        warnings=tuple(dict.fromkeys(warnings)),
        check=report,
        kind=str(rig.kind),
        api=destination.api,
    )


def _doubts(found: Recognised, api: int) -> list[str]:
    """Warnings about uncertain decisions, each with the flag that overrides it."""
    warnings = list(found.warnings)
    if found.scenery.any():
        parts = np.unique(found.surface.part_of[found.scenery])
        names = listed([found.surface.parts[index].node.label for index in parts])
        warnings.append(f"left out as scenery: {found.scenery.sum():,} triangles of {names}")
    if found.decisions["wheels"].sureness is Sureness.GUESS:
        warnings.append(
            f"if {PREVIEW} marks the wrong wheels, give them with --wheel or --wheel-at"
        )
    for name, row, fault in (("up", 1, "is upside down"), ("forward", 2, "faces backwards")):
        if found.decisions[name].sureness in (Sureness.GUESS, Sureness.LIKELY):
            other = axis_name(-found.stance.frame[row])
            warnings.append(f"if the vehicle {fault} in {PREVIEW}, add --{name} {other}")
    if len(found.wheels) == 2 and api == 1:
        warnings.append(
            "on two wheels it will fall over, as API 1's vehicle host has nothing that balances "
            "it; with --api 2 it stands and leans"
        )
    return warnings


def _trials(folder: Path, warnings: list[str]) -> list[TrialResult]:
    try:
        package = open_mod(folder)
        if package.build.api == 1:
            return run_trials(package)
        with ModWorker() as worker:
            # Each further incline is a whole run of the mod's Lua, too slow to search through.
            return worker.call(partial(run_trials, steepest=False), package)
    except (Refusal, ModStuck, SkatemodError) as fault:
        warnings.append(f"the trials could not run: {fault}")
        return []
