"""The mods and models that are measured, all generated."""

import json
import math
import random
from pathlib import Path

import numpy as np
import trimesh

from skatemod.game.rider.bones import BONES
from skatemod.templates.scaffold import create_mod

_FEATURE = """
features[{n}] = function(dt)
  local key = "crate-{n}"
  local body = sdk.physics.read(key)
  if not body then
    sdk.physics.spawn(key, {{
      shape = {{ type = "box", half_extents = {{ 0.5, 0.5, 0.5 }} }},
      body_type = "dynamic", mass = {n}, position = {{ {n}, 2, 0 }},
    }})
  elseif sdk.input.down("KeyW") and body.speed < 10 then
    local lift = math.max(0, 2 - body.position[2]) * dt
    sdk.physics.impulse(key, {{ 0, lift, 1 }})
    sdk.ui.text("status", string.format("%s at %.1f m/s", key, body.speed))
  end
end
"""
_RUN_FEATURES = """
return { on_fixed_update = function(tick) features[1](tick.dt) end }
"""
LONG_LOOPS = """local function sum(n) local s = 0 for i = 1, n do s = s + i end return s end
local function large() return sum(150000) + 1 end
local function small() return sum(50000) + 1 end
return { on_fixed_update = function() large() small() end }
"""
TINY_CALLS = """local function double(n) return n * 2 end
return { on_fixed_update = function()
  local s = 0
  for i = 1, 10000 do s = s + double(i) end
end }
"""
CHURN = """local tick = 0
return { on_fixed_update = function()
  tick = tick + 1
  if tick % 4 == 0 then
    local key = "b" .. tick
    sdk.physics.remove("b" .. tick - 120)
    sdk.physics.spawn(key, { shape = { type = "sphere", radius = 0.3 }, body_type = "dynamic",
      position = { 5 + tick % 120 / 4, 0.6, 5 } })
    sdk.graphics.mesh(key, { body = key })
    sdk.log(key)
  end
end }"""


def template(folder: Path, name: str) -> Path:
    create_mod(folder, name)
    return folder


def script_mod(folder: Path, lua: str) -> Path:
    manifest = dict.fromkeys(("author", "description"), "")
    identity = {"id": folder.name, "name": folder.name, "version": "1.0.0"}
    folder.mkdir()
    content = json.dumps({**manifest, **identity, "api": 2, "entry": "main.lua"})
    (folder / "mod.json").write_text(content, encoding="utf-8")
    (folder / "main.lua").write_text(lua, encoding="utf-8")
    return folder


def long_script(folder: Path, size_bytes: int) -> Path:
    """A mod whose Lua is dense with `sdk` calls, which are what costs `check` most."""
    features = size_bytes // len(_FEATURE.format(n=100))
    body = "".join(_FEATURE.format(n=n) for n in range(1, features + 1))
    return script_mod(folder, "local features = {}\n" + body + _RUN_FEATURES)


def kart_with_rider(folder: Path, size_bytes: int) -> Path:
    draw = random.Random(0)

    def matrix() -> list[float]:
        angle, place = draw.uniform(-3, 3), [draw.uniform(-1, 1) for _ in range(3)]
        c, s = math.cos(angle), math.sin(angle)
        return [round(v, 6) for v in (c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, *place, 1)]

    frames, used = [], 0
    while used < size_bytes - 8000:
        frames.append([matrix() for _ in BONES])
        used += len(json.dumps(frames[-1])) + 2
    clips = {"drive": frames[::2], "enter": frames[1::2]}
    rider = {name: {"fps": 30, "frames": frames} for name, frames in clips.items()}
    content = json.dumps({"version": 1, "bone_names": BONES, "clips": rider})
    (template(folder, "kart") / "rider.json").write_text(content, encoding="utf-8")
    vehicle = json.loads((folder / "vehicle.json").read_bytes())
    vehicle["animations"] = {"file": "rider.json", "drive": "drive", "enter": "enter"}
    (folder / "vehicle.json").write_text(json.dumps(vehicle), encoding="utf-8")
    return folder


def car_model(path: Path, triangles: int) -> Path:
    """A rounded body and four tyres with no telling names, each a fifth of the triangles."""
    side = round(math.sqrt(triangles / 10))
    body = trimesh.creation.uv_sphere(count=[side, side // 2 + 1])
    body.apply_scale([0.7, 0.45, 1.9])
    parts = [body.apply_translation([0, 0.75, 0])]
    for x in (-0.85, 0.85):
        for z in (-1.2, 1.2):
            tyre = trimesh.creation.torus(0.24, 0.11, major_sections=side, minor_sections=side)
            tyre.apply_transform(trimesh.transformations.rotation_matrix(np.pi / 2, [0, 1, 0]))
            parts.append(tyre.apply_translation([x, 0.35, z]))
    path.write_bytes(trimesh.Scene(parts).export(file_type="glb", include_normals=True))
    return path
