"""Mods of the kinds that people write: injuries, a course in the sky, a car with a door."""

import pytest
from pytest import approx

from skatemod.sim.systems.api2.presentation.menus import Menus
from skatemod.templates.scaffold import create_mod
from skatemod.testing.game.staging import Staging
from support.mods import write_mod
from support.scripted import errors, steps_lua
from support.sim import play, play_mods
from support.skater import body, player, rig, root, run_until, swing

LEFT_HIP, LEFT_SHIN = 17, 17

LEG_LIFTER = f"""
return {{ on_fixed_update = function()
  if sdk.input.down("KeyL") then
    sdk.bodies.impulse({{kind = "skater", index = {LEFT_SHIN}}}, {{0, 3.2, 0}})
  end
end }}
"""

SKY_COURSE = """
local home, hits, touching = nil, 0, false
local function slab(key, kind, at, size, sensor)
  sdk.physics.spawn(key, {body_type = kind, position = at, sensor = sensor,
                          shape = {type = "box", half_extents = size}})
end
return {
  on_load = function()
    sdk.ui.menu("course", {title = "Course", items = {{id = "go", label = "Go"}}})
  end,
  on_event = function()
    home = sdk.player.read().position
    slab("pad", "static", {0, 40, 0}, {4, 0.5, 4})
    slab("block", "kinematic", {0, 41, 3}, {1, 0.5, 0.5})
    slab("water", "static", {7, 38, 0}, {3, 2, 4}, true)
    sdk.player.teleport({position = {0, 41.6, 0}})
  end,
  on_fixed_update = function()
    local block, water = sdk.physics.read("block"), sdk.physics.read("water")
    if not block then return end
    if block.player_overlapping and not touching then hits = hits + 1 end
    touching = block.player_overlapping
    sdk.ui.text("hits", tostring(hits))
    if water.player_overlapping then
      for _, key in ipairs({"pad", "block", "water"}) do sdk.physics.remove(key) end
      sdk.player.teleport({position = home})
    end
  end,
}
"""

SLEDGE = """
local asked, was_down
return { on_fixed_update = function()
  local pressed = sdk.input.down("KeyE") and not was_down
  was_down = sdk.input.down("KeyE")
  asked = asked or sdk.commands.request("spawn", {kind = "physics_spawn", key = "sledge", body = {
    body_type = "dynamic", mass = 300, friction = 0, position = {0, 0.4, 5},
    shape = {type = "box", half_extents = {0.8, 0.4, 2}}}})
  local receipt, sledge = sdk.commands.result("spawn"), sdk.physics.read("sledge")
  if not (receipt and receipt.ok) then return end
  if sdk.player.attached() then
    if sdk.input.down("KeyW") then sdk.physics.force("sledge", {0, 0, 4000}) end
    if pressed then sdk.player.detach({candidates = {{-1.5, -0.4, 0}}}) end
  elseif pressed then
    local p, s = sdk.player.read().position, sledge.position
    if (p[1] - s[1] - 1.5) ^ 2 + (p[3] - s[3]) ^ 2 < 1 then sdk.player.attach("sledge") end
  end
end }
"""


def tap(game, key):
    game.input.hold(key)
    game.step()
    game.input.release(key)
    game.step()


def text(game, mod, key):
    return game.describe(mod)["text"][key]


@pytest.fixture
def injuries(tmp_path):
    create_mod(tmp_path / "injuries", "ragdoll")
    return tmp_path / "injuries"


def widest_hip_swing(game):
    game.input.hold("KeyL")
    widest = 0
    for _ in range(60):
        game.step()
        widest = max(widest, swing(rig(game), LEFT_HIP))
    game.input.release("KeyL")
    return widest


def test_a_6_m_bail_frees_a_joint_until_it_is_healed(tmp_path, injuries):
    game = play_mods([injuries, write_mod(tmp_path / "lifter", LEG_LIFTER)])
    staging = Staging(game)
    staging.place((0, 6, 0))
    staging.bail(recover=False)
    game.run(240)
    limit = rig(game)["joints"][LEFT_HIP]["swing_limit"]
    assert "Left leg is limp" in text(game, "injuries", "injuries")
    assert widest_hip_swing(game) > limit + 0.2

    game.system(Menus).click(None, "injuries", "heal")
    game.run(180)
    assert text(game, "injuries", "injuries") == "No injuries"
    assert widest_hip_swing(game) < limit + 0.05


def test_lying_still_and_jumping_hurt_nothing(injuries):
    game = play_mods([injuries])
    Staging(game).set_on_board(False)
    tap(game, "Space")
    game.run(60)
    Staging(game).bail(recover=False)
    game.run(300)

    assert (game.journal.receipts, errors(game)) == ([], [])


def test_the_injury_mod_leaves_another_mods_joint_alone(tmp_path, injuries):
    owner = steps_lua([f"sdk.rig.configure_joint({LEFT_HIP}, {{}})"])
    game = play_mods([injuries, write_mod(tmp_path / "owner", owner)])
    game.run(2)
    Staging(game).contact("LEFTFOOT", 8, 120)
    game.run(3)
    assert "Left leg was spared: joint override is owned" in text(game, "injuries", "injuries")
    game.system(Menus).click(None, "injuries", "heal")
    game.run(2)

    assert (errors(game), rig(game)["joints"][LEFT_HIP]["override_owner"]) == ([], "demo")


def test_a_course_in_the_sky_is_stood_on_counts_a_touch_once_and_ends_in_its_water(tmp_path):
    game = play(tmp_path, SKY_COURSE)
    staging = Staging(game)
    game.run(2)
    game.system(Menus).click(None, "course", "go")
    game.run(120)
    assert (player(game)["position"], player(game)["mode"]) == ([0, 40.5, 0], "ground")
    staging.follow([(0, 0, 3)])
    game.run(120)
    assert text(game, "demo", "hits") == "1"
    staging.follow([(7, 0, 0)])
    game.run(240)

    assert (player(game)["position"], game.describe("demo")["bodies"]) == ([0, 0, 0], {})


def test_a_car_is_entered_only_at_its_door_and_then_driven_and_left(tmp_path):
    game = play(tmp_path, SLEDGE)
    staging = Staging(game)
    game.run(5)
    tap(game, "KeyE")
    assert root(game, "attach") is None
    staging.follow([(1.5, 0, 1), (1.5, 0, 5)])
    run_until(game, lambda: not staging.busy)
    tap(game, "KeyE")
    game.input.hold("KeyW")
    game.run(60)
    game.input.release("KeyW")
    game.run(120)
    assert player(game)["position"] == approx(body(game, "sledge")["position"])
    tap(game, "KeyE")
    game.run(20)

    x, _, z = body(game, "sledge")["position"]
    assert z > 10
    assert player(game)["position"] == approx([x - 1.5, 0, z], abs=0.1)
