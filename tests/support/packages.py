"""Packages and asset files built in code, and what `check` and `sim` make of them."""

import copy
import io
import json
import struct
import wave
import zipfile

from PIL import Image

from skatemod.base.source import Source
from skatemod.game.errors import Refusal
from skatemod.game.formats.entry import is_expression, syntax_problem
from skatemod.game.formats.poses import is_pose_file, load_poses
from skatemod.game.formats.spawn import load_vehicle, read_model
from skatemod.game.formats.vehicle import read_vehicle
from skatemod.game.limits import VEHICLE_BYTES, VEHICLE_MODEL_BYTES
from skatemod.game.problems import first_refusal
from skatemod.game.rider.bones import BONES
from skatemod.project.mod import open_mod
from skatemod.validators.check import check_mod
from support.mods import write_mod

IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
HUBS = {
    "wheel_fl": (0.6, -0.25, 0.6),
    "wheel_fr": (-0.6, -0.25, 0.6),
    "wheel_rl": (0.6, -0.25, -0.6),
    "wheel_rr": (-0.6, -0.25, -0.6),
}
ABSENT = ...  # Prints the same in every process, as the ids of parallel tests must.


def changed(document, changes):
    """A copy with values set by dotted path, such as {"wheels.0.radius": 2}. ABSENT removes."""
    document = copy.deepcopy(document)
    for path, value in changes.items():
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
        holder = document
        for step in steps:
            holder = holder[step] if isinstance(step, int) else holder.setdefault(step, {})
        if value is ABSENT:
            del holder[last]
        else:
            holder[last] = copy.deepcopy(value)
    return document


def vehicle(changes=()):
    wheels = [
        {"node": name, "position": [x, 0, z], "radius": 0.3, "steering": z > 0, "driven": z < 0}
        for name, (x, _, z) in HUBS.items()
    ]
    return changed({"version": 1, "model": "kart.glb", "wheels": wheels}, dict(changes))


def image(kind="PNG", size=(2, 2)):
    stream = io.BytesIO()
    Image.new("RGB", size).save(stream, kind)
    return stream.getvalue()


def glb(changes=(), texture=None, padding=b" "):
    """A model with a body and four wheels. The root is node 0, and the wheels are 1 to 4."""
    texture = image() if texture is None else texture
    vertices = struct.pack("<9f3Hxx", -0.1, -0.3, -0.3, 0.1, 0.3, -0.3, 0.1, 0.3, 0.3, 0, 1, 2)
    bounds = {"min": [-0.1, -0.3, -0.3], "max": [0.1, 0.3, 0.3]}
    primitive = {"attributes": {"POSITION": 0}, "indices": 1, "material": 0}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"name": "body", "mesh": 0, "children": [1, 2, 3, 4]},
            *({"name": name, "mesh": 0, "translation": list(hub)} for name, hub in HUBS.items()),
        ],
        "meshes": [{"name": "shape", "primitives": [primitive]}],
        "materials": [{"name": "paint", "emissiveTexture": {"index": 0}}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 2, "mimeType": "image/png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", **bounds},
            {"bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 36},
            {"buffer": 0, "byteOffset": 36, "byteLength": 6},
            {"buffer": 0, "byteOffset": 44, "byteLength": len(texture)},
        ],
        "buffers": [{"byteLength": 44 + len(texture)}],
    }
    return container(
        json.dumps(changed(document, dict(changes))).encode(), vertices + texture, padding
    )


def container(text, binary=b"", padding=b" "):
    text += padding * (4 - len(text) % 4)
    binary += b"\0" * (-len(binary) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text
    body += struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def rider(changes=(), matrix=IDENTITY, bones=BONES, frames=2, clip="drive"):
    clips = {clip: {"fps": 30, "frames": [[list(matrix) for _ in bones] for _ in range(frames)]}}
    return changed({"version": 1, "bone_names": list(bones), "clips": clips}, dict(changes))


def wav(rate=8000, channels=1, width=2, frames=80):
    stream = io.BytesIO()
    with wave.open(stream, "wb") as sound:
        sound.setparams((channels, width, rate, 0, "NONE", ""))
        sound.writeframes(bytes(frames * channels * width))
    return stream.getvalue()


def write_kart(folder, changes=(), files=(), **manifest):
    files = {"vehicle.json": vehicle(changes), "kart.glb": glb(), **dict(files)}
    return write_mod(folder, **{"api": 1, **manifest}, files=files)


def on_load(statement):
    return f"return {{ on_load = function()\n  {statement}\nend }}\n"


def zip_of(folder, extra=(), prefix="", method=zipfile.ZIP_DEFLATED):
    """A ZIP beside `folder`. `extra` lists (name or ZipInfo, content)."""
    path = folder.with_suffix(".zip")
    with zipfile.ZipFile(path, "w", method) as archive:
        for file in sorted(file for file in folder.rglob("*") if file.is_file()):
            entry = zipfile.ZipInfo(prefix + file.relative_to(folder).as_posix())
            archive.writestr(entry, file.read_bytes(), method)
        for entry, content in extra:
            if isinstance(entry, str):
                name, entry = entry, zipfile.ZipInfo()
                entry.filename = name  # as given: the constructor would tidy it
            archive.writestr(entry, content, method)
    return path


def findings(path, game=None):
    """The errors and warnings of a mod."""
    return [found for found in check_mod(path, game).diagnostics if found.severity != "note"]


def notes(path, game=None):
    return [found.code for found in check_mod(path, game).diagnostics if found.severity == "note"]


def labels(path, game=None):
    """The distinct codes of `findings`, with `?` after that of a warning."""
    found = findings(path, game)
    return sorted({f.code + ("?" if f.severity == "warning" else "") for f in found})


def load_refusal(path, game=None):
    """Why the simulator would not load the package, its entry or its vehicles; or None."""
    try:
        mod = open_mod(path, game)
        entry = Source(mod.manifest.entry, mod.entry_source())
        if (problem := syntax_problem(entry)) and not is_expression(entry):
            return Refusal(problem.message)
        for name in mod.vehicle_definitions():
            if late := _model_refusal(mod, name):
                return late
    except Refusal as refusal:
        return refusal
    return None


def _model_refusal(mod, name):
    document = read_vehicle(mod.files.read(name, VEHICLE_BYTES), mod.vehicle_build, name)
    definition = document.accepted()
    clips = definition.animations.file
    if mod.build.api == 1 or not (clips and is_pose_file(clips)):
        return load_vehicle(mod.files, name, mod.build, mod.config.bones).model_problem
    # The Lua car poses a figure, and has no use for the game's own clips.
    load_poses(mod.files, clips)
    model = read_model(mod.files.read(definition.model, VEHICLE_MODEL_BYTES), definition.model)
    return first_refusal([*model.spawn_problems, *model.load_problems])


def verdict(path, game=None):
    """`labels`, once it is shown that the simulator refuses the mod exactly if one is an error."""
    found = labels(path, game)
    refusal = load_refusal(path, game)
    assert (refusal is not None) == any(not label.endswith("?") for label in found), (
        found,
        refusal,
    )
    return found
