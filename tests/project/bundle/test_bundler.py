import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lupa.lua54 import lua_type

from skatemod.project.bundle.bundler import bundle
from skatemod.project.bundle.library import is_library
from skatemod.project.mod import open_mod
from support.libraries import evaluate, numbers
from support.mods import write_mod


def bundled(main, files=None):
    sources = {"src/main.lua": main, **(files or {})}
    return bundle({n: t.encode() if isinstance(t, str) else t for n, t in sources.items()}.get)


def problems(main, files=None):
    return [(p.code, *p.span[:3]) for p in bundled(main, files).problems]


def test_modules_load_once_lazily_and_keep_their_locals():
    order = evaluate(
        """order = { "main" }
        local function never() return require("late") end
        local first, second = require "a", require [[b.c]]
        table.insert(order, tostring(first == second.a))
        table.insert(order, tostring(require("silent")) .. tostring(secret))
        return order""",
        {
            "src/a.lua": "local secret = 1 table.insert(order, ...) return {} -- no line end",
            "src/b/c/init.lua": 'return { a = require("a") }',
            "src/silent.lua": "",
            "src/late.lua": 'error("ran")',
        },
    )
    assert numbers(order) == ["main", "a", "true", "truenil"]


def test_only_the_modules_used_are_built_in():
    built = bundled('require("skatemod.math")', {"src/unused.lua": "not even Lua"})

    assert (built.modules, built.problems) == (("skatemod.math",), ())


def test_every_line_is_a_source_line_verbatim_or_ours():
    built = bundled(
        'local a = 1\nrequire("skatemod.vehicle") require("text")',
        {"src/text.lua": "return [[\n  two\x0c\n\nlines\u2028]]\n"},
    )
    files = set()
    for number, line in enumerate(built.text.split("\n")[:-1], 1):
        file, own_line = built.locate(number)
        files.add(file)
        if file in built.sources:
            assert built.sources[file].line(own_line) == line

    assert {file for file in files if not is_library(file)} == {"src/main.lua", "src/text.lua"}
    assert "<skatemod>/vehicle/handling.lua" in files


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_way_of_saving_builds_the_same_bytes(line_end, encoding):
    module = 'return [[café\n]], "a\\\nb"\n'
    saved = module.replace("\n", line_end).encode(encoding)

    built = bundled('require("m")', {"src/m.lua": saved})

    assert built.text == bundled('require("m")', {"src/m.lua": module}).text


def test_a_windows_code_page_is_refused_at_its_first_letter():
    files = {"src/m.lua": '\nreturn "café"'.encode("cp1252")}

    assert problems('require("m")', files) == [("file-encoding", "src/m.lua", 2, 12)]


def test_a_cycle_is_spelt_out_where_it_closes():
    files = {"src/a.lua": 'require("b")', "src/b.lua": '\nlocal a = require("a")'}

    (problem,) = bundled('require("a")', files).problems

    assert (problem.code, *problem.span[:3]) == ("require-cycle", "src/b.lua", 2, 11)
    assert problem.message.endswith("src/a.lua -> src/b.lua -> src/a.lua")
    assert problems('require("main")') == [("require-cycle", "src/main.lua", 1, 1)]


@pytest.mark.parametrize(
    "use",
    [
        "require(name)",
        'require("a" .. 1)',
        "require()",
        'require("a", 1)',
        "require",
        "{ require }",
    ],
)
def test_a_computed_name_is_refused(use):
    assert [p[:3] for p in problems(f"\nlocal m = {use}")] == [
        ("require-computed", "src/main.lua", 2)
    ]


def test_other_things_called_require_are_left_alone():
    main = """-- require("a")
        local t = { require = 'require("b")', [[require(c)]] }
        t.require = t:require(t) --[[ require "d" ]] goto require ::require::"""

    assert problems(main) == []


@pytest.mark.parametrize(
    ("name", "cure"),
    [
        ("hud", "create src/hud.lua or src/hud/init.lua"),
        ("ui/menu.lua", 'write require("ui.menu")'),
        ("src.ui.menu", 'write require("ui.menu")'),
        ("skatemod.action", "skatemod.actions, skatemod.buoyancy, skatemod.math, skatemod.vehicle"),
        ("../outside.json", "from the mod's folder"),
        ("", "letters, digits"),
    ],
)
def test_a_missing_module_comes_with_its_cure(name, cure):
    (problem,) = bundled(f'require("{name}")', {"../outside.json": "1"}).problems

    assert problem.code == "require-missing"
    assert cure in problem.help


def test_all_problems_come_in_one_run_each_in_its_own_file():
    files = {"src/open.lua": "if x then\n", "src/sly.lua": "\nend) f(function()", "a.json": "[1,]"}

    found = problems('require("open") require("sly") require("a.json") require("gone")', files)

    assert [place[1:3] for place in found] == [
        ("src/open.lua", 2),
        ("src/sly.lua", 2),
        ("a.json", 1),
        ("src/main.lua", 1),
    ]


def test_a_chain_of_a_thousand_modules_is_followed():
    files = {f"src/m{n}.lua": f'require("m{n + 1}")' for n in range(1200)}

    assert problems('require("m0")', files) == [("require-missing", "src/m1199.lua", 1, 1)]


texts = st.text() | st.sampled_from(['"); error("', "]]", "end", "\\", "\\u{41}", "--[[", "\r\n"])
data = st.recursive(
    st.booleans() | texts | st.integers(-(2**53), 2**53) | st.floats(-1e300, 1e300),
    lambda inner: st.lists(inner, min_size=1) | st.dictionaries(texts, inner),
    max_leaves=12,
)


def from_lua(value):
    if lua_type(value) != "table":
        return value
    return (
        [from_lua(v) for v in value.values()]
        if len(value)
        else {key: from_lua(item) for key, item in value.items()}
    )


@given(data)
def test_embedded_json_stays_the_same_data(value):
    embedded = evaluate('return { it = require("a b/é.json") }', {"a b/é.json": json.dumps(value)})

    assert from_lua(embedded["it"]) == value


def test_a_folder_of_modules_is_listed_once(tmp_path, monkeypatch):
    def listings(count):
        files = {f"src/m{n}.lua": "return 1" for n in range(count)}
        files["src/main.lua"] = "".join(f"require('m{n}') " for n in range(count)) + "return {}"
        files["skatemod.toml"] = "version = 1\n[build]\n"
        mod = write_mod(tmp_path / str(count), files=files)
        listed.clear()
        assert len(open_mod(mod).bundle.modules) == count
        return len(listed)

    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda folder: listed.append(folder) or scandir(folder))

    assert listings(30) == listings(3)
