"""Each rule of mod.json, at its limit and just past it."""

import json

import pytest

from skatemod.project.mod import open_mod
from support.mods import write_mod
from support.packages import ABSENT, changed, findings, notes, verdict

TEXTS = {"label": "", "description": ""}
NUMBER = {"type": "number", "default": 1, "min": 0, "max": 2, "step": 1, **TEXTS}
BOOLEAN = {"type": "boolean", "default": True, **TEXTS}
STRING = {"type": "string", "default": "", **TEXTS}
CHOICE = {"type": "choice", "default": "a", "choices": ["a", "b"], **TEXTS}


def of_manifest(folder, changes, api=2, game=None):
    file = write_mod(folder, api=api) / "mod.json"
    file.write_text(json.dumps(changed(json.loads(file.read_bytes()), changes)), encoding="utf-8")
    return verdict(folder, game)


@pytest.mark.parametrize(
    ("field", "good", "bad", "code"),
    [
        ("id", "a" * 64, "a" * 65, "invalid-id"),
        ("id", "a", "", "invalid-id"),
        ("id", "a-z_0.9", "Demo", "invalid-id"),
        ("id", "...", "..", "invalid-id"),
        ("id", ".a", ".", "invalid-id"),
        ("id", "x.con", "con.x", "invalid-id"),
        ("id", "com0", "com1", "invalid-id"),
        ("api", 2, 3, "api-mismatch"),
        ("name", "é" * 60, "é" * 60 + "a", "text-length"),
        ("name", "a", "", "text-length"),
        ("author", "a" * 120, "a" * 121, "text-length"),
        ("description", "a" * 2048, "a" * 2049, "text-length"),
        ("version", "4294967295.0.0", "4294967296.0.0", "invalid-version"),
        ("version", "+1.0000000000002.03", "++1.2.3", "invalid-version"),
        *[
            ("version", "1.2.3", bad, "invalid-version")
            for bad in (
                "1.2",
                "1.2.3.4",
                "v1.2.3",
                "1.2.3-beta",
                "1.2. 3",
                "1..3",
                "1.2.٣",
                "1.2.3\n",
            )
        ],
        ("settings", {}, None, "wrong-type"),
        ("settings", {}, [], "wrong-type"),
        ("settings", {"a" * 64: BOOLEAN}, {"Big": BOOLEAN}, "invalid-id"),
        ("settings", *({f"s{n}": BOOLEAN for n in range(m)} for m in (24, 25)), "item-count"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_field(tmp_path, field, good, bad, code):
    assert of_manifest(tmp_path, {field: good}) == []
    assert of_manifest(tmp_path, {field: bad}) == [code]


@pytest.mark.parametrize(
    ("setting", "field", "good", "bad", "code"),
    [
        (BOOLEAN, "type", "boolean", "bool", "unknown-choice"),
        (BOOLEAN, "label", "a" * 120, "a" * 121, "text-length"),
        (BOOLEAN, "description", "a" * 512, "a" * 513, "text-length"),
        (BOOLEAN, "default", False, 0, "setting-default"),
        (BOOLEAN, "default", False, "false", "setting-default"),
        (BOOLEAN, "min", 5, "low", "wrong-type"),
        (BOOLEAN, "choices", ["a" * 200] * 40, None, "wrong-type"),
        (BOOLEAN, "choices", [], [1], "wrong-type"),
        (NUMBER, "default", 2, 2.0001, "setting-default"),
        (NUMBER, "default", 0, -0.0001, "setting-default"),
        (NUMBER, "default", 0.123, True, "setting-default"),
        (NUMBER, "default", 1, [1], "setting-default"),
        (NUMBER, "step", 1e-300, 0, "setting-range"),
        (NUMBER, "step", 1, ABSENT, "setting-range"),
        (NUMBER, "max", 1, None, "setting-range"),
        ({**NUMBER, "default": 2}, "min", 2, 2.0001, "setting-range"),
        (STRING, "default", "😀" * 128, "a" * 129, "setting-default"),
        (STRING, "default", " ~", "\x1f", "setting-default"),
        (STRING, "default", "\xa0", "\x9f", "setting-default"),
        (CHOICE, "default", "b", "B", "setting-default"),
        (CHOICE, "choices", ["a"] * 32, ["a"] * 33, "item-count"),
        (CHOICE, "choices", ["a", ""], [], "item-count"),
        (CHOICE, "choices", ["a"], ABSENT, "item-count"),
        (CHOICE, "choices", ["a", "é" * 64], ["a", "é" * 64 + "a"], "text-length"),
        *[(BOOLEAN, field, BOOLEAN[field], ABSENT, "missing-field") for field in BOOLEAN],
    ],
    ids=lambda value: str(value)[:20],
)
def test_setting(tmp_path, setting, field, good, bad, code):
    assert of_manifest(tmp_path, {"settings.s": changed(setting, {field: good})}) == []
    assert of_manifest(tmp_path, {"settings.s": changed(setting, {field: bad})}) == [code]


@pytest.mark.parametrize(
    "field", ["id", "api", "name", "version", "author", "description", "entry"]
)
def test_required_field(tmp_path, field):
    assert of_manifest(tmp_path, {field: ABSENT}) == ["missing-field"]


@pytest.mark.parametrize("changes", [{"$schema": ""}, {"settings.s": {**BOOLEAN, "unit": "m"}}])
def test_unknown_field(tmp_path, changes):
    assert of_manifest(tmp_path, changes) == ["unknown-field"]


def test_a_misspelt_field_is_one_problem_with_its_cure(tmp_path):
    assert of_manifest(tmp_path, {"author": ABSENT, "auther": ""}) == ["unknown-field"]
    assert findings(tmp_path)[0].help == "did you mean `author`?"


@pytest.mark.parametrize(
    ("entry", "on_api1", "on_api2"),
    [
        ("lua/start", [], []),
        ("a..b.lua", [], ["invalid-path"]),
        ("lua/./start", [], []),
        ("lua//start", [], []),
        ("./main.lua", ["invalid-path"], ["invalid-path"]),
        ("/main.lua", ["invalid-path"], ["invalid-path"]),
        ("lua/../main.lua", ["invalid-path"], ["invalid-path"]),
        ("C:main.lua", ["invalid-path"], ["invalid-path"]),
        ("lua\\start", ["file-case"], ["invalid-path"]),
        ("Main.lua", ["file-case"], ["file-case"]),
        ("", ["file-missing"], ["invalid-path"]),
        ("lua", ["file-missing"], ["file-missing"]),
        ("a\0b", ["file-missing"], ["file-missing"]),
    ],
)
def test_entry(tmp_path, entry, on_api1, on_api2):
    write_mod(tmp_path, files={"lua/start": "return {}", "a..b.lua": "return {}"})

    assert of_manifest(tmp_path, {"entry": entry}, api=1) == on_api1
    assert of_manifest(tmp_path, {"entry": entry}, api=2) == on_api2


def test_enabled_by_default_needs_the_late_build(tmp_path):
    assert of_manifest(tmp_path, {"enabled_by_default": False}) == []
    assert open_mod(tmp_path).build.name == "api2-main"
    assert verdict(tmp_path, "api2") == ["unknown-field"]
    assert of_manifest(tmp_path, {"enabled_by_default": False}, api=1) == ["unknown-field"]


def test_a_build_loads_one_api(tmp_path):
    assert verdict(write_mod(tmp_path, api=1), "api2") == ["api-mismatch"]
    assert verdict(write_mod(tmp_path, api=2), "api1") == ["api-mismatch"]


def test_an_api1_mod_gets_a_note(tmp_path):
    assert notes(write_mod(tmp_path, api=1)) == ["api1-mod"]
    assert notes(write_mod(tmp_path, api=2)) == []


def test_settings_are_ordered_by_key_and_keep_an_integer_default(tmp_path):
    manifest = open_mod(write_mod(tmp_path, settings={"b": NUMBER, "a": STRING})).manifest

    assert list(manifest.settings) == ["a", "b"]
    assert type(manifest.settings["b"].default) is int
