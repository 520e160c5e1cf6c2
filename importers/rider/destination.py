"""Reads and edits a vehicle's definition and clip file, keeping the author's formatting."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path

import numpy as np

from ...base.errors import SkatemodError
from ...base.hints import did_you_mean, listing, quote
from ...base.json_edit import with_value
from ...base.units import MIB
from ...game.errors import Refusal
from ...game.formats.rider import MAX_CLIPS, Clip, clips_of, read_clips
from ...game.formats.vehicle import VEHICLE, read_vehicle
from ...game.limits import RIDER_BYTES, VEHICLE_BYTES
from ...game.paths import resolve
from ...game.rider.bones import BONES
from ...project.build import update_mod
from ...project.mod import Mod, open_mod
from ...project.writing import read_files

USUAL_FILE = "rider.json"
_DECIMALS = 5


class RiderVehicle:
    """The vehicle of a mod that gets the rider."""

    def __init__(self, folder: Path, vehicle: str | None, game: str | None) -> None:
        if folder.is_file():
            raise SkatemodError(f"cannot write into {folder}", "give the mod's folder")
        try:
            self.mod = open_mod(folder, game)
            self.file = _vehicle_file(self.mod, vehicle)
            self.data = self.mod.files.read(self.file, VEHICLE_BYTES)
            self.document = read_vehicle(self.data, self.mod.vehicle_build, self.file)
            self.definition = self.document.accepted()
        except Refusal as refusal:
            help = f"{refusal.help}; `skatemod check` lists all problems".removeprefix("; ")
            raise SkatemodError(
                f"the game would refuse this mod: {refusal.text}", help
            ) from refusal


class RiderDestination(ABC):
    """A vehicle's slots and its file of clips, which a subclass reads into `clips`."""

    has_new_figure = False

    def __init__(self, vehicle: RiderVehicle, file: str, bones: Sequence[str]) -> None:
        self._vehicle, self.mod, self.definition = vehicle, vehicle.mod, vehicle.definition
        self.vehicle_file, self.file, self.bones = vehicle.file, file, tuple(bones)
        self.slots = self.definition.animations.slots()
        self.clips: dict[str, Clip] = {}
        self._seen = read_files(self.mod.path, [file]) | {vehicle.file: vehicle.data}
        self._clip_data = self._seen.get(file)

    @abstractmethod
    def _files_with(self, clips: Mapping[str, Clip]) -> dict[str, bytes]:
        """The files that hold the old clips and these."""

    def check_slot(self, slot: str) -> None:
        schema = VEHICLE.schema(self.mod.build)["properties"]["animations"]["properties"]
        known = [f.name for f in fields(self.definition.animations) if f.name in schema]
        known = [name for name in known if name not in ("file", "tricks")]
        if slot not in known:
            help = did_you_mean(slot, known, f"use one of {listing(known, len(known))}")
            raise SkatemodError(f"the build {self.mod.build.name} has no slot {quote(slot)}", help)

    def taken(self, slot: str, name: str) -> str | None:
        """What writing the clip `name` for `slot` would replace."""
        if name in self.clips:
            return f"{self.file} already has a clip {quote(name)}"
        if self.slots.get(slot) in self.clips:
            return f"the slot {slot} of {self.vehicle_file} already plays {quote(self.slots[slot])}"
        return None

    def write(self, clips: Mapping[str, Clip], slots: Mapping[str, str]) -> None:
        files = self._files_with(clips) | {self.vehicle_file: self._with_slots(slots)}
        update_mod(self.mod, files, self._seen)

    def _with_slots(self, slots: Mapping[str, str]) -> bytes:
        named, text = self.definition.animations.file, self._vehicle.document.source.text
        is_same_file = named is not None and resolve(named) == self.file
        members = {"file": named if is_same_file else self.file, **slots}
        if self._vehicle.document.node("animations") is None or (named and not is_same_file):
            return with_value(text, ["animations"], json.dumps(members, indent=2)).encode()
        for name, value in members.items():
            text = with_value(text, ["animations", name], json.dumps(value))
        return text.encode()


class SkaterDestination(RiderDestination):
    """The rider of an API 1 vehicle, which is the game's own skater."""

    def __init__(self, vehicle: RiderVehicle) -> None:
        file = resolve(vehicle.definition.animations.file or USUAL_FILE) or USUAL_FILE
        super().__init__(vehicle, file, vehicle.mod.config.bones or BONES)
        self._clip_file = read_clips(self._clip_data or self._empty_file(), self.file, self.bones)
        try:
            self.clips = clips_of(self._clip_file)
        except Refusal as refusal:
            help = f"correct it, or move {self.file} out of the mod to start afresh"
            raise SkatemodError(f"cannot add to {self.file}: {refusal.text}", help) from refusal

    def _empty_file(self) -> bytes:
        names = json.dumps(self.bones)
        return f'{{\n  "version": 1,\n  "bone_names": {names},\n  "clips": {{}}\n}}\n'.encode()

    def _files_with(self, clips: Mapping[str, Clip]) -> dict[str, bytes]:
        if len(self.clips.keys() | clips.keys()) > MAX_CLIPS:
            raise SkatemodError(
                f"{self.file} would have more than the {MAX_CLIPS} clips that the game allows",
                "remove one, or replace one with --name and --force",
            )
        text = self._clip_file.source.text
        for name, clip in clips.items():
            text = with_value(text, ["clips", name], _clip_text(clip))
        if len(data := text.encode()) > RIDER_BYTES:
            raise SkatemodError(
                f"{self.file} would have {len(data) / MIB:.1f} MiB, and the game allows "
                f"{RIDER_BYTES // MIB}",
                "trim the animation with --start and --end, or lower --fps",
            )
        document = read_clips(data, self.file, self.bones)
        if problem := next((p for p in document.problems if p.refused), None):
            help = "a rider has to stay within 20 m of the seat: trim it, or change --anchor"
            raise SkatemodError(f"the game would refuse the result: {problem.message}", help)
        return {self.file: data}


def _vehicle_file(mod: Mod, wanted: str | None) -> str:
    found = mod.vehicle_definitions()
    if wanted is None and len(found) == 1:
        return found[0]
    if wanted is not None and (path := wanted.replace("\\", "/").removeprefix("./")) in found:
        return path
    if not found:
        raise SkatemodError(
            f"{mod.path} has no vehicle definition",
            "`skatemod import-kart` and `skatemod new --template kart` each write one",
        )
    fault = "has several vehicles" if wanted is None else f"has no vehicle {quote(wanted)}"
    raise SkatemodError(f"{mod.path} {fault}", f"choose with --vehicle: {listing(found)}")


def _clip_text(clip: Clip) -> str:
    """A clip as JSON, with one frame on each line."""
    rows = (np.round(clip.frames, _DECIMALS) + 0.0).tolist()  # adding turns -0 into 0
    lines = (json.dumps(row, separators=(",", ":")) for row in rows)
    frames = ",\n  ".join(line.replace(".0,", ",").replace(".0]", "]") for line in lines)
    return f'{{"fps": {clip.fps:g}, "frames": [\n  {frames}\n]}}'
