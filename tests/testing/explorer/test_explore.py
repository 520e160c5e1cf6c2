import pytest

from skatemod.testing import explore, run_tests
from skatemod.testing.explorer.search import Explorer
from skatemod.testing.explorer.shrink import shrink
from skatemod.testing.explorer.steps import GameCall, Playthrough
from support.lua_tests import AMOUNT, COUNTER, setting
from support.mods import write_mod

# Each `fault(...)` stops the mod, and nothing else does.
PLANTED = """
local KEYS = { "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "KeyJ", "KeyK", "KeyL", "KeyM" }
local function fault(name) error(name, 2) end
local was_down, armed, shown = {}, false, false
return {
  on_settings = function() end,
  on_event = function(event)
    if event.name == "world_changed" and shown then
      fault("map")
    elseif event.item == "deepest" then
      fault("menu")
    end
  end,
  on_fixed_update = function()
    if not shown then
      shown = true
      sdk.ui.menu("main", { title = "Planted", items = {
        { id = "plain", label = "Plain" },
        { id = "more", label = "More", children = {
          { id = "other", label = "Other" },
          { id = "deeper", label = "Deeper", children = { { id = "deepest", label = "Deepest" } } },
        } },
      } })
    end
    for _, key in ipairs(KEYS) do
      local down = sdk.input.down(key)
      if down and not was_down[key] then
        if armed and key == "KeyL" then
          fault("sequence")
        end
        armed = false
        if key == "F7" then
          armed = true
        elseif key == "F2" and sdk.settings.amount % 1 ~= 0 then
          fault("fraction")
        end
      end
      was_down[key] = down
    end
  end,
}
"""


@pytest.fixture(scope="module")
def explored(tmp_path_factory):
    settings = {"amount": AMOUNT, "loud": setting("boolean", False)}
    mod = write_mod(tmp_path_factory.mktemp("planted"), PLANTED, settings=settings)
    return mod, explore(mod)


def test_the_defaults_find_each_planted_fault_by_its_shortest_way(explored):
    steps = {finding.message: finding.steps for finding in explored[1].findings}

    assert steps.keys() == {"sequence", "menu", "fraction", "map"}
    assert steps["sequence"] == ('game:press("F7")', 'game:press("KeyL")')
    assert steps["menu"] == ("game:run(1)", 'game:click("main", "deepest")')
    assert [len(steps["map"]), len(steps["fraction"])] == [2, 2]
    assert "change_map" in steps["map"][1]
    assert "10.5" in steps["fraction"][0]
    assert explored[1].coverage.percent == 100


def test_each_written_test_fails_until_its_fault_is_mended(explored):
    mod, exploration = explored
    lua, left = PLANTED, list(exploration.findings)
    while True:
        failing = {test.file for test in run_tests(mod).tests if not test.ok}
        assert failing == {finding.test for finding in left}
        if not left:
            break
        lua = lua.replace(f'fault("{left.pop().message}")', "")
        (mod / "main.lua").write_text(lua, encoding="utf-8")


def test_sweeps_find_what_no_new_line_leads_to(tmp_path):
    lua = """local was, last, held, count = {}, nil, 0, 0
local function on_press(key)
  count = key == last and count + 1 or 1
  assert(last ~= "KeyO" or key ~= "KeyH", "pair")
  assert(key ~= "KeyG" or not sdk.input.down("ShiftLeft"), "chord")
  assert(key ~= "KeyP" or held < 100, "long hold")
  assert(key ~= "KeyU" or count <= 64, "repeats")
  assert(key ~= "KeyI" or sdk.settings.amount * 2 % 1 == 0, "no half")
  last = key
end
return { on_fixed_update = function()
  held = sdk.input.down("KeyI") and held + 1 or 0
  for _, key in ipairs({ "KeyG", "KeyH", "KeyI", "KeyO", "KeyP", "KeyU" }) do
    local down = sdk.input.down(key)
    if down and not was[key] then on_press(key) end
    was[key] = down
  end
end }"""

    result = explore(write_mod(tmp_path, lua, settings={"amount": AMOUNT}), runs=10)

    steps = {finding.message: finding.steps for finding in result.findings}
    assert steps.keys() == {"pair", "chord", "long hold", "repeats", "no half"}
    assert steps["pair"] == ('game:press("KeyO")', 'game:press("KeyH")')
    assert steps["chord"] == ('game:hold("ShiftLeft")', 'game:press("KeyG")')


def test_faults_that_share_a_line_are_told_apart_by_their_words(tmp_path):
    lua = """local function fail(why) error(why .. " at tick " .. sdk.snapshot.tick) end
return { on_fixed_update = function()
  if sdk.input.down("F1") then fail("one") elseif sdk.input.down("F2") then fail("two") end
end }"""

    findings = explore(write_mod(tmp_path, lua), runs=2).findings

    assert sorted(f.message for f in findings) == ["one at tick 1", "two at tick 1"]
    assert len({finding.test for finding in findings}) == 2


def test_it_says_how_many_combinations_are_left(cli, tmp_path):
    lua = COUNTER.replace("error(reason)", "")
    mod = write_mod(tmp_path, lua, settings={"amount": AMOUNT})

    assert "a larger --runs tries the other" in cli("explore", mod, "--runs", 1).out
    assert explore(mod, runs=12).untried == 0


