"""Details in which the game is easy to get wrong, on every build that has the function."""

import json
from itertools import pairwise

import pytest

from skatemod.sim.core.options import GameOptions
from skatemod.sim.run.opening import open_session
from skatemod.validators.check import check_mod
from support.gltf_files import GltfFile, image_bytes
from support.karts import kart_files
from support.lua_rules import reported
from support.mods import write_mod
from support.sim import logged, play, start_session, warning_codes

TETRAHEDRON = (
    [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)],
    [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)],
)
ROCK = """sdk.physics.spawn("rock",
  { shape = { type = "mesh", path = "m.glb", object = "n" }, body_type = "static" })"""
RAMMING = """local ticks = 0
return { on_fixed_update = function()
  ticks = ticks + 1
  if not sdk.net.info().is_host then
    if ticks == 1 then sdk.player.teleport({ position = { 20, 0, 0 } }) end
    return
  end
  if ticks == 1 then
    sdk.physics.spawn("car", { shape = { type = "box", half_extents = { 0.9, 0.5, 2 } },
      body_type = "dynamic", mass = 1200, friction = 0, linear_damping = 0,
      position = { 20, 0.5, -6 } })
    sdk.physics.set_linvel("car", { 0, 0, 15 })
    return
  end
  for _, list in ipairs({ sdk.physics.contacts(), sdk.physics.touching() }) do
    for _, pair in ipairs(list) do assert(pair.a and pair.b, "a skater is listed") end
  end
  sdk.log(tostring(sdk.physics.read("car").linvel[3]))
end }"""


def errors_of(game):
    return [error.message for error in game.journal.errors]


@pytest.mark.parametrize("call", [ROCK, 'sdk.assets.objects("m.glb")'], ids=["collider", "objects"])
@pytest.mark.parametrize(
    ("files", "loads"),
    [({"map.png": image_bytes()}, True), ({"map.png": b"\x89PNG no"}, False), ({}, False)],
    ids=["good", "unreadable", "missing"],
)
def test_reading_a_model_decodes_its_images(tmp_path, call, files, loads):
    model = GltfFile()
    model.texture(uri="map.png")
    model.node(name="n", mesh=model.mesh(TETRAHEDRON))
    model.json["accessors"][0] |= {"min": [0, 0, 0], "max": [1, 1, 1]}
    lua = f"return {{ on_fixed_update = function() {call} end }}"

    game = play(tmp_path, lua, files={"m.glb": model.glb(), **files})
    game.run(1)

    assert (not errors_of(game)) == loads
    assert check_mod(tmp_path / "demo").ok() == loads


def test_a_mesh_buffer_cannot_have_both_a_capture_and_a_texture(tmp_path):
    lua = """return { on_update = function()
      sdk.camera.capture("eye", { position = { 0, 3, 0 }, look_at = { 0, 0, 5 } })
      sdk.graphics.mesh_buffer("panel", { capture = "eye", texture = "dot.png" })
    end }"""
    game = play(tmp_path, lua, files={"dot.png": image_bytes()})
    game.run(1)

    assert [error.line for error in game.journal.errors] == [3]
    assert not check_mod(tmp_path / "demo").ok()


def test_another_players_skater_yields_to_a_car_and_is_in_no_list(tmp_path):
    session = start_session([write_mod(tmp_path, RAMMING)], peers=2)
    session.run(30)

    speeds = [float(text) for text in logged(session.host)]
    assert errors_of(session.host) == []
    assert 3 < speeds[-1] < 14.5
    assert all(after > 0.8 * before for before, after in pairwise(speeds))


def test_a_joint_has_96_solver_words(tmp_path):
    lua = """return { on_fixed_update = function()
      local load = sdk.rig.joints()[1].load
      if load then sdk.log(tostring(#load.solver_words)) end
    end }"""
    game = play(tmp_path, lua)
    game.run(3)

    assert logged(game)[-1] == "96"


@pytest.mark.parametrize(("key", "is_little"), [("F2", False), ("F3", True)])
def test_little_happened_is_not_said_after_a_key_that_the_mod_answered(
    cli, tmp_path, key, is_little
):
    lua = """return { on_update = function()
      if sdk.input.down("F2") then sdk.player.teleport({ position = { 9, 0, 9 } }) end
    end }"""

    out = cli("sim", write_mod(tmp_path, lua), "--ticks", 9, "--press", f"{key}@5").out

    assert ("Little happened" in out) == is_little


def test_the_rider_stand_in_has_a_clip_for_each_trick(tmp_path):
    files = kart_files()
    animations = {"file": "poses.json", "drive": "sit", "tricks": ["wave"]}
    files["vehicle.json"] = json.dumps(files["vehicle.json"] | {"animations": animations})
    files["skatemod.toml"] = '[stand_ins]\n"poses.json" = "rider"'
    lua = """return { on_load = function()
      sdk.vehicle.spawn("k", "vehicle.json", { 0, 1, 3 }, 0)
    end }"""

    session = open_session(
        [write_mod(tmp_path, lua, api=1, files=files)], "api1-bikes", GameOptions()
    )
    session.start()

    assert errors_of(session.host) == []
    assert list(session.host.describe("demo")["vehicles"]) == ["k"]


def test_random_numbers_between_fractions_are_an_error():
    assert reported("local x = math.random(0.5, 2)") == ["error float-for-integer: 0.5"]
    assert reported("local x = math.random(1, 2.0)") == []


@pytest.mark.parametrize(
    ("call", "warns"),
    [('sdk.ui.text("a", "")', False), ('sdk.physics.remove("a")', False), ('sdk.log("a")', True)],
)
def test_check_and_sim_agree_on_what_on_unload_may_queue(tmp_path, call, warns):
    lua = f"return {{ on_unload = function() {call} end }}"
    game = play(tmp_path, lua)
    game.try_unloading()

    assert warning_codes(game) == ["command-in-unload"] * warns
    assert reported(lua)[0].startswith("warning" if warns else "note")
