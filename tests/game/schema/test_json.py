"""JSON is read as strictly as the game reads it, and each slip is named."""

import codecs
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skatemod.base.source import Source
from skatemod.game.schema.jsontext import parse_json
from support.mods import write_mod
from support.packages import findings, vehicle, verdict, write_kart

MANIFEST = """{
  "id": "demo",
  "api": 2,
  "name": "Démo",
  "version": "1.0.0",
  "author": "",
  "description": "",
  "entry": "main.lua",
  "settings": {
    "size": {"type": "number", "label": "", "description": "", "default": 1,
             "min": 0.5, "max": 2, "step": 0.25}
  }
}
"""
SIZE = MANIFEST[MANIFEST.index('"size"') : MANIFEST.index("0.25}") + 5]


def mod_with(folder, text):
    return write_mod(folder, files={"mod.json": text})


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("{", "{", []),
        ("\n", "\r\n", []),
        ("\n", "\r", []),
        ("\n", "", []),
        (": ", "\t:\n\n  ", []),
        ('"api": 2,', '"api": 2, // two', ["json-comment"]),
        ('"api": 2,', '/* two\n */ "api": 2,', ["json-comment"]),
        ('"author": ""', '"author": "// /* */"', []),
        ("0.25}", "0.25,}", ["json-trailing-comma"]),
        ('"demo"', "“demo”", ["json-quotes"]),
        ('"id": "demo"', '"id”: "demo"', ["json-quotes"]),
        ('"demo"', "'demo'", ["json-quotes"]),
        ('"id"', "id", ["json-quotes"]),
        ('"author": ""', '"author": "“Al”, ‘Bo’"', []),
        ('"demo",', '"demo"', ["json-syntax"]),
        ('"api": 2', '"api":\xa02', ["json-syntax"]),
        ("  }\n}", "  }\n} x", ["json-syntax"]),
        ("  }\n}", "  }\n", ["json-syntax"]),
        ('"author": ""', '"author": "a\tb"', ["json-syntax"]),
        ('"author": ""', '"author": "a\\tb\\u0000"', []),
        ('"author": ""', '"author": "\\ud83d"', ["json-syntax"]),
        ('"author": ""', '"author": "\\ud83d\\ude00"', []),
        ('"author": ""', '"author": "C:\\mods"', ["json-syntax"]),
        ('"max": 2', '"max": NaN', ["json-number"]),
        ('"max": 2', '"max": 02', ["json-number"]),
        ('"max": 2', '"max": 2,5', ["json-number"]),
        ('"max": 2', '"max": 1e400', ["json-number"]),
        ('"max": 2', '"max": 1e308', []),
        ('"max": 2', '"max": ' + "9" * 5000, ["json-number"]),
        ('"min": 0.5', '"min": .5', ["json-number"]),
        ('"api": 2', '"api": 2.0', ["wrong-type"]),
        ('"api": 2', '"api": 2e0', ["wrong-type"]),
        ('"api": 2', '"api": -0', ["api-mismatch", "wrong-type"]),
        ('"api": 2', '"api": true', ["wrong-type"]),
        ('"api": 2', '"api": "2"', ["wrong-type"]),
        ('"api": 2', '"api": 4294967296', ["out-of-range"]),
        ('"max": 2', '"max": "2"', ["wrong-type"]),
        ('"api": 2', '"api": 2, "enabled_by_default": 1', ["wrong-type"]),
        ('"api": 2', '"api": 2, "api": 2', ["duplicate-field"]),
        ('"max": 2', '"max": 2, "max": 2', ["duplicate-field"]),
        (SIZE, f"{SIZE}, {SIZE}", ["duplicate-key?"]),
        (SIZE, f"{SIZE.replace('0.25', '-1').replace('number', 'x')}, {SIZE}", ["duplicate-key?"]),
        (SIZE, f'"size": 5, {SIZE}', ["duplicate-key?", "wrong-type"]),
        ('"author": ""', '"author": null', ["wrong-type"]),
        (SIZE, '"size": ["", "", "number", 1, 0, 2, 1, []]', ["list-for-object?"]),
        (SIZE, '"size": ["", ""]', ["wrong-type"]),
        (MANIFEST, "", ["json-syntax"]),
        (MANIFEST, "7", ["wrong-type"]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_text(tmp_path, old, new, expected):
    assert old in MANIFEST
    assert verdict(mod_with(tmp_path, MANIFEST.replace(old, new))) == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (MANIFEST.encode("utf-8-sig"), "byte order mark"),
        (MANIFEST.encode("utf-16"), "UTF-16"),
        (codecs.BOM_UTF16_BE + MANIFEST.encode("utf-16-be"), "UTF-16"),
        (MANIFEST.encode("utf-16-le"), "UTF-16"),
        (MANIFEST.encode("utf-32"), "UTF-32"),
        (MANIFEST.encode("cp1252"), "ANSI"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_encoding_is_named_and_the_rest_is_still_checked(tmp_path, data, cause):
    mod = write_mod(tmp_path, "return {", files={"mod.json": data})

    assert verdict(mod) == ["file-encoding", "lua-syntax"]
    assert cause in findings(mod)[1].message


def test_all_slips_come_in_one_run_each_at_its_place(tmp_path):
    text = MANIFEST.replace('"demo"', "“Demo”").replace('"api": 2,', '"api": 2.0, // new')
    text = text.replace("0.25}", '"0.25",}').replace('"1.0.0"', '"1.0"')

    found = findings(mod_with(tmp_path, text.replace("\n", "\r\n").encode("utf-8-sig")))

    assert [(f.code, f.line, f.column) for f in found] == [
        ("file-encoding", 1, 1),
        ("invalid-id", 2, 9),
        ("json-quotes", 2, 9),
        ("wrong-type", 3, 10),
        ("json-comment", 3, 15),
        ("invalid-version", 5, 14),
        ("wrong-type", 11, 44),
        ("json-trailing-comma", 11, 50),
    ]


def test_what_follows_a_hard_error_is_not_called_missing(tmp_path):
    text = MANIFEST.replace('"demo"', '"Demo"').replace('"name":', '"name"]')

    assert verdict(mod_with(tmp_path, text)) == ["invalid-id", "json-syntax"]


@pytest.mark.parametrize(("depth", "expected"), [(127, []), (128, ["json-too-deep"])])
def test_nesting(depth, expected):
    _, problems = parse_json(Source("x", "[" * depth + "]" * depth))

    assert [problem.code for problem in problems] == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"steering_angle": 1.20000005}, []),
        ({"steering_angle": 1.2000002}, ["out-of-range"]),
        ({"model_yaw": 1e39}, ["out-of-range"]),
        ({"mass": 200}, []),
        ({"seat": [0, 0]}, ["wrong-type"]),
        ({"seat": [0, 0, 0, 0]}, ["wrong-type"]),
        ({"inertia_half_extents": None, "wheels.0.node": None, "animations.file": None}, []),
        ({"half_extents": None}, ["wrong-type"]),
        ({"engine_audio": []}, ["list-for-object?"]),
    ],
)
def test_numbers_lists_and_null(tmp_path, changes, expected):
    assert verdict(write_kart(tmp_path, changes)) == expected


