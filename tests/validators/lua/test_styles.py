"""The rules see through the ways in which mods are organised, and are not fooled by them."""
# ruff: noqa: E501

import pytest

from skatemod.game.builds import API1
from support.lua_rules import analyse, both_versions, reported

CLASS = "local Car = {} Car.__index = Car function Car.new(key) local self = setmetatable({}, Car) self.key = key return self end "
READ = 'sdk.physics.read("a")'
MENU = 'sdk.ui.menu("m", {title = "t", items = items})'

# (the finding, Lua with «wrong|right» in it)
MISTAKES = [
    ('error key-syntax: "My Car"', CLASS + 'function Car:park() sdk.physics.remove(self.key) end Car.new("«My Car|car»"):park()'),
    ("warning query-outside-fixed-update: sdk.physics.read", CLASS + f"function Car:look() {READ} end local Van = setmetatable({{}}, Car) Van.__index = Van local van = setmetatable({{}}, Van)\nreturn {{on_«|fixed_»update = function() van:look() end}}"),
    ("warning query-outside-fixed-update: sdk.physics.read", f"local on = {{}} function on.menu_action() «{READ}|» end function on.world_changed() end\nreturn {{on_event = function(e) local run = on[e.name] run(e) end}}"),
    ("warning query-outside-fixed-update: sdk.physics.read", f'local function step(kind) if kind ~= "tick" then return end {READ} end\nreturn {{on_update = function() step("«tick|frame»") end}}'),
    ("warning query-outside-fixed-update: sdk.physics.read", f"local function show(body) body = body or {READ} end\nreturn {{on_update = function() show(«|{{}}») end}}"),
    ("warning query-outside-fixed-update: sdk.physics.read", f"local ticking = false local function look() if ticking then {READ} end end\nreturn {{on_update = look, on_fixed_update = function() ticking = true look() «|ticking = false» end}}"),
    ("warning command-in-unload: sdk.log", 'local function bye() sdk.log("bye") end\nreturn {on_«unload|load» = function() bye() end}'),
    ('error key-syntax: "Hud"', 'local function say(...) sdk.ui.text(...) end say("«H|h»ud", "a")'),
    ("error argument-type: 5", 'local function say(_, ...) sdk.ui.text(...) end say(1, "a", «5|"5"»)'),
    ("error argument-value: 3", 'local function fade(v) v = v or 1 sdk.audio.update("a", {volume = v}) end fade(«3|»)'),
    ('error key-syntax: "A"', 'local function drop(key, mass) if mass > 9 then sdk.log("heavy") end sdk.physics.remove(key) end drop("«A|a»", 1)'),
    ("error unknown-option: hint", 'local items = {} items[#items + 1] = {id = "a", label = "b", «hint|description» = "c"} ' + MENU),
    ("error missing-option: {id = \"b\"}", 'local items = {{id = "a", label = "a"}} table.insert(items, {id = "b"«|, label = "b"»}) ' + MENU),
    ("error argument-type: n", 'local n = 0\nreturn {on_update = function() n = n + 1 sdk.ui.text("a", «|tostring»(n)) end}'),
    ("error argument-type: i", 'for i, text in ipairs({"a"}) do sdk.ui.text(«|"row" .. »i, text) end'),
    ("error argument-value: 22", "for i = 0, «22|21» do sdk.rig.reset_joint(i) end"),
    ('warning unknown-key-name: ("Key%s"):format(letter)', 'for _, letter in ipairs({"A", "«w|W»"}) do sdk.input.down(("Key%s"):format(letter)) end'),
    ('error key-syntax: ("Row%d"):format(1)', 'sdk.ui.remove(("«R|r»ow%d"):format(1))'),
    ('warning unknown-event: "world_change"', 'local EVENTS = {map = "world_change«|d»"}\nreturn {on_event = function(e) if e.name == EVENTS.map then end end}'),
    ("warning unknown-event: bailed", "local on = {} function on.«bailed|menu_action»() end\nreturn {on_event = function(e) return on[e.name] end}"),
    ('warning never-equal: "world_changed"', 'return {on_event = function(e) if e«|.name» == "world_changed" then end end}'),
    ("warning never-equal: 0", 'if sdk.net.info().local_id == «0|"0"» then end'),
    ('warning never-equal: "true"', 'if sdk.settings.hud == «"true"|true» then end'),
    ("warning unknown-snapshot-field: 0", "local x = sdk.player.read().position[«0|1»]"),
    ("warning unknown-snapshot-field: 0", "local first = sdk.rig.parts()[«0|1»]"),
    ("warning unknown-snapshot-field: x", "local function put(own) own.x = 1 end local x = sdk.player.read().position«.x|[1]»"),
    ("warning unknown-snapshot-field: nmae", "local by = {} for _, j in ipairs(sdk.rig.joints()) do by[j.child] = j end local name = by[math.random(9)].«nmae|name»"),
    ("warning unknown-snapshot-field: sketchyy", "local p = sdk.player.read() local poor = p.landed_sketchy or p.sketchy«y|»"),
    ('warning undeclared-setting: "hdu"', 'local SWITCH = {top = "«hdu|hud»"} local function on(place) return sdk.settings[SWITCH[place]] end'),
    ("warning setting-as-integer: sdk.settings.lives", "local n = math.random(1, «|math.floor»(sdk.settings.lives))"),
    ("warning setting-as-integer: sdk.settings.lives", 'local hearts = ("*"):rep(sdk.settings.lives«| // 1»)'),
    ("warning setting-as-integer: sdk.settings.lives", "local NAMES = {1, 2} local name = NAMES[sdk.settings.lives«| // 1»]"),
    ("warning setting-as-integer: sdk.settings.lives", "local odd = «|math.floor»(sdk.settings.lives) & 1"),
    ("warning setting-as-integer: sdk.settings.gain", 'local function say(form, ...) sdk.log(form:format(...)) end say("%«d|g»", sdk.settings.gain)'),
    ("warning float-for-integer: kmh", 'local kmh = sdk.player.read().speed * 3.6 sdk.log(("%«d|.0f»"):format(kmh))'),
    ("error wrong-use: sdk.settings.hud", 'sdk.log("hud " .. «|tostring»(sdk.settings.hud))'),
    ("error wrong-use: e.dt", "return {on_«load|update» = function(e) return e.dt end}"),
    ("warning wrong-use: sdk.ui.text", '«local row = |»sdk.ui.text("a", "b")'),
    ("warning not-a-callback: tick()", "local function tick() end\nreturn {on_update = tick«()|»}"),
    ("warning not-a-callback: on_update", "function on_update() end\nreturn {«|on_update = on_update»}"),
    ("error undefined-global: total", "«|total = 0» local function add() total = total + 1 end"),
    ("warning undefined-global: scroe", "local score = 0 local function add() «scroe|score» = score + 1 end"),
    ("error undefined-field: KYE", 'local C = {KEY = "a"} sdk.physics.remove(C.«KYE|KEY»)'),
    ("warning undefined-field: mas", "local C = {mass = 1} local copy = C.«mas|mass»"),
    ("error unknown-snapshot-field: postion", "local y = sdk.player.read().«postion|position»[2]"),
    ("error unknown-snapshot-field: y", "local y = sdk.player.read().position«.y|[2]» + 1"),
    ("error unknown-snapshot-field: nmae", "sdk.log(sdk.snapshot.map.«nmae|name»)"),
    ("error undeclared-setting: gian", 'sdk.physics.remove(«sdk.settings.gian|"a"»)'),
    ("error callback-parameters: function", "local M = {} function M«:|.»on_update(e) local dt = e.dt end\nreturn M"),
    ("error unknown-library-function: name:contains", 'local name = sdk.snapshot.map.name name:«contains|find»("park")'),
    ("error undefined-field: clmap", "local util = {} function util.clamp() end util.«clmap|clamp»()"),
    ("error sandboxed-global: _G.print", '«|_G.print = sdk.log» _G.print("a")'),
    ('error unknown-library-function: ("a"):trim', 'local text = ("a"):«trim|upper»()'),
]  # fmt: skip

