"""What the trials and a run say about a vehicle in Lua."""

import json

import pytest

from skatemod.base.errors import SkatemodError
from skatemod.project.mod import open_mod
from skatemod.sim.trials.run import run_trials
from skatemod.templates.scaffold import create_mod, template_files
from support.libraries import play_sources
from support.mods import write_mod
from support.sim import warning_codes

PLAYED = '[trials]\nstart = ["F10"]\n'
PUCK = """
local state
return { on_fixed_update = function()
  local body, down = sdk.physics.read("puck"), sdk.input.down
  if not state and down("F10") then
    state = "spawned"
    sdk.physics.spawn("puck", { shape = { type = "box", half_extents = { 1, 0.3, 1 } }, mass = 10,
      body_type = "dynamic", position = { 0, 0.4, -17 }, friction = 0 })
    sdk.player.attach("puck")
  elseif body then
    local side = (down("KeyA") and 1 or 0) - (down("KeyD") and 1 or 0)
    local push = down("KeyW") and 90 or down("Space") and -40 * body.linvel[3] or 0
    local x, y, z, w = table.unpack(body.rotation)
    local sin, cos = 2 * (x * z + w * y), 1 - 2 * (x * x + y * y)
    sdk.physics.force("puck", { 70 * side * cos + push * sin, 0, push * cos - 70 * side * sin })
  end
end }"""


def trials(folder):
    return {result.name: result for result in run_trials(open_mod(folder), (), steepest=False)}


def failures(folder):
    return {name: result.failure.code for name, result in trials(folder).items() if result.failure}


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), encoding="utf-8")


def test_a_vehicle_that_ends_on_its_side_fails_only_on_api_2(tmp_path):
    for template in ("kart", "car"):
        create_mod(tmp_path / template, template)
        edit(tmp_path / template / "vehicle.json", "[0, -0.345, 0]", "[0, 0.1, 0.3]")
        edit(tmp_path / template / "vehicle.json", "6.25", "200")

    old, new = (trials(tmp_path / template)["brake"] for template in ("kart", "car"))

    assert (old.ok, old.warnings[0].code) == (True, "overturns")
    assert (new.failure.code, new.failure.fields[0]) == ("on-its-side", "brake_impulse")


def test_the_mods_own_lua_is_judged_when_it_names_its_keys(tmp_path):
    create_mod(tmp_path, "bike")
    toppling = """local body = driven and sdk.physics.read("bike")
      if body then sdk.physics.set_angvel("bike", { 0, 0, 4 - 5.7 * body.rotation[3] }) end"""
    edit(tmp_path / "src/main.lua", "  draw_hud()\nend", f"  {toppling}\nend")
    edit(tmp_path / "skatemod.toml", "# start", "start")

    found = failures(tmp_path)

    assert (found["settle"], len(found)) == ("fell-short", 5)


def test_own_handling_needs_no_definition(tmp_path):
    assert failures(write_mod(tmp_path / "a", PUCK, files={"skatemod.toml": PLAYED})) == {}

    weak = write_mod(
        tmp_path / "b", PUCK.replace("and 90", "and 50"), files={"skatemod.toml": PLAYED}
    )
    failure = trials(weak)["accelerate"].failure

    assert (failure.code, "own Lua" in failure.message) == ("fell-short", True)


@pytest.mark.parametrize(
    ("lua", "key", "complaint"),
    [
        ("return {}", "F10", "was not attached"),
        (PUCK, "F 10", "is not a key"),
        (PUCK.replace("-40", "nil"), "F10", "stopped in a trial"),
    ],
    ids=["never seated", "no key", "error"],
)
def test_a_mod_that_cannot_be_played_is_told_why(tmp_path, lua, key, complaint):
    mod = write_mod(tmp_path, lua, files={"skatemod.toml": PLAYED.replace("F10", key)})

    with pytest.raises(SkatemodError, match=complaint):
        trials(mod)


def drive_at(tmp_path, options, obstacle="", audio=False):
    definition = json.loads(template_files("kart", "kart")["vehicle.json"])
    definition |= {"model": "", "engine_audio": {"enabled": audio}}
    lua = f"""local car = require("skatemod.vehicle").new("car", require("car.json"), {options})
        car:spawn({{ 5, 0.55, 0 }}, 0)
        return {{ on_load = function() {obstacle} end,
          on_fixed_update = function(event) car:update(event.dt, {{ throttle = 0.6 }}) end }}"""
    sound = template_files("car", "car")["engine.wav"]
    game = play_sources(tmp_path, lua, {"car.json": definition, "engine.wav": sound})
    game.run(120)
    assert game.journal.errors == []
    return game


@pytest.mark.parametrize(
    ("options", "audio", "expected"),
    [
        ("{}", True, ["engine-without-sound"]),
        ('{ sound = "engine.wav" }', True, []),
        ("{}", False, []),
    ],
)
def test_engine_audio_needs_a_sound(tmp_path, options, audio, expected):
    assert warning_codes(drive_at(tmp_path, options, audio=audio)) == expected


@pytest.mark.parametrize(
    ("options", "top_z", "expected"),
    [("{}", 8, ["wheels-ignore-body"]), ("{ on_bodies = true }", 8, []), ("{}", 0.01, [])],
    ids=["ramp", "ridden", "wall"],
)
def test_a_ramp_that_the_wheels_pass_through_is_reported(tmp_path, options, top_z, expected):
    corners = ", ".join(
        f"{{ {x}, {y}, {z} }}" for x in (-3, 3) for y, z in ((0, 0), (0, 8), (2, top_z))
    )
    ramp = f"""sdk.physics.spawn("ramp", {{ body_type = "static", position = {{ 5, 0, 3 }},
        shape = {{ type = "convex", points = {{ {corners} }} }} }})"""

    game = drive_at(tmp_path, options, ramp)

    assert warning_codes(game) == expected


def test_trials_give_the_same_results_on_one_core_and_on_two(tmp_path, monkeypatch):
    inclines = [60, 20]  # the first is too steep, so the search needs the other process's climb
    create_mod(tmp_path / "car", "car")
    results, searched_from = [], []

    def quick_search(driver, known):
        searched_from.append(max(attempt.degrees for attempt in known if attempt.passes))
        return 1

    monkeypatch.setattr("skatemod.sim.trials.run.steepest_incline", quick_search)
    for count in (1, 2):
        monkeypatch.setattr("skatemod.sim.trials.run.cores", lambda count=count: count)
        results.append(run_trials(open_mod(tmp_path / "car"), inclines))

    assert results[0] == results[1]
    assert searched_from == [20, 20]
