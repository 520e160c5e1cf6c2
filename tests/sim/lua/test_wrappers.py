"""The game's sdk functions are Lua in the mod's own state, and a mod can tell."""

import pytest

from skatemod.game.builds import BUILDS
from skatemod.game.sdk.catalog import sdk_for
from skatemod.game.sdk.model import Queues
from skatemod.game.sdk.wrapper_facts import WRAPPERS
from support.sim import logged, play

SPAWN = """sdk.physics.spawn("b", { body_type = "dynamic", position = { 0, 90, 0 },
  shape = { type = "sphere", radius = 0.5 } })"""


def at_tick_3(folder, body, before="", **options):
    lua = f"""local tick = 0 {before}
    return {{ on_fixed_update = function()
      tick = tick + 1
      if tick == 3 then {body} end
    end }}"""
    game = play(folder, lua, **options)
    game.run(3)
    return game


def messages(game):
    return [error.message for error in game.journal.errors]


def cost_of(folder, name, arguments, calls, before=SPAWN, **options):
    """The instructions of one call, beyond those of calling a C function."""

    def spent(function):
        body = f"local f = {function} for _ = 1, {calls} do f({arguments}) end"
        game = at_tick_3(folder / function, body, before, **options)
        assert messages(game) == []
        return game.describe("demo")["peak"]["instructions"]

    return (spent(f"sdk.{name}") - spent("warn")) / calls + 1  # ours is an empty Lua function


V = "{ 0, 0, 0 }"
DOWN = "{ 0, -1, 0 }"


@pytest.mark.parametrize(
    ("name", "arguments", "in_the_game"),
    [
        ("input.down", "'KeyW'", 8),
        ("physics.velocity_at", f"'b', {V}", 11),
        ("player.read", "", 12),
        ("commands.result", "'r'", 12),
        ("physics.touching", "", 14),
        ("engine.read", "'player'", 16),
        ("volumes.read", "'v'", 17),
        ("physics.read", "'b'", 19),
        ("player.parts", "", 19),
        ("input.action", "64", 20),
        ("player.skater", "0", 21),
        ("net.read", "0, 'k'", 26),
        ("physics.raycast", f"{V}, {DOWN}", 27),
        ("physics.raycast", f"{V}, {DOWN}, {{ max_distance = 2, filter = 'ground' }}", 23),
        ("physics.spring_ray", "'b'", 68),
        ("physics.spring_ray", f"'b', {{ local_origin = {V}, damping = 2 }}", 59),
        ("bodies.read", "{ kind = 'skater', index = 0 }", 35),
        ("bodies.read", "{ kind = 'skater', index = 23 }", 35 + 4 * 23),
        ("bodies.read", "{ kind = 'mod', key = 'b' }", 26),
        ("time.after", "'t', 1, error", 55 + 2),
    ],
)
def test_a_wrapper_costs_what_the_games_does(tmp_path, name, arguments, in_the_game):
    cost = cost_of(tmp_path, name, arguments, 2500, game="api2")

    assert cost == pytest.approx(in_the_game, abs=0.49)


@pytest.mark.parametrize(
    ("field", "item", "each"),
    [("indices", "0", 12), ("normals", "{ 0, 1, 0 }", 9), ("uvs", "{ 0, 0 }", 9)],
)
def test_a_mesh_write_costs_for_each_item(tmp_path, field, item, each):
    def spent(sent):
        lists = f"""local function list(item) local all = {{}}
          for n = 1, 6000 do all[n] = item end return all end
        local data = {{ positions = list({V}), indices = {{ 0, 1, 2 }} }}
        data[{field!r}] = {sent} and list({item}) or data[{field!r}]
        local buffer = sdk.graphics.mesh_buffer("m")"""
        body = "for _ = 1, 200000 do end sdk.graphics.mesh_buffer_write('m', data)"
        game = at_tick_3(tmp_path / sent, body, lists)
        assert messages(game) == []
        return game.describe("demo")["peak"]["instructions"]

    without = spent("false")

    assert without == pytest.approx(200_000 + 9 * 6000, abs=1100)
    assert spent("true") - without == pytest.approx(each * 6000, abs=1100)


