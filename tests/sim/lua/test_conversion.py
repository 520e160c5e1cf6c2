"""Values on their way between a mod and the host."""

import pytest

from skatemod.sim.mods.snapshots import Snapshots
from support.sim import logged, play

SETTINGS = {
    name: {"type": "number", "label": "", "description": "", "default": value}
    | {"min": 0, "max": 100, "step": 1}
    for name, value in (("whole", 25), ("real", 25.0))
}


def error_of(folder, statement, api=2, **options):
    errors = play(folder, f"{statement}\nreturn {{}}", api=api, **options).journal.errors
    return errors[0] if errors else None


@pytest.mark.parametrize("api", [1, 2])
@pytest.mark.parametrize(
    "statement",
    [
        "sdk.log(5)",
        "sdk.log()",
        "sdk.log('\\xff')",
        "sdk.log(sdk.log)",
        "sdk.ui.text('Big', 'x')",
        "local t = {} t.t = t sdk.net.publish('a', t)",
        "sdk.net.publish('a', {[{}] = 1})",
        "local t = {} for _ = 1, 5000 do t = {t} end sdk.net.publish('a', t)",
        "local t = {1} for _ = 1, 60 do t = {t, t} end sdk.net.publish('a', t)",
        "sdk.input.action(63)",
        "sdk.input.action(64.5)",
    ],
)
def test_bad_arguments_raise_at_the_call(tmp_path, api, statement):
    assert error_of(tmp_path, statement, api).line == 1


@pytest.mark.parametrize("api", [1, 2])
@pytest.mark.parametrize(
    "statement",
    [
        "sdk.log('é ✓', 'surplus', sdk.log)",
        "sdk.input.action(64.0)",
        "sdk.input.down('NoSuchKey')",
        "sdk.input.down(nil)",
        "local row = {1} sdk.net.publish('a', {row, row})",
        "sdk.net.publish('a', {1, 2, ignored = sdk.log})",
    ],
)
def test_good_arguments_pass(tmp_path, api, statement):
    assert error_of(tmp_path, statement, api) is None


def test_an_error_names_the_field(tmp_path):
    error = error_of(tmp_path, "sdk.vehicle.control('kart', {throttle = 2})", api=1)

    assert "throttle" in error.field


def test_arguments_are_copied_at_the_call(tmp_path):
    lua = "local p = {1, 2, 3} sdk.scene.cube('c', p, {1,1,1}, {1,1,1}) p[1] = 9 return {}"

    assert play(tmp_path, lua, api=1).describe("demo")["cubes"]["c"]["position"] == [1, 2, 3]


@pytest.mark.parametrize("api", [1, 2])
def test_on_load_gets_a_truthy_null(tmp_path, api):
    lua = "return { on_load = function(x) sdk.log(type(x) .. ' ' .. tostring(not x)) end }"

    assert logged(play(tmp_path, lua, api=api)) == ["userdata false"]


@pytest.mark.parametrize("api", [1, 2])
def test_a_setting_keeps_its_json_form_until_edited(tmp_path, api):
    lua = """local before = sdk.settings
    local function show()
      sdk.log(before.whole .. " " .. sdk.settings.whole .. " " .. sdk.settings.real)
    end
    return { on_load = show, on_settings = show }"""
    game = play(tmp_path, lua, api=api, manifest={"settings": SETTINGS})
    game.set("whole", 4)
    game.step()

    assert logged(game) == ["25 25 25.0", "25 4.0 25.0"]


@pytest.mark.parametrize(("api", "protected"), [(1, True), (2, False)])
def test_only_api_1_protects_the_snapshots_lists(tmp_path, api, protected):
    error = error_of(tmp_path, "setmetatable(sdk.player.read().position, {})", api)

    assert (error is not None) == protected


@pytest.mark.parametrize("api", [1, 2])
def test_each_callback_gets_a_new_snapshot_and_old_ones_keep_their_values(tmp_path, api):
    lua = """local first
    return { on_fixed_update = function()
      if not first then first = sdk.snapshot sdk.snapshot.map.name = "scribble" return end
      assert(first ~= sdk.snapshot and sdk.player.read() == sdk.snapshot.player)
      sdk.log(sdk.snapshot.map.name .. " " .. tostring(first.keys.KeyQ))
    end }"""
    game = play(tmp_path, lua, api=api)
    game.input.hold("KeyQ")
    game.step()
    game.input.release("KeyQ")
    game.step()

    assert logged(game) == ["flat true"]


@pytest.mark.parametrize(("api", "expected"), [(1, "true true true"), (2, "false false true")])
def test_api_2_converts_snapshot_roots_on_first_use(tmp_path, api, expected):
    lua = """return { on_fixed_update = function()
      local s, listed = sdk.snapshot, false
      local raw, any = rawget(s, "map") ~= nil, next(s) ~= nil
      for root in pairs(s) do listed = listed or root == "player" end
      sdk.log(("%s %s %s"):format(raw, any, listed))
    end }"""
    game = play(tmp_path, lua, api=api)
    game.step()

    assert logged(game) == [expected]


def test_the_top_level_of_api_2_has_a_plain_snapshot(tmp_path):
    lua = """local snapshot = sdk.snapshot
    assert(getmetatable(snapshot) == nil and rawget(snapshot, "map") and next(snapshot))
    local parts = #sdk.rig.parts()
    return { on_update = function() sdk.log("" .. parts) end }"""
    game = play(tmp_path, lua)
    game.run(1)
    game.reload()
    game.run(1)

    assert (game.journal.errors, logged(game)) == ([], ["0", "26"])


@pytest.mark.parametrize(("api", "kind"), [(1, "nil"), (2, "table")])
def test_only_api_2_has_the_raw_pad(tmp_path, api, kind):
    lua = "return { on_update = function() sdk.log(type(sdk.snapshot.pad)) end }"
    game = play(tmp_path, lua, api=api)
    game.run(1)

    assert logged(game) == [kind]


@pytest.mark.parametrize("api", [1, 2])
def test_a_field_that_has_long_been_the_same_is_still_fresh_and_current(tmp_path, monkeypatch, api):
    lua = """local tick, kept = 0, nil
    return { on_fixed_update = function()
      tick = tick + 1
      if tick == 40 then kept = sdk.snapshot return end
      local keys = sdk.snapshot.keys
      if keys.F1 or keys.mine then sdk.log(tick .. " " .. tostring(keys.mine)) end
      keys.mine = true
      if tick == 90 then sdk.log("kept " .. tostring(kept.keys.F1)) end
    end }"""
    asked, field = [], Snapshots.field
    monkeypatch.setattr(Snapshots, "field", lambda *given: asked.append(given) or field(*given))
    game = play(tmp_path, lua, api=api)

    game.run(50)
    game.input.hold("F1")
    game.run(40)
    game.input.release("F1")
    game.run(5)

    assert logged(game) == [*(f"{tick} nil" for tick in range(51, 91)), "kept nil"]
    assert len(asked) == 16 + 16 + 1 + 5  # until each value is watched, and for the kept snapshot
