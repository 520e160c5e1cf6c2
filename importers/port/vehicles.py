"""What a ported mod's vehicles need on API 2: a sound file, and a figure in place of the skater."""

import json
import math
import posixpath

import numpy as np

from ...base.json_edit import with_value
from ...game.errors import Refusal
from ...game.formats.poses import SUFFIX, PoseClip
from ...game.formats.spawn import LoadedVehicle, load_vehicle
from ...game.formats.vehicle import VehicleDefinition
from ...game.rider.bones import BONES
from ...game.rider.skeleton import STAND_IN
from ...project.bundle.library import API1_SOUND
from ...project.mod import Mod
from ...sim.systems.api1.rider.clips import Motion
from ...templates.assets.figure import FIGURE, figure_model
from ...templates.assets.sounds import api1_engine
from ..rider.figure import GENERATED_FPS, Figure, seated_poses
from ..rider.retarget import following
from ..rider.seated import STEERING

_PLAYED_SLOTS = ("enter", "exit", "idle", "reverse", "brake", *STEERING)
_MAX_FRAMES = 70
"""Of one clip, so that all the slots' clips fit into one file that Lua can read."""
_ALWAYS = (
    "a parked vehicle is solid to the skater, and vehicles' wheels do not ride on each other",
    "the chase camera is API 2's rig at the same distance and height, which eases into turns",
)


def port_vehicles(
    original: Mod, files: dict[str, bytes], rider: bool, changes: list[str]
) -> list[str]:
    """Change `files` for each vehicle, and note it in `changes`. Returns how they will differ."""
    differences: list[str] = []
    old_clips: list[str | None] = []
    for path in original.vehicle_definitions():
        vehicle = load_vehicle(original.files, path, original.build, original.config.bones)
        differences += [*_ALWAYS, *_differences(original, path, vehicle.definition)]
        if vehicle.definition.engine_audio.enabled and files.get(API1_SOUND) != api1_engine():
            files[_unused(files, API1_SOUND)] = api1_engine()
            changes.append(f"{API1_SOUND} stands in for API 1's built-in engine sound")
        if rider:
            changes.append(_seat_a_figure(original, files, path, vehicle))
            old_clips.append(vehicle.definition.animations.file)
    for old in old_clips:
        if old and files.pop(old, None):
            changes.append(f"{old} is left out: API 2 cannot play clips on the skater")
    return list(dict.fromkeys(differences))


def _unused(files: dict[str, bytes], name: str) -> str:
    if any(other.lower() == name.lower() for other in files):
        raise Refusal(f"it has a file {name}, which the ported mod needs", "rename yours first")
    return name


def _differences(original: Mod, path: str, definition: VehicleDefinition) -> list[str]:
    found = {
        "a rider who is thrown out leaves on the board without bailing, and is never thrown out "
        "by a blow to the body (`rider_impact`)": original.build.rider_safety
        and definition.rider_safety.enabled,
        "the body's friction is averaged with the ground's: it slides less": original.build.tyres,
        "it has the two-wheeler of skatemod.vehicle in place of the game's bike: the numbers "
        "under `bike`, tricks and their controls do nothing": definition.bike.enabled,
        "`parked_nodes` stay visible while it is ridden": bool(definition.parked_nodes),
        "the engine has the generic sound": definition.engine_audio.profile != "generic",
    }
    return [f"{path}: {text}" for text, applies in found.items() if applies]


def _seat_a_figure(
    original: Mod, files: dict[str, bytes], path: str, vehicle: LoadedVehicle
) -> str:
    model = FIGURE if files.get(FIGURE, figure_model()) == figure_model() else f"skatemod-{FIGURE}"
    files[model] = figure_model()
    stem = posixpath.splitext(path)[0]
    file = _unused(files, ("rider" if stem == "vehicle" else f"{stem}-rider") + SUFFIX)
    slots = vehicle.definition.animations.slots()
    slots = {slot: clip for slot, clip in slots.items() if slot in _PLAYED_SLOTS}
    if slots:
        files[file], how = _carried_poses(original, vehicle, slots, model), "follows its clips"
    else:
        # With no clip for getting in or out, those take one tick, as they did.
        slots = {slot: slot for slot in STEERING}
        files[file] = seated_poses(vehicle.definition, list(slots), model_path=model)
        how = "is seated in it"
    animations = json.dumps({"file": file, **slots}, indent=2)
    files[path] = with_value(files[path].decode(), ["animations"], animations).encode()
    return f"{path} names {file} under `animations`: the figure {model} {how}"


def _carried_poses(
    original: Mod, vehicle: LoadedVehicle, slots: dict[str, str], model: str
) -> bytes:
    """The skater's clips on the generated figure, each as long as it was."""
    figure, clips = Figure.generated(), {}
    for name in dict.fromkeys(slots.values()):
        clip = vehicle.clips[name]
        motion = Motion(clip.fps, STAND_IN.from_clip(clip.frames, original.config.bones or BONES))
        most = max(_MAX_FRAMES, math.ceil(motion.duration))  # a clip has at least 1 frame a second
        count = min(len(motion.poses), math.ceil(motion.duration * GENERATED_FPS), most)
        times = np.linspace(0, (len(motion.poses) - 1) / clip.fps, count)
        poses = np.array([motion.at(time, looping=False) for time in times])
        clips[name] = PoseClip(
            count / motion.duration, figure.frames(following(figure.skeleton, poses))
        )
    return figure.pose_file(model, clips, None, None)
