import pytest
from pytest import approx

from skatemod.sim.inspection.profiler import Profiler
from skatemod.templates.scaffold import create_mod
from support.inspection import run, without_memory
from support.libraries import write_built_mod
from support.mods import write_mod

# Each round of the loop is two instructions: the addition, and the loop's own.
LOOP = """return function(rounds)
  local sum = 0
  for i = 1, rounds do
    sum = sum + i
  end
  return sum
end
"""
MAIN = """local large, small, often = require("large"), require("small"), require("often")
local ticks = 0
local function both()
  large({large})
  small({small})
end
return {{ on_fixed_update = function()
  ticks = ticks + 1
  both()
  for _ = 1, 4 do often({often}) end
  if ticks == 7 then small({spike}) end
end }}
"""


def costly(folder, large=0, small=0, often=0, spike=0):
    files = {f"src/{name}.lua": LOOP for name in ("large", "small", "often")}
    return write_built_mod(folder, MAIN.format(**locals()), files)


def profiled(mod, ticks, **options):
    result, profile = run(mod, ticks, Profiler(), **options)
    return result, profile.to_json()


def by_name(profile):
    return {(each["file"], each["name"]): each for each in profile["functions"]}


@pytest.mark.parametrize("scale", [50, 2500])
def test_shares_and_calls_are_those_of_a_mod_with_known_costs(tmp_path, scale):
    _, profile = profiled(costly(tmp_path, large=12 * scale, small=4 * scale, often=scale), 40)

    functions, spent = by_name(profile), 40 * 2 * 20 * scale
    own = [functions[f"src/{name}.lua", "(anonymous)"] for name in ("large", "small", "often")]
    assert [each["self"] / spent for each in own] == approx([0.6, 0.2, 0.2], abs=0.03)
    assert [(each["calls"], each["line"]) for each in own] == [(40, 1), (41, 1), (160, 1)]
    assert profile["functions"][0] == own[0]
    both = functions["src/main.lua", "both"]
    assert (both["self"] / spent, both["total"] / spent) == approx((0, 0.8), abs=0.03)
    assert functions["src/main.lua", "on_fixed_update"]["calls"] == 40
    assert functions["src/large.lua", "(top level)"]["calls"] == 1


def test_the_worst_callback_is_given_by_line(tmp_path):
    result, profile = profiled(costly(tmp_path, large=10_000, spike=30_000), 10)

    worst = profile["worst"]
    assert (worst["tick"], worst["mod"], worst["callback"]) == (7, "demo", "on_fixed_update")
    assert worst["instructions"] == approx(80_000, abs=1000)
    assert worst["instructions"] == approx(result.mods["demo"]["peak"]["instructions"], abs=2000)
    shares = {
        (each["file"], each["line"]): each["instructions"] / 80_000 for each in worst["lines"]
    }
    assert shares["src/small.lua", 3] + shares["src/small.lua", 4] == approx(0.75, abs=0.02)
    assert shares["src/small.lua", 4] == approx(0.375, abs=0.1)


def test_what_the_game_charges_for_an_sdk_call_goes_to_its_caller(tmp_path):
    lua = """local function chatty()
      for _ = 1, 100 do sdk.log("a") end
    end
    return { on_fixed_update = function() chatty() end }"""

    result, profile = profiled(write_mod(tmp_path, lua), 20)

    spent = result.mods["demo"]["peak"]["instructions"]
    assert by_name(profile)["main.lua", "chatty"]["self"] / 20 == approx(spent, abs=1000)
    assert by_name(profile)["main.lua", "chatty"]["self"] / 20 > 1000


def test_very_many_calls_are_estimated_from_recent_ticks(tmp_path):
    lua = """local function tiny() end
    local function last() end
    local tick = 0
    return { on_fixed_update = function()
      tick = tick + 1
      for _ = 1, 10000 + 10 * tick do tiny() end
      last()
    end }"""
    mod = write_mod(tmp_path, lua)

    short, long = (profiled(mod, ticks)[1] for ticks in (5, 40))

    assert (short["calls_estimated"], by_name(short)["main.lua", "tiny"]["calls"]) == (False, 50150)
    assert (long["calls_estimated"], by_name(long)["main.lua", "last"]["calls"]) == (True, 40)
    assert by_name(long)["main.lua", "tiny"]["calls"] == approx(408_200, rel=0.01)


def test_recursion_counts_once_in_the_total(tmp_path):
    lua = """local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end
    return { on_load = function() fib(15) end }"""

    fib = by_name(profiled(write_mod(tmp_path, lua), 0)[1])["main.lua", "fib"]

    assert (fib["calls"], fib["total"]) == (1973, fib["self"])


@pytest.mark.parametrize("rounds", [300_000, 370_000, 400_000, 400_400, 400_500, 401_000])
def test_profiling_changes_neither_the_budget_nor_its_errors(tmp_path, rounds):
    mod = costly(tmp_path, large=rounds)

    assert without_memory(profiled(mod, 2)[0]) == without_memory(run(mod, 2)[0])


def test_profiling_a_template_leaves_its_run_as_it_is(tmp_path):
    create_mod(tmp_path, "car")
    options = {"press": ["F10@5"], "peers": 2}

    result, profile = profiled(tmp_path, 30, **options)

    assert without_memory(result) == without_memory(run(tmp_path, 30, **options)[0])
    assert by_name(profile)["src/main.lua", "draw_hud"]["calls"] == 60


def test_a_budget_error_names_what_spent_it(tmp_path):
    (error,) = run(costly(tmp_path, large=390_000, small=20_000), 1)[0].errors

    assert (error["file"], error["line"] in (3, 4)) == ("src/large.lua", True)
    assert error["callers"] == [{"file": "src/main.lua", "line": line} for line in (4, 9)]
    assert error["help"].startswith("it spent about 97% in (anonymous) (src/large.lua:1);")
    assert error["locals"] == {}


def test_a_budget_warning_names_what_spent_it(tmp_path):
    (warning,) = run(costly(tmp_path, large=300_000, small=75_000), 1)[0].warnings

    assert (warning["code"], warning["file"]) == ("limit-nearly-reached", "src/large.lua")
    assert "80% in (anonymous) (src/large.lua:1), 20% in" in warning["message"]


def test_a_replacement_that_the_game_s_sdk_calls_costs_the_same_when_profiled(tmp_path):
    lua = """local info = sdk.net.info
    sdk.net.info = function() for _ = 1, 7777 do end return info() end
    return { on_fixed_update = function() sdk.net.players() end }"""
    mod = write_mod(tmp_path, lua)

    result, profile = profiled(mod, 20)

    assert without_memory(result) == without_memory(run(mod, 20)[0])
    assert profile["functions"][0]["self"] / 20 == approx(7777, abs=200)
