"""What `port` writes, says and refuses."""

import json
import shutil

import numpy as np
import pytest

from skatemod.game.rider.bones import BONES
from skatemod.game.rider.skeleton import STAND_IN
from skatemod.importers.rider.run import import_rider
from skatemod.project.mod import open_mod
from skatemod.templates.scaffold import create_mod
from support.figures import node_matrices
from support.karts import write_kart_mod
from support.libraries import write_built_mod
from support.mods import write_mod
from support.sim import logged, play_mods
from support.writing import files_in

TRAINER = """local tuning = sdk.trainer.apply
return {
  on_load = function()
    sdk.animation.replace("clips.json")
    tuning({ pop = 2 })
    tuning({ pop = 3 })
  end,
}"""


def port(cli, mod, folder, *flags):
    return cli("port", mod, folder, "--no-trials", *flags, "--format", "json")


@pytest.fixture
def kart(tmp_path):
    create_mod(tmp_path / "my kärt", "kart")
    return tmp_path / "my kärt"


def test_the_kart_template_ports_with_its_lua_unchanged_and_passes_its_tests(cli, kart, tmp_path):
    before, new = files_in(kart), tmp_path / "new"

    outcome = port(cli, kart, new)

    assert (outcome.code, outcome.json["game"], outcome.json["not_ported"]) == (0, "api2-main", [])
    assert files_in(kart) == before
    assert (new / "src/main.lua").read_bytes() == before["main.lua"]
    assert cli("check", "--strict", new).code == 0
    assert cli("test", new).code == 0
    changed = {name for name, data in files_in(new).items() if before.get(name) != data}
    said = " ".join(outcome.json["changes"])
    assert [name for name in changed if name not in said and not name.startswith(".")] == []


def test_the_trials_are_printed_side_by_side(cli, kart, tmp_path):
    settings = kart / "skatemod.toml"
    settings.write_bytes(settings.read_bytes().replace(b"[20, 30, 40]", b"[]"))

    printed = cli("port", kart, tmp_path / "new").out

    (row,) = [line for line in printed.splitlines() if "accelerate" in line]
    assert row.count("pass") == row.count("m/s") == 2


def test_what_cannot_be_carried_over_is_listed_with_its_line(cli, tmp_path):
    old = write_mod(tmp_path / "old", TRAINER, api=1)

    outcome = port(cli, old, tmp_path / "new")

    places = [(each["file"], each["line"]) for each in outcome.json["not_ported"]]
    assert (outcome.code, places[:2]) == (1, [("src/main.lua", 1), ("src/main.lua", 4)])
    checked = cli("check", "--strict", tmp_path / "new")
    assert (checked.code, "warning[not-ported]" in checked.out) == (1, True)
    game = play_mods([tmp_path / "new"])
    game.run(2)
    assert [text.split()[0] for text in logged(game)] == [
        "sdk.animation.replace",
        "sdk.trainer.apply",
    ]


def test_the_sources_are_still_checked_as_api_1(cli, kart, tmp_path):
    port(cli, kart, tmp_path / "new")
    source = tmp_path / "new/src/main.lua"
    source.write_bytes(source.read_bytes().replace(b"sdk.vehicle.exit", b"sdk.vehicle.exti"))

    found = cli("check", tmp_path / "new", "--format", "json").json["diagnostics"]

    assert ("unknown-sdk-name", "src/main.lua") in [(each["code"], each["file"]) for each in found]


def test_a_port_must_stay_on_api_2(cli, tmp_path):
    port(cli, write_mod(tmp_path / "old", api=1), tmp_path / "new")
    shutil.copy(tmp_path / "old/mod.json", tmp_path / "new")

    found = cli("check", tmp_path / "new", "--format", "json").json["diagnostics"]

    assert "port-needs-api2" in [each["code"] for each in found]


