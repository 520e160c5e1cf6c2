"""Finding, running and reporting tests."""

import re
import subprocess
import sys

import pytest

from skatemod.base.errors import SkatemodError
from skatemod.testing.game import history
from skatemod.testing.game.history import History
from support.lua_tests import COUNTER, assert_passes, mod_with_tests, outcomes
from support.mods import write_mod
from support.packages import zip_of

HANGS = 'string.find(("a"):rep(40), ("a*"):rep(40) .. "b")'


def test_each_test_has_a_fresh_game_and_fresh_locals(tmp_path):
    tests = """
local runs, trail = 0, ""
local twice = require("helpers.twice")
describe("outer", function()
  before_each(function() trail = trail .. "a" end)
  after_each(function(game) print(trail, game:text("count")) end)
  describe("inner", function()
    before_each(function(game) trail = trail .. "b" end)
    for name in pairs({ z = 1, y = 1, x = 1 }) do
      it(name, function(game)
        runs = runs + 1
        twice(game)
        assert.equal(1, runs)
      end)
    end
  end)
  pending("later")
end)"""
    helper = 'return function(game) game:press("F5") game:press("F5") end'
    mod = mod_with_tests(tmp_path, tests, files={"tests/helpers/twice.lua": helper})

    result = assert_passes(mod)

    assert [(t.name, t.skipped, t.output) for t in result.tests] == [
        *((f"outer inner {name}", False, ("ab\t2",)) for name in "xyz"),
        ("outer later", True, ()),
    ]


def test_a_file_written_for_busted_runs_its_hooks_in_busteds_order(tmp_path):
    tests = """
require("busted.runner")()
local assert = require("luassert")
local function says(word) return function() print(word) end end
insulate("outer", function()
  before_each(says("before"))
  lazy_teardown(says("teardown"))
  after_each(says("after"))
  context("inner", function()
    setup(says("setup"))
    spec("passes", function()
      finally(says("finally"))
      assert.has_match("(a)", "(a)", nil, true)
      assert.matches("^1", 12)
      assert.has.match_error(function() error("x12") end, "x%d+")
      assert.is.unique({ 1, 2 })
    end)
  end)
end)"""

    (test,) = assert_passes(mod_with_tests(tmp_path, tests)).tests

    assert test.output == ("setup", "before", "finally", "after", "teardown")


def test_files_named_for_other_runners_are_reported_as_not_run(cli, tmp_path):
    names = ("kart_spec", "test_kart", "kart.test", "test_helpers", "contest")
    mod = mod_with_tests(tmp_path, {"a": ""}, files={f"tests/{name}.lua": "" for name in names})

    assert re.findall(r"tests/(\S+)\.lua was not run", cli("test", mod).out) == sorted(names[:3])


def test_a_stopped_mod_gives_both_lines_the_tick_and_the_log(cli, tmp_path):
    mod = mod_with_tests(tmp_path, {"stops": 'game:press("F5")\ngame:run(5)\ngame:press("F6")'})

    outcome = cli("test", mod, "--format", "json")

    (test,) = outcome.json["tests"]
    assert (outcome.code, outcome.json["ok"]) == (1, False)
    assert (test["file"], test["name"], test["ok"]) == ("tests/main_test.lua", "stops", False)
    assert test["message"].split("\n") == [
        "the mod demo stopped: boom",
        "at main.lua:3 (in on_fixed_update, tick 7)",
        "called from main.lua:14",
        'local reason = "boom"',
        'test tests/main_test.lua:4, tick 7: game:press("F6")',
        "log, tick 1: press 1",
    ]


FAILURES = {
    "assert(1 > 2)": "assertion failed!\ntest tests/main_test.lua",
    "assert.equal(1, '1', 'why')": 'why\nexpected: 1\nactual:   "1"',
    "assert.near(1, 1.25, 0.2)": "expected: 1 ± 0.2\nactual:   1.25",
    "assert.near(1, 0/0, 9)": "expected: 1 ± 9",
    "assert.near({ 1, 2 }, { 1, 3 }, 0.5)": "actual:   {1, 3}\nthey differ at [2]",
    "assert.near(1, 1)": "the tolerance has to be a number",
    "assert.are.same({ a = {} }, { a = {}, b = 1 })": 'they differ at ["b"]',
    "assert.is_not.same({ 1 }, { 1 })": "expected: not {1}",
    "assert.above(3, 3)": "expected: more than 3",
    "assert.below(3, nil)": "actual:   nil",
    "assert.matches('x', { 'a', 'b' })": 'expected: text that matches "x"',
    "assert.is_true(1)": "expected: true",
    "assert.is_not_nil(nil)": "expected: not nil",
    "assert.truthy()": "actual:   nil",
    "assert.has_error(function() end)": "expected: an error",
    "assert.has_no.errors(function() error('x') end)": "expected: not an error",
    "assert.is_grand(1)": "there is no assert.is_grand",
    "assert.is(true)": "attempt to call",
    "error({ code = 1 })": "{code = 1}",
    "assert.equal(game:text('none'))": "takes 2 values, and was given 1",
    "assert.matches('a-b', 'b', 1, true, 'why')": 'why\nexpected: text that matches "a-b"',
    "assert.matches('a', 'ab', 2)": 'actual:   "ab"',
    "assert.matches('x', 'a', 'why')": "why\nexpected",
    "assert.message('why').is_not.equal(1, 1)": "why\nexpected: not 1",
    "assert.error_matches(function() error('x', 0) end, '%d')": 'actual:   "x"',
    "assert.error_matches(function() end, '')": "expected: an error that matches",
    "assert.has_error(function() error({ 1 }) end, { 2 })": "they differ at [1]",
    "assert.is_unique({ 1, 2, 1 })": "expected: no value twice",
    "finally(function() error('late') end)": "late",
    "sdk.log('x')": "help: only the mod has `sdk`",
    "spy.new(print)": "game:commands() lists",
    "game:wait_until(function() return game:body('x').position end)": "attempt to index a nil",
    "pcall(function() game:press('F6') end)": "stopped: boom",
    "game:hold('F6') game:change_map('raised')": "stopped: boom",
    "it('inner', function() end)": "cannot be used inside a test",
    "local s = 'x' while true do s = s .. s end": "memory",
    "local function f() return 1 + f() end f()": "stack overflow",
    "require('io')": "there is no module 'io'",
}


