"""`skatemod sim` as users run it, worker process included."""

import zipfile

import pytest

from skatemod.sim.core.journal import MAX_ENTRIES
from skatemod.sim.core.options import GameOptions
from skatemod.sim.run.simulate import simulate
from support.mods import write_mod

KEYS = """return { on_fixed_update = function()
  if sdk.input.down("F10") then sdk.log("down") end
end }"""
SPEED = {
    "type": "number",
    "label": "",
    "description": "",
    "default": 1,
    "min": 0,
    "max": 9,
    "step": 1,
}


def test_json_has_the_documented_keys(cli, tmp_path):
    outcome = cli("sim", write_mod(tmp_path / "my mod é"), "--ticks", 3, "--format", "json")

    report = outcome.json
    assert (outcome.code, outcome.err) == (0, "")
    assert (report["schema"], report["ok"], report["ticks"]) == (1, True, 3)
    assert (report["game"], report["engine"]) == ("api2-main", "rapier")
    for name in ("log", "errors", "warnings", "receipts", "contacts", "events", "trials"):
        assert report[name] == []
    assert report["mods"]["demo"].keys() >= {"running", "text", "bodies", "vehicles", "peak"}


def test_presses_hold_a_key_for_exactly_their_ticks(cli, tmp_path):
    presses = ["--press", "F10@2", "--press", "F10@5-7", "--press", "F10@6", "--press", "F10@99"]

    report = cli("sim", write_mod(tmp_path, KEYS), "--ticks", 9, *presses, "--format=json").json

    assert [entry["tick"] for entry in report["log"]] == [2, 5, 6, 7]
    assert [warning["code"] for warning in report["warnings"]] == ["input-after-last-tick"]


def test_settings_maps_reloads_and_clicks_are_staged(cli, tmp_path):
    lua = """return {
      on_fixed_update = function()
        sdk.ui.menu("m", {title = "M", items = {{id = "go", label = "Go"}}})
      end,
      on_load = function() sdk.log("speed " .. sdk.settings.speed) end,
      on_settings = function(change) sdk.log("now " .. change.value) end,
      on_event = function(event) sdk.log(event.name) end,
      on_unload = function() sdk.log("bye") end }"""
    mod = write_mod(tmp_path, lua, settings={"speed": SPEED})
    flags = "--set speed=2 --set speed=3.5@2 --click m/go@3 --change-map raised@4 --reload 5"

    report = cli("sim", mod, "--ticks", 6, *flags.split(), "--format", "json").json

    texts = [entry["text"] for entry in report["log"]]
    assert texts == ["speed 2.0", "now 3.5", "menu_action", "world_changed"]
    assert [warning["code"] for warning in report["warnings"]] == ["command-in-unload"]


def test_an_idle_mod_is_told_which_keys_to_press(cli, tmp_path):
    outcome = cli("sim", write_mod(tmp_path, KEYS, api=1), "--ticks", 5)

    assert "--press F10@5" in outcome.out
    assert "API 2 builds refuse it" in outcome.out


def test_a_mods_text_cannot_steer_the_terminal(cli, tmp_path):
    lua = r'sdk.log("\27[2J[red]x\nOK") error("\27]0;title\7")'
    mod = write_mod(tmp_path, f"return {{ on_update = function() {lua} end }}")

    outcome = cli("sim", mod, "--ticks", 1)

    assert "\x1b" not in outcome.out
    assert r"\x1b[2J[red]x\nOK" in outcome.out


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("while true do end", "budget exhausted"),
        ("local s = 'x' while true do s = s .. s end", "not enough memory"),
        ("local function f() return 1 + f() end f()", "not enough memory"),
        ("local _ = ('a'):rep(40):find(('a?'):rep(40) .. ('a'):rep(40) .. 'b')", "would freeze"),
    ],
)
def test_a_runaway_ends_in_a_report(cli, tmp_path, body, message):
    lua = f"""local n = 0 return {{ on_fixed_update = function() n = n + 1 sdk.log("" .. n)
    if n == 3 then {body} end
    end }}"""

    outcome = cli("sim", write_mod(tmp_path, lua), "--format", "json")

    (error,) = outcome.json["errors"]
    assert outcome.code == 1
    assert message in error["message"]
    assert (error["tick"], error["callback"], error["line"]) == (3, "on_fixed_update", 2)
    assert [entry["text"] for entry in outcome.json["log"]] == ["1", "2"]


def test_a_hang_whose_line_is_unknown_names_where_its_callback_begins(cli, tmp_path):
    lua = """local endless = setmetatable({}, { __len = function() return 1 << 60 end })
    return { on_update = function()
      table.insert(endless, 1, true)
    end }"""

    (error,) = cli("sim", write_mod(tmp_path, lua), "--format", "json").json["errors"]

    assert (error["callback"], error["line"]) == ("on_update", 2)


def test_a_package_that_the_game_refuses_fails(cli, tmp_path):
    outcome = cli("sim", write_mod(tmp_path, version="1.0"), "--format", "json")

    (error,) = outcome.json["errors"]
    assert (outcome.code, error["file"], error["line"]) == (1, "mod.json", 5)


