"""The profiler and expressions, as the commands offer them."""

import json

import pytest

from support.inspection import counting_mod


@pytest.fixture
def mod(tmp_path):
    return counting_mod(tmp_path / "mod")


def write_test(mod, body):
    (mod / "tests").mkdir()
    path = mod / "tests/a_test.lua"
    path.write_text(f'it("looks", function(game)\n{body}\nend)', encoding="utf-8")
    return path


def test_sim_gives_a_profile_traces_and_a_flame_graph(cli, mod, tmp_path):
    flame = tmp_path / "flame.json"
    flags = ["--ticks", 200, "--trace", "ticks // 100", "--flame", flame]

    report = cli("sim", mod, *flags, "--format", "json").json

    assert report["traces"] == {
        "ticks // 100": [{"tick": tick, "value": tick // 100} for tick in (1, 100, 200)]
    }
    functions = report["profile"]["functions"]
    assert list(functions[0]) == ["mod", "file", "line", "name", "calls", "self", "total"]
    assert set(report["profile"]["worst"]) == {"tick", "mod", "callback", "instructions", "lines"}
    graph = json.loads(flame.read_bytes())
    (profile,), frames = graph["profiles"], graph["shared"]["frames"]
    stacks = [[frames[number]["name"] for number in stack] for stack in profile["samples"]]
    assert ["on_fixed_update src/main.lua:6", "counter.add src/counter.lua:4"] in stacks
    assert sum(profile["weights"]) == profile["endValue"] == sum(f["self"] for f in functions)


def test_the_terminal_shows_them_and_the_failing_locals(cli, mod):
    out = cli(
        "sim", mod, "--press", "KeyE@50", "--profile", "--trace", "{ ticks > 9, x = 0.5 }"
    ).out

    assert "   10  {[1] = true, x = 0.5}" in out
    assert "50  counter.add (src/counter.lua:4)" in out
    assert "Worst callback: " in out
    assert "local position = {list = {2, 3}, x = 1}" in out


@pytest.mark.parametrize(
    ("trace", "message"),
    [("ticks = 1", "is not a Lua expression"), ("", "it is empty"), ("x.lua:a", "runs no file")],
)
def test_a_trace_that_can_never_work_is_refused(cli, mod, trace, message):
    outcome = cli("sim", mod, "--trace", trace)

    assert (outcome.code, message in outcome.err) == (2, True)


def test_a_test_evaluates_prints_tables_and_is_profiled(cli, mod):
    write_test(
        mod,
        """game:run(2)
        assert.equal(20, game:eval("require('counter').value"))
        assert.same({ 0, 10 }, game:eval("history", "src/counter.lua"))
        local command = game:commands()[1]
        assert.same({ "src/main.lua", 9 }, { command.file, command.line })
        print("counter", game:eval("{ value = counter.value, list = { 1 } }"))
        game:start()
        game:run(3)""",
    )

    report = cli("test", mod, "--profile", "--coverage", "--format", "json").json

    assert report["ok"], report["tests"]
    assert report["tests"][0]["output"] == ["counter\t{list = {1}, value = 20}"]
    assert {f["name"]: f["calls"] for f in report["profile"]["functions"]}["counter.add"] == 5
    assert report["coverage"]["files"][1]["missed"] == [11, 12]


def test_a_scenario_s_prints_are_shown(cli, mod):
    script = write_test(mod, "game:run(2) print({ at = game:tick() })")

    out = cli("sim", mod, "--scenario", script, "--trace", "ticks").out

    assert "Printed\n  {at = 2}\nTrace of ticks\n      1  1\n      2  2\n" in out
