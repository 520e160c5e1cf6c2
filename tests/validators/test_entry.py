"""The entry file: its syntax, and findings in the sources that it is built from."""

import pytest

from support.mods import write_mod
from support.packages import findings, labels, on_load, verdict


@pytest.mark.parametrize(
    ("lua", "line", "column", "cure"),
    [
        ("s-- a comment\nreturn {}", 2, 1, "syntax"),
        ("local a = 1\r\nlocal é = 2", 2, 7, "syntax"),
        ("local a, b = 1, 2; local c = a = b", 1, 32, "syntax"),
        ("local a\nif a != 1 then end", 2, 6, "~="),
        ("local a = 1\na += 1", 2, 3, "x = x + 1"),
        ("return { on_load = function()", 1, 30, "syntax"),
        ("local a <const> = 1; a = 2", 1, 1, "syntax"),
        ("#!/usr/bin/lua\nreturn {}", 1, 1, "remove"),
        ("\x1bLuaT", 1, 1, "source"),
        ("return " + "(" * 5000, 1, 1, "inner parts"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_syntax_error_has_its_place_and_cure(tmp_path, lua, line, column, cure):
    assert verdict(write_mod(tmp_path, lua)) == ["lua-syntax"]
    [found] = findings(tmp_path)
    assert (found.file, found.line, found.column) == ("main.lua", line, column)
    assert cure in found.help


def test_a_bare_table_runs_but_gets_its_return(tmp_path, cli):
    mod = write_mod(tmp_path, "{ on_load = function() end }")

    assert verdict(mod) == ["entry-without-return?"]
    assert cli("check", "--fix", "--strict", mod).code == 0
    assert (mod / "main.lua").read_bytes() == b"return { on_load = function() end }"


def test_lua_54_compiles(tmp_path):
    lua = "local a <const> = 5 // 2 | 1 << 3\ngoto next\n::next::\nreturn {}"

    assert verdict(write_mod(tmp_path, lua)) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_entry_must_be_plain_utf8(tmp_path, encoding):
    assert verdict(write_mod(tmp_path, "return {} -- é".encode(encoding))) == ["file-encoding"]


def test_the_mod_is_never_run(tmp_path):
    witness = (tmp_path / "ran").as_posix()
    mod = write_mod(tmp_path / "mod", f'io.open("{witness}", "w"):close()\nwhile true do end')

    assert findings(mod)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["main.lua", "mod", "mod.json"]


def test_a_built_mod_is_reported_in_its_sources(tmp_path, cli):
    files = {
        "skatemod.toml": "[build]",
        "src/main.lua": 'return require("sound")',
        "src/sound.lua": on_load('sdk.audio.preload("gone.wav")'),
    }
    mod = write_mod(tmp_path, files=files)
    (mod / "main.lua").unlink()
    assert labels(mod) == ["entry-stale?", "file-missing"]
    cli("build", mod)

    [found] = findings(mod)

    assert (found.file, found.line, found.column) == ("src/sound.lua", 2, 21)
    assert found.excerpt.marked == '"gone.wav"'


@pytest.mark.parametrize(
    ("manifest", "code"),
    [("", "json-syntax"), (" " * 70_000, "file-too-large")],
    ids=["empty", "huge"],
)
def test_the_usual_entry_is_checked_when_the_manifest_names_none(tmp_path, manifest, code):
    mod = write_mod(tmp_path, "return {", files={"mod.json": manifest})

    assert verdict(mod) == [code, "lua-syntax"]


@pytest.mark.parametrize(
    ("lua", "ending"),
    [
        (" N-- a title\n--[[ more\nwords ]]\nlocal a = 1", "ends with `N` on line 1"),
        ('local a = "--" ..\n\nlocal b', "ends with `..` on line 1"),
        ("local a = = 1", "just before this place"),
    ],
    ids=["stray letter", "unfinished line", "same line"],
)
def test_a_slip_on_an_earlier_line_is_pointed_to(tmp_path, lua, ending):
    [found] = findings(write_mod(tmp_path, lua))

    assert found.help.endswith(ending)
