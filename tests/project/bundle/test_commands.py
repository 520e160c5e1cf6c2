"""The commands on a mod with modules."""

import lcovparser
import pytest

from skatemod.game.builds import API2_MAIN
from skatemod.project.editor import editor_files
from skatemod.templates.scaffold import create_mod
from support.lua_tests import mod_with_tests, outcomes

SOURCES = {
    "skatemod.toml": "[build]\n",
    "src/main.lua": """\
local keys = require("input.keys")
return { on_fixed_update = function()
  sdk.ui.text("version", "old")
  keys.poll()
end }
""",
    "src/input/keys.lua": """\
local function poll()
  if sdk.input.down("F6") then
    error("boom")
  end
end
return { poll = poll }
""",
}
TESTS = {
    "is current": 'game:run(1) assert.equal("new", game:text("version"))',
    "stops": 'game:press("F6")',
}


@pytest.fixture
def mod(cli, tmp_path):
    folder = mod_with_tests(tmp_path / "mod", TESTS, files=SOURCES)
    assert cli("build", folder, "--force").code == 0
    (folder / "src/main.lua").write_bytes(SOURCES["src/main.lua"].replace("old", "new").encode())
    on_disk = (folder / "main.lua").read_bytes()
    yield folder
    assert (folder / "main.lua").read_bytes().startswith(on_disk)


def test_tests_play_the_sources_and_give_their_lines(cli, mod):
    report = cli("test", mod, "--coverage", "--format", "json").json

    current, stops = report["tests"]
    assert current["ok"]
    assert "at src/input/keys.lua:3 " in stops["message"]
    assert "called from src/main.lua:4" in stops["message"]
    assert "main.lua is stale" in report["notes"][0]
    lines = lcovparser.parse_file(mod / "lcov.info")["src/input/keys.lua"].lines
    assert (lines[2], lines[3]) == (2, 1)


def test_a_test_run_says_that_an_edit_of_the_entry_does_not_count(cli, mod):
    with (mod / "main.lua").open("ab") as entry:
        entry.write(b"-- mine")

    assert "main.lua was edited by hand" in cli("test", mod, "-k", "current").out


def test_explore_gives_the_modules_line(cli, mod):
    (finding,) = cli("explore", mod, "--runs", 1, "--format", "json").json["findings"]

    assert (finding["file"], finding["line"]) == ("src/input/keys.lua", 3)


def test_a_test_can_require_the_libraries_and_the_modules_of_the_mod(tmp_path):
    files = {
        "skatemod.toml": "[build]\n",
        "src/main.lua": 'require("score")\nreturn {}',
        "src/score.lua": 'local t = require("points.json")\nreturn function(n) return t[n] + 1 end',
        "points.json": '{"ollie": 9}',
    }
    tests = {
        "module": 'assert.equal(10, require("score")("ollie"))',
        "library": 'assert.equal(0.25, require("skatemod.actions").ease.in_quad(0.5))',
        "fault": 'require("score")("nollie")',
        "absent": 'require("scores")',
    }

    found = outcomes(mod_with_tests(tmp_path, tests, files=files))

    assert [test.ok for test in found.values()] == [True, True, False, False]
    assert "src/score.lua:2: attempt to perform arithmetic" in found["fault"].message
    assert "there is no module 'scores'" in found["absent"].message


@pytest.mark.parametrize("own_settings", [None, b"{}"])
def test_the_editor_learns_of_modules_when_a_mod_is_converted(cli, tmp_path, own_settings):
    create_mod(tmp_path)
    (tmp_path / "src").mkdir()
    (tmp_path / "main.lua").rename(tmp_path / "src/main.lua")
    (tmp_path / "skatemod.toml").write_bytes(b"[build]\n")
    expected = editor_files(API2_MAIN, bundled=True)
    if own_settings:
        expected[".luarc.json"] = own_settings
        (tmp_path / ".luarc.json").write_bytes(own_settings)

    assert cli("build", tmp_path).code == 0

    assert {name: (tmp_path / name).read_bytes() for name in expected} == expected
