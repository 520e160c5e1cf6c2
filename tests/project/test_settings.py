"""skatemod.toml, and which files ship."""

import re

import pytest

from skatemod.base.errors import SkatemodError
from skatemod.project.config import Config, parse_config
from skatemod.project.mod import open_mod
from skatemod.project.shipping import PatternList
from support.mods import write_mod
from support.packages import glb, labels, notes, on_load, verdict, write_kart, zip_of

FULL = """version = 1  # café
game = "api1-tyres"
[build]
[trials]
inclines = [10, 22.5]
[rider]
bones = ["HIPS"]
[stand_ins]
"kart.glb" = "kart"
[check]
ignore = ["api1-mod"]
[check.ignore_in]
"a.json" = ["no-steering-wheel"]
[pack]
include = ["a.zip"]
exclude = ["art/"]
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_key_however_the_file_is_saved(encoding, line_end):
    assert parse_config(FULL.replace("\n", line_end).encode(encoding)) == Config(
        game="api1-tyres",
        inclines=(10, 22.5),
        build=True,
        bones=("HIPS",),
        stand_ins={"kart.glb": "kart"},
        ignore=("api1-mod",),
        ignore_in={"a.json": ("no-steering-wheel",)},
        include=("a.zip",),
        exclude=("art/",),
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("version = 2", "toml:1: this skatemod reads only version 1"),
        ('\ngame = "api3"', "toml:2: `game` has a value"),
        ("[trials]\n\nincline = [1]", "toml:3: unknown key .*did you mean `trials.inclines`"),
        ("[trials]\ninclines = [90]", "toml:2: .* between 0 and 90"),
        ("[trials]\ninclines = [true]", "between 0 and 90"),
        ('[build]\ngame = "api2"', "above the first"),
        ("inclines = [1]", r"under \[trials\]"),
        ("build = true", "must be a table"),
        ('[stand_ins]\nkart.glb = "kart"', "quoted paths"),
        ("game = “api2”", "line 1.*straight quotes"),
        ('game =\xa0"api2"', "no-break space"),
        ("```toml\n[build]\n```", "code fence"),
        ('[pack]\nexclude = ["art\\old"]', "line 2.*forward slashes"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a" + ".a" * 20000 + " = 1", "over 200 dots"),
        ("a = " + "1" * 5000, "not valid TOML"),
        (" " * 65537, "larger than 64 KiB"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_mistake_is_named_with_its_line(text, expected):
    with pytest.raises(SkatemodError) as raised:
        parse_config(text.encode())

    assert re.search(expected, str(raised.value))


def test_the_build_is_the_flag_then_the_settings_then_the_fields(tmp_path):
    assert open_mod(write_kart(tmp_path)).build.name == "api1"
    write_kart(tmp_path, files={"skatemod.toml": 'game = "api1-tyres"'})
    assert open_mod(tmp_path).build.name == "api1-tyres"
    assert open_mod(tmp_path, "api1-safety").build.name == "api1-safety"


def test_tool_files_stay_behind_and_anything_else_ships(tmp_path):
    shipped = ["README.md", "audio/3.wav", "data/tests/a", "data/x.zip", "src/a.lua"]
    tools = [".git/a", "audio/.DS_Store", "tests/a_test.lua", "skatemod.toml", "Demo-1.ZIP"]
    tools += ["preview.png", "report.html", "junit.xml", "audio/Thumbs.db"]

    mod = open_mod(write_mod(tmp_path, files=dict.fromkeys(shipped + tools, "")))

    assert mod.files.names() == sorted([*shipped, "main.lua", "mod.json"])


def test_include_beats_exclude_and_the_entry_always_ships(tmp_path):
    config = '[pack]\nexclude = ["art/", "*.lua"]\ninclude = ["tests/data/*.txt", "art/logo.png"]'
    names = ["art/a.blend", "art/logo.png", "tests/data/a.txt", "tests/data/b.bin", "tests/c.txt"]
    files = {"skatemod.toml": config, ".code/go.lua": "", **dict.fromkeys(names, "")}

    mod = open_mod(write_mod(tmp_path, entry=".code/go.lua", files=files))

    assert mod.files.names() == [".code/go.lua", "art/logo.png", "mod.json", "tests/data/a.txt"]


@pytest.mark.parametrize(
    ("pattern", "matching", "others"),
    [
        ("*.blend", ["a.blend", "x/y/A.BLEND"], ["a.blend1"]),
        ("/*.png", ["a.png"], ["x/a.png"]),
        ("art/", ["art/a", "x/art/a"], ["art", "arts/a"]),
        ("x/**/raw", ["x/raw/a", "x/y/z/raw"], ["raw", "x/y"]),
        ("art\\raw", ["art/raw/a"], ["x/art/raw"]),
    ],
)
def test_patterns(pattern, matching, others):
    assert [path for path in matching + others if PatternList([pattern]).matches(path)] == matching


def test_a_named_file_that_would_not_ship_is_an_error(tmp_path):
    mod = write_kart(tmp_path / "mod", {"model": "tests/k.glb"}, {"tests/k.glb": glb()})

    assert verdict(mod) == ["file-not-shipped"]
    assert verdict(zip_of(mod)) == []
    (mod / "skatemod.toml").write_bytes(b'[pack]\ninclude = ["tests/k.glb"]')
    assert verdict(mod) == []


def test_a_file_with_a_stand_in_may_be_absent(tmp_path):
    mod = write_kart(tmp_path, {"model": "real.glb"})
    assert labels(mod) == ["file-missing"]

    (mod / "skatemod.toml").write_bytes(b'[stand_ins]\n"real.glb" = "kart.glb"')

    assert labels(mod) == []
    assert "stand-in" in notes(mod)


def test_a_built_mod_ships_its_current_sources_as_the_entry(tmp_path):
    files = {"skatemod.toml": "[build]", "src/main.lua": on_load('sdk.log("new")')}

    mod = open_mod(write_mod(tmp_path, "-- old", files=files))

    assert mod.files.names() == ["main.lua", "mod.json"]
    lines = mod.files.read_text("main.lua", 1000).split("\n")
    assert mod.locate(lines.index('  sdk.log("new")') + 1) == ("src/main.lua", 2)
