"""Seeded mods that call the `sdk` with values at their limits, and with nonsense."""

import json
import math
import random

from skatemod.game.builds import BUILDS
from skatemod.game.sdk.catalog import sdk_for
from skatemod.sim.run.job import summarise
from support.karts import kart_files
from support.mods import write_mod
from support.scripted import blank_png, silence
from support.sdk_cases import API1_CASES, API2_CASES
from support.sdk_limits import arguments, with_value
from support.sim import start_session

STEPS = 60


class Lua(str):
    """Source text, as opposed to a string value."""


_NONSENSE = r"""nil true false 0/0 1/0 -1/0 -0.0 5e-324 1e308 3e38 -3e38 1e-44 -1 0 1.5
math.maxinteger math.mininteger {} {{}} {0,0,0} {nil,nil,1} {[true]=1}
{[0.5]=1} {[{}]=1} {1,x=1} {0/0,1/0,0} {3e38,3e38,3e38} {1e-30,0,0}
cycle deep null sdk.log sdk sdk.snapshot _G ('x'):rep(1e5)
"\255" {["\255"]=1} "\u{D800}" "a\0" '' 'a' 'ground'"""
NONSENSE = [Lua(value) for value in _NONSENSE.split()]
_PRELUDE = """
local cycle, deep, null = {}, {}, nil
cycle[1], cycle.a = cycle, cycle
for _ = 1, 300 do deep = {deep} end
local function ask(command) sdk.commands.request("r", command) end
"""
_SCENES = {
    1: """sdk.vehicle.remove("a") sdk.vehicle.spawn("a", "vehicle.json", {0, 0.6, 2})""",
    2: """for n, key in ipairs({"a", "x", "y"}) do
      sdk.physics.spawn(key, {body_type = "dynamic", position = {0.5, n - 0.5, 0},
        shape = {type = "box", half_extents = {0.5, 0.5, 0.5}}})
    end
    sdk.graphics.mesh("a", {path = "a.glb", body = "a"}) sdk.graphics.mesh_buffer("a")""",
}
_DRIVING = """if sdk.vehicle.read("a") then
  sdk.vehicle.enter("a") sdk.vehicle.control("a", {throttle = 1, steering = 1}) end"""
_VEHICLE_EXTREMES = {
    "mass": [10, 10000],
    "engine_force": [0, 100000],
    "brake_impulse": [0, 10000],
    "suspension_length": [0.01, 2],
    "suspension_stiffness": [1, 200],
    "suspension_damping": [0.1, 30],
    "tire_grip": [0.1, 20],
    "max_speed": [1, 100],
    "center_of_mass": [[10, -10, 10], [0, 10, 0]],
    "collider_offset": [[10, -10, 10], [0, 10, 0]],
    "inertia_half_extents": [[0.05, 0.05, 0.05], [10, 0.05, 10]],
    "wheels": [[{"position": [0, 0, 0], "radius": 2, "steering": True, "driven": True}] * 2],
}
_NOT_ON_BULLET = ("revolute", "prismatic", "deformation", "player_joint", "rig_part", "native_")


def lua(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"[{lua(key)}] = {lua(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "{" + ", ".join(map(lua, value)) + "}"
    if isinstance(value, Lua):
        return value
    if isinstance(value, str):
        return '"' + "".join(f"\\{byte}" for byte in value.encode()) + '"'
    if isinstance(value, float) and not math.isfinite(value):
        return "0/0"
    return "nil" if value is None else json.dumps(value)


def _spoilt(value, dice):
    """`value` with one part, or all of it, replaced by nonsense."""
    if not isinstance(value, dict | list) or not value or dice.random() < 0.15:
        return dice.choice(NONSENSE)
    key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy = value.copy()
    copy[key] = _spoilt(value[key], dice)
    return copy


def _extreme_fields(case, dice):
    fields = case.fields
    limits = [pair for group in (case.limits, *case.later.values()) for pair in group.items()]
    for paths, limit in dice.sample(limits, min(len(limits), 2)):
        path = dice.choice(paths.split())
        if "key" not in path and "body_" not in path and limit.accepted:
            try:
                fields = with_value(fields, path, dice.choice(limit.accepted))
            except (LookupError, TypeError):  # the first change took that path away
                continue
    return fields


def _command(api, dice):
    kind, cases = dice.choice(list((API1_CASES if api == 1 else API2_CASES).items()))
    case = dice.choice(cases)
    fields = _extreme_fields(case, dice)
    if dice.random() < 0.3:
        fields = _spoilt(fields, dice)
    if not isinstance(fields, dict):
        return kind, f"sdk.log({fields})"
    if api == 2 and (not case.call or dice.random() < 0.5):
        return f"{kind} {fields}", f"ask({lua({'kind': kind, **fields})})"
    function, values = arguments(case, fields)
    return f"{kind} {fields}", f"sdk.{function}({', '.join(map(lua, values))})"


def _any_call(functions, dice):
    function = dice.choice(functions)
    values = (dice.choice(['"a"', "{1, 2, 3}", dice.choice(NONSENSE)]) for _ in function.params)
    return f"sdk.{function.name}({', '.join(values)})"


def _steps(build, engine, dice):
    functions = list(sdk_for(build).functions.values())
    while True:
        about, call = _command(build.api, dice)
        if dice.random() < 0.25:
            yield _any_call(functions, dice)
        elif engine == "rapier" or not any(word in about for word in _NOT_ON_BULLET):
            yield call


def extreme_vehicle(dice):
    names = dice.sample(list(_VEHICLE_EXTREMES), dice.choice([0, 2, 5]))
    return {name: dice.choice(_VEHICLE_EXTREMES[name]) for name in names}


def play_at_random(folder, game, engine, seed):
    """Make one call in each tick, restart the mod whenever it stops, and return the result."""
    build, dice = BUILDS[game], random.Random(seed)
    calls = (call for call in _steps(build, engine, dice) if len(call) < 4000)
    steps = ",\n".join(f"function() {next(calls)} end" for _ in range(STEPS))
    source = f"""{_PRELUDE}
    local steps, staged = {{ {steps} }}, false
    return {{ on_load = function(value) null = value end, on_fixed_update = function()
      if not staged then staged = true {_SCENES[build.api]} return end
      {_DRIVING if build.api == 1 else ""}
      steps[math.floor(sdk.settings.step)]()
    end }}"""
    step = {"type": "number", "label": "", "description": "", "default": 1}
    files = kart_files(**extreme_vehicle(dice))
    files |= {"a.glb": files["kart.glb"], "a.wav": silence(80), "a.png": blank_png()}
    settings = {"step": step | {"min": 1, "max": STEPS, "step": 1}}
    mod = write_mod(folder, source, api=build.api, files=files, settings=settings)
    session = start_session([mod], game, engine=engine)
    host = session.host
    assert host.running, host.journal.errors
    host.step()
    for number in range(1, STEPS + 1):
        if not host.running:
            host.reload()
            host.step()
        host.set("step", number)
        host.step()
        json.dumps(summarise(session).to_json()["mods"], allow_nan=False)
    session.settle()
    return summarise(session)
