"""Long, deep and scrambled Lua gets an answer, and `check` agrees with `sim` about calls."""
# ruff: noqa: E501

import random
import re

import pytest

from skatemod.base.source import Source
from skatemod.game.builds import API1, API2
from skatemod.game.formats.entry import syntax_problem
from skatemod.game.sdk.catalog import sdk_for
from skatemod.validators.findings import EntryScript
from skatemod.validators.lua.run import check_lua
from support.lua_rules import SETTINGS, analyse
from support.sdk_cases import API2_CASES
from support.sdk_limits import arguments, variations

ALSO_LIMITED_LATER = (
    "body.mass",
    "body.contact_group",
    "body.sensor",
    "position",
    "body_a",
    "body_b",
)
N = 3000
HARD = {
    "a long sum": "local x = 1" + " + 1" * N,
    "a long chain": "local x = sdk.snapshot" + ".player()[1]" * N,
    "a long condition": "local a if a" + " and a" * N + " then end",
    "nested tables": f'sdk.net.publish("a", {"{" * 190}{"}" * 190})',
    "nested functions": "local f = " + "function() return " * 95 + "1" + " end" * 95,
    "nested blocks": "if sdk then " * 190 + "end " * 190,
    "a chain of globals": "a0 = 1 " + " ".join(f"a{n + 1} = a{n}" for n in range(N)),
    "a table in itself": 'local t = {} t.a, t.b, t.c = t, t, t sdk.net.publish("a", t)',
    "mutual recursion": "function f(x) return g(x), f(f(x)) end function g(x) return f(x) end sdk.log(f(1))",
    "doubling text": 's0 = "a" ' + " ".join(f"s{n + 1} = s{n} .. s{n}" for n in range(25)) + " sdk.read_text(s25)",
    "doubling tables": "t0 = {1} " + " ".join(f"t{n + 1} = {{t{n}, t{n}, t{n}, t{n}}}" for n in range(40)) + " sdk.camera.set(t40)",
    "fanning calls": "function f0(x) return x end " + " ".join(f"function f{n + 1}(x) return " + " + ".join([f"f{n}(x)"] * 60) + " end" for n in range(8)) + " sdk.audio.stop('a', f8(1))",
}  # fmt: skip


@pytest.mark.parametrize("name", HARD)
def test_long_and_deep_code_is_followed_to_its_end(name):
    found = analyse(f"{HARD[name]}\nprint()").diagnostics

    assert ("sandboxed-global", 2) in [(each.code, each.line) for each in found]


def test_a_file_that_is_not_followed_everywhere_says_so():
    lua = HARD["fanning calls"]

    assert [(d.severity, d.code) for d in analyse(lua).diagnostics] == [
        ("note", "lua-not-analysed")
    ]


def lua_literal(value):
    if isinstance(value, dict):
        return (
            f"{{{', '.join(f'[{lua_literal(k)}] = {lua_literal(v)}' for k, v in value.items())}}}"
        )
    if isinstance(value, list):
        return f"{{{', '.join(map(lua_literal, value))}}}"
    if isinstance(value, str):
        return '"' + "".join(f"\\{byte:03}" for byte in value.encode()) + '"'
    words = {"None": "nil", "True": "true", "False": "false", "nan": "(math.huge - math.huge)"}
    return words.get(repr(value), repr(value).replace("inf", "math.huge"))


def test_literal_calls_are_errors_exactly_where_the_game_refuses_them():
    calls = [
        (f"sdk.{function}({lua_literal(args)[1:-1]})", accepted)
        for cases in API2_CASES.values()
        for case in cases
        if case.call
        for limits in (case.limits, *case.later.values())
        for path, fields, accepted in variations(case, limits)
        if not (accepted and limits is case.limits and path in ALSO_LIMITED_LATER)
        for function, args in [arguments(case, fields)]
    ]
    short = [call for call in calls if len(call[0]) < 600]
    sample = random.Random(5).sample(short, 900)
    found = analyse("\n".join(lua for lua, _ in sample)).diagnostics
    refused = {each.line for each in found if each.severity == "error"}

    assert [lua for n, (lua, fine) in enumerate(sample, 1) if fine == (n in refused)] == []


def random_expression(rng, names, depth):
    atoms = [
        *names,
        "nil",
        "true",
        "0",
        "2.5",
        '"a"',
        '"A b.wav"',
        '""',
        "{}",
        "...",
        "sdk.settings",
    ]
    if depth == 0:
        return rng.choice(atoms)
    a, b, c = (random_expression(rng, names, rng.randrange(depth)) for _ in range(3))
    key = rng.choice(
        ["kind", "type", "path", "items", "shape", "lives", "hotkey", "key", "id", "body"]
    )
    operator = rng.choice(["and", "or", "..", "+", "/", "==", "<", "%"])
    forms = [f"({a} {operator} {b})", f"{{{a}, {b}, {c}}}", f"{{{key} = {a}, [{b}] = {c}}}"]
    forms += [f"{{{key} = {a}}}", f"({a}).{key}", f"({a})[{b}]", f"({a})({b})", f"({a}):{key}({b})"]
    return rng.choice([*forms, f"function(x, ...) return {a} end", f"sdk.settings.{key}", f"- {a}"])


def random_statement(rng, functions):
    name = rng.choice("xyz")
    a, b, c = (random_expression(rng, "xyz", 3) for _ in range(3))
    call = f"sdk.{rng.choice(functions)}({', '.join([a, b, c][: rng.randrange(4)])})"
    forms = [call, f"local {name} = {call}", f"{name} = {a}", f"{name}.path, {name}[{a}] = {b}"]
    forms += [f"for x, y in pairs({a}) do {call} end", f"function {name}(y, ...) {call} end"]
    return rng.choice(
        [*forms, f"{name}({a})", f"table.insert({a}, {b})", f"string.format({a}, {b})"]
    )


@pytest.mark.parametrize("build", [API1, API2], ids=lambda build: build.name)
def test_random_programs_give_findings_inside_the_file(build):
    rng, functions, codes = random.Random(10), list(sdk_for(build).functions), set()
    for _ in range(150):
        lines = [random_statement(rng, functions) for _ in range(12)]
        lines.append(f"return {{on_unload = x, on_event = {random_expression(rng, 'xyz', 2)}}}")
        source = Source("main.lua", ";\n".join(lines))
        assert syntax_problem(source) is None
        for found in check_lua(EntryScript(source, build, SETTINGS, None)).diagnostics:
            assert 1 <= found.line <= len(lines) and re.search(r"\w", found.help)
            codes.add(found.code)

    assert len(codes) > 6 and "lua-not-analysed" not in codes