@pytest.fixture(scope="module")
def failed(tmp_path_factory):
    tests = {f"case {n}": body for n, body in enumerate(FAILURES)}
    return outcomes(mod_with_tests(tmp_path_factory.mktemp("failures"), tests))


@pytest.mark.parametrize(("number", "body"), list(enumerate(FAILURES)))
def test_a_failure_says_what_was_expected(failed, number, body):
    test = failed[f"case {number}"]

    assert not test.ok
    assert FAILURES[body] in test.message
    assert test.line == 3 * number + (1 if "memory" in test.message else 2)


def test_tests_have_no_files_processes_or_python(tmp_path):
    body = """
        assert.same({}, { io, package, dofile, loadfile, python, os.execute, os.remove, os.rename,
          os.exit, os.getenv, os.tmpname, debug.getregistry, debug.getupvalue, debug.sethook })
        assert.is_nil(load(string.dump(function() end)))
        assert.equal(3, load("return 1 + 2")())
        assert.equal(4, coroutine.wrap(function() game:run(4) return game:tick() end)())
        assert.is_string(select(2, pcall(game.press, game, {})))
        assert.is_number(os.time())"""

    assert_passes(mod_with_tests(tmp_path, {"closed": body}))


def test_stuck_tests_fail_and_the_rest_still_run(tmp_path):
    tests = {
        "loops": "while true do pcall(function() while true do end end) end",
        "never ends": "while true do game:run(1) end",
        "matches": HANGS,
        "passes": "game:run(1)",
    }

    results = outcomes(mod_with_tests(tmp_path, tests), timeout=0.7, jobs=2)

    assert [test.ok for test in results.values()] == [False, False, False, True]
    verdicts = [
        test.message.partition(":")[0].removeprefix("the test is ") for test in results.values()
    ]
    assert verdicts == ["stuck", "too slow", "stuck", ""]
    assert [test.line for test in results.values()] == [2, 5, 7, 10]


def test_a_hung_mod_fails_only_its_test(tmp_path):
    lua = COUNTER.replace("error(reason)", HANGS)
    tests = {"hangs": 'game:run(3)\ngame:press("F6")', "passes": "game:run(1)"}

    results = outcomes(mod_with_tests(tmp_path, tests, lua))

    assert results["passes"].ok
    assert "Lua did not return" in results["hangs"].message
    assert (results["hangs"].line, results["hangs"].tick) == (3, 4)


@pytest.mark.parametrize(
    ("lua", "manifest", "cause"),
    [("return {", {}, "main.lua:1"), ("return {}", {"colour": "red"}, "mod.json")],
)
def test_a_mod_that_does_not_load_fails_even_an_empty_test(tmp_path, lua, manifest, cause):
    test = outcomes(mod_with_tests(tmp_path, {"empty": ""}, lua, **manifest))["empty"]

    assert not test.ok
    assert cause in test.message


