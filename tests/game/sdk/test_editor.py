"""The editor set-up and the reference pages, which are written from the SDK description."""

import json
import subprocess

import pytest

from skatemod.game.builds import API1, API2
from skatemod.project.editor import editor_files
from skatemod.project.mod import open_mod
from skatemod.project.writing import write_files
from skatemod.templates.scaffold import create_mod, template_files, template_names
from support.mods import write_mod
from support.shared import program


def language_server_findings(folder, scratch):
    """(file, line, code) of each finding down to the level of information."""
    report = scratch / "report.json"
    paths = [f"--check_out_path={report}", f"--logpath={scratch}/log", f"--metapath={scratch}/meta"]
    options = ["--checklevel=Information", "--check_format=json", *paths]
    command = [program("lua-language-server"), f"--check={folder}", *options]
    subprocess.run(command, capture_output=True, timeout=300, check=False)
    files = json.loads(report.read_text(encoding="utf-8")) or {}
    return [
        (uri.rpartition("/")[2], found["range"]["start"]["line"] + 1, found["code"])
        for uri, findings in files.items()
        for found in findings
    ]


@pytest.mark.parametrize("template", template_names())
def test_the_language_server_finds_nothing_in_a_template(template, tmp_path):
    create_mod(tmp_path / "demo", template)

    assert language_server_findings(tmp_path / "demo", tmp_path) == []


@pytest.mark.parametrize("template", ["car", "boat"])
def test_the_language_server_finds_nothing_in_the_bundled_libraries(template, tmp_path):
    folder = write_mod(tmp_path / "demo", template_files(template, "demo")["main.lua"])
    write_files(folder, editor_files(API2))

    assert language_server_findings(folder, tmp_path) == []


def test_the_language_server_flags_what_the_stubs_rule_out(tmp_path):
    lua = """sdk.physics.impulse("crate", {0, 1, 0})
        sdk.physics.impulse("crate", "up")
        sdk.log(sdk.player.read().sped)
        sdk.physics.spawn("crate", {shape = {type = "sphere", radius = 1}})
        return {os.time()}"""
    folder = write_mod(tmp_path / "demo", lua)
    write_files(folder, editor_files(API2))

    assert sorted(language_server_findings(folder, tmp_path)) == [
        ("main.lua", 2, "param-type-mismatch"),
        ("main.lua", 3, "undefined-field"),
        ("main.lua", 4, "missing-fields"),
        ("main.lua", 5, "undefined-global"),
    ]


def test_the_language_server_reads_the_sources_and_libraries_of_a_built_mod(tmp_path):
    lua = 'local vec = require("skatemod.math")\nsdk.log(vec)\nreturn {}'
    folder = write_mod(tmp_path / "demo", "sdk.log(1)", files={"src/main.lua": lua})
    write_files(folder, editor_files(API2, bundled=True))

    assert language_server_findings(folder, tmp_path) == [("main.lua", 2, "param-type-mismatch")]


def test_the_language_server_reads_the_tests(tmp_path):
    test = 'local help = require("help")\nit("a", function(game)\n  game:pres(help)\nend)'
    files = {"tests/a_test.lua": test, "tests/help.lua": "return 1"}
    folder = write_mod(tmp_path / "demo", files=files)
    write_files(folder, editor_files(API2))

    assert language_server_findings(folder, tmp_path) == [("a_test.lua", 3, "undefined-field")]


def test_schemas_are_linked_from_the_settings_and_nothing_ships(tmp_path):
    folder = write_mod(tmp_path, api=1)
    write_files(folder, editor_files(API1))
    links = json.loads((folder / ".vscode/settings.json").read_bytes())["json.schemas"]
    schemas = {
        link["fileMatch"][0]: json.loads((folder / link["url"]).read_bytes()) for link in links
    }

    assert list(schemas) == ["/mod.json", "/vehicle.json", "/rider.json"]
    assert "half_extents" in schemas["/vehicle.json"]["properties"]
    assert sorted(open_mod(folder).files.names()) == ["main.lua", "mod.json"]
