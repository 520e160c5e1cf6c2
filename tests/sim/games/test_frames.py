"""Frames, ticks, timers, pause and input."""

import pytest

from skatemod.base.errors import SkatemodError
from support.sim import logged, play

both_apis = pytest.mark.parametrize("api", [1, 2])
TRACE = """local function trace(name) return function() sdk.log(name) end end
return { on_fixed_update = trace("F"), on_update = trace("U"),
  on_ui_update = sdk.api_version == 2 and trace("i") or nil }"""


@pytest.mark.parametrize(
    ("api", "fps", "order"),
    [(1, 60, "FUFU"), (2, 60, "FiUFiU"), (2, 30, "FFiU"), (1, 120, "UFUUFU"), (1, 90, "UFUFU")],
)
def test_order_of_callbacks(tmp_path, api, fps, order):
    game = play(tmp_path, TRACE, api=api, fps=fps)
    game.run(2)

    assert "".join(logged(game)) == order


@pytest.mark.parametrize("state", ["paused", "replay"])
@pytest.mark.parametrize(("api", "order"), [(1, ""), (2, "ii")])
def test_only_the_ui_runs_in_pause_and_replay(tmp_path, state, api, order):
    game = play(tmp_path, TRACE, api=api)
    setattr(game, state, True)
    game.run(2)

    assert "".join(logged(game)) == order
    assert game.mods["demo"].elapsed == 0


@both_apis
@pytest.mark.parametrize(("fps", "frame"), [(60, "0.0166667"), (1, "0.2500000")])
def test_dt(tmp_path, api, fps, frame):
    lua = """local function show(e) sdk.log(("%.7f"):format(e.dt)) end
    return { on_fixed_update = show, on_update = show }"""
    game = play(tmp_path, lua, api=api, fps=fps)
    game.run(60)

    assert set(logged(game)) == {"0.0166666", frame}


@both_apis
def test_elapsed_starts_as_an_integer_and_grows_without_on_update(tmp_path, api):
    lua = """return { on_fixed_update = function()
      sdk.log(math.type(sdk.time.elapsed) .. (" %.3f"):format(sdk.time.elapsed)) end }"""
    game = play(tmp_path, lua, api=api)
    game.run(2)

    assert logged(game) == ["integer 0.000", "float 0.017"]


@both_apis
def test_due_timers_fire_in_key_order_and_new_ones_wait(tmp_path, api):
    lua = """local after = sdk.time.after
    local function say(text) return function() sdk.log(text) end end
    after("z", 0, say("z"))
    after("b", 0.01, function() sdk.log("b") sdk.time.cancel("c") after("a", 0, say("a")) end)
    after("c", 0, say("cancelled"))
    after("y", 0, say("replaced"))
    after("y", 0.04, say("y"))
    sdk.time.cancel("absent")
    return {}"""
    game = play(tmp_path, lua, api=api)
    game.run(5)

    fired = [(entry.tick, entry.text) for entry in game.journal.log]
    assert fired == [(1, "b"), (1, "z"), (2, "a"), (3, "y")]


@both_apis
@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ("after(('K'):rep(64), 86400, f)", None),
        ("after(('K'):rep(65), 0, f)", "invalid timer key"),
        ("after('', 0, f)", "invalid timer key"),
        ("after('k', 86400.5, f)", "invalid timer delay"),
        ("after('k', -0.1, f)", "invalid timer delay"),
        ("after('k', 0 / 0, f)", "invalid timer delay"),
        ("after('k', 0)", "timer callback must be a function"),
        ("for i = 1, 64 do after('k' .. i, 9, f) end after('k1', 9, f)", None),
        ("for i = 1, 65 do after('k' .. i, 9, f) end", "64 timers maximum"),
    ],
)
def test_timer_limits(tmp_path, api, statement, error):
    lua = f"local after, f = sdk.time.after, function() end\n{statement}\nreturn {{}}"

    errors = play(tmp_path, lua, api=api).journal.errors

    assert [(error in e.message, e.line) for e in errors] == ([(True, 2)] if error else [])


@both_apis
@pytest.mark.parametrize(
    ("name", "value", "action", "expected"),
    [
        ("PadLeftX", 0.2, 64, 0),
        ("PadLeftY", -0.6, 65, -0.5),
        ("PadRightX", 1, 67, 1),
        ("PadRT", 0.2, 71, 0.2),
        ("PadUp", 1, 74, 1),
        ("PadY", 1, 79, 1),
        ("PadStart", 1, 79, 0),
    ],
)
def test_the_pad_drives_the_actions(tmp_path, api, name, value, action, expected):
    lua = f"return {{ on_fixed_update = function() sdk.log('' .. sdk.input.action({action})) end }}"
    game = play(tmp_path, lua, api=api)
    game.input.hold(name, value)
    game.step()

    assert float(logged(game)[0]) == pytest.approx(expected, abs=1e-4)


def test_api_2_sees_the_raw_pad(tmp_path):
    lua = """return { on_update = function()
      local pad = sdk.input.pad()
      sdk.log(("%x %.2f %.2f"):format(pad.buttons, pad.left[1], pad.triggers[1]))
    end }"""
    game = play(tmp_path, lua)
    for name, value in (("PadA", 1), ("PadStart", 1), ("PadLeftX", 0.1), ("PadLT", 1)):
        game.input.hold(name, value)
    game.step()

    assert logged(game) == ["1010 0.10 1.00"]


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [("w", 1, "KeyW"), ("padlt", 1, "PadLT"), ("PadLT", -1, "0 to 1"), ("KeyW", 0.5, "down or up")],
)
def test_impossible_input_is_refused(tmp_path, name, value, text):
    with pytest.raises(SkatemodError, match=text):
        play(tmp_path, "return {}").input.hold(name, value)


@pytest.mark.parametrize("api", [1, 2])
def test_a_mod_may_set_its_clock(tmp_path, api):
    lua = """return { on_load = function()
      sdk.time.after("t", 50, function() sdk.log(("%.2f"):format(sdk.time.elapsed)) end)
    end, on_fixed_update = function()
      if sdk.snapshot.tick == 2 then sdk.time.elapsed = 100 end
    end }"""
    game = play(tmp_path, lua, api=api)
    game.run(3)

    assert logged(game) == ["100.02"]


@pytest.mark.parametrize(("key", "ok"), [("nil", False), ("0 / 0", False), ("5", True)])
def test_cancelling_needs_a_key_that_can_index_a_table(tmp_path, key, ok):
    game = play(tmp_path, f"sdk.time.cancel({key}) return {{}}")

    assert bool(game.running) is ok


@pytest.mark.parametrize("fps", [1, 30, 45, 60, 144, 1000])
def test_a_second_has_fps_frames_and_60_ticks(tmp_path, fps):
    game = play(tmp_path, TRACE, api=1, fps=fps)
    game.run(60)

    assert (logged(game).count("U"), logged(game).count("F")) == (fps, 60)