def test_a_seed_repeats_and_no_file_is_overwritten(cli, tmp_path):
    mine = {"tests/explore_main_3_test.lua": "-- mine"}
    mod = write_mod(tmp_path, COUNTER, files=mine)

    first, again, other = (
        cli("explore", mod, "--runs", 3, "--seed", seed, "--format", "json") for seed in (5, 5, 6)
    )

    assert first == again
    assert first.json["ticks"] != other.json["ticks"]
    assert (first.code, first.json["ok"]) == (1, False)
    (finding,) = first.json["findings"]
    assert [finding[key] for key in ("file", "line", "message", "test")] == [
        *("main.lua", 3, "boom"),
        "tests/explore_main_3_2_test.lua",
    ]
    assert (mod / "tests/explore_main_3_test.lua").read_text(encoding="utf-8") == "-- mine"


def test_it_plays_the_pad_the_skater_the_peers_and_the_games_options(tmp_path):
    conditions = {
        "pad": "sdk.input.pad().left[1] < -0.5",
        "bail": "player.bailing",
        "landing": "player.landing_seq > 0",
        "raised ground": "player.position[2] > 60",
        "a peer leaves": "#sdk.net.players() < most",
        "pairs order": 'next({ a = 1, b = 1, c = 1, d = 1 }) ~= "a"',
        "reload": "ticks == 1 and sdk.snapshot.tick > 5 and not sdk.net.info().active",
        "extreme": "sdk.settings.amount == 100",
    }
    checks = "".join(f"  if {test} then\n    seen = true\n  end\n" for test in conditions.values())
    lua = f"""local most, ticks, seen = 0, 0, false
return {{ on_fixed_update = function()
  local player = sdk.player.read()
  ticks = ticks + 1
{checks}  most = #sdk.net.players()
end }}"""

    result = explore(write_mod(tmp_path, lua, settings={"amount": AMOUNT}), runs=20)

    assert result.ok
    assert [lua.split("\n")[line - 2] for line in result.coverage.files[0].missed] == []


@pytest.mark.parametrize(("lua", "manifest"), [("return {", {}), ("return {}", {"colour": 1})])
def test_a_mod_that_does_not_load_is_a_finding(cli, tmp_path, lua, manifest):
    mod = write_mod(tmp_path / "mod", lua, **manifest)

    outcome = cli("explore", mod, "--runs", 2, "--report", tmp_path / "pages")

    assert outcome.code == 1
    assert "FAILED: 1 finding" in outcome.out
    assert len(list((tmp_path / "pages").glob("*.html"))) == 1
    assert not run_tests(mod).ok


def test_no_runs_is_no_pass(cli, tmp_path):
    assert cli("explore", write_mod(tmp_path), "--runs", 0).code == 2


def test_shrinking_keeps_only_what_matters():
    def attempt(script):
        ticks = sum(step.args[0] for step in script.steps if step.method == "run")
        fails = GameCall("bail") in script.steps and ticks >= 37 and "map" in script.start
        return script if fails else None

    steps = (
        GameCall("run", (20,)),
        GameCall("reload"),
        GameCall("bail", (), "2"),
        GameCall("bail"),
    )
    start = {"map": "raised", "seed": 4, "settings": {"a": 1, "b": 2}}

    shrunk = shrink(Playthrough(start, (*steps, GameCall("run", (400,)))), attempt, 400)

    assert shrunk == Playthrough({"map": "raised"}, (GameCall("bail"), GameCall("run", (37,))))


def test_a_shrunk_run_has_no_more_peers_than_it_needs():
    def attempt(script):
        joined = 0
        for step in script.steps:
            joined += step.method == "join"
            if step.method == "become_host" and step.peer and int(step.peer) <= joined:
                return script
        return None

    steps = (*[GameCall("join")] * 3, GameCall("become_host", (), "3"))

    shrunk = shrink(Playthrough({}, steps), attempt, 400)

    assert shrunk.steps == (GameCall("join"), GameCall("become_host", (), "1"))


def test_the_result_does_not_depend_on_the_number_of_processes(tmp_path):
    mod = write_mod(tmp_path, PLANTED, settings={"amount": AMOUNT})

    alone, shared = (Explorer(mod, None, 3).run(3, lambda done: None, jobs) for jobs in (1, 3))

    assert alone.findings
    assert alone == shared


def test_sweeps_cut_into_what_a_key_began_and_try_other_orders(tmp_path):
    lua = """local friend
return { on_fixed_update = function()
  local player, players = sdk.player.read(), #sdk.net.players()
  if sdk.input.down("KeyT") then
    friend = players > 1
  end
  if sdk.input.down("KeyO") then
    assert(next({ first = 1, second = 2 }) == "first", "order")
  end
  assert(not friend or players > 1, "left")
  assert(player.landing_seq < 2 or not player.bailing, "combo")
end }"""

    result = explore(write_mod(tmp_path, lua), runs=8)

    steps = {finding.message: finding.steps for finding in result.findings}
    assert steps.keys() == {"order", "left", "combo"}
    assert steps["combo"] == (*['game:land("Kickflip")'] * 2, "game:bail()")
    assert "pairs_order" in steps["order"][0]
    assert "leave" in steps["left"][-1]
