import json
import os
import sys

import pytest

from skatemod.game.installation import find_game
from skatemod.sim import doctor
from skatemod.sim.maps.catalog import load_map
from support.mods import write_mod
from support.skate_maps import REVISION, game_download, skate_map
from support.stand_in_game import program

INSTALLATION = "installations/" + "0a" * 16
MARKER = json.dumps({"version": 1, "directory": INSTALLATION}).encode()
needs_a_script = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in game is a script")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SKATEMOD_HOME", str(tmp_path / "home"))
    for name in ("SKATE3_MODS", "SKATE3_ASSETS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(doctor, "_PARTS", {})
    monkeypatch.setattr(doctor, "_OPTIONAL_PARTS", {})
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def game(tmp_path, cli):
    folder = tmp_path / "Jeux vidéo" / "skate3rust-windows-x64"
    maps = {"Start_Park": skate_map(name="StartPark"), "private/Mine": skate_map(name="Mine")}
    game_download(folder, maps, program())
    assert cli("link", folder).code == 0
    return folder


def test_link_remembers_the_game_until_it_is_removed(cli, game, home):
    assert cli("doctor", "--format", "json").json["game"] == {
        "path": str(game),
        "revision": REVISION,
        "api": 2,
        "mods": str(game / "mods"),
        "maps": ["Mine", "Start_Park"],
    }
    assert json.loads((home / "settings.json").read_bytes()) == {"version": 1, "game": str(game)}

    assert "no longer linked" in cli("link", "--remove").out

    after = cli("doctor", "--format", "json")
    assert (after.code, after.json["game"]) == (0, None)


@pytest.mark.parametrize("given", ["..", "skate3rust.exe", "mods"])
def test_a_path_near_the_game_finds_it(game, given):
    (game / "mods").mkdir()

    assert find_game(game / given).path == game


@pytest.mark.parametrize(
    ("files", "mods", "installation"),
    [
        (["bin/skate3rust.exe"], "mods", "."),
        (["bin/skate3rust"], "mods", "."),
        (["bin/skate3rust", "data/installation.json"], "mods", f"data/{INSTALLATION}"),
        (["bin/skate3rust", "../data/installation.json"], "mods", f"../data/{INSTALLATION}"),
        (["bin/skate3rust", "assets/installation.json"], "bin/mods", f"assets/{INSTALLATION}"),
        (["target/debug/skate3rust"], "target/debug/mods", "."),
    ],
)
def test_each_kind_of_checkout(tmp_path, files, mods, installation):
    checkout = tmp_path / "checkout"
    for name in [
        *files,
        f"{installation}/assets/private/game.json",
        f"{installation}/maps/A.skate",
    ]:
        (path := (checkout / name).resolve()).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(MARKER)

    for given in (checkout, checkout / files[0]):
        found = find_game(given)
        assert (found.path, found.mods, list(found.maps)) == (checkout, checkout / mods, ["A"])


def test_the_variable_overrides_the_link(cli, game, tmp_path, monkeypatch):
    game_download(tmp_path / "other")
    monkeypatch.setenv("SKATEMOD_GAME_DIR", f'"{tmp_path / "other"}"')

    assert cli("doctor", "--format", "json").json["game"]["path"] == str(tmp_path / "other")
    assert "SKATEMOD_GAME_DIR is set" in cli("link", game).out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "either a folder or --remove"),
        (["nowhere"], "does not exist"),
        (["."], "does not hold the game"),
    ],
)
def test_what_cannot_be_linked_leaves_the_link_alone(cli, game, arguments, words):
    outcome = cli("link", *arguments)

    assert (outcome.code, words in outcome.err) == (2, True)
    assert str(game) in cli("doctor").out


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'{"version": 2}', "newer skatemod"),
        (b'{"version": 1,\n}', "settings.json:"),
        (b"[]", "needs"),
    ],
)
def test_settings_that_cannot_be_read_are_named_and_kept(cli, game, home, content, words):
    (home / "settings.json").write_bytes(content)

    assert words in cli("link", game).err
    assert (home / "settings.json").read_bytes() == content


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_saved_by_an_editor_still_work(cli, game, home, encoding):
    text = json.dumps({"version": 1, "game": str(game)}, ensure_ascii=False, indent=1)
    (home / "settings.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))

    assert cli("doctor", "--format", "json").json["game"]["path"] == str(game)


def problems(cli):
    outcome = cli("doctor", "--format", "json")
    found = [check for check in outcome.json["checks"] if check["status"] == "problem"]
    assert outcome.code == bool(found)
    return {check["name"]: check["help"] for check in found}


def test_doctor_says_what_to_do_about_each_problem(cli, game):
    assert problems(cli) == {}
    find_game(game).maps["Mine"].write_bytes(b"not a map")
    assert "export it again" in problems(cli)["map Mine"]
    (game / "data" / "installation.json").unlink()
    assert "finish its set-up" in problems(cli)["set-up"]
    (game / "skate3rust.exe").unlink()
    assert "skatemod link" in problems(cli)["game"]


def test_doctor_loads_each_part(cli, tmp_path, monkeypatch):
    (tmp_path / "broken_part.py").write_text("raise ImportError('no DLL')", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(doctor, "_PARTS", {"a": ("zlib", "A"), "b": ("broken_part", "B")})
    monkeypatch.setattr(doctor, "_OPTIONAL_PARTS", {"c": ("absent_part", "C")})

    checks = cli("doctor", "--format", "json").json["checks"][1:]

    assert [(check["status"], check["message"]) for check in checks] == [
        ("ok", "A loads"),
        ("problem", "B does not load: ImportError: no DLL"),
        ("note", "C is not installed"),
    ]


def test_install_needs_no_folder(cli, game, tmp_path):
    assert cli("install", write_mod(tmp_path / "mod")).code == 0
    assert (game / "mods" / "demo" / "mod.json").is_file()


@pytest.mark.parametrize(
    ("content", "api"), [(b"\0skate-sdk-2", 2), (b"\0vehicle_spawn", 1), (b"", 2)]
)
def test_import_kart_takes_the_games_api(game, tmp_path, content, api):
    from skatemod.importers.kart.destination import open_destination

    (game / "skate3rust.exe").write_bytes(content)

    assert (
        json.loads(open_destination(tmp_path / "new", None, False).new_files["mod.json"])["api"]
        == api
    )


def test_the_games_maps_go_by_name(cli, game, tmp_path):
    assert [load_map(f"game:{n}").name for n in ("start park", "Mine.skate")] == [
        "StartPark",
        "Mine",
    ]
    mod = write_mod(tmp_path / "mod")
    assert "did you mean `Start_Park`" in cli("sim", mod, "--map", "game:StrtPark").err


@needs_a_script
def test_record_runs_the_game_with_the_players_settings_and_keeps_the_log(
    cli, game, tmp_path, monkeypatch
):
    monkeypatch.setenv("RUST_LOG", "warn")
    lua = """return { on_fixed_update = function()
      sdk.log(sdk.snapshot.map.name .. sdk.settings.word)
    end }"""
    word = {"type": "string", "label": "Word", "description": "", "default": "?"}
    mod = write_mod(tmp_path / "mod", lua, settings={"word": word})
    saved = find_game(game).assets.parent / "settings" / "mods" / "demo.json"
    saved.parent.mkdir(parents=True)
    saved.write_bytes(b'{"enabled": false, "values": {"word": "!"}}')
    before = {path: path.read_bytes() for path in game.rglob("*") if path.is_file()}

    recorded = cli("record", mod, "--map", "game:Start_Park", "--seconds", 0.1, "--format", "json")
    played = cli("sim", mod, "--recording", recorded.json["log"], "--format", "json").json

    assert (recorded.json["ticks"], played["comparison"]["first_difference"]) == (6, None)
    assert played["log"][0]["text"] == "StartPark!"
    assert {path: path.read_bytes() for path in game.rglob("*") if path.is_file()} == before


@needs_a_script
def test_a_game_that_records_nothing_is_quoted(cli, game, tmp_path):
    (game / "skate3rust.exe").write_bytes(b"#!/bin/sh\necho no Vulkan device >&2\nexit 3\n")

    outcome = cli("record", write_mod(tmp_path / "mod"), "--log", "kept.log")

    assert ("exit code 3" in outcome.err, "no Vulkan device" in outcome.err) == (True, True)
    assert b"no Vulkan device" in (tmp_path / "kept.log").read_bytes()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--seconds", 41], "use up to 40"),
        (["--map", "park"], "test-world, game:NAME"),
        (["--log", "mod/a.log"], "would be packed"),
        (["--log", "mine.txt"], "--force"),
        (["-o", "copy", "--map", "test-world"], "does not start the game"),
    ],
)
def test_record_refuses_before_it_starts_the_game(cli, game, tmp_path, flags, words):
    (tmp_path / "mine.txt").write_bytes(b"mine")

    outcome = cli("record", write_mod(tmp_path / "mod"), *flags)

    assert (outcome.code, words in outcome.err) == (2, True)
    assert list(tmp_path.glob("*.log")) == []


def test_without_a_game_record_can_still_write_the_copy(cli, tmp_path):
    mod = write_mod(tmp_path / "mod")

    assert "skatemod link" in cli("record", mod).err
    assert "main.lua" in cli("record", mod, "-o", "copy", "--format", "json").json["files"]