QUIET = {
    "a helper that calls what it is given": """
        local function each(list, act) for _, item in ipairs(list) do act(item) end end
        each({"a"}, function(key) sdk.ui.remove(key) end)
        each({1, 2}, function(joint) sdk.rig.reset_joint(joint) end)""",
    "objects from one factory": """
        local function box(value) local made = {} made.value = value return made end
        local function list() return {} end
        local name, joint, items, shapes = box("a"), box(5), list(), list()
        items[#items + 1], shapes[#shapes + 1] = {id = "a", label = "b"}, {key = "c"}
        sdk.log(name.value)
        sdk.rig.reset_joint(joint.value)
        sdk.ui.canvas("c", {items = shapes})
        """ + MENU,
    "classes from one factory": """
        local function class()
          local made = {}
          made.__index, made.new = made, function() return setmetatable({}, made) end
          return made
        end
        local Talker, Healer = class(), class()
        function Talker:act(text) sdk.log(text) end
        function Healer:act(joint) sdk.rig.reset_joint(joint) end
        Talker.new():act("a")
        Healer.new():act(1)""",
    "items that are completed later": """
        local items, points = {}, {}
        for i = 1, 8 do points[#points + 1] = {i, i % 2, i % 3} end
        table.insert(items, {id = "a", order = 1})
        for _, item in ipairs(items) do item.label, item.order = item.id, nil end
        sdk.physics.add_collider("a", {shape = {type = "convex", points = points}})
        """ + MENU,
    "names that are sorted out first": """
        local PAD, SHORT = {A = 80}, {W = "KeyW"}
        local function held(name)
          if PAD[name] then return sdk.input.action(PAD[name]) > 0 end
          return sdk.input.down(name)
        end
        local function short(name) return sdk.input.down(SHORT[name] or name) end
        local function keyboard(name) return not name:match("^Pad") and sdk.input.down(name) end
        held("A") short("W") keyboard("PadA")""",
    "values that are turned away": """
        local function a(v) if v > 1 then error("loud") end sdk.audio.update("a", {volume = v}) end
        local function b(v) sdk.audio.update("a", {volume = v < 1 and v or 1}) end
        a(5) b(5)
        for i = 0, 99 do if sdk.rig.joints()[i + 1] then sdk.rig.reset_joint(i) end end""",
    "allowing for other forms": """
        local at, hud = sdk.player.read().position, sdk.settings.hud
        local x, on = at.x or at[1], hud == true or hud == 1 or hud == "true"
return {on_update = function(e) return type(e) == "number" and e * 2 end}""",
    "results that an argument decides": """
        local function pick(first, a, b) if first then return a end return b end
        local function either(first, a, b) return first and a or b end
        sdk.log(pick(true, "a", 1))
        sdk.log(either(true, "a", 1))""",
    "handlers that the game never chooses": """
        local on = {menu_action = function() end, tick = function() sdk.physics.read("a") end}
return {on_event = function(e) local run = on[e.name] run(e) end, on_fixed_update = on.tick}""",
    "things that are tested for": """
        local TEXTS, car, name = {title = "My Mod", key = "hud"}, {gear = 1}, "a"
        for which in pairs(TEXTS) do if which == "key" then sdk.ui.remove(TEXTS[which]) end end
        local first, depth = car.gears and car.gears[1], sdk.input.pad().left[3] or 0
        if name.trim then name:trim() end""",
    "a variable that changes its type": """
        local id = 0
        id = tostring(id)
        sdk.log(id)""",
}  # fmt: skip


