"""Each stage and reading of the game, seen from a mod that reports what it gets."""

import pytest

from support.karts import kart_files
from support.lua_tests import AMOUNT, assert_passes, mod_with_tests, outcomes

PROBE = """
local fixed, frames, touches, order = 0, 0, 0, ""
for key in pairs({ a = 1, b = 1, c = 1, d = 1, e = 1, f = 1 }) do order = order .. key end
local function show(key, value) sdk.ui.text(key, tostring(value)) end
local function menu()
  sdk.ui.menu("main", { title = "Probe", items = {
    { id = "off", label = "Off", enabled = false },
    { id = "more", label = "More", children = {
      { id = "crate", label = "Crate" }, { id = "limp", label = "Limp" },
      { id = "ride", label = "Ride" }, { id = "leave", label = "Leave" },
    } },
  } })
end
local actions = {
  crate = function()
    sdk.commands.request("spawn", { kind = "physics_spawn", key = "crate", body = {
      shape = { type = "box", half_extents = { 0.5, 0.5, 0.5 } }, body_type = "dynamic",
      mass = 10, position = { 4, 0.5, 0 } } })
  end,
  limp = function()
    sdk.commands.request("limp",
      { kind = "player_joint", joint = 3, options = { free_swing = true } })
  end,
  ride = function() sdk.player.attach("crate", { 0, 1, 0 }) end,
  leave = function() sdk.player.detach() end,
}
return {
  on_load = function()
    menu()
    sdk.log("loaded " .. sdk.settings.amount .. " " .. order .. " " .. math.random(1000000))
    sdk.log("solid " .. tostring(sdk.capabilities.solid_bridge))
  end,
  on_settings = function(change) sdk.log(change.key .. "=" .. change.value) end,
  on_event = function(event)
    sdk.log("event " .. event.name)
    if event.name == "menu_action" then actions[event.item]() end
  end,
  on_update = function() frames = frames + 1 end,
  on_fixed_update = function()
    fixed = fixed + 1
    local pad, receipt = sdk.input.pad(), sdk.commands.result("spawn")
    for _, contact in ipairs(sdk.rig.read({ "contacts" }).contacts or {}) do
      local impulse = contact.impulse
      local size = math.sqrt(impulse[1] ^ 2 + impulse[2] ^ 2 + impulse[3] ^ 2)
      if math.abs(size - 321) < 0.01 then touches = touches + 1 end
    end
    show("clock", fixed .. " " .. frames .. " " .. touches)
    show("keys", tostring(sdk.input.down("ShiftLeft")) .. " " .. tostring(sdk.input.down("F5")))
    show("pad", ("%d %.1f %.1f %.0f"):format(
      pad.buttons, pad.triggers[2], pad.left[1], sdk.input.action(80)))
    show("receipt", receipt and (receipt.ok or receipt.error))
    local ray = { max_distance = 200, filter = "ground" }
    show("ground", sdk.physics.raycast({ 3, 100, 0 }, { 0, -1, 0 }, ray) ~= nil)
    show("exit", sdk.player.detach_error())
    local net = sdk.net.info()
    show("net", tostring(net.is_host) .. " " .. tostring(sdk.net.read("7", "amount")))
    sdk.net.publish("amount", sdk.settings.amount)
    show("bails", (sdk.player.skater("7") or {}).bail_seq)
  end,
}
"""
RIVAL = {
    "tests/rival/mod.json": {
        "id": "a-rival",
        "api": 2,
        "name": "Rival",
        "version": "1.0.0",
        "author": "",
        "description": "",
        "entry": "main.lua",
    },
    "tests/rival/main.lua": """return { on_load = function()
      sdk.commands.request("mine",
        { kind = "player_joint", joint = 3, options = { free_swing = true } })
    end }""",
}
STAGES = {
    "chords": """
        game:press("ShiftLeft", "F5")
        assert.equal("true true", game:text("keys"))
        game:hold("F5") game:run(9)
        assert.equal("false true", game:text("keys"))
        game:release() game:run()
        assert.equal("false false", game:text("keys"))
        assert.equal(11, game:tick())""",
    "pad": """
        game:hold("PadA") game:hold("PadRT", 0.5) game:hold("PadLeftX", -1) game:run(1)
        assert.equal("4096 0.5 -1.0 1", game:text("pad"))""",
    "menus, also in pause": """
        assert.is_false(game:menu_item("main", "off").enabled)
        assert.has_error(function() game:click("main", "off") end, "is disabled")
        assert.has_error(function() game:click("main", "gone") end, "does not exist")
        game:pause() game:click("main", "crate")
        assert.equal("crate", game:events("menu_action")[1].item)""",
    "settings": """
        assert.matches("^loaded 10 ", game:log())
        game:set("amount", 4)
        assert.matches("^amount=4%.0$", game:log())
        game:reset_settings()
        assert.equal(10, game:setting("amount"))
        game:start({ settings = { amount = 100 } })
        assert.matches("^loaded 100%.0 ", game:log())""",
    "moving": """
        game:place({ 1, 0, 2 }, 0.5, { on_board = false })
        assert.near({ 1, 0, 2 }, game:player().position, 0.05)
        assert.near(0.5, game:player().heading, 0.001)
        assert.is_false(game:player().on_board)
        game:follow({ { 3, 0, 2 }, { 3, 0, 5 } }, { speed = 4 })
        assert.near({ 3, 0, 5 }, game:player().position, 0.2)
        game:teleport({ 20, 0, 0 })
        assert.equal("teleport", game:player().mode)
        game:set_velocity({ 0, 0, 5 }, { keep = true }) game:wait(1)
        assert.near({ 20, 0, 5 }, game:player().position, 0.3)
        game:set_name("Zoë") game:set_stance({ fakie = true })
        assert.equal("Zoë", game:player().name)""",
    "tricks": """
        game:set_counters({ landings = 5 })
        game:announce("Heelflip") game:run(20)
        assert.equal(5, game:player().landing_seq)
        game:land()
        assert.equal(6, game:player().landing_seq)
        game:land("Kickflip", { spin = 360, quality = "sketchy" })
        local player = game:player()
        assert.same({ 7, 360, true },
          { player.landing_seq, player.landed_spin_degrees, player.landed_sketchy })""",
    "bails and grinds": """
        game:grind("50-50")
        assert.equal("50-50", game:player().grind)
        game:end_grind() game:bail({ recover = false }) game:wait(4)
        assert.same({ true, 1 }, { game:player().bailing, game:player().bail_seq })
        game:recover()
        assert.is_false(game:player().bailing)""",
    "limb contacts": """
        game:contact("left forearm", 8, 321, 3) game:run(10)
        assert.matches(" 3$", game:text("clock"))""",
    "bodies": """
        game:click("main", "crate")
        assert.equal(1, game:count("bodies"))
        game:throw("crate", { 4, 3, 0 }, { velocity = { 0, 0, 1 } })
        assert.above(2.9, game:body("crate").position[2])
        game:wait(2)
        assert.near(0.5, game:body("crate").position[2], 0.02)
        local hardest = 0
        for _, contact in ipairs(game:contacts()) do
          hardest = math.max(hardest, contact.closing_speed)
        end
        assert.near(7, hardest, 0.5)
        game:place_near("crate", { 2, 0, 0 })
        assert.near(6, game:player().position[1], 0.2)""",
    "commands in an interval": """
        game:click("main", "crate") game:run(5)
        assert.equal(1, #game:commands("physics_spawn"))
        assert.equal(10, game:commands("physics_spawn")[1].fields.body.mass)
        game:clear_history() game:run(5)
        assert.same({}, game:commands("physics_spawn"))""",
    "a failed and a late receipt": """
        game:refuse("physics_spawn", { error = "no room" })
        game:delay_receipts(10)
        game:click("main", "crate") game:run(5)
        assert.equal("nil", game:text("receipt"))
        game:run(7)
        assert.equal("no room", game:text("receipt"))
        game:click("main", "crate")
        assert.is_true(game:receipts("spawn")[2].ok)""",
    "a blocked exit": """
        game:click("main", "crate") game:click("main", "ride") game:run(2)
        game:block_exit() game:click("main", "leave") game:run(2)
        assert.is_not.equal("nil", game:text("exit"))
        assert.equal("crate", game:state().attached)""",
    "another mod owns the joint": """
        game:start({ mods = { "tests/rival" } })
        game:click("main", "limp")
        assert.is_false(game:receipts("limp")[1].ok)
        game:mod("a-rival"):disable() game:click("main", "limp")
        assert.is_true(game:receipts("limp")[2].ok)""",
    "a missing capability": """
        assert.matches("solid %d", game:log())
        game:start({ capabilities = { solid_bridge = 0 } })
        assert.matches("solid nil", game:log())""",
    "an expected stop": """
        game:expect_stop("refused by the test") game:refuse("overlay") game:run(1)
        assert.is_false(game:running())
        assert.equal("main.lua", game:errors()[1].file)""",
    "maps": """
        game:click("main", "crate") game:change_map("raised")
        assert.is_nil(game:body("crate"))
        assert.near(68, game:player().position[2], 0.1)
        assert.equal("true", game:text("ground"))
        game:change_map("void")
        assert.equal("false", game:text("ground"))""",
    "reload, pause and replay": """
        game:run(10) game:pause() game:run(10) game:pause(false)
        assert.matches("^11 ", game:text("clock"))
        game:replay() game:run(10) game:replay(false)
        assert.matches("^12 ", game:text("clock"))
        game:reload()
        assert.matches("^1 ", game:text("clock"))
        game:send_event("made_up")
        assert.matches("event made_up", game:log())
        game:disable()
        assert.is_false(game:running())""",
    "time": """
        game:start({ fps = 240 }) game:wait(0.5)
        assert.equal("30 119 0", game:text("clock")) -- tick 30 runs within frame 120
        assert.equal(0, game:wait_until(function() return game:tick() == 40 and 0 end))""",
    "seeds and orders": """
        local function play(options) game:start(options) game:run(5) return game:digest() end
        assert.equal(play({ seed = 1 }), play({ seed = 1 }))
        assert.is_not.equal(play({ seed = 1 }), play({ seed = 2 }))
        assert.matches("abcdef", game:log())
        play({ pairs_order = 3 })
        assert.does_not.match("abcdef", game:log())""",
    "peers": """
        local guest = game:join("7")
        assert.matches("^loaded", guest:log())
        guest:set("amount", 33) game:run(3)
        assert.same({ 10, 33 }, { game:published("amount"), guest:published("amount") })
        assert.matches("^true 33", game:text("net"))
        guest:become_host() game:run(1)
        assert.matches("^false", game:text("net"))
        guest:leave() game:run(1)
        assert.equal("true nil", game:text("net"))""",
    "a scripted peer, with delay": """
        game:start({ net_delay = 10 })
        local other = game:join_scripted("7")
        other:publish("amount", 5) other:set_skater({ bail_seq = 2 }) game:run(5)
        assert.equal("true nil", game:text("net"))
        game:run(10)
        assert.same({ "true 5", "2" }, { game:text("net"), game:text("bails") })""",
    "ten long ids": """
        local ids = {}
        for n = 0, 9 do ids[#ids + 1] = "1800000000000000000" .. n end
        game:start({ peer_ids = ids })
        assert.same(ids, game:peers())
        assert.equal(ids[4], game:peer(ids[4]):peer_id())""",
}
MISUSES = {
    'game:presss("F5")': "did you mean `press`?",
    "game.run(5)": "write game:run(...) with a colon",
    'game:press("W")': "KeyW",
    'game:run("soon")': "ticks cannot be 'soon'",
    "game:run(-1)": "ticks cannot be -1",
    "game:run(0/0)": "ticks cannot be nan",
    "game:wait(math.huge)": "seconds cannot be inf",
    "game:text()": "missing a required argument: 'key'",
    'game:land("Ollie", { spinn = 1 })': "did you mean `spin`?",
    "game:place({ 1, 2 })": "three numbers",
    "game:place(game)": "the form is place(position",
    "local t = {} t[1] = t game:place(t)": "too deep",
    'game:set("amont", 1)': "did you mean",
    'game:set("amount", 101)': "from 0",
    'game:commands("physics_spwan")': "did you mean `physics_spawn`?",
    'game:count("body")': "cannot count",
    'game:change_map("moon")': "moon",
    'game:start({ mods = { "tests/nobody" } })': "nobody",
    "game:start({ capabilities = { solid_brige = 0 } })": "did you mean `solid_bridge`?",
    "game:start({ peers = 11 })": "use 1 to 10",
    'game:peer("9")': "no game is running for peer 9",
    'game:mod("nobody")': "no mod has the id",
    'game:throw("crate", { 0, 0, 0 })': "no body or vehicle",
    "game:wait_until(true)": "expected a function",
    "game:wait_until(function() end, 0.5)": "still not met after 0.5 s",
    'game:expect_stop("boom")': "expected to stop with 'boom', and did not",
    'game:expect_stop("boom") game:refuse("overlay") game:run()': "stopped: refused by the test",
    'game:refuse("physics_spawn")': "the mod sent none",
}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    tests = {**STAGES, **{f"misuse {n}": body for n, body in enumerate(MISUSES)}}
    folder = tmp_path_factory.mktemp("probe é")
    return outcomes(mod_with_tests(folder, tests, PROBE, RIVAL, settings={"amount": AMOUNT}))