def plain(node):
    if node.kind == "object":
        return {key.value: plain(value) for key, value in node.value}
    return [plain(item) for item in node.value] if node.kind == "array" else node.value


SCALARS = st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.text()
VALUES = st.recursive(
    SCALARS | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=12,
)


@given(VALUES, st.booleans(), st.sampled_from([None, 0, "\t"]))
def test_valid_json_reads_as_it_does_in_python(value, ascii_only, indent):
    text = json.dumps(value, ensure_ascii=ascii_only, indent=indent)

    root, problems = parse_json(Source("x", text))

    assert (plain(root), problems) == (value, [])


def test_no_text_that_python_refuses_passes():
    text = json.dumps(vehicle({"wheels": [1.5e3, None, True, "a\\b"]}))
    for index in range(len(text)):
        for insert in ("", *',:"[]{}\\ 0-.e\n'):
            mutated = text[:index] + insert + text[index + 1 :]
            try:
                expected = json.loads(mutated)
            except ValueError:
                assert parse_json(Source("x", mutated))[1], mutated
            else:
                assert plain(parse_json(Source("x", mutated))[0]) == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [("},\n", "}\n"), ("0.6,\n", "0.6\n"), ('glb",\n', 'glb" '), ('glb",', 'glb",,')],
    ids=["between wheels", "between numbers", "on one line", "doubled"],
)
def test_the_rest_is_checked_after_a_slip_with_a_comma(tmp_path, cli, old, new):
    meant = vehicle({"mass": 1})
    text = json.dumps(meant, indent=1).replace(old, new, 1)
    mod = write_kart(tmp_path, files={"vehicle.json": text})

    assert verdict(mod) == ["json-syntax", "out-of-range"]
    cli("check", "--fix", mod)
    assert json.loads((mod / "vehicle.json").read_bytes()) == meant


def test_a_comma_before_three_digits_has_two_readings(tmp_path):
    [found] = findings(mod_with(tmp_path, MANIFEST.replace('"max": 2', '"max": 1,200')))

    assert (found.help, found.edits) == ("write 1200 if it marks thousands, else write 1.200", ())
