"""Loading, failing, reloading and changing map, in both APIs."""

import pytest

from skatemod.base.errors import SkatemodError
from support.mods import write_mod
from support.sim import logged, play, play_mods, warning_codes

both_apis = pytest.mark.parametrize("api", [1, 2])


@both_apis
@pytest.mark.parametrize(
    ("lua", "text", "line"),
    [
        ("local x = 1\n", "must return a table", 1),
        ("\nreturn { on_updte = function() end }", "Unknown callback or non-function: on_updte", 2),
        ("local M = {}\nfunction M.help() end\nreturn M", "non-function: help", 2),
        ("return {\non_update = 5 }", "non-function: on_update", 2),
        ("\n\nlocal x = = 1", "unexpected symbol", 3),
        ("#!/usr/bin/lua\nreturn {}", "unexpected symbol", 1),
        ("\nerror('no')", "no", 2),
        ("\nerror({})", "a table value", 2),
    ],
)
def test_a_bad_entry_file_fails_the_load(tmp_path, api, lua, text, line):
    game = play(tmp_path, lua, api=api)

    (error,) = game.journal.errors
    assert text in error.message
    assert (error.file, error.line, error.callback) == ("main.lua", line, "load")
    assert game.running == []


@both_apis
def test_a_bare_table_is_an_entry_file(tmp_path, api):
    assert logged(play(tmp_path, "{ on_load = function() sdk.log('hi') end }", api=api)) == ["hi"]


@pytest.mark.parametrize(("api", "running"), [(1, []), (2, ["demo"])])
def test_only_api_2_has_on_ui_update(tmp_path, api, running):
    assert play(tmp_path, "return { on_ui_update = function() end }", api=api).running == running


@both_apis
def test_an_error_gives_its_place_and_drops_the_callbacks_commands(tmp_path, api):
    lua = """local ticks = 0
    local function show(n)
      return string.format("%d", n)
    end
    return { on_fixed_update = function()
      ticks = ticks + 1
      sdk.log("tick " .. ticks)
      sdk.ui.text("hud", show(ticks < 3 and ticks or 0.5))
    end }"""
    game = play(tmp_path, lua, api=api)
    game.run(5)

    (error,) = game.journal.errors
    assert (error.tick, error.callback, error.line) == (3, "on_fixed_update", 3)
    assert error.message.startswith("bad argument #2 to 'format'")
    assert error.callers == [("main.lua", 8)]
    assert (logged(game), error.lost_log) == (["tick 1", "tick 2"], ["tick 3"])
    assert (game.running, game.describe("demo")["text"]) == ([], {})


@both_apis
def test_on_unload_runs_after_a_fault_and_its_commands_are_dropped(tmp_path, api):
    lua = """local log = sdk.log
    return { on_update = function() log(5) end,
      on_unload = function() log("bye") end }"""
    game = play(tmp_path, lua, api=api)
    game.run(2)

    assert logged(game) == []
    assert [(w.code, w.line) for w in game.journal.warnings] == [("command-in-unload", 3)]


@both_apis
def test_other_mods_carry_on_and_run_in_id_order(tmp_path, api):
    body = """local id = sdk.mod_id
    return { on_fixed_update = function() sdk.log(id) assert(id ~= "b") end }"""
    game = play_mods([write_mod(tmp_path / id, body, api=api, id=id) for id in ("c", "b", "a")])
    game.run(2)

    assert logged(game) == ["a", "c", "a", "c"]


@both_apis
def test_callbacks_are_looked_up_on_every_call(tmp_path, api):
    lua = """local M = {}
    function M.on_fixed_update()
      M.on_fixed_update, M.on_update = nil, function() sdk.log("late") end
    end
    return M"""
    game = play(tmp_path, lua, api=api)
    game.run(2)

    assert logged(game) == ["late", "late"]


RELOADED = """local n = 0
return { on_load = function() sdk.ui.text("hud", "hello") end,
  on_update = function() n = n + 1 sdk.log(n .. " " .. tostring(sdk.time.elapsed > 0)) end }"""


@pytest.mark.parametrize(("api", "text"), [(1, {"hud": "hello"}), (2, {})])
def test_a_reload_resets_lua_and_api_2_drops_on_loads_commands(tmp_path, api, text):
    game = play(tmp_path, RELOADED, api=api)
    game.run(2)
    game.reload()
    game.step()

    assert logged(game) == ["1 false", "2 true", "1 false"]
    assert game.describe("demo")["text"] == text
    assert warning_codes(game) == ([] if api == 1 else ["load-work-lost-on-reload"])


