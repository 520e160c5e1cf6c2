import pytest
from lupa.lua54 import LuaRuntime

from support.sim import logged, play, warning_codes


def first_tick(folder, body, api, **options):
    game = play(
        folder, f"return {{ on_fixed_update = function()\n{body}\nend }}", api=api, **options
    )
    game.step()
    return game


def messages(game):
    return [error.message for error in game.journal.errors]


@pytest.mark.parametrize(
    ("api", "instructions", "ok"),
    [(1, 99_000, True), (1, 102_000, False), (2, 799_000, True), (2, 802_000, False)],
)
def test_instruction_budget(tmp_path, api, instructions, ok):
    game = first_tick(tmp_path, f"for _ = 1, {instructions} do end", api)

    used = " (used 800/800 budget units, ~800000 instructions)" if api == 2 else ""
    assert messages(game) == ([] if ok else ["Lua instruction budget exhausted" + used])
    assert warning_codes(game) == (["limit-nearly-reached"] if ok else [])


def test_each_callback_has_a_fresh_budget(tmp_path):
    game = first_tick(tmp_path, "for _ = 1, 60000 do end", 1)
    game.run(5)

    assert game.running == ["demo"]
    assert game.describe("demo")["peak"]["instructions"] == pytest.approx(60_000, abs=1100)


def test_timers_share_the_budget_of_on_update(tmp_path):
    lua = """local function work() for _ = 1, 60000 do end end
    return { on_update = function() work() sdk.time.after("t", 0, work) end }"""
    game = play(tmp_path, lua, api=1)
    game.step()

    assert [error.callback for error in game.journal.errors] == ["on_update"]


@pytest.mark.parametrize(
    ("body", "tolerance"),
    [
        ("for _ = 1, 200 do for _ in pairs(keyed) do end end", 0.03),
        ("for _ = 1, 9000 do for _ in pairs(empty) do end end", 0.03),
        ("for i = 1, 9000 do local _ = tostring(i) end", 0.03),
        ("for i = 1, 9000 do local _ = ('abc'):gsub('b', 'c') end", 0.03),
        ("for i = 1, 9000 do local _ = ('abc'):find('b') end", 0.03),
        ("for i = 1, 9000 do table.sort(empty, math.max) end", 0.03),
        ("for i = 1, 9000 do table.sort(empty) end", 0.03),
        ("table.sort(numbers, function(a, b) return a < b end)", 0.2),
    ],
)
def test_our_own_lua_is_not_charged_to_the_mod(tmp_path, body, tolerance):
    lua = f"""local keyed, empty, numbers = {{}}, {{}}, {{}}
    for i = 1, 100 do keyed["k" .. i] = i end
    for i = 1, 2000 do numbers[i] = i * i * 7919 % 2003 end
    return {{ on_fixed_update = function() {body} end }}"""
    in_stock_lua = LuaRuntime().execute(
        """local callback, count = load(...)().on_fixed_update, 0
        debug.sethook(function() count = count + 1 end, "", 1) callback() debug.sethook()
        return count""",
        lua,
    )
    game = play(tmp_path, lua)
    game.step()

    spent = game.describe("demo")["peak"]["instructions"]
    assert spent == pytest.approx(in_stock_lua, rel=tolerance, abs=1000)


@pytest.mark.parametrize(
    "loop",
    [
        "while true do end",
        "while true do tostring(1) end",
        "while true do for _ in pairs({}) do end end",
        "while true do sdk.input.down('KeyW') end",
        "local function f() return f() end f()",
        "table.sort({3, 2, 1}, function() while true do end end)",
        "local x <close> = setmetatable({}, {__close = function() while true do end end})",
    ],
)
@pytest.mark.parametrize("coverage", [False, True])
def test_endless_loops_end(tmp_path, loop, coverage):
    game = first_tick(tmp_path, loop, 1, coverage=coverage)

    assert messages(game) == ["Lua instruction budget exhausted"]
    assert game.journal.errors[0].line in (2, 3)


@pytest.mark.parametrize(
    ("api", "mib", "ok"), [(1, 7, True), (1, 8, False), (2, 15, True), (2, 16, False)]
)
def test_memory_limit(tmp_path, api, mib, ok):
    body = f"KEPT = {{}} for i = 1, {mib * 16} do KEPT[i] = string.rep('x', 65536) end"

    game = first_tick(tmp_path, body, api)

    assert messages(game) == ([] if ok else ["not enough memory"])
    assert [error.line for error in game.journal.errors] == ([] if ok else [2])


def test_garbage_does_not_count_as_memory(tmp_path):
    game = first_tick(tmp_path, "for i = 1, 40 do local _ = string.rep('x', 1 << 20) end", 1)
    game.settle()

    assert game.running == ["demo"]
    assert game.describe("demo")["peak"]["memory"] < 1 << 19


@pytest.mark.parametrize("step", [37, 1000, 30_000])
def test_host_data_meeting_a_full_state_is_an_ordinary_error(tmp_path, step):
    lua = """local kept = {}
    for i = 1, 120 do kept[i] = string.rep("x", 65536) end
    return { on_fixed_update = function()
      for _ = 1, 20 do
        kept = {kept, sdk.read_text("big.txt"), sdk.snapshot.player, sdk.snapshot.animation}
      end
      sdk.ui.text("a", "b")
    end, on_unload = function() sdk.read_text("big.txt") end }"""
    game = play(tmp_path, lua, api=1, files={"big.txt": "y" * (step + 41)})
    game.run(400)

    assert messages(game)[0] == "not enough memory"


@pytest.mark.parametrize("api", [1, 2])
@pytest.mark.parametrize(("commands", "ok"), [(128, True), (129, False)])
def test_command_limit(tmp_path, api, commands, ok):
    game = first_tick(tmp_path, f"for _ = 1, {commands} do sdk.log('x') end", api)

    assert len(logged(game)) == (128 if ok else 0)
    assert messages(game) == ([] if ok else ["128 commands per callback maximum"])


@pytest.mark.parametrize("api", [1, 2])
def test_the_entry_file_and_on_load_share_one_queue(tmp_path, api):
    lua = """local function fill() for _ = 1, 65 do sdk.log("x") end end
    fill() return { on_load = fill }"""

    assert messages(play(tmp_path, lua, api=api)) == ["128 commands per callback maximum"]


def test_memory_that_is_nearly_full_for_one_tick_is_warned_of_with_a_line(tmp_path):
    lua = """local kept
    return { on_fixed_update = function()
      if sdk.snapshot.tick ~= 2 then kept = nil return end
      kept = {}
      for n = 1, 155 do kept[n] = ("x"):rep(100000) end
    end }"""
    game = play(tmp_path, lua)
    game.run(4)

    (warning,) = game.journal.warnings
    assert (warning.tick, warning.code, warning.line) == (2, "limit-nearly-reached", 2)


def test_endless_recursion_is_named(tmp_path):
    game = play(tmp_path, "local function f() return 1 + f() end f()")

    assert "calls itself" in game.journal.errors[0].help


@pytest.mark.parametrize(("turns", "named"), [(700_000, False), (760_000, True), (900_000, True)])
def test_a_run_that_comes_near_a_budget_says_that_it_is_an_estimate(tmp_path, turns, named):
    game = play(tmp_path, f"return {{ on_load = function() for _ = 1, {turns} do end end }}")

    assert any(text.startswith("budgets") for text in game.journal.approximated) is named
