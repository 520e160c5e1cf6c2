"""Tests that mean what they say: no silent typos, and failures that name their cause."""

import pytest

from skatemod.testing import run_tests
from support.lua_tests import mod_with_tests, outcomes
from support.mods import write_mod

LUA = """local shape, started = { type = "sphere", radius = 1 }, false
return {
  on_fixed_update = function()
    if not started then
      sdk.ui.text("speed", "0")
      sdk.graphics.mesh("cube", { position = { 1, 2, 3 } })
      sdk.physics.spawn("ball", { body_type = "dynamic", shape = shape })
      sdk.ui.canvas("hud", { items = {} })
      started = true
    end
    if sdk.input.down("F5") then
      sdk.ui.text("warning", "!")
      sdk.ui.text("row" .. 1, "")
      sdk.graphics.set_transform("cube", { position = { 4, 5, 6 } })
    end
  end,
}"""
TYPOS = """it("reads", function(game)
  game:run(1)
  assert.falsy(game:player().bailling)
  assert.is_nil(game:body("ball").postion)
  assert.is_nil(game:commands()[1].knd)
  assert.is_nil(game:text("sped"))
  assert.is_nil(game:mesh("cube").colour)
end)"""
SOUND = """it("reads", function(game)
  game:run(1)
  assert.is_nil(game:text("warning") or game:text("row2") or game:mesh("other"))
  assert.is_nil(game:body("ball").dents or game:mesh("cube").body or game:state().bodies.other)
  assert.is_not.same({ other = 1 }, game:canvas("hud"))
  assert.is_nil(game:canvas("hud").items.other)
  assert.same({ 1, 2, 3 }, game:mesh("cube").position)
  game:press("F5")
  assert.same({ 4, 5, 6 }, game:mesh("cube").position)
  print(game:body("ball"))
end)"""


def mod_with(folder, tests, settings=""):
    return write_mod(folder, LUA, files={"tests/a_test.lua": tests, "skatemod.toml": settings})


def test_a_colon_after_assert_checks_the_value_and_not_assert(tmp_path):
    tests = {
        "false": "assert:truthy(false)",
        "nil": "assert:is_not_nil(nil)",
        "chained": "assert.is_not:falsy(false)",
        "message": 'assert:message("why"):equal(1, 2)',
        "right": "assert:equal(1, 1) assert:truthy(1)",
    }

    results = outcomes(mod_with_tests(tmp_path, tests))

    assert [test.ok for test in results.values()] == [False] * 4 + [True]
    assert results["message"].message.startswith("why\nexpected: 1\nactual:   2")


def test_a_name_that_can_only_give_nil_is_a_warning_and_fails_strict(cli, tmp_path):
    mod = mod_with(tmp_path, TYPOS)

    outcome = cli("test", mod, "--strict", "--format", "json")

    found = {w["line"]: (w["code"], w["message"].split()[-1]) for w in outcome.json["warnings"]}
    assert found == {
        3: ("test-unknown-field", "`bailing`?"),
        4: ("test-unknown-field", "`position`?"),
        5: ("test-unknown-field", "`kind`?"),
        6: ("test-unknown-text", "`speed`?"),
        7: ("test-unknown-field", "`color`?"),
    }
    assert (outcome.code, outcome.json["ok"], outcome.json["tests"][0]["ok"]) == (1, False, True)


def test_what_is_only_absent_for_now_is_no_warning(tmp_path):
    result = run_tests(mod_with(tmp_path, SOUND))

    assert (result.tests[0].message, result.warnings) == ("", [])
    assert "position = {" in result.tests[0].output[0]


def test_the_warnings_can_be_silenced(tmp_path):
    mod = mod_with(tmp_path, TYPOS, '[check]\nignore = ["test-unknown-field"]')

    assert [warning["code"] for warning in run_tests(mod).warnings] == ["test-unknown-text"]


@pytest.mark.parametrize(("flags", "code"), [([], 0), (["--strict"], 1)])
def test_sim_fails_on_a_warning_only_if_strict(cli, tmp_path, flags, code):
    mod = mod_with(tmp_path, TYPOS)

    outcome = cli("sim", mod, "--scenario", mod / "tests/a_test.lua", *flags)

    assert (outcome.code, "test-unknown-text" in outcome.out) == (code, True)
    assert outcome.out.splitlines()[-1].startswith("FAILED" if code else "OK")


def test_the_time_limit_comes_from_the_settings(tmp_path):
    mod = mod_with(tmp_path, 'it("a", function(game) game:run(1e9) end)', "[test]\ntimeout = 0.5")

    assert run_tests(mod).tests[0].message.startswith("the test is too slow: after 0.5 s")


def test_a_failed_wait_says_where_each_player_is(tmp_path):
    body = """game:start({ peers = 2 })
        game:peer("2"):place({ 7, 0, -9 })
        game:wait_until(function() return false end, 0.1)"""

    rows = outcomes(mod_with_tests(tmp_path, {"a": body}))["a"].message.splitlines()

    assert rows[1].startswith("player 1 is at (")
    assert rows[2] == "player 2 is at (7, 0, -9)"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"mod.json": '{"id": "a"}'}, "mod.json"), ({"src/main.lua": "return {"}, "src/main.lua")],
)
def test_a_mod_that_cannot_be_built_is_not_reported_as_a_missing_module(tmp_path, changes, cause):
    files = {
        "skatemod.toml": "[build]",
        "src/main.lua": 'require("util") return {}',
        "src/util.lua": "",
        "tests/a_test.lua": 'require("util")',
    }

    (test,) = run_tests(write_mod(tmp_path, files=files | changes)).tests

    assert test.message.startswith("the mod cannot be loaded")
    assert cause in test.message