@pytest.mark.parametrize(("redraw", "codes"), [("nil", ["load-work-lost-on-reload"]), ("draw", [])])
def test_work_done_only_on_load_is_warned_of_without_a_reload(tmp_path, redraw, codes):
    lua = f"""local function draw() sdk.ui.text("hud", "x") end
    return {{ on_load = draw, on_update = {redraw} }}"""
    game = play(tmp_path, lua)
    game.run(2)
    game.settle()

    assert warning_codes(game) == codes


@both_apis
def test_a_map_change_keeps_lua_and_timers_but_wipes_text(tmp_path, api):
    lua = """local state = "kept"
    return {
      on_load = function()
        sdk.ui.text("hud", "x")
        sdk.time.after("t", 0.06, function() sdk.log("timer") end)
      end,
      on_event = function(e)
        if e.map then sdk.log(state .. " " .. e.map.name .. e.map.generation) end
      end }"""
    game = play(tmp_path, lua, api=api)
    game.run(2)
    game.change_map("raised")
    game.run(3)

    assert logged(game) == ["kept raised2", "timer"]
    assert game.describe("demo")["text"] == {}


SETTINGS = {
    "b": {"type": "boolean", "label": "", "description": "", "default": True},
    "a": {"type": "choice", "label": "", "description": "", "default": "x", "choices": ["x", "y"]},
}
SHOW_SETTING = """return { on_settings = function(change)
  sdk.log(change.key .. "=" .. tostring(change.value) .. "=" .. tostring(sdk.settings[change.key]))
end }"""


@both_apis
def test_settings_call_back_even_when_unchanged_and_reset_in_key_order(tmp_path, api):
    game = play(tmp_path, SHOW_SETTING, api=api, manifest={"settings": SETTINGS})
    game.set("b", "false")
    game.set("demo/a", "x")
    game.reset_settings()
    game.step()

    assert logged(game) == ["b=false=false", "a=x=x", "a=x=x", "b=true=true"]


@pytest.mark.parametrize(
    ("key", "value", "text"), [("a", "z", "'x', 'y'"), ("b", 1, "true or false"), ("c", 1, "a")]
)
def test_an_invalid_setting_is_refused_without_a_callback(tmp_path, key, value, text):
    game = play(tmp_path, SHOW_SETTING, manifest={"settings": SETTINGS})

    with pytest.raises(SkatemodError, match=text):
        game.set(key, value)

    game.step()
    assert logged(game) == []


@pytest.mark.parametrize(
    ("second", "text"),
    [({"id": "demo"}, "shares the id"), ({"id": "b", "api": 1}, "no game build")],
)
def test_mods_that_cannot_share_a_game_are_refused(tmp_path, second, text):
    mods = [write_mod(tmp_path / "a"), write_mod(tmp_path / "b", **second)]

    with pytest.raises(SkatemodError, match=text):
        play_mods(mods)


@both_apis
def test_the_first_failure_is_the_error_even_if_on_unload_fails_too(tmp_path, api):
    lua = """return { on_update = function() error("first") end,
      on_unload = function() error("second") end }"""
    game = play(tmp_path, lua, api=api)
    game.run(1)

    assert [error.message for error in game.journal.errors] == ["first"]
    assert [(w.code, w.line) for w in game.journal.warnings] == [("unload-fails", 2)]


def test_an_on_unload_that_fails_in_a_reload_is_an_error(tmp_path):
    game = play(tmp_path, "return { on_unload = function() error('no') end }")
    game.reload()

    assert [error.callback for error in game.journal.errors] == ["on_unload"]
    assert game.running == ["demo"]


def test_a_callback_has_to_stay_a_function(tmp_path):
    lua = """local M = {}
    function M.on_load() M.on_update = setmetatable({}, { __call = function() end }) end
    return M"""
    game = play(tmp_path, lua)
    game.run(1)

    assert game.journal.errors[0].message == "on_update is no longer a function"


def test_addresses_in_a_text_do_not_reach_the_digest_but_idle_ticks_do(tmp_path):
    lua = "sdk.log(('%s %p'):format({}, {})) return {}"
    games = [play(tmp_path, lua) for _ in range(3)]
    games[2].step()

    first, second, later = (game.journal.digest for game in games)

    assert logged(games[0]) != logged(games[1])
    assert first == second != later


def test_on_unload_gets_one_warning_at_the_command_that_does_more_than_tidy_up(tmp_path):
    lua = """return { on_unload = function()
      sdk.physics.remove("a") sdk.ui.text("a", "")
      sdk.player.teleport({position = {0, 0, 0}})
    end }"""
    game = play(tmp_path, lua)
    game.disable()

    (warning,) = game.journal.warnings
    assert warning.line == 3
    assert "(physics_remove, overlay, player_teleport)" in warning.message
