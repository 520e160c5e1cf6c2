"""`--watch`, and the editor's files staying current."""

import json

import pytest

from skatemod.game.builds import API1, BUILDS
from skatemod.project import editor, watch
from skatemod.project.editor import editor_files
from skatemod.project.writing import write_files
from support.mods import write_mod
from support.writing import files_in, tree

SOURCE = 'return { on_load = function() sdk.log("%s") end }'


@pytest.fixture
def built(cli, tmp_path):
    mod = write_mod(tmp_path, files={"skatemod.toml": "[build]", "src/main.lua": SOURCE % "one"})
    cli("build", mod, "--force")
    return mod


@pytest.fixture
def watching(cli, built, monkeypatch):
    """Run a command with --watch while the source is saved twice. Gives each round's output."""

    def run(*arguments):
        saves = ["return {", None, SOURCE % "second", None, None, None]

        def sleep(_):
            if not saves:
                raise KeyboardInterrupt
            if text := saves.pop(0):
                (built / "src/main.lua").write_bytes(text.encode())

        monkeypatch.setattr(watch, "time", type("Clock", (), {"sleep": staticmethod(sleep)}))
        outcome = cli(*arguments, built, "--watch")
        assert outcome.code == 130
        return outcome.out.split("Watching for changes")[:-1]

    return run


def test_build_runs_once_for_each_save(watching, built):
    first, broken, second = watching("build")

    assert ("up to date" in first, "lua-syntax" in broken, "Built" in second) == (True,) * 3
    assert b'"second"' in (built / "main.lua").read_bytes()


def test_sim_runs_once_for_each_save_and_not_for_its_own_output(watching, built):
    first, broken, second = watching("sim", "--ticks", 1, "--audio", built / "run.wav")

    assert ("one" in first, "FAILED" in broken, "second" in second) == (True,) * 3


def test_check_passes_the_save_that_makes_the_entry_stale(cli, watching, built):
    _, broken, second = watching("check", "--strict")

    assert (" fails " in broken, " passes " in second) == (True, True)
    assert "note[entry-stale]" in second
    assert cli("check", built, "--strict").code == 1


@pytest.fixture
def set_up(tmp_path):
    write_files(write_mod(tmp_path, api=1), editor_files(API1))
    return tmp_path


def editor_part(folder):
    return {name: data for name, data in files_in(folder).items() if name.startswith(".")}


@pytest.mark.parametrize("command", [["check"], ["sim", "--ticks", 0]])
def test_another_api_brings_its_stubs_and_schemas(cli, set_up, command):
    write_mod(set_up, api=2)

    outcome = cli(*command, set_up)

    assert editor_part(set_up) == editor_files(BUILDS["api2-main"])
    assert "updated the editor's files" in outcome.err


def test_another_build_brings_its_stubs_and_keeps_the_users_files(cli, set_up):
    mine = {".luarc.json": b"{}", ".skatemod/lua/mine.lua": b"---@meta"}
    write_mod(set_up, api=1, files=mine | {"skatemod.toml": 'game = "api1-bikes"'})

    cli("check", set_up)

    assert editor_part(set_up) == editor_files(BUILDS["api1-bikes"]) | mine


def test_another_skatemod_brings_its_stubs(cli, set_up, monkeypatch):
    (set_up / ".skatemod/lua/tests.lua").write_bytes(b"-- of an older skatemod")
    monkeypatch.setattr(editor, "_revision", lambda: 1)

    cli("check", set_up)

    assert editor_part(set_up) == editor_files(API1)


@pytest.mark.parametrize("flags", [[], ["--game", "api1-bikes"]])
def test_current_files_are_left_alone_whatever_build_is_tried(cli, set_up, flags):
    before = tree(set_up)

    assert (cli("check", set_up, *flags).err, tree(set_up)) == ("", before)


def test_check_points_at_the_call_as_well_as_at_the_value(cli, built):
    lua = "local state = { lap = 1 }\n\nreturn { on_load = function()\n  sdk.log(state)\nend }"
    (built / "src/main.lua").write_bytes(lua.encode())
    cli("build", built)

    (found,) = cli("check", built, "--format", "json").json["diagnostics"]

    assert (found["line"], found["call"]) == (1, {"file": "src/main.lua", "line": 4, "column": 3})
    assert "call at src/main.lua:4:3" in cli("check", built).out
    assert "src/main.lua:4:3" in json.dumps(cli("check", built, "--format", "sarif").json)
