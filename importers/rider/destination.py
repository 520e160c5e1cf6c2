"""Reads and edits a vehicle's definition and clip file, keeping the author's formatting."""

import json
from collections.abc import Mapping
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

USUAL_FILE = "rider.json"
_DECIMALS = 5


class RiderDestination:
    def __init__(self, folder: Path, vehicle: str | None, game: str | None) -> None:
        if folder.is_file():
            raise SkatemodError(f"cannot write into {folder}", "give the mod's folder")
        try:
            self.mod = open_mod(folder, game)
            self.vehicle_file = _vehicle_file(self.mod, vehicle)
            self._vehicle_data = self.mod.files.read(self.vehicle_file, VEHICLE_BYTES)
            self._vehicle = read_vehicle(self._vehicle_data, self.mod.build, self.vehicle_file)
            self.definition = self._vehicle.accepted()
        except Refusal as refusal:
            help = f"{refusal.help}; `skatemod check` lists all problems".removeprefix("; ")
            raise SkatemodError(
                f"the game would refuse this mod: {refusal.text}", help
            ) from refusal
        self.bones = tuple(self.mod.config.bones or BONES)
        self.slots = self.definition.animations.slots()
        self.file = resolve(self.definition.animations.file or USUAL_FILE) or USUAL_FILE
        self._clip_data = self._read_clip_file()
        self._clip_file = read_clips(self._clip_data or self._empty_file(), self.file, self.bones)
        try:
            self.clips = clips_of(self._clip_file)
        except Refusal as refusal:
            help = f"correct it, or move {self.file} out of the mod to start afresh"
            raise SkatemodError(f"cannot add to {self.file}: {refusal.text}", help) from refusal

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
        files = {self.file: self._with_clips(clips), self.vehicle_file: self._with_slots(slots)}
        seen = {self.vehicle_file: self._vehicle_data}
        if self._clip_data is not None:
            seen[self.file] = self._clip_data
        update_mod(self.mod, files, seen)

    def _read_clip_file(self) -> bytes | None:
        path = self.mod.path / self.file
        try:
            return path.read_bytes() if path.exists() else None
        except OSError as error:
            raise SkatemodError(f"cannot read {path}: {error.strerror}") from error

    def _empty_file(self) -> bytes:
        names = json.dumps(self.bones)
        return f'{{\n  "version": 1,\n  "bone_names": {names},\n  "clips": {{}}\n}}\n'.encode()

    def _with_clips(self, clips: Mapping[str, Clip]) -> bytes:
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
        return data

    def _with_slots(self, slots: Mapping[str, str]) -> bytes:
        members = {"file": self.definition.animations.file or self.file, **slots}
        text = self._vehicle.source.text
        if self._vehicle.node("animations") is None:
            return with_value(text, ["animations"], json.dumps(members, indent=2)).encode()
        for name, value in members.items():
            text = with_value(text, ["animations", name], json.dumps(value))
        return text.encode()


def _vehicle_file(mod: Mod, wanted: str | None) -> str:
    if mod.build.api != 1:
        raise SkatemodError(
            f"{mod.path} is an API {mod.build.api} mod, and only API 1 vehicles play rider clips"
        )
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
