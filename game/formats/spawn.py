"""Everything that the game reads when a vehicle spawns, in its order."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...base.hints import did_you_mean, listing, quote
from ..builds import Build
from ..codes.rider import CLIP_MISSING
from ..errors import Refusal
from ..limits import RIDER_BYTES, VEHICLE_BYTES, VEHICLE_MODEL_BYTES
from ..models.glb import Glb, embedding_problems, read_glb, read_json_chunk
from ..models.scene_load import load_problems
from ..package.files import PackageFiles
from ..problems import FileRefusal, Problem, first_refusal, raise_first
from ..schema.document import name_of
from .rider import Clip, ClipDocument, clips_of, read_clips
from .vehicle import VehicleDefinition, VehicleDocument, read_vehicle


@dataclass(frozen=True)
class LoadedVehicle:
    """A vehicle ready to spawn. A `model_problem` stops the mod later, when the model loads."""

    definition: VehicleDefinition
    clips: dict[str, Clip]
    model_problem: Refusal | None


class VehicleModel(NamedTuple):
    glb: Glb | None
    spawn_problems: list[Problem]
    load_problems: list[Problem]


def load_vehicle(
    files: PackageFiles, path: str, build: Build, bones: Sequence[str] | None = None
) -> LoadedVehicle:
    document = read_vehicle(files.read(path, VEHICLE_BYTES), build, path)
    definition = document.accepted()
    model = read_model(files.read(definition.model, VEHICLE_MODEL_BYTES), definition.model)
    raise_first(model.spawn_problems)
    clips = {}
    if (file := definition.animations.file) is not None:
        rider = read_clips(files.read(file, RIDER_BYTES), file, bones)
        clips = clips_of(rider)
        raise_first(slot_problems(document, rider))
    return LoadedVehicle(definition, clips, first_refusal(model.load_problems))


def read_model(data: bytes, path: str) -> VehicleModel:
    try:
        document = read_json_chunk(data, path)
    except FileRefusal as refusal:
        return VehicleModel(None, [refusal.problem], [])
    glb, problems = read_glb(data, path, document)
    if glb:
        problems += load_problems(glb, path)
    return VehicleModel(glb, embedding_problems(document, path), problems)


def slot_problems(vehicle: VehicleDocument, rider: ClipDocument) -> Iterator[Problem]:
    if rider.readable("clips", -1):
        yield from missing_clips(vehicle, rider.value.clips, rider.source.file)


def missing_clips(vehicle: VehicleDocument, clips: Collection[str], file: str) -> Iterator[Problem]:
    """A problem for each slot that names none of the `clips` of `file`."""
    for place, clip in vehicle.value.animations.clips_named().items():
        if vehicle.is_valid(*place) and clip not in clips:
            message = f"{name_of(place)} names {quote(clip)}, which {file} lacks"
            help = did_you_mean(clip, clips, f"its clips are: {listing(clips)}")
            yield Problem(CLIP_MISSING, vehicle.span(*place), message, help)
