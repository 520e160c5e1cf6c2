"""API 2's apply pass, receipts and warnings."""

import pytest

from skatemod.game.builds import BUILDS
from skatemod.game.sdk.catalog import sdk_for
from skatemod.game.sdk.model import Immediate
from skatemod.templates.scaffold import template_files
from support.sim import logged, play, warning_codes

BOX = "{shape = {type = 'box', half_extents = {1, 1, 1}}, body_type = 'static'}"
PUSH_NOTHING = "{kind = 'physics_impulse', key = 'ghost', impulse = {0, 1, 0}}"


def by_tick(folder, *bodies, ticks=None, **options):
    """Run a mod whose nth fixed tick runs the nth body, which stands on line n + 1."""
    steps = "".join(f"\nfunction() {body} end," for body in bodies)
    lua = f"""local n, steps = 0, {{{steps}}}
    return {{ on_fixed_update = function() n = n + 1 if steps[n] then steps[n]() end end }}"""
    game = play(folder, lua, **options)
    game.run(ticks or len(bodies))
    game.settle()
    return game


@pytest.mark.parametrize("build", [name for name in BUILDS if name != "api1-bikes"])
def test_the_host_has_everything_that_the_description_names(tmp_path, build):
    sdk = sdk_for(BUILDS[build])
    lua = "".join(f"assert(type(sdk.{name}) == 'function')\n" for name in sdk.functions)

    game = play(tmp_path, lua + "return {}", api=BUILDS[build].api, game=build)

    queries = {name for name, f in sdk.functions.items() if isinstance(f.effect, Immediate)}
    assert game.journal.errors == []
    assert set(game.handlers) == {*sdk.command_kinds, *queries}


def test_the_first_snapshot_is_empty(tmp_path):
    lua = """local s = sdk.snapshot
    sdk.log(("%q %s %s %s"):format(s.map.name, s.player.position[2], s.command_results, s.engine))
    return {}"""

    assert logged(play(tmp_path, lua, map="raised")) == ['"" 0 nil nil']


def test_removals_run_before_spawns_and_spawns_before_the_rest(tmp_path):
    game = by_tick(
        tmp_path,
        f"sdk.physics.set_pose('a', {{0, 5, 0}}, {{0, 0, 0, 1}}) sdk.physics.spawn('a', {BOX}) "
        "sdk.physics.remove('a')",
    )

    assert game.describe("demo")["bodies"]["a"]["position"] == [0, 5, 0]


def test_an_execution_error_keeps_earlier_commands_and_drops_later_ones(tmp_path):
    game = by_tick(tmp_path, "sdk.log('a') sdk.physics.impulse('ghost', {0,1,0}) sdk.log('b')")

    (error,) = game.journal.errors
    assert (error.message, error.line, error.tick) == ("unknown body ghost", 2, 1)
    assert logged(game) == ["a"]


def test_a_receipt_arrives_a_tick_later_with_the_latest_token(tmp_path):
    result = "(sdk.commands.result('r'))"
    game = by_tick(
        tmp_path,
        f"sdk.log(sdk.commands.request('r', {PUSH_NOTHING}) .. ' ' .. tostring({result}))",
        f"local r = {result} sdk.log(r.token .. ' ' .. tostring(r.ok) .. ' ' .. r.error)",
        f"sdk.commands.request('r', {{kind = 'log', text = 'in'}}) sdk.log(tostring({result}))",
        f"local r = {result} sdk.log(r.token .. ' ' .. tostring(r.ok) .. ' ' .. tostring(r.error))",
    )

    assert logged(game) == ["1 nil", "1 false unknown body ghost", "in", "nil", "2 true nil"]
    assert [(r.kind, r.ok) for r in game.journal.receipts] == [
        ("physics_impulse", False),
        ("log", True),
    ]
    assert (game.running, warning_codes(game)) == (["demo"], [])


@pytest.mark.parametrize(("keys", "running"), [(64, ["demo"]), (65, [])])
def test_a_65th_receipt_key_stops_the_mod(tmp_path, keys, running):
    body = f"for i = 1, {keys} do sdk.commands.request('k' .. i, {{kind = 'log', text = ''}}) end"

    game = by_tick(tmp_path, body, body)

    assert game.running == running
    assert len(logged(game)) == (128 if running else 64)


@pytest.mark.parametrize(
    "command",
    [
        "{kind = 'request', key = 'b', command = {kind = 'log', text = ''}}",
        "{kind = 'log', text = ('x'):rep(2049)}",
        "{kind = 'nonsense'}",
    ],
)
def test_a_request_softens_only_execution_errors(tmp_path, command):
    game = by_tick(tmp_path, f"sdk.commands.request('a', {command})")

    assert (game.running, game.journal.receipts) == ([], [])


