"""JUnit, LCOV and replay pages, read back by other people's parsers where there are some."""

import base64
import re
import zlib

import lcovparser
from junitparser import Failure, JUnitXml

from skatemod.testing import run_tests
from skatemod.testing.coverage import code_lines
from support.lua_tests import mod_with_tests

HOSTILE = r"""
it("passes <&> \27[31m", function() print("said \0 \u{FFFF} \xff") end)
it("fails", function() error("]]><x/>\27[2J") end)
pending("waits")
"""


def test_junit_is_read_back(cli, tmp_path):
    outcome = cli("test", mod_with_tests(tmp_path, HOSTILE), "--junit", tmp_path / "out/junit.xml")

    (suite,) = JUnitXml.fromfile(str(tmp_path / "out/junit.xml"))
    passes, fails, waits = suite
    assert (suite.tests, suite.failures, suite.skipped) == (3, 1, 1)
    assert (passes.name, passes.is_passed) == (r"passes <&> \x1b[31m", True)
    assert [(type(r), r.message) for r in fails.result] == [(Failure, r"]]><x/>\x1b[2J")]
    assert waits.is_skipped
    assert "\x1b" not in outcome.out


def test_lcov_is_read_back(cli, tmp_path):
    tests = {"idles": "game:run(4)", "presses": 'game:press("F5") game:reload()'}

    outcome = cli("test", mod_with_tests(tmp_path, tests), "--coverage", "--jobs", 2)

    lines = lcovparser.parse_file(tmp_path / "lcov.info")["main.lua"].lines
    assert (lines[1], lines[7], lines[9]) == (3, 6, 1)
    assert [line for line, hits in lines.items() if not hits] == [3, 14]
    assert "not run: 3, 14" in outcome.out


def test_too_little_coverage_fails(cli, tmp_path):
    mod = mod_with_tests(tmp_path, {"presses": 'game:press("F5")'})

    assert [cli("test", mod, "--min-coverage", least).code for least in (80, 90)] == [0, 1]
    assert not (mod / "lcov.info").exists()


def test_coverage_names_the_authors_sources_and_no_library(tmp_path):
    files = {
        "skatemod.toml": "[build]\n",
        "src/main.lua": 'local m = require("skatemod.math")\nreturn require("hud")\n',
        "src/hud.lua": "return {\n  on_unload = function()\n    sdk.log('x')\n  end,\n}\n",
    }

    result = run_tests(mod_with_tests(tmp_path, {"loads": ""}, files=files), coverage=True)

    missed = {file.file: file.missed for file in result.coverage.files}
    assert missed == {"src/hud.lua": [3], "src/main.lua": []}


def test_only_lines_with_code_count():
    source = (
        "-- a comment\nlocal text = [[\nlong\n]]\n"
        + "\n" * 300
        + "local function f(...)\n  if ... then\n    return 1.5\n  else\n    return 1 << 40\n"
        + "  end\nend\n"
        + "f(text)\n" * 200
    )

    assert code_lines(source) == {306, 307, 309, *range(312, 512)}


def test_each_failure_gets_a_replay_page(cli, tmp_path):
    mod = mod_with_tests(tmp_path / "mod", {"passes": "", "goes wrong": 'game:press("F6")'})

    outcome = cli("test", mod, "--report", tmp_path / "pages")

    (page,) = (tmp_path / "pages").iterdir()
    assert page.name.startswith("goes-wrong-")
    data = max(re.findall(r"[A-Za-z0-9+/=]+", page.read_text(encoding="utf-8")), key=len)
    assert b"the mod demo stopped: boom" in zlib.decompress(base64.b64decode(data))
    assert f"replay: {page}" in outcome.out
