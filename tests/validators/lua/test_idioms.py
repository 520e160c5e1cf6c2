"""Ways of writing that real mods use, or that could fool the rules. All stay quiet."""

import pytest

from skatemod.game.builds import API1
from support.lua_rules import reported, setting

IDIOMS = {
    "aliases": """
        local prefs, seen, can = sdk.settings, sdk.snapshot, sdk.capabilities or {}
        local physics = sdk.physics
        if prefs.hud and seen.camera and can.deformation then physics.remove("a") end""",
    "settings through a function and a table": """
        local function pref(name, otherwise)
          if sdk.settings[name] == nil then return otherwise end
          return sdk.settings[name]
        end
        local switches = {top = "hud"}
        for _, name in pairs(switches) do pref(name, true) end
        sdk.audio.update("a", {volume = pref("gain", 1), paused = pref("hud", false)})""",
    "a setting that is rounded or clamped": """
        local n = sdk.settings.lives
        n = math.floor(n)
        sdk.rig.reset_joint(n)
        local function capped(x) if x > 1 then return 1 end return x end
        sdk.audio.update("a", {volume = capped(sdk.settings.lives)})
        sdk.audio.update("a", {volume = math.min(1, sdk.settings.lives)})
        sdk.log("gain " .. sdk.settings.gain)""",
    "guards": """
        assert((sdk.capabilities.camera or 0) >= 3, "old game")
        local can_draw = type(sdk.ui.canvas) == "function" and (sdk.ui.version or 0) >= 1
        if not can_draw then error("old game") end
        if print then print("a") end
        local spread = table.unpack or unpack
        local limit = math.clamp or math.min""",
    "built keys": """
        local PREFIX = "row"
        for i = 1, 3 do
          sdk.ui.text(PREFIX .. "_" .. i, "a")
          sdk.ui.text(string.format("%s%02X", PREFIX, i):lower(), "a")
          sdk.ui.remove(("Row" .. i):lower())
        end""",
    "a descriptor that is amended": """
        local function make(ghost, kind)
          local body = {shape = {type = "sphere"}, mass = 0}
          body.shape.radius, body.body_type, body.mass = 1, kind, 5
          if ghost then body.sensor = true end
          sdk.commands.request("r", {kind = "physics_spawn", key = "a", body = body})
          body.sent = true
        end
        make(true, "static")""",
    "a table that helpers fill": """
        local function merge(into, from) for k, v in pairs(from) do into[k] = v end return into end
        local function add(list, id) table.insert(list, {id = id, label = id}) end
        local items, place = {}, {}
        add(items, "a")
        merge(place, {position = {0, 0, 0}})
        sdk.player.teleport(place)
        sdk.ui.menu("m", {title = "t", items = items})""",
    "objects": """
        local Menu = {}
        Menu.__index = Menu
        function Menu.new() return setmetatable({items = {}}, Menu) end
        function Menu:add(id) self.items[#self.items + 1] = {id = id, label = id} end
        function Menu:show() sdk.ui.menu("m", {title = "t", items = self.items}) end
        local menu = Menu.new()
        menu:add("a")
        menu:show()""",
    "vectors with operators": """
        local meta = {__add = function(a) return a end, __div = function(a) return a end}
        local v = setmetatable({0, 0, 0}, meta)
        sdk.camera.set(v + v, v / 2)""",
    "wrappers that branch": """
        local function show(x) if type(x) == "string" then sdk.log(x) end end
        local function drop(kind, id)
          if kind == "joint" then sdk.rig.reset_joint(id) else sdk.physics.remove(id) end
        end
        show(5) drop("joint", 3) drop("body", "a")
        for _, e in ipairs({{t = "k", v = "F1"}, {t = "a", v = 70}}) do
          if e.t == "k" then sdk.input.down(e.v) else sdk.input.action(e.v) end
        end""",
    "values that change before the call": """
        local volume, key, path = 9, "", nil
        volume, key = volume / 10, "engine"
        local state = {pitch = 0}
        state.pitch = 1
        sdk.audio.update(key, {volume = volume, pitch = state.pitch})
        if path then sdk.audio.preload(path) end""",
    "several results": """
        local function pair() return "a", "b" end
        local function forward(...) sdk.ui.text(...) end
        sdk.ui.text(pair())
        sdk.camera.set({table.unpack({1, 2, 3})})
        sdk.log(("a"):gsub("a", "b"))""",
    "names that only look removed": """
        -- pcall would be handy here
        local load, error, global = 1, {error = "print"}, 2
        for i = 1, 2 do
          if i == load + global then goto next end
          sdk.log(error.error)
          ::next::
        end
        repeat local done = true until done""",
    "declared first and globals": """
        local finish
        local function begin() finish() tally = (tally or 0) + 1 helper() shared() end
        finish = function() end
        function helper() end
        _G.shared = helper
        sdk.mine = helper
        sdk.mine()
        local plain = sdk.log
        sdk.log = function(value) plain(tostring(value)) end
        sdk.log(5)""",
    "callbacks by name": """
        local function redraw() end
        local M = {on_update = redraw, on_settings = redraw, on_unload = function() end}
        function M.on_load() end
return M""",
    "syntax": r"""
        local n <const> = 0x1p4 // 1 | 3 ~ ~0 << 2 & 0xFFFFFFFFFFFFFFFFF
        local text = "\65\x41\u{e9}\z   é" .. [==[]]]==] .. 1e999 .. 99999999999999999999
        sdk.log(text:gsub("%f[%w]", "") .. select("#", math.atan(1, 2), utf8.offset(text, 1)))
        local _ = 1 // 0 + 2 ^ 1e9 + 1 % 0""",
    "defensive fallbacks": """
        local me = sdk.player.read() or {}
        local at = me.position or {0, 0, 0}
        me.mine = 1
        sdk.camera.set(sdk.snapshot and sdk.snapshot.camera and sdk.snapshot.camera.position or at)
        sdk.camera.watch(me.mine and sdk.net.players()[1] or nil)""",
    "records passed on": """
        for _, part in ipairs(sdk.rig.parts()) do sdk.bodies.impulse(part, {0, 1, 0}) end
        local function kick(kind) sdk.bodies.impulse({kind = kind, key = "a"}, {0, 1, 0}) end
        local trail = {positions = {{0, 0, 0}}, indices = {0}, age = 0}
        sdk.graphics.mesh_buffer_write("a", trail)""",
}


@pytest.mark.parametrize("name", IDIOMS)
def test_an_idiom_stays_quiet(name):
    assert reported(IDIOMS[name]) == []


def test_the_whole_settings_table_can_be_the_trainer_tuning():
    settings = {"pop": setting("number", 1, min=0.25, max=4, step=0.25)}
    lua = "sdk.trainer.apply(sdk.settings)"

    assert reported(lua, API1, settings) == []
    assert reported(lua, API1, settings | {"hud": setting("boolean", True)}) == [
        "error unknown-option: sdk.settings"
    ]


def test_settings_are_not_judged_when_the_manifest_is_broken():
    assert reported("sdk.log(sdk.settings.anything .. 1)", settings=None) == []