@pytest.mark.parametrize("name", STAGES)
def test_stage(played, name):
    assert (played[name].ok, played[name].message) == (True, "")


@pytest.mark.parametrize(("number", "body"), list(enumerate(MISUSES)))
def test_a_misuse_fails_with_its_cause(played, number, body):
    test = played[f"misuse {number}"]

    assert not test.ok
    assert MISUSES[body] in test.message.split("\n")[0]


def test_a_vehicle_can_be_thrown_onto_its_roof(tmp_path):
    lua = """return { on_load = function()
      sdk.vehicle.spawn("kart", "vehicle.json", { 0, 1, 3 }, 0)
    end }"""
    body = """
        game:throw("kart", { 0, 3, 3 }, { roll = math.pi })
        assert.equal(0, game:vehicle("kart").wheels_down)
        game:wait(2)
        assert.above(170, game:vehicle("kart").tilt_degrees)"""

    assert_passes(mod_with_tests(tmp_path, {"roof": body}, lua, kart_files(), api=1))


def test_api_1_hears_of_grinds_and_bails_as_events(tmp_path):
    lua = "return { on_event = function(event) sdk.log(event.name) end }"
    body = """
        game:grind("50-50") game:end_grind() game:bail() game:recover()
        assert.same({ 2, 2 }, { #game:events("grind_changed"), #game:events("bail_changed") })
        assert.matches("grind_changed", game:log())"""

    assert_passes(mod_with_tests(tmp_path, {"events": body}, lua, api=1))
