"""Files that take the place of assets which an author cannot commit: `[stand_ins]`."""

import io
import json
import re
import wave
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ..base.errors import SkatemodError
from ..base.hints import did_you_mean
from ..game.errors import Refusal
from ..game.formats.detection import find_vehicles
from ..game.formats.vehicle import VehicleDefinition, parse_vehicle
from ..game.limits import GLB_BYTES, VEHICLE_BYTES
from ..game.paths import resolve
from ..game.rider.bones import BONES
from .config import CONFIG_FILE
from .mod import Mod

_KINDS = ("box", "kart", "rider", "silence", "blank")
_SIZE = r"(\d{1,3}(?:\.\d+)?)"
_BOX = re.compile(rf"box(?:\s+{_SIZE}\s*x\s*{_SIZE}\s*x\s*{_SIZE})?\s*(?::(.*))?")
_IDENTITY = [float(row == column) for row in range(4) for column in range(4)]
_SAMPLE_RATE = 8000


def with_stand_ins(mod: Mod) -> tuple[Mod, list[str]]:
    """The mod with a stand-in for each listed file that is absent, and a note on each."""
    absent = {}
    for path, spec in mod.config.stand_ins.items():
        if (name := resolve(path)) is None or "\\" in path:
            raise _unusable(path, "is not a path inside the mod", "write it as the mod does")
        if name not in mod.files:
            absent[name] = spec
    if not absent:
        return mod, []
    contents = {path: _content(mod, path, spec.strip()) for path, spec in absent.items()}
    notes = [f"{path} is absent: the stand-in {spec!r} was used" for path, spec in absent.items()]
    return replace(mod, files=mod.files.with_overlay(contents)), notes


def _unusable(path: str, problem: str, help_text: str) -> SkatemodError:
    return SkatemodError(f"{CONFIG_FILE}: the stand-in for {path!r} {problem}", help_text)


def _content(mod: Mod, path: str, spec: str) -> bytes:
    if box := _BOX.fullmatch(spec):
        half_extents = [float(size or 1) / 2 for size in box.groups()[:3]]
        if not all(half_extents):
            raise _unusable(path, "has a side of 0 m", 'write "box WIDTHxHEIGHTxLENGTH"')
        names = [name.strip() for name in (box[4] or "").split(",") if name.strip()]
        return _box_model(half_extents, names or ["box"])
    if spec == "kart":
        return _kart(mod, path)
    if spec == "rider":
        return _rider(mod, path)
    if spec == "silence":
        return _silence()
    if spec == "blank":
        return _blank_image()
    file = mod.path / spec.replace("\\", "/")
    if not file.is_file():
        kinds = f'use "box 2x1x4: node, node", {", ".join(_KINDS[1:])} or the path of a file'
        help_text = did_you_mean(spec, _KINDS, kinds)
        raise _unusable(path, f"is {spec!r}, which is neither a kind nor a file", help_text)
    if not file.resolve().is_relative_to(mod.path.resolve()):
        raise _unusable(path, "lies outside the mod", "keep it under tests/, which does not ship")
    if file.stat().st_size > GLB_BYTES:
        raise _unusable(path, "is larger than any file that the game loads", "use a smaller one")
    return file.read_bytes()


def _vehicles(mod: Mod) -> Iterator[VehicleDefinition]:
    for path in find_vehicles(mod.files):
        with suppress(Refusal):
            yield parse_vehicle(mod.files.read(path, VEHICLE_BYTES), mod.build, path)


def _kart(mod: Mod, path: str) -> bytes:
    users = [vehicle for vehicle in _vehicles(mod) if resolve(vehicle.model) == path]
    if not users:
        help_text = 'run `skatemod check` on the definition, or use "box"'
        raise _unusable(
            path, "is a kart, but no valid vehicle definition has this model", help_text
        )
    wheels = {wheel.node: None for vehicle in users for wheel in vehicle.wheels if wheel.node}
    return _box_model(users[0].half_extents, ["chassis"], list(wheels))


def _rider(mod: Mod, path: str) -> bytes:
    animations = [v.animations for v in _vehicles(mod) if resolve(v.animations.file or "") == path]
    clips = {clip: None for each in animations for clip in each.clips_named().values()}
    if not clips:
        help_text = "run `skatemod check` on the definition, or name a file"
        raise _unusable(
            path, "is a rider, but no valid vehicle definition has clips in it", help_text
        )
    bones = list(mod.config.bones or BONES)
    second = {"fps": 1, "frames": [[_IDENTITY] * len(bones)] * 2}
    rider = {"version": 1, "bone_names": bones, "clips": dict.fromkeys(clips, second)}
    return json.dumps(rider).encode()


def _box_model(
    half_extents: Sequence[float], names: Sequence[str], empty_nodes: Sequence[str] = ()
) -> bytes:
    """A GLB in which each of `names` is a node with the same box."""
    import numpy as np

    from ..base.gltf.builders import box
    from ..base.gltf.scene import SceneNode
    from ..base.gltf.writer import write_glb

    nodes = [SceneNode(name, np.eye(4), [box(half_extents)]) for name in names]
    nodes += [SceneNode(name, np.eye(4)) for name in empty_nodes if name not in names]
    return write_glb(nodes, {})


def _silence() -> bytes:
    stream = io.BytesIO()
    with wave.open(stream, "wb") as sound:
        sound.setparams((1, 2, _SAMPLE_RATE, 0, "NONE", ""))
        sound.writeframes(bytes(2 * _SAMPLE_RATE))
    return stream.getvalue()


def _blank_image() -> bytes:
    from PIL import Image

    stream = io.BytesIO()
    Image.new("RGBA", (4, 4), "white").save(stream, "PNG")
    return stream.getvalue()