def test_wrappers_can_use_up_the_budget(tmp_path):
    body = "for _ = 1, %d do sdk.bodies.read({ kind = 'skater', index = 23 }) end"

    assert messages(at_tick_3(tmp_path / "a", body % 5800)) == []
    assert "budget exhausted" in messages(at_tick_3(tmp_path / "b", body % 6000))[0]


@pytest.mark.parametrize("api", [1, 2])
def test_every_function_that_is_no_plain_command_has_a_measured_cost(api):
    functions = {
        name: function
        for build in BUILDS.values()
        if build.api == api
        for name, function in sdk_for(build).functions.items()
    }
    special = {
        name
        for name, function in functions.items()
        if not isinstance(function.effect, Queues) or any(p.copied_names for p in function.params)
    }

    assert special - set(WRAPPERS[api]) == set()
    assert set(WRAPPERS[api]) - set(functions) == set()


@pytest.mark.parametrize(
    ("assignment", "call", "name"),
    [
        ("type = 'ollie'", "sdk.player.read()", "type"),
        ("type = nil", f"sdk.physics.raycast({V}, {DOWN})", "type"),
        ("tostring = 1", "sdk.net.read('0', 'k')", "tostring"),
        ("assert = {}", "sdk.input.action(64)", "assert"),
        ("pairs = {}", "sdk.ui.canvas('c')", "pairs"),
        ("ipairs = 0", "sdk.bodies.read({ kind = 'board', index = 0 })", "ipairs"),
        ("math = 0", "sdk.graphics.mesh_buffer_write('m', { indices = { 0 } })", "math"),
        ("pairs = function() end", "sdk.time.after('t', 1, error)", "pairs"),
    ],
)
def test_a_wrapper_fails_on_a_global_that_the_mod_replaced(tmp_path, assignment, call, name):
    (error,) = at_tick_3(tmp_path, f"{assignment} {call}").journal.errors

    assert (error.line, f"'{name}')" in error.message) == (4, True)
    assert f"has replaced `{name}`" in error.help


def test_a_wrapper_that_needs_no_global_does_not_mind(tmp_path):
    game = at_tick_3(tmp_path, "type = 'ollie' sdk.input.down('KeyW') sdk.log(type)")

    assert (messages(game), logged(game)) == ([], ["ollie"])


@pytest.mark.parametrize(
    ("api", "lua", "stops"),
    [
        (2, "next = 1 return {}", True),
        (1, "next = 1 return {}", False),
        (1, "ipairs = 1 return {}", True),
        (2, "pairs = 1 return {}", True),
        (2, "pairs = 1 return { on_update = function() end }", False),
        (2, "table = 1 return {}", False),
        (2, "sdk.time.after('t', 9, error) table = 1 return {}", True),
        (2, "local next, pairs = 1, 2 return {}", False),
    ],
)
def test_the_timers_need_globals_in_every_frame(tmp_path, api, lua, stops):
    game = play(tmp_path, lua, api=api)
    game.step()

    assert [error.callback for error in game.journal.errors] == ["on_update"] * stops


def test_a_function_in_place_of_a_global_is_called(tmp_path):
    body = """local typed = 0
    function type() typed = typed + 1 end
    sdk.log(tostring(sdk.player.read().speed) .. " " .. typed)"""

    game = at_tick_3(tmp_path, body)

    assert logged(game) == ["nil 1"]
    assert any("replaces the global `type`" in note for note in game.journal.approximated)


@pytest.mark.parametrize(
    ("call", "has_value"),
    [
        ("sdk.commands.result('r')", False),
        ("sdk.bodies.read({ kind = 'board', index = 99 })", False),
        ("sdk.triggers.get('none')", False),
        ("sdk.log('')", False),
        ("sdk.bodies.read({ kind = 'mod', key = 'none' })", True),
        ("sdk.volumes.read('none')", True),
        ("sdk.player.attached()", True),
    ],
)
def test_some_wrappers_return_no_value_and_others_nil(tmp_path, call, has_value):
    game = at_tick_3(tmp_path, f"sdk.log('values: ' .. select('#', {call}))")

    assert logged(game)[-1] == f"values: {int(has_value)}"