@pytest.mark.parametrize(("finding", "lua"), MISTAKES)
def test_a_mistake_is_found_through_the_mods_own_structure(finding, lua):
    wrong, right = both_versions(lua)

    assert set(reported(wrong)) == {finding}
    assert reported(right) == []


@pytest.mark.parametrize("name", QUIET)
def test_correct_code_stays_quiet(name):
    assert reported(QUIET[name]) == []


def test_paths_that_are_formatted_in_a_loop_are_known():
    found = analyse("""
        for i = 1, 2 do sdk.audio.preload(("%s/step%02d.wav"):format("sfx", i)) end
        for i = 1, 99 do sdk.graphics.mesh("a", {path = "part" .. i .. ".glb"}) end""")

    assert [each.path for each in found.references] == ["sfx/step01.wav", "sfx/step02.wav"]
    assert found.computed == {"glb"}


def test_a_mistake_in_a_loop_is_reported_once():
    assert reported('for i = 1, 9 do sdk.ui.remove("Row" .. i) end') == [
        'error key-syntax: "Row" .. i'
    ]


@pytest.mark.parametrize(
    "lua",
    [
        "local v = sdk.player.read().position if v.x then local sum = v.x + v.y end",
        "local has = sdk.player.read().boost if has then local n = sdk.player.read().boost + 1 end",
        "if sdk.settings.boost then local n = sdk.settings.boost * 2 end",
    ],
)
def test_a_nil_that_a_test_keeps_from_its_use_is_no_error(lua):
    assert {found.severity for found in analyse(lua).diagnostics} == {"warning"}


def test_a_record_may_be_passed_on_once_its_other_fields_are_cleared():
    lua = (
        'local i = sdk.vehicle.input() i.interact, i.pad_buttons = nil sdk.vehicle.control("a", i)'
    )

    assert reported(lua, API1) == []


@pytest.mark.parametrize(
    ("severity", "lua"),
    [
        ("error", "sdk.graphics.water_look({})"),
        ("error", "sdk.menus.item()"),
        ("note", "local level = sdk.capabilities.music"),
        ("note", 'if sdk.capabilities.camera >= 4 then sdk.camera.set_angle("low") end'),
        ("warning", "local pads = sdk.snapshot.controllers"),
        ("warning", 'sdk.audio.play("a", {path = "a.wav", native = true})'),
        ("warning", 'return {on_event = function(e) return e.name == "career_paid" and e.amount end}'),
    ],
)  # fmt: skip
def test_what_a_newer_build_adds_is_not_taken_for_a_typo(severity, lua):
    [found] = analyse(lua).diagnostics

    assert found.severity == severity
    assert "came with api2-" in found.help
