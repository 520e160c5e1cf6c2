"""What a mod's Lua can and cannot see."""

import pytest

from support.sim import logged, play

both_apis = pytest.mark.parametrize("api", [1, 2])


def evaluate(folder, expression, api=2, setup="", **options):
    game = play(
        folder, f"{setup}\nsdk.log(tostring({expression}))\nreturn {{}}", api=api, **options
    )
    assert game.journal.errors == []
    return logged(game)[0]


@both_apis
def test_the_globals_are_exactly_the_games(tmp_path, api):
    setup = "local names = {} for name in pairs(_G) do names[#names + 1] = name end"

    names = evaluate(tmp_path, "table.concat(names, ' ')", api, setup)

    assert names == (
        "_G _VERSION assert error getmetatable ipairs math next pairs rawequal rawget rawlen "
        "rawset sdk select setmetatable string table tonumber tostring type utf8 warn"
    )


@both_apis
def test_nothing_reachable_from_the_globals_is_a_python_object(tmp_path, api):
    lua = """
    local seen, kinds = {}, {}
    local function visit(value)
      kinds[type(value)] = true
      if type(value) ~= "table" or seen[value] then return end
      seen[value] = true
      visit(getmetatable(value))
      for key, item in pairs(value) do visit(key) visit(item) end
    end
    return { on_fixed_update = function(argument)
      visit(_G) visit(getmetatable("")) visit(argument)
      sdk.log(tostring(kinds.table) .. " " .. tostring(kinds.thread))
      for value in pairs(seen) do
        for _, item in pairs(value) do
          assert(type(item) ~= "userdata" or getmetatable(item) == nil)
        end
      end
    end }"""
    game = play(tmp_path, lua, api=api)
    game.step()

    assert (game.journal.errors, logged(game)) == ([], ["true nil"])


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("_VERSION", "Lua 5.4"),
        ("7 // 2 | 8", "11"),
        ("math.pow(2, 10)", "1024.0"),
        ("math.atan2(1, 0) == math.pi / 2", "true"),
        ("math.log10(1000)", "3.0"),
        ("table.concat({math.frexp(8)}, ' ')", "0.5 4"),
        ("math.ldexp(0.75, 3)", "6.0"),
        ("math.abs(math.cosh(1) ^ 2 - math.sinh(1) ^ 2 - 1) < 1e-12", "true"),
        ("math.tanh(1000)", "1.0"),
        ("('a,b'):match('(%a),(%a)')", "a"),
        ("(('a b'):gsub('%a', function(c) return (c:gsub('.', '%0%0')) end))", "aa bb"),
        ("setmetatable({}, {__tostring = function() return tostring(1) .. '!' end})", "1!"),
        ("next({})", "nil"),
        ("type(sdk.log)", "function"),
    ],
)
def test_standard_library(tmp_path, expression, expected):
    assert evaluate(tmp_path, expression) == expected


def test_changing_the_string_library_does_not_break_the_sdk(tmp_path):
    setup = "for name in pairs(string) do string[name] = nil end table, math = nil, nil"

    assert evaluate(tmp_path, "sdk.mod_id", setup=setup) == "demo"


def test_strict_globals_do_not_break_the_host(tmp_path):
    lua = """setmetatable(_G, {__index = function(_, k) error("undefined " .. k) end})
    return { on_update = function() sdk.log("alive") end }"""
    game = play(tmp_path, lua)
    game.run(2)

    assert logged(game) == ["alive", "alive"]


@both_apis
@pytest.mark.parametrize("path", ["../secret.txt", "./main.lua", "C:/secret.txt", "ABSOLUTE"])
def test_files_outside_the_mod_cannot_be_read(tmp_path, api, path):
    secret = tmp_path / "secret.txt"
    secret.write_text("secret", encoding="utf-8")
    path = path.replace("ABSOLUTE", secret.as_posix())

    game = play(tmp_path, f"sdk.log(sdk.read_text([[{path}]])) return {{}}", api=api)

    assert logged(game) == []
    assert "relative path" in game.journal.errors[0].message


@both_apis
@pytest.mark.parametrize(("size", "ok"), [(256 * 1024, True), (256 * 1024 + 1, False)])
def test_read_text_has_a_size_limit(tmp_path, api, size, ok):
    lua = "sdk.log(tostring(#sdk.read_text('a.txt'))) return {}"

    game = play(tmp_path, lua, api=api, files={"a.txt": "x" * size})

    assert logged(game) == ([str(size)] if ok else [])


def test_finalizers_are_accepted_but_never_run(tmp_path):
    lua = """setmetatable({}, {__gc = function() while true do end end})
    return { on_update = function() local junk = string.rep("x", 1 << 20) end }"""
    game = play(tmp_path, lua)
    game.run(30)

    assert game.running == ["demo"]
    assert "__gc finalizers never run" in game.journal.approximated