@pytest.mark.parametrize(
    "settings",
    [
        b'game = "api1-tyres"\n[build]\n',
        b'\xef\xbb\xbfgame = "api1-tyres" # a\r\n[ build ] # b\r\n[trials]\r\ninclines = [5]',
        'game = "api1-tyres"\n[build]\n'.encode("utf-16"),
    ],
)
def test_modules_and_settings_are_kept(cli, tmp_path, settings):
    files = {"src/hud.lua": 'return function() sdk.scene.cube("c", {0,0,0}, {1,1,1}, {1,0,0}) end'}
    main = 'return { on_load = require("hud") }'
    old = write_built_mod(tmp_path / "old", main, files | {"skatemod.toml": settings}, api=1)

    assert port(cli, old, tmp_path / "new").code == 0

    new = open_mod(tmp_path / "new")
    assert (new.config.written_for, new.config.game) == ("api1-tyres", None)
    assert new.config.inclines == open_mod(old).config.inclines
    game = play_mods([new.path])
    game.run(1)
    assert list(game.describe("demo")["meshes"]) == ["c"]


def test_a_zip_is_ported_and_the_packed_port_still_has_its_vehicle(cli, tmp_path):
    old = write_kart_mod(tmp_path / "old", air_control=2)
    shutil.make_archive(tmp_path / "old", "zip", old)

    assert port(cli, tmp_path / "old.zip", tmp_path / "new", "--no-rider").code == 0

    assert not (tmp_path / "new/rider.glb").exists()
    assert cli("pack", tmp_path / "new", "-o", tmp_path / "new.zip").code == 0
    packed = open_mod(tmp_path / "new.zip")
    assert (packed.ported_from.name, packed.vehicle_definitions()) == (
        "api1-tyres",
        ["vehicle.json"],
    )


def test_the_skaters_clips_move_the_figure_and_keep_their_length(cli, kart, tmp_path):
    import_rider(None, kart)
    clips = json.loads((kart / "rider.json").read_bytes())["clips"]

    assert port(cli, kart, tmp_path / "new").code == 0

    ported = json.loads((tmp_path / "new/rider.poses.json").read_bytes())["clips"]
    seconds = [len(each["enter"]["frames"]) / each["enter"]["fps"] for each in (clips, ported)]
    assert seconds[1] == pytest.approx(seconds[0])
    assert not (tmp_path / "new/rider.json").exists()
    game = play_mods([tmp_path / "new"])
    for key, ticks in (("F10", 60), ("KeyE", 200)):
        game.input.hold(key)
        game.run(ticks)
    nodes = node_matrices(
        tmp_path / "new", game.describe("my-kart")["meshes"]["skatemod.vehicle1.rider"]
    )
    pose = STAND_IN.from_clip(np.array(clips["drive"]["frames"]), BONES)[0]
    for bone in ("LEFTHAND", "RIGHTFOREARM", "RIGHTFOOT", "LEFTLEG", "HEAD"):
        assert nodes[bone][:3, 3] - (0, -0.12, -0.25) == pytest.approx(
            pose[STAND_IN.index[bone], :3, 3], abs=0.03
        )


@pytest.mark.parametrize(
    ("fields", "target", "complaint"),
    [
        ({"api": 2}, "new", "for API 2 already"),
        ({"lua": "return {"}, "new", "main.lua:1"),
        ({"files": {"src/art.png": b""}}, "new", "files under src/"),
        ({}, "old/new", "is inside the mod"),
        ({}, "taken", "already has mod.json"),
    ],
)
def test_a_refusal_writes_nothing(cli, tmp_path, fields, target, complaint):
    old = write_mod(tmp_path / "old", **{"api": 1, **fields})
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/mod.json").write_bytes(b"mine")
    before = files_in(tmp_path)

    outcome = port(cli, old, tmp_path / target)

    assert (outcome.code, files_in(tmp_path)) == (2, before)
    assert complaint in outcome.json["error"]
