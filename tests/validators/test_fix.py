"""`--fix` and `--diff`."""

import pytest

from support.mods import write_mod
from support.packages import labels, write_kart, zip_of

CLEAN = (
    '{\r\n\t"id"  : "demo", "api": 2,\r\n\t"name": "Démo 😀", "version": "1.0.0",\r\n\r\n'
    '\t"author": "a\\tb", "description": "",\r\n\t"entry": "main.lua",\r\n'
    '\t"enabled_by_default": true,\r\n'
    '\t"settings": {"a": {"type": "number", "label": "", "description": "",\r\n'
    '\t\t"default": 1, "min": 0.5, "max": 2, "step": 1}}\r\n}'
)
SLIPS = [
    ('"id" ', "id "),
    ('"api": 2', '"api": 2.0'),
    ('"1.0.0",', "'1.0.0',"),
    ("\\t", "\t"),
    ('"main.lua",', '"main.lua"'),
    (": true", ": True"),
    ('"label"', '"Label"'),
    ('"default": 1', '"default": "1"'),
    ("0.5", ".5"),
    ('"max": 2', '"max":\xa0“2”'),
    ("1}}", "1,},}"),
]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def spoilt(slips):
    text = CLEAN
    for old, new in slips:
        assert text.count(old) == 1
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize(
    "data",
    [
        *(spoilt([slip]).encode() for slip in SLIPS),
        CLEAN.encode("utf-8-sig"),
        f"```json\r\n{CLEAN}```".encode(),
        spoilt(SLIPS).encode("utf-16"),
    ],
    ids=[*(ascii(new) for _, new in SLIPS), "bom", "fence", "all"],
)
def test_a_repair_changes_only_what_is_wrong(tmp_path, cli, data):
    mod = write_mod(tmp_path, files={"mod.json": data})
    assert "can be repaired with --fix" in cli("check", mod).out

    outcome = cli("check", "--fix", mod)

    assert (mod / "mod.json").read_bytes() == CLEAN.encode()
    assert outcome.code == 0
    assert outcome.out.startswith("Fixed ")


def test_lua_loses_its_bom_and_its_shebang(tmp_path, cli):
    mod = write_mod(tmp_path, "#!lua\r\nreturn {}".encode("utf-8-sig"))

    assert cli("check", "--fix", mod).code == 0
    assert (mod / "main.lua").read_bytes() == b"--#!lua\r\nreturn {}"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("{", "{ // mine\r\n", 1).encode(),
        spoilt(SLIPS[:2]).replace("😀", "").encode("cp1252"),
        CLEAN.replace("author", "auther").encode(),
        CLEAN.replace('"demo"', '"Demo"').encode(),
    ],
    ids=["comment", "code page", "misspelling", "id"],
)
def test_what_would_be_a_guess_or_a_loss_is_left(tmp_path, cli, data):
    mod = write_mod(tmp_path, files={"mod.json": data})

    outcome = cli("check", "--fix", mod)

    assert (outcome.code, (mod / "mod.json").read_bytes()) == (1, data)
    assert "can be repaired" not in outcome.out


@pytest.mark.parametrize("flags", [[], ["--diff"], ["--fix", "--diff"]])
def test_nothing_is_written_without_fix(tmp_path, cli, flags):
    mod = write_kart(tmp_path / "mod", {"mass": "200"})
    before = contents(tmp_path)

    outcome = cli("check", mod, *flags)

    assert (outcome.code, contents(tmp_path)) == (1, before)
    assert ('-  "mass": "200"\n+  "mass": 200\n' in outcome.out) == bool(flags)


def test_json_stays_one_object(tmp_path, cli):
    mod = write_kart(tmp_path, {"maxSpeed": 20})

    assert '+  "max_speed": 20' in cli("check", mod, "--diff", "--format", "json").json["diff"]
    assert cli("check", mod, "--fix", "--format", "json").json["ok"]
    assert labels(mod) == []


def test_a_zip_is_not_repaired(tmp_path, cli):
    outcome = cli("check", "--fix", zip_of(write_mod(tmp_path / "mod")))

    assert outcome.code == 2
    assert "unpack it" in outcome.err