@pytest.mark.parametrize(
    ("replaced", "call", "seen"),
    [
        ("camera.clear_follow", "camera.clear()", "nil nil"),
        ("player.set_joint", "rig.configure_joint(3, 'o')", "3 o"),
        ("rig.configure_part", "rig.reset_part(4)", "4 nil"),
        ("physics.impulse", "bodies.impulse({ kind = 'mod', key = 'b' }, 'v')", "b v"),
        ("physics.read", "bodies.read({ kind = 'mod', key = 'b' })", "b nil"),
        ("engine.inspect", "audio.tuning('k', 'bus', 'x')", "k audio_tuning:bus/x"),
        ("engine.read", "graphs.read('motion')", "graphs nil"),
        ("player.physics", "player.parts()", "nil nil"),
        ("player.skaters", "player.skater(1)", "nil nil"),
        ("net.info", "net.players()", "nil nil"),
    ],
)
def test_a_wrapper_calls_the_mods_replacement_of_another(tmp_path, replaced, call, seen):
    replacement = "function(a, b) sdk.log(tostring(a) .. ' ' .. tostring(b)) return {} end"

    game = at_tick_3(tmp_path, f"sdk.{replaced} = {replacement} sdk.{call}")

    assert (messages(game), logged(game)) == ([], [seen])


@pytest.mark.parametrize(
    ("body", "message"), [("while true do end", "budget exhausted"), ("error('no')", "no")]
)
def test_a_replacement_runs_as_the_mods_own_code(tmp_path, body, message):
    game = at_tick_3(
        tmp_path, "sdk.net.players()", f"\nsdk.net.info = function() {body} end", game="api2"
    )

    (error,) = game.journal.errors
    assert (message in error.message, error.line) == (True, 2)


@pytest.mark.parametrize("api", [1, 2])
def test_less_or_equal_falls_back_on_less(tmp_path, api):
    before = """local T = {}
    local a, b = setmetatable({ v = 1 }, T), setmetatable({ v = 2 }, T)
    function T.__lt(x, y) return x.v < y.v end"""
    body = """local names = "" for name in pairs(T) do names = names .. name end
    local always = setmetatable({ v = 0 }, { __le = function() return true end })
    sdk.log(("%s %s %s %s %s"):format(a <= b, b <= a, a >= a, a <= always, names))"""

    assert logged(at_tick_3(tmp_path, body, before, api=api)) == ["true false true true __lt"]


def test_a_kept_snapshot_shows_its_own_tick_however_late_it_is_read(tmp_path):
    lua = f"""local tick, kept, height, eye = 0
    return {{ on_fixed_update = function()
      tick = tick + 1
      if tick == 1 then {SPAWN} sdk.camera.follow("b") end
      if tick == 9 then height, eye = sdk.physics.read("b").position[2], sdk.snapshot.camera end
      if tick == 10 then kept = sdk.snapshot end
      if tick == 200 then sdk.physics.remove("b") end
      if tick == 700 then
        local fell = height - kept.physics.bodies.b.position[2]
        local sank = eye.position[2] - kept.camera.position[2]
        sdk.log(("%d %d %.2f %.2f"):format(kept.tick, kept.engine.graphs.tick, fell, sank))
      end
    end }}"""
    game = play(tmp_path, lua)
    game.run(700)

    assert (messages(game), logged(game)) == ([], ["10 10 0.02 0.02"])


def test_a_field_that_never_changes_is_a_fresh_and_equal_table_each_time(tmp_path):
    lua = """local function text(value)
      if type(value) ~= "table" then return (math.type(value) or "") .. tostring(value) end
      local all = #value .. tostring(getmetatable(value))
      for key, item in pairs(value) do all = all .. key .. text(item) end
      return all
    end
    local first
    return { on_fixed_update = function()
      local now = text(sdk.snapshot.player) .. text(sdk.snapshot.network)
      first = first or now
      assert(now == first)
      sdk.snapshot.player.position[1] = 99
    end }"""
    for api in (1, 2):
        game = play(tmp_path / str(api), lua, api=api)
        game.run(40)

        assert messages(game) == []
