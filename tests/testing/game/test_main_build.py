"""A mod's tests, and `explore`, can use all that `api2-main` adds."""

import pytest

from support.mods import write_mod
from support.scripted import errors, scripted
from support.sim import logged, play

MOD = """
local ready
return {
  on_fixed_update = function()
    local pad, frame = sdk.input.controller(), sdk.snapshot.frame
    sdk.ui.text("pad", pad and pad.prompt_style .. " " .. pad.face_labels[1] or "none")
    sdk.ui.text("slots", tostring(sdk.input.controllers().slots[3] ~= nil))
    sdk.ui.text("read", tostring(sdk.engine.read("input").controllers.active))
    sdk.ui.text("jump", tostring(sdk.input.action("a")))
    sdk.ui.text("frame", ("%d %.1f %d"):format(frame.frames, frame.fps, frame.fixed_steps))
    sdk.ui.text("angle", sdk.camera.angle().active)
    if ready then return end
    ready = true
    sdk.triggers.box("gate", { center = { 10, 1, 0 }, half_extents = { 1, 1, 1 } })
    sdk.menus.item("demo.go", { category = "Learn", modes = { "FreePlay" } })
    sdk.menus.handle("item", "demo.go", { highlight = true, confirm = { title = "Sure?" } })
    sdk.menus.setting("demo.laps", { widget = "selector", screen = 0 })
    sdk.menus.handle("setting", "demo.laps", { value = 1, rule = { kind = "cycle", count = 3 } })
  end,
  on_event = function(e)
    sdk.log(e.name .. " " .. tostring(e.volume_name or e.action or e.value or e.id))
    --FAULT
  end,
}"""
TESTS = """
it("sees controllers", function(game)
  game:run(1)
  assert.equal("none", game:text("pad"))
  game:press("PadA")
  assert.same({ "xbox A", "1.0" }, { game:text("pad"), game:text("jump") })
  game:disconnect_controller()
  game:connect_controller("switch_pro", { slot = 2 })
  assert.same({ "nintendo B", "true" }, { game:text("pad"), game:text("slots") })
  assert.equal("2", game:text("read"))
end)
it("sees frames", function(game)
  game:start({ fps = 30 })
  game:run(21)
  assert.equal("10 30.0 2", game:text("frame"))
  game:wait(6)
  game:set_frame_stats({ fps = 12.5 })
  assert.equal("150 12.5 2", game:text("frame"))
end)
it("sees the angle", function(game)
  game:set_camera_angle("low")
  assert.equal("low", game:text("angle"))
end)
it("returns to the marker", function(game)
  game:session_marker("placed")
  game:place({ 5, 0, 5 })
  game:session_marker("returned")
  assert.same({ "session_marker placed", "session_marker returned" }, game:log())
  assert.near(0, game:player().position[1], 0.01)
end)
it("walks through triggers", function(game)
  game:add_map_trigger("00ff", { 5, 1, 0 }, { 1, 1, 1 }, { name = "plaza" })
  game:move_to({ 10, 0, 0 })
  local events = { "trigger_entered plaza", "trigger_exited plaza", "trigger_entered gate" }
  assert.same(events, game:log())
  assert.same({ "player" }, game:trigger("gate").inside)
end)
it("uses the menus", function(game)
  game:run(1)
  game:highlight_entry("demo.go")
  game:select_entry("demo.go", { confirm = false })
  game:select_entry("demo.go")
  game:set_entry("demo.laps", 2)
  assert.same({ "menu_highlight demo.go", "menu_select demo.go", "menu_value 2" }, game:log())
  game:set_menu_mode("Career")
  assert.equal(false, game:menu_entry("demo.go").visible)
end)
"""


def test_a_test_stages_and_reads_each_family(tmp_path, cli):
    outcome = cli("test", write_mod(tmp_path, MOD, files={"tests/a_test.lua": TESTS}))

    assert (outcome.code, "6 of 6" in outcome.out) == (0, True), outcome.out
    assert cli("check", "--strict", tmp_path).code == 0


def test_on_an_older_build_the_test_is_told_which_it_needs(tmp_path, cli):
    test = 'it("a", function(game) game:connect_controller() end)'
    outcome = cli("test", write_mod(tmp_path, files={"tests/a_test.lua": test}), "--game", "api2")

    assert (outcome.code, 'game = "api2-main"' in outcome.out) == (1, True)


def test_explore_reaches_each_kind_of_event(tmp_path, cli):
    faults = """if e.name == "menu_select" then error("select") end
    if e.value == 2 then error("value") end
    if e.name == "trigger_entered" then error("trigger") end
    if e.name == "session_marker" then error("marker") end"""
    mod = write_mod(tmp_path, MOD.replace("--FAULT", faults))

    found = cli("explore", mod, "--runs", 12, "--format", "json").json["findings"]

    assert {each["message"] for each in found} == {"select", "value", "trigger", "marker"}


def test_the_first_snapshot_has_empty_tables_and_no_menus(tmp_path):
    lua = """local s = sdk.snapshot
    sdk.log(("%s %s %s %s %q %s"):format(s.frame.window_s, s.frame.fps, #s.triggers.volumes,
      sdk.input.controller(), sdk.camera.angle().shot, s.menus))
    return {}"""

    assert logged(play(tmp_path, lua)) == ['5.0 0.0 0 nil "" nil']


@pytest.mark.parametrize(
    ("lua", "error"),
    [
        ('assert(sdk.input.action_ids.b == 81 and sdk.input.action("left_stick_x") == 0)', None),
        ('sdk.input.override_action("dpad_up", 1)', None),
        ('sdk.input.action("jump")', "unknown action key jump"),
        ('sdk.input.override_action("jump")', "unknown action key jump"),
        ("sdk.input.controller(0) sdk.input.controller(3.0)", None),
        *((f"sdk.input.controller({n})", "controller slot must be 0..3") for n in (-1, 4, 0.5)),
    ],
)
def test_action_names_and_controller_slots(tmp_path, lua, error):
    game = scripted(tmp_path, lua)
    game.run(1)

    assert [error in message for message in errors(game)] == ([True] if error else [])
