import math

import pytest

from skatemod.base.errors import SkatemodError
from skatemod.sim.inspection import Tracer, evaluate
from skatemod.templates.scaffold import create_mod
from support.inspection import counting_mod, run, started, without_memory
from support.libraries import write_built_mod
from support.mods import write_mod


@pytest.fixture(scope="module")
def mod(tmp_path_factory):
    return counting_mod(tmp_path_factory.mktemp("counting"))


def evaluator(mod, ticks=3):
    session = started(mod)
    session.run(ticks)
    return lambda *what: evaluate(session.host, session.mods[0].manifest.id, *what)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("ticks", 3),
        ("title .. '!'", "demo!"),
        ("counter.value / 4", 7.5),
        ("require('counter').value", 30),
        ("src/counter.lua:history", [0, 10, 20]),
        ("counter.lua:#history", 3),
        ("history", None),
        ("{ a = { true }, [5] = 'é' }", {"a": [True], 5: "é"}),
        ("math.huge", math.inf),
        ("counter.add", "function counter.add (src/counter.lua:4)"),
        ("sdk.player.read().bailing", False),
        ("(function() local t = {} t.t = t return t end)()", {"t": "{...}"}),
    ],
)
def test_an_expression_sees_globals_modules_and_top_level_locals(mod, expression, value):
    assert evaluator(mod)(expression).value == value


def test_a_value_also_comes_as_readable_text(mod):
    text = evaluator(mod)("{ 1.5, 'a\\n', b = { c = 2 }, ['d e'] = false }").text

    assert text == '{1.5, "a\\n", b = {c = 2}, ["d e"] = false}'


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["unused"], "no function of src/main.lua uses the local `unused`"),
        (["ticks +"], "unexpected symbol"),
        (["nothing.here"], "attempt to index a nil value"),
        (["counter.add(nil)"], "src/counter.lua:6: attempt to perform arithmetic"),
        (["require('absent')"], 'not kept a module "absent"'),
        (["math.random()"], "random numbers"),
        (["(function() while true do end end)()"], "does not end"),
        (["sdk.ui.text({}, 1)"], "sdk.ui.text"),
        (["ticks", "src/countr.lua"], "did you mean `src/counter.lua`"),
    ],
)
def test_a_failing_expression_says_why_and_the_mod_runs_on(mod, arguments, message):
    session = started(mod)
    session.run(1)

    with pytest.raises(SkatemodError, match=message):
        evaluate(session.host, "demo", *arguments)

    session.run(1)
    assert evaluate(session.host, "demo", "counter.value").value == 20


def test_a_local_of_an_enclosing_function_is_not_taken_for_the_top_level_one(tmp_path):
    lua = """local count = 1
    local function make(count)
      return function() return count end
    end
    inner = make(2)
    local function deep() return count end
    hidden = { { { deep } } }
    return {}"""

    assert evaluator(write_mod(tmp_path, lua))("count").value == 1


def test_a_module_that_is_first_required_in_a_callback_is_live_from_then_on(tmp_path):
    main = "return { on_fixed_update = function() require('late').seen = true end }"
    mod = write_built_mod(tmp_path, main, {"src/late.lua": "return {}"})

    assert evaluator(mod, 1)("require('late').seen").value is True
    with pytest.raises(SkatemodError, match="has not loaded"):
        evaluator(mod, 0)("require('late')")


def test_a_trace_has_one_entry_for_each_change(mod):
    _, traces = run(mod, 5, Tracer(["ticks // 2", "0/0", "ticks > 3 and title.a.b"]))

    assert traces["ticks // 2"] == [{"tick": t, "value": t // 2} for t in (1, 2, 4)]
    assert len(traces["0/0"]) == 1
    assert [(e["tick"], "error" in e) for e in traces["ticks > 3 and title.a.b"]] == [
        (1, False),
        (4, True),
    ]


def test_what_an_expression_changes_is_undone(mod):
    meddling = [
        "counter.add(1000)",
        "rawset(_G, 'title', 1)",
        "setmetatable(counter, { __newindex = error })",
        "sdk.log('from an expression')",
        "sdk.time.after('later', 0, function() sdk.log('timer') end)",
        "sdk.input.down('KeyQ')",
        "sdk.player.read()",
        "sdk.no_such_name",
    ]

    result, traces = run(mod, 4, Tracer([*meddling, "title"]), press=["KeyE@4"])

    assert [entry["value"] for entry in traces["counter.add(1000)"]] == [1010, 1020, 1030]
    assert traces["title"] == [{"tick": 1, "value": "demo"}]
    assert without_memory(result) == without_memory(run(mod, 4, press=["KeyE@4"])[0])


def test_tracing_a_template_leaves_its_run_as_it_is(tmp_path):
    create_mod(tmp_path, "car")
    tracer = Tracer(["car.phase", "car:driven()", "sdk.snapshot.physics", "car:update(0.1)"])

    result, traces = run(tmp_path, 30, tracer, press=["F10@5"])

    assert traces["car.phase"][0] == {"tick": 1, "value": "absent"}
    assert len(traces["car.phase"]) > 1
    assert without_memory(result) == without_memory(run(tmp_path, 30, press=["F10@5"])[0])


def test_between_ticks_the_physics_answers_as_in_on_fixed_update(tmp_path):
    lua = """return { on_update = function() end, on_fixed_update = function()
      seen = sdk.physics.read("ball")
      if not seen then
        sdk.physics.spawn("ball", { shape = { type = "sphere", radius = 0.5 },
          body_type = "dynamic", position = { 5, 3, 0 } })
      end
    end }"""
    mod, ray = write_mod(tmp_path, lua), "sdk.physics.raycast({ 5, 9, 0 }, { 0, -1, 0 }).point[2]"
    heights = [
        f"({body} or {{ position = {{}} }}).position[2]"
        for body in ("seen", "sdk.physics.read('ball')")
    ]

    result, traces = run(mod, 6, Tracer([*heights, ray]))

    assert len(traces[heights[0]]) == 6
    assert traces[heights[1]] == traces[heights[0]]
    assert traces[ray][-1] == {"tick": 6, "value": pytest.approx(3.5, abs=0.1)}
    assert without_memory(result) == without_memory(run(mod, 6)[0])


def test_an_error_has_the_failing_function_s_locals(mod):
    (error,) = run(mod, 3, press=["KeyE@2"])[0].errors

    assert error["locals"] == {"total": "20", "position": "{list = {2, 3}, x = 1}"}


def test_a_refused_argument_has_the_caller_s_locals(tmp_path):
    lua = "return { on_load = function() local key = {} sdk.ui.text(key, 'a') end }"

    assert run(write_mod(tmp_path, lua), 0)[0].errors[0]["locals"] == {"key": "{}"}


def test_to_be_closed_variables_are_closed_when_a_callback_fails(tmp_path):
    lua = """return { on_load = function()
      local guard <close> = setmetatable({}, {
        __close = function(_, problem) error(problem .. " and closed", 0) end })
      error("failed", 0)
    end }"""

    (error,) = run(write_mod(tmp_path, lua), 0)[0].errors

    assert (error["message"], error["line"]) == ("failed and closed", 4)
