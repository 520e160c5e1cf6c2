import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lupa.lua54 import LuaRuntime

from skatemod.game.keys import key_problem
from skatemod.templates.naming import mod_id, mod_name
from skatemod.templates.placeholders import fill
from skatemod.templates.scaffold import template_files

HOSTILE = """a"b\\'..error('x')..]]--@@id@@ %s <i>[l](u) `é`"""
any_text = st.text(st.characters(exclude_categories=()), max_size=200)


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("my-kart", "my-kart"),
        ("me.kart_2", "me.kart_2"),
        ("My Kart (v2)!", "my-kart-v2"),
        ("Café Größe Łódź", "cafe-grosse-lodz"),
        ("Cafe\u0301", "cafe"),
        ("CON", "con-mod"),
        ("nul.x", "nul-x"),
        ("A" * 63 + " b", "a" * 63),
        ("", "my-mod"),
    ],
)
def test_the_id_resembles_the_folder_name(title, expected):
    assert mod_id(title) == expected


def test_names_in_other_scripts_get_different_ids():
    assert len({mod_id(title) for title in ("カート", "Карт", "Карт 2", "Мод 2", "!!!")}) == 5


@given(any_text)
def test_any_title_gives_an_id_and_a_name_that_the_game_accepts(title):
    assert key_problem(mod_id(title)) is None
    assert 1 <= len(mod_name(title).encode()) <= 120


@given(any_text.map(mod_name) | st.just(HOSTILE))
def test_a_name_stays_text_in_lua_and_json(name):
    source, values = b'"@@name@@1"', {"name": name}
    assert json.loads(fill("mod.json", source, values)) == name + "1"
    assert LuaRuntime().eval(fill("main.lua", source, values)) == name + "1"


def test_a_name_stays_text_in_markdown():
    heading = template_files("basic", "<b>[x](y) *z*")["README.md"].splitlines()[0]
    assert heading == rb"# \<b\>\[x\](y) \*z\*"


def test_new_writes_the_basic_template_under_the_folders_name(cli, tmp_path):
    folder = tmp_path / "new" / "Mön Mod"
    outcome = cli("new", folder, "--format", "json")
    manifest = json.loads((folder / "mod.json").read_bytes())
    assert (outcome.code, outcome.json["template"]) == (0, "basic")
    assert (manifest["id"], manifest["name"], manifest["api"]) == ("mon-mod", "Mön Mod", 2)
    written = {path.relative_to(folder).as_posix() for path, data in tree(folder).items() if data}
    assert written == set(outcome.json["files"])


def test_new_can_fill_the_current_folder_around_other_files(cli, tmp_path, monkeypatch):
    (tmp_path / "here" / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "here")
    outcome = cli("new", ".")
    assert (outcome.code, (tmp_path / "here" / ".git").is_dir()) == (0, True)
    assert "with the id here" in outcome.out


@pytest.mark.parametrize("name", ["main.lua", "readme.MD", "tests", "tests/main_test.lua"])
def test_new_writes_nothing_if_anything_is_in_the_way(cli, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(b"mine")
    before = tree(tmp_path)
    outcome = cli("new", tmp_path)
    assert (outcome.code, tree(tmp_path)) == (2, before)
    assert f"already has {name};" in outcome.err


def test_new_refuses_a_file_as_its_folder(cli, tmp_path):
    (tmp_path / "taken").write_bytes(b"mine")
    assert "not a folder" in cli("new", tmp_path / "taken").err
    assert cli("new", tmp_path / "taken" / "below").code == 2
    assert (tmp_path / "taken").read_bytes() == b"mine"


@pytest.mark.parametrize("template", ["cart", "common", "car+kart", "../files/kart"])
def test_an_unknown_template_lists_the_known_ones(cli, tmp_path, template):
    outcome = cli("new", tmp_path / "m", "--template", template, "--format", "json")
    assert (outcome.code, tree(tmp_path)) == (2, {})
    assert "kart, " in outcome.json["error"]