def test_a_broken_file_fails_whatever_the_filter(tmp_path):
    broken = {"tests/deep/broken_test.lua": "\nit('x', function(\n"}

    results = outcomes(mod_with_tests(tmp_path, {"a": "", "b": ""}, files=broken), keyword="MAIN")

    assert {name: (t.ok, t.line) for name, t in results.items()} == {
        "(loading the file)": (False, 3),
        "a": (True, 1),
        "b": (True, 4),
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_test_file_may_be_saved_in_any_way(tmp_path, encoding):
    text = 'it("café", function()\r\n  error("é")\r\nend)\r\n'.encode(encoding)

    test = outcomes(mod_with_tests(tmp_path, text))["café"]

    assert test.message == 'é\ntest tests/main_test.lua:2, tick 0: error("é")'


@pytest.mark.parametrize(
    ("files", "flags", "cure"),
    [
        ({}, [], "write tests/main_test.lua"),
        ({"tests/test_main.lua": ""}, [], "ends in _test.lua"),
        ({"tests/a_test.lua": "describe('x', function() end)"}, [], "declare one"),
        ({"tests/a_test.lua": "it('one', function() end)"}, ["-k", "two"], "no test matches"),
        ({"tests/a_test.lua": "it('one', function() end)"}, ["--shard", "2/2"], "has no tests"),
        ({}, ["--shard", "0/2"], "write I/N"),
        ({}, ["--jobs", "0"], "use 1 to"),
        ({}, ["--timeout", "nan"], "seconds above 0"),
        ({}, ["--watch"], "leave out --format json"),
    ],
)
def test_running_nothing_is_no_pass(cli, tmp_path, files, flags, cure):
    outcome = cli("test", write_mod(tmp_path, files=files), "--format", "json", *flags)

    assert (outcome.code, outcome.json["ok"]) == (2, False)
    assert cure in outcome.json["error"]


def test_only_pending_tests_are_no_pass(cli, tmp_path):
    assert cli("test", mod_with_tests(tmp_path, "pending('some day')")).code == 1


def test_a_zip_has_no_tests(cli, tmp_path):
    outcome = cli("test", zip_of(write_mod(tmp_path / "mod")))

    assert outcome.code == 2
    assert "name the mod's folder" in outcome.err


def test_shards_together_run_each_test_once(tmp_path):
    mod = mod_with_tests(tmp_path, {f"t{n}": "game:run(1)" for n in range(7)})

    shards = [list(outcomes(mod, shard=f"{n}/3")) for n in (1, 2, 3)]

    assert sorted(name for shard in shards for name in shard) == [f"t{n}" for n in range(7)]
    assert [len(shard) for shard in shards] == [3, 2, 2]


def test_jobs_change_nothing_in_the_output(cli, tmp_path):
    tests = {f"t{n}": f"game:run({200 - 40 * n}) assert({n} ~= 3)" for n in range(5)}
    mods = [mod_with_tests(tmp_path / name, tests) for name in "ab"]

    one, two = (cli("test", *mods, "--jobs", jobs, "--min-coverage", 0) for jobs in (1, 2))

    assert one == two
    assert "FAILED: 8 of 10 tests passed, 2 failed" in one.out


def test_watch_runs_again_after_a_save_but_not_after_its_own_output(tmp_path):
    mod = mod_with_tests(tmp_path, {"first": ""})
    command = [sys.executable, "-u", "-c", "from skatemod.cli.main import main; main()"]
    flags = ["test", "--watch", "--coverage", "--junit", "junit.xml"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with subprocess.Popen([*command, *flags], cwd=mod, **pipes) as process:

        def one_round():
            rows = []
            while (row := process.stdout.readline()) and not row.startswith("Watching"):
                rows.append(row)
            return "".join(rows)

        try:
            first = one_round()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(1)
            mod_with_tests(mod, {"second": "assert(false)"})
            second = one_round()
        finally:
            process.kill()

    assert "ok   first" in first
    assert "FAIL second" in second


def test_history_that_is_too_long_refuses_to_answer(monkeypatch):
    monkeypatch.setattr(history, "MAX_ENTRIES", 2)
    past = History()
    for kind in "abc":
        past.add("commands", {"kind": kind})

    with pytest.raises(SkatemodError, match="clear_history"):
        past.read("commands", kind="a")


def test_polling_the_history_looks_at_each_entry_once():
    past, looked_at = History(), []
    for tick in range(50):
        past.add("commands", lambda tick=tick: looked_at.append(tick) or {"kind": "ab"[tick % 2]})
        found = past.read("commands", kind="a")

    assert (looked_at, len(found)) == (list(range(50)), 25)


def test_polling_a_long_list_converts_each_entry_once(tmp_path):
    lua = "local n = 0 return { on_fixed_update = function() n = n + 1 sdk.log('n' .. n) end }"
    polls = """
        game:run(100)
        for _ = 1, 8 do
          local own = game:commands("log")[1]
          assert.equal("log", own.kind)
          own.kind = "mine"
          game:log()
        end
        local before = game:commands("log")
        local first = table.remove(before, 1)
        game:run(1)
        local after = game:commands("log")
        assert.same({ 99, 101, "n101" }, { #before, #after, after[101].fields.text })
        assert.equal(first, after[1])
        assert.equal("log", first.kind)
        assert.equal("n101", game:log()[101])
        game:clear_history()
        game:run(70)
        assert.same({ 70, "n102" }, { #game:commands("log"), game:commands("log")[1].fields.text })
        assert.equal("n102", game:log()[1])"""

    assert_passes(mod_with_tests(tmp_path, {"polls": polls}, lua))


def test_a_line_that_calls_itself_back_is_shown_once(tmp_path):
    tests = {"waits": 'game:wait_until(function() return game:body("none").position end, 1)'}

    assert outcomes(mod_with_tests(tmp_path, tests))["waits"].message.count("main_test.lua:2") == 1
