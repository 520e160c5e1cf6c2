"""Seats the generated figure in an imported API 2 vehicle."""

import json
from contextlib import suppress

from ...base.json_edit import with_value
from ...game.errors import Refusal
from ...game.formats.poses import is_pose_file, load_poses
from ...game.formats.vehicle import VehicleDefinition
from ...project.mod import open_mod
from ..rider.figure import POSES, is_generated, seated_poses
from ..rider.seated import SEATED_SLOTS
from .definition import DEFINITION
from .destination import KartDestination
from .rig import KartRig


def rider_files(
    destination: KartDestination,
    rig: KartRig,
    definition: VehicleDefinition,
    text: bytes,
    warnings: list[str],
) -> dict[str, bytes]:
    """A new mod's rider, or an old one's if its poses are still the generated ones."""
    if destination.new_files:
        slots = json.dumps({"file": POSES} | {slot: slot for slot in SEATED_SLOTS}, indent=2)
        return {
            DEFINITION: with_value(text.decode(), ["animations"], slots).encode(),
            POSES: seated_poses(definition, SEATED_SLOTS, rig.grip),
        }
    file = definition.animations.file
    if file is None or not is_pose_file(file):
        return {}
    with suppress(Refusal):  # `check` reports a file that is damaged
        old = load_poses(open_mod(destination.folder).files, file)
        if is_generated(old):
            return {file: seated_poses(definition, list(old.clips), rig.grip, None, old.model)}
    grips = " --grips {:g},{:g},{:g}".format(*rig.grip) if rig.grip else ""
    warnings.append(
        f"the rider's poses in {file} are kept, and may not suit this model; "
        f"`skatemod import-rider --seated --force{grips}` fits them anew"
    )
    return {}