@pytest.mark.parametrize(
    ("flags", "text"),
    [
        ("--press F10", "KEY@TICK"),
        ("--press F10@0", "count from 1"),
        ("--press F10@9-2", "ends before"),
        ("--press W@1", "KeyW"),
        ("--set sped=1", "did you mean `speed`"),
        ("--set speed=10", "from 0"),
        ("--set speed=1,5", "before decimals"),
        ("--set speed", "KEY=VALUE"),
        ("--click go@1", "MENU/ITEM@TICK"),
        ("--click m/go@1", "does not exist"),
        ("--ticks -1", "0 or more"),
        ("--ticks many", "--ticks"),
        ("--fps 0", "fps"),
        ("--map moon", "flat"),
        ("--engine havok", "rapier"),
        ("--game api3", "api2-late"),
        ("--nonsense", "--nonsense"),
    ],
)
def test_misuse_exits_with_2_and_one_json_object(cli, tmp_path, flags, text):
    mod = write_mod(tmp_path, settings={"speed": SPEED})

    outcome = cli("sim", mod, "--format", "json", *flags.split())

    assert (outcome.code, outcome.json["ok"]) == (2, False)
    assert text in outcome.json["error"]


def test_the_digest_is_the_same_in_every_process_and_follows_the_seed(tmp_path):
    lua = """return { on_fixed_update = function()
      local set, list = {}, {}
      for i = 1, 300 do set["k" .. i] = true set[{i}] = true list[i] = {math.random(3), i} end
      table.sort(list, function(a, b) return a[1] < b[1] end)
      sdk.log(next(set) .. list[150][2] .. tostring({}) .. ("%s"):format({}))
      sdk.net.publish("v", {a = 1, b = 2, c = 3, d = 4})
    end }"""
    mod = write_mod(tmp_path, lua)

    results = [simulate(mod, ticks=3, options=GameOptions(seed=seed)) for seed in (0, 0, 0, 1)]

    assert all(result.ok for result in results)
    assert results[0].digest == results[1].digest == results[2].digest != results[3].digest


def test_a_long_log_loses_its_middle_and_says_so(cli, tmp_path):
    lua = """local n = 0
    return { on_fixed_update = function() for _ = 1, 100 do n = n + 1 sdk.log("" .. n) end end }"""
    archive = tmp_path / "mod.zip"
    with zipfile.ZipFile(archive, "w") as zipped:
        for file in write_mod(tmp_path / "mod", lua).iterdir():
            zipped.write(file, file.name)

    report = cli("sim", archive, "--ticks", 150, "--format", "json").json
    text = cli("sim", archive, "--ticks", 150).out

    assert len(report["log"]) <= MAX_ENTRIES
    assert len(report["log"]) + report["cut"]["log"] == 15_000
    assert (report["log"][0]["text"], report["log"][-1]["text"]) == ("1", "15000")
    assert len(text.splitlines()) < 25
    assert "14,988 more" in text


def test_a_plain_run_tries_on_unload_and_keeps_the_final_state(tmp_path):
    talks = """return { on_update = function() sdk.ui.text("a", "shown") end,
      on_unload = function()
        sdk.ui.text("a", "bye")
      end }"""
    fails = "return { on_unload = function()\n error('no') end }"

    result = simulate(
        write_mod(tmp_path / "a", talks, id="a"), write_mod(tmp_path / "b", fails, id="b"), ticks=2
    )

    found = [(w["mod"], w["code"], w["line"]) for w in result.warnings]
    assert found == [("a", "command-in-unload", 3)]
    assert [(e["mod"], e["callback"], e["line"]) for e in result.errors] == [("b", "on_unload", 2)]
    assert (result.mods["a"]["running"], result.mods["a"]["text"]) == (True, {"a": "shown"})


def test_a_click_reaches_a_mod_although_another_has_stopped(tmp_path):
    menu = """return { on_event = function(event) sdk.log(event.item) end, on_load = function()
      sdk.ui.menu("m", {title = "M", items = {{id = "go", label = "Go"}}}) end }"""
    mods = write_mod(tmp_path / "a", "error('no')", id="a"), write_mod(tmp_path / "b", menu, id="b")

    result = simulate(*mods, ticks=3, click=["m/go@2", "lost/go@2"])

    assert [entry["text"] for entry in result.log] == ["go"]


def test_the_terminal_says_how_many_warnings_it_left_out(cli, tmp_path):
    lua = "".join(f"sdk.physics.read('a{n}')\n" for n in range(30)) + "return {}"

    assert "6 more warnings" in cli("sim", write_mod(tmp_path, lua), "--ticks", 0).out


def test_a_key_that_did_nothing_still_gets_the_hint_with_the_function_key_first(cli, tmp_path):
    lua = "return { on_update = function() sdk.vehicle.input() sdk.input.down('F10') end }"

    outcome = cli("sim", write_mod(tmp_path, lua, api=1), "--ticks", 5, "--press", "KeyW@1-5")

    assert "--press F10@5" in outcome.out


def test_a_refused_package_does_not_keep_the_others_from_running(tmp_path):
    broken = write_mod(tmp_path / "a", id="a", version="1.0")

    result = simulate(broken, write_mod(tmp_path / "b", KEYS, id="b"), ticks=2, press=["F10@2"])

    assert [error["file"] for error in result.errors] == ["mod.json"]
    assert (list(result.mods), len(result.log)) == (["b"], 1)