def test_a_map_change_clears_receipts(tmp_path):
    show = "sdk.log(tostring(sdk.commands.result('r') ~= nil))"
    game = by_tick(tmp_path, "sdk.engine.inspect('r', 'scoring')", show, show, ticks=2)
    game.change_map("flat")
    game.step()

    assert logged(game) == ["true", "false"]


def test_engine_systems_can_be_read_and_inspected(tmp_path):
    game = by_tick(
        tmp_path,
        "sdk.engine.inspect('g', 'graphs')",
        """local names = sdk.engine.systems()
        for _, name in ipairs(names) do assert(sdk.engine.read(name), name) end
        assert(sdk.engine.read("other") == nil and sdk.commands.result("g").value.action.states)
        sdk.log(table.concat(names, " "))""",
    )

    assert game.journal.errors == []
    assert logged(game) == [
        "player rig bodies input graphs animation scoring world camera network commands"
    ]


def test_rig_and_body_readers(tmp_path):
    game = by_tick(
        tmp_path,
        f"sdk.physics.spawn('a', {BOX})",
        """local some = sdk.rig.read({"tick", "unknown"})
        assert(some.tick and some.parts == nil and sdk.rig.read() == sdk.player.physics())
        assert(sdk.rig.parts() ~= sdk.rig.parts() and #sdk.rig.joints() == 22)
        assert(sdk.bodies.read({kind = "mod", key = "a"}).linvel)
        assert(sdk.bodies.read({kind = "board", index = 6}).index == 6)
        assert(sdk.bodies.read({kind = "board", index = 7}) == nil)
        sdk.log(sdk.bodies.read(sdk.rig.parts()[24]).name .. sdk.net.players()[1])""",
    )

    assert (game.journal.errors, logged(game)) == ([], ["HIPS0"])


def test_asset_objects_are_sorted_names(tmp_path):
    lua = "sdk.log(table.concat(sdk.assets.objects('k.glb').nodes, ' ')) return {}"

    game = play(tmp_path, lua, files={"k.glb": template_files("kart", "k")["kart.glb"]})

    assert "wheel_fl wheel_fr wheel_rl wheel_rr" in logged(game)[0]


@pytest.mark.parametrize(("build", "running"), [("api2", []), ("api2-main", ["demo"])])
def test_only_the_later_builds_take_an_empty_table_for_a_list(tmp_path, build, running):
    assert by_tick(tmp_path, "sdk.player.detach({candidates = {}})", game=build).running == running


@pytest.mark.parametrize(
    ("body", "code", "text"),
    [
        ("sdk.graphics.mesh('m', {colour = {1, 0, 0}})", "option-ignored", "`color`"),
        (f"sdk.commands.request('r', {PUSH_NOTHING})", "failed-receipt-unread", "unknown body"),
        ("for _ = 1, 120 do sdk.log('') end", "limit-nearly-reached", "120 of 128 commands"),
        ("sdk.input.down('w')", "unknown-key", "`KeyW`"),
        ("if sdk.career then error() end", "unknown-sdk-name", "came with api2-late"),
    ],
)
def test_what_the_game_ignores_is_warned_of(tmp_path, body, code, text):
    (warning,) = by_tick(tmp_path, body, ticks=10).journal.warnings

    assert (warning.code, warning.file, warning.line) == (code, "main.lua", 2)
    assert text in warning.message


@pytest.mark.parametrize(
    "call", ["raycast({0, 5, 0}, {0, -1, 0}, {filter = 'ground'})", "read('a')"]
)
def test_physics_answers_only_in_the_fixed_tick(tmp_path, call):
    lua = f"""sdk.physics.spawn('a', {BOX})
    local function ask() sdk.log(type(sdk.physics.{call})) end
    return {{ on_fixed_update = ask, on_update = ask }}"""
    game = play(tmp_path, lua)
    game.step()

    assert logged(game) == ["table", "nil"]
    assert [(w.code, w.line) for w in game.journal.warnings] == [("query-outside-fixed-update", 2)]


@pytest.mark.parametrize(
    ("call", "text"),
    [
        ("sdk.physics.spwan()", "spawn"),
        ("sdk.vehicle.spawn()", "API 1"),
        ("sdk.career.start()", "came with api2-late"),
        ("print('x')", "sdk.log"),
    ],
)
def test_a_missing_name_is_explained(tmp_path, call, text):
    game = by_tick(tmp_path, call)

    assert text in game.journal.errors[0].help
    assert game.journal.warnings == []


def test_a_capability_can_be_taken_away(tmp_path):
    body = "sdk.log(tostring(sdk.capabilities.camera) .. sdk.capabilities.menus)"

    assert logged(by_tick(tmp_path, body, capabilities={"camera": 0, "menus": 1})) == ["nil1"]


def test_a_number_among_the_rigs_field_names_is_only_an_unknown_name(tmp_path):
    lua = "return { on_update = function() sdk.log((next(sdk.rig.read({5, 'dt'})))) end }"
    game = play(tmp_path, lua)
    game.run(1)

    assert logged(game) == ["dt"]
