"""Lua that always stops the mod is reported, and its working neighbours are not."""

import pytest

from skatemod.game.builds import API1
from skatemod.validators import check_mod
from support.lua_rules import analyse, reported
from support.mods import write_mod
from support.sim import logged, play_mods

SPAWN = 'sdk.physics.spawn("a", { body_type = "static", shape = { type = "sphere", radius = 1 } })'
READ = 'sdk.physics.read("a")'
ASK = 'sdk.commands.request("r", { kind = "log", text = "" })'


def early_reads(body, before="", **options):
    lua = f"local done, y\n{before}\nreturn {{ on_fixed_update = function() {body} end }}"
    return [each.code for each in analyse(lua, **options).diagnostics].count("read-too-early")


@pytest.mark.parametrize(
    ("body", "reports"),
    [
        (f"{SPAWN} y = {READ}.position", 1),
        (f"if not done then done = true {SPAWN} end local b = {READ} y = b.position[2]", 1),
        (f'{SPAWN} y = sdk.bodies.read({{ kind = "mod", key = "a" }}).position', 1),
        (f'{ASK} y = sdk.commands.result("r").ok', 1),
        ('sdk.engine.inspect("r", "graphs") y = sdk.commands.result("r").value', 1),
        (f"{SPAWN} local b = {READ} if b then y = b.position end", 0),
        (f"{SPAWN} y = ({READ} or {{}}).position", 0),
        (f"if not done then done = true {SPAWN} return end y = {READ}.position", 0),
        (f"if done then y = {READ}.position else done = true {SPAWN} end", 0),
        (f"{SPAWN} local b = {READ} if done then y = b.position end done = true", 0),
        (f'{SPAWN} y = sdk.physics.read("b").position', 0),
        (f'if done then y = sdk.commands.result("r").ok end done = true {ASK}', 0),
    ],
)
def test_a_thing_is_nil_in_the_callback_that_asks_for_it(body, reports):
    assert early_reads(body) == reports


def test_an_early_read_is_followed_through_a_helper():
    helper = f"local function make() {SPAWN} end"

    assert early_reads(f"make() y = {READ}.position", helper) == 1
    assert early_reads(f"make() y = {READ}.position", helper + " make()") == 0


def test_a_vehicle_is_nil_in_the_callback_that_spawns_it():
    body = 'sdk.vehicle.spawn("k", "v.json", {0, 1, 0}) y = sdk.vehicle.read("k").speed'

    assert early_reads(body, build=API1) == 1


@pytest.mark.parametrize(
    ("lua", "found"),
    [
        ('type = "ollie" sdk.log(type)', ["warning shadowed-global: type"]),
        ("function next() end next()", ["warning shadowed-global: next"]),
        ('local type = "ollie" sdk.log(type)', []),
        ("table = table or {}", []),
        ("local old = tostring function tostring(v) return old(v) end", []),
        ("local n = math.random(0.5, 2)", ["error float-for-integer: 0.5"]),
        ("local n = math.random(3 / 2)", ["error float-for-integer: 3 / 2"]),
        ('local s = ("%d"):format(2.5)', ["error float-for-integer: 2.5"]),
        ("local n = math.random(1.0, 4 / 2)", []),
    ],
)
def test_globals_that_the_sdk_needs_and_fractions_where_lua_needs_integers(lua, found):
    assert reported(lua) == found


@pytest.mark.parametrize("where", ["src/strict.lua", "src/main.lua"])
def test_each_module_has_its_own_environment(tmp_path, where):
    files = {
        "skatemod.toml": "[build]",
        "src/strict.lua": "local log = sdk.log\n%s\nreturn log",
        "src/other.lua": 'return function() sdk.log("other") end',
        "src/main.lua": 'local log, other = require("strict"), require("other")\n%s\n'
        'return { on_load = function() log("main") other() end }',
    }
    files = {
        name: text.replace("%s", "_ENV = nil" * (name == where)) for name, text in files.items()
    }

    assert logged(play_mods([write_mod(tmp_path, files=files)])) == ["main", "other"]


@pytest.mark.parametrize(
    ("path", "settings", "warned"),
    [
        ("data/a.json", "", True),
        ("data/a.json", '[pack]\nexclude = ["data/a.json"]', False),
        ("a.json", "", False),
    ],
)
def test_json_that_is_built_in_must_not_ship_from_a_subfolder(tmp_path, path, settings, warned):
    main = f'local data = require("{path}") return {{}}'
    files = {"skatemod.toml": f"[build]\n{settings}", path: "{}", "src/main.lua": main}

    found = {each.code for each in check_mod(write_mod(tmp_path, files=files)).diagnostics}

    assert found - {"entry-edited"} == ({"subfolders-across-systems"} if warned else set())


def test_check_and_sim_both_fail_a_faulty_on_unload(tmp_path, cli):
    mod = write_mod(tmp_path, "return { on_unload = function() sdk.input.action(5) end }")

    assert (cli("check", mod).code, cli("sim", mod, "--ticks", 1).code) == (1, 1)