KEYS = """local t = {zeta = 1, alpha = 1, [2] = 1, mid = 1, [1] = 1, beta = 1}
local keys = {} for key in pairs(t) do keys[#keys + 1] = key end"""


def test_pairs_visits_numbers_then_sorted_strings(tmp_path):
    assert evaluate(tmp_path, "table.concat(keys, ' ')", setup=KEYS) == "1 2 alpha beta mid zeta"


def test_other_pairs_orders_are_repeatable_shuffles(tmp_path):
    orders = [
        evaluate(tmp_path, "table.concat(keys, ' ')", setup=KEYS, pairs_order=order)
        for order in (1, 1, 2, 3, 4)
    ]

    assert orders[0] == orders[1]
    assert len(set(orders)) > 2
    assert {frozenset(order.split()) for order in orders} == {frozenset(orders[0].split())}


def test_keys_can_be_cleared_during_nested_traversals(tmp_path):
    setup = """local t, visits = {a = 1, b = 1, c = 1, [true] = 1, [{}] = 1, 1, 2}, 0
    for key in pairs(t) do
      t[key] = nil
      for _ in pairs(t) do visits = visits + 1 end
    end"""

    assert evaluate(tmp_path, "visits .. ' ' .. tostring(next(t))", setup=setup) == "21 nil"


def test_a_key_added_between_traversals_is_visited(tmp_path):
    setup = "local t, n = {a = 1}, 0 next(t) t.b = 1 for _ in pairs(t) do n = n + 1 end"

    assert evaluate(tmp_path, "n", setup=setup) == "2"


def test_tables_that_share_keys_each_get_their_own_order(tmp_path):
    setup = """local seen = {}
    for last in ("bcdefghijk"):gmatch(".") do
      for _, each in ipairs({ { a = 1 }, { a = 1, [last] = 1 }, { a = 1, z = 1, [last] = 1 } }) do
        for key in pairs(each) do seen[#seen + 1] = key end
      end
    end"""

    seen = evaluate(tmp_path, "table.concat(seen)", setup=setup)

    assert seen == "".join(f"aa{last}a{last}z" for last in "bcdefghijk")


def test_tables_as_keys_are_ordered_by_content(tmp_path):
    setup = """local set, ids = {}, {}
    for _, id in ipairs{3, 1, 4, 2} do set[{id = id}] = true end
    for item in pairs(set) do ids[#ids + 1] = item.id end"""

    assert evaluate(tmp_path, "table.concat(ids)", setup=setup) == "1234"


def test_a_long_sort_keeps_ties_in_order(tmp_path):
    setup = """local items, ok = {}, true
    for i = 1, 1000 do items[i] = {rank = i * 7 % 5, at = i} end
    table.sort(items, function(a, b) return a.rank < b.rank end)
    for i = 2, #items do
      local a, b = items[i - 1], items[i]
      ok = ok and (a.rank < b.rank or a.rank == b.rank and a.at < b.at)
    end"""

    assert evaluate(tmp_path, "ok", setup=setup) == "true"


def test_random_follows_the_seed(tmp_path):
    draws = [evaluate(tmp_path, "math.random(1 << 40)", seed=seed) for seed in (1, 1, 2)]

    assert draws[0] == draws[1] != draws[2]


LARGE = "local t = {} for n = 1, 3000 do t['k' .. n] = n end"


@pytest.mark.parametrize("key", ["'k' .. n", "7 * n"])
def test_a_large_set_can_be_drained_with_next_while_it_grows(tmp_path, key):
    setup = f"""local t, sum = {{}}, 0
    for n = 1, 9000 do t[{key}] = n end
    while next(t) do
      local key, n = next(t)
      t[key], sum = nil, sum + 1
      if n > 8000 then t[-n] = 0 end
    end"""

    assert evaluate(tmp_path, "sum", setup=setup) == "10000"


def test_a_traversal_after_many_peeks_reaches_each_key_once(tmp_path):
    setup = f"""{LARGE}
    for _ = 1, 20 do t[next(t)] = nil end
    t.a, t.k1, t.z = 0, 0, 0
    local seen, visits = {{}}, 0
    for key in pairs(t) do assert(not seen[key]) seen[key], visits = true, visits + 1 end"""

    assert evaluate(tmp_path, "visits", setup=setup) == "2983"


def test_peeks_do_not_disturb_a_traversal_around_them(tmp_path):
    setup = f"""{LARGE}
    local visits = 0
    for key in pairs(t) do
      visits, t[key] = visits + 1, nil
      if visits % 1000 == 1 then for _ = 1, 20 do next(t) end end
    end"""

    assert evaluate(tmp_path, "visits", setup=setup) == "3000"


@pytest.mark.parametrize("risk", ["table.move({}, 1, 2e6, 2)", "setmetatable({}, {__len = type})"])
def test_the_line_of_what_may_never_return_is_known(tmp_path, risk):
    game = play(tmp_path, f"return {{ on_load = function()\n {risk} end }}")

    assert game.mods["demo"].sandbox.last_line == 2
