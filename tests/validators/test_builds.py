"""`check` says on which builds a mod runs, and which line needs a newer one."""

import pytest

from skatemod.game.builds import API1, API2, API2_LATE, API2_MAIN
from skatemod.game.sdk.catalog import sdk_for
from skatemod.validators import check_mod
from support.lua_rules import analyse
from support.mods import write_mod
from support.packages import on_load, write_kart
from support.scripted import scripted

BOX = 'sdk.triggers.box("a", { center = {0, 0, 0}, half_extents = {1, 1, 1} })'
API2_BUILDS = ("api2", "api2-main", "api2-late")


@pytest.mark.parametrize(
    ("lua", "runs"),
    [
        ('sdk.log("a")', "yyy"),
        ("sdk.log(5)", "nnn"),
        ("undefined()", "nnn"),
        (BOX, "nyy"),
        (f"if sdk.triggers then {BOX} end", "yyy"),
        (f"if (sdk.capabilities.triggers or 0) >= 1 then {BOX} end", "yyy"),
        (f"local has = {{ it = sdk.capabilities.triggers }} if has.it then {BOX} end", "yyy"),
        (f"sdk.log(tostring(sdk.capabilities.triggers or 0)) {BOX}", "nyy"),
        ("if sdk.triggers then sdk.triggers.remove(5) end", "ynn"),
        ('sdk.input.action("a")', "nyy"),
        ('if sdk.capabilities.action_ids then sdk.input.action("a") end', "yyy"),
        ('for _, n in ipairs({ "a", "b" }) do sdk.input.override_action(n) end', "nyy"),
        ("sdk.player.detach({ candidates = {} })", "nyy"),
        ("sdk.log(tostring(sdk.snapshot.frame.fps))", "nyy"),
        ('sdk.commands.request("r", { kind = "camera_angle" })', "nyy"),
        ("sdk.music.stop()", "nny"),
        ("if sdk.capabilities.triggers then sdk.music.stop() end", "nny"),
        ("if sdk.capabilities.music then sdk.music.stop() end", "yyy"),
        ("sdk.player.teleport({ position = {0, 0, 0}, on_board = false })", "nny"),
    ],
)
def test_the_verdicts_are_those_of_checking_on_each_build(tmp_path, lua, runs):
    mod = write_mod(tmp_path, on_load(lua))
    expected = {name: mark == "y" for name, mark in zip(API2_BUILDS, runs, strict=True)}

    reports = [check_mod(mod, name) for name in API2_BUILDS]

    assert {report.game: report.ok() for report in reports} == expected
    assert [report.builds for report in reports] == [expected] * 3


def test_a_field_of_the_manifest_or_of_a_vehicle_needs_its_build(tmp_path):
    mod = check_mod(write_mod(tmp_path / "a", enabled_by_default=False))
    kart = check_mod(write_kart(tmp_path / "b", {"ground_stability": 0.5}))

    assert (mod.game, list(mod.builds.values())) == ("api2-main", [False, True, True])
    assert kart.builds == {
        "api1": False,
        "api1-safety": False,
        "api1-tyres": True,
        "api1-bikes": True,
    }


def test_the_builds_are_those_of_the_mods_api_whichever_is_asked_for(tmp_path):
    assert check_mod(write_mod(tmp_path), "api1").builds == dict.fromkeys(API2_BUILDS, True)


def test_the_output_names_the_line(tmp_path, cli):
    mod = write_mod(tmp_path / "mod", on_load(BOX))

    lines = cli("check", mod).out.splitlines()
    report = cli("check", mod, "--format", "json").json

    assert lines[:2] == [
        "Runs on api2-main, api2-late.",
        "Not on api2: main.lua:2:3: api2 has no `sdk.triggers`",
    ]
    assert report["builds"] == {"api2": False, "api2-main": True, "api2-late": True}
    [error] = report["mods"][0]["errors_on_other_builds"]
    assert (error["game"], error["code"], error["line"]) == ("api2", "branch-only", 2)


def test_a_mod_that_every_build_runs_is_analysed_once():
    lua = """sdk.ui.text("a", tostring(sdk.input.action(80)))
    sdk.commands.request("r", { kind = "log", text = "" })"""

    assert analyse(lua, API2_MAIN).differs_on == frozenset()


@pytest.mark.parametrize(
    ("build", "call", "fork"),
    [
        (API1, "sdk.player.impulse()", "Guipegoraro"),
        (API1, "sdk.physics.gravity()", "Guipegoraro"),
        (API1, "sdk.ui.font.list()", "sleepenskates"),
        (API2_MAIN, "sdk.input.capture(true)", "goustkor"),
    ],
)
def test_check_and_sim_name_the_fork_of_a_function(tmp_path, build, call, fork):
    [found] = analyse(call, build).diagnostics
    game = scripted(tmp_path, call, api=build.api)
    game.run(1)

    assert (found.code, found.severity, fork in found.help) == ("branch-only", "error", True)
    assert fork in game.journal.errors[0].help


@pytest.mark.parametrize(
    ("lua", "fork"),
    [
        ("local font = sdk.snapshot.font", "sleepenskates"),
        ('sdk.vehicle.spawn("a", "v.json", {0, 0, 0}, 0, {})', "chasesfloorboard"),
    ],
)
def test_check_names_the_fork_of_a_field_or_an_argument(lua, fork):
    assert [fork in found.help for found in analyse(lua, API1).diagnostics] == [True]


def test_a_server_resource_is_told_from_a_mod(tmp_path):
    (tmp_path / "resource.json").write_text("{}", encoding="utf-8")
    (tmp_path / "main.lua").write_text("return {}", encoding="utf-8")

    assert "Splash250" in check_mod(tmp_path).diagnostics[0].help


@pytest.mark.parametrize(
    ("build", "sizes"),
    [(API2, (109, 63, 2, 20)), (API2_MAIN, (163, 99, 8, 29)), (API2_LATE, (231, 153, 26, 37))],
    ids=lambda value: getattr(value, "name", ""),
)
def test_each_build_has_as_many_functions_commands_events_and_capabilities_as_the_game(
    build, sizes
):
    sdk = sdk_for(build)
    capabilities = [name for name in sdk.constants if name.startswith("capabilities.")]

    assert tuple(map(len, (sdk.functions, sdk.commands, sdk.events, capabilities))) == sizes
