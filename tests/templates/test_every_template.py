import re
import shlex

import pytest

from skatemod.project.mod import open_mod
from skatemod.templates import scaffold
from skatemod.templates.scaffold import create_mod, template_files, template_names
from support.scripted import errors
from support.sim import play_mods

pytestmark = pytest.mark.parametrize("template", template_names())
MAX_NAME_LENGTH = "Zoë's 100% [mod] " + "é" * 60


@pytest.fixture
def folder(tmp_path, template):
    create_mod(tmp_path / MAX_NAME_LENGTH, template)
    return tmp_path / MAX_NAME_LENGTH


def test_it_is_complete_and_repeatable(template):
    files = template_files(template, "Demo")
    needed = {"mod.json", "main.lua", "README.md", "skatemod.toml", ".gitignore", ".gitattributes"}
    assert needed | {".luarc.json", ".vscode/settings.json"} <= set(files)
    assert any(re.fullmatch(r"tests/\w+_test\.lua", path) for path in files)
    assert not re.search(rb"@@\w+@@", b"".join(files.values()))
    scaffold._generated_assets.cache_clear()
    assert files == template_files(template, "Demo")


def test_it_passes_a_strict_check(cli, folder):
    outcome = cli("check", folder, "--strict")
    assert outcome.code == 0, outcome.out


def test_the_simulation_in_its_readme_gives_no_error_or_warning(cli, folder, monkeypatch):
    readme = (folder / "README.md").read_text(encoding="utf-8")
    command = re.search(r"^skatemod (sim .*)", readme, re.MULTILINE)
    monkeypatch.chdir(folder)
    report = cli(*shlex.split(command[1] if command else "sim"), "--format", "json").json
    assert (report["ok"], report["errors"], report["warnings"]) == (True, [], [])


def test_it_survives_reloads_maps_and_the_ends_of_its_settings(folder):
    game = play_mods([folder])
    game.run(5)
    game.reload()
    game.run(5)
    game.change_map("raised")
    game.run(5)
    game.input.hold("F10")
    for key, setting in open_mod(folder).manifest.settings.items():
        if setting.type == "number":
            for value in (setting.min, setting.max, setting.min + setting.step / 3):
                game.set(key, value)
                game.run(5)
    game.settle()
    assert (errors(game), game.journal.warnings) == ([], [])
    assert game.describe(game.running[0])["text"]
