"""Each Lua rule reports a mistake at its place, and is quiet once that is put right."""
# ruff: noqa: E501

import pytest

from skatemod.base.source import Source
from skatemod.game.builds import API1, API1_SAFETY, API2, API2_LATE
from skatemod.game.codes import Severity
from skatemod.validators.findings import EntryScript
from skatemod.validators.lua.run import check_lua
from support.lua_rules import analyse, both_versions, reported

ERROR, WARNING, NOTE = Severity
BOX = 'shape = {type = "box", half_extents = {1, 1, 1}}, body_type = "dynamic"'
RAY = "sdk.physics.raycast({0, 9, 0}, {0, -1, 0})"

# (severity, code, the text pointed at, Lua with «wrong|right» in it)
API2_MISTAKES = [
    (ERROR, "undefined-global", "later", "«|local later» local function a() later() end\nlocal function later() end"),
    (WARNING, "undefined-global", "sped", "local speed = 1 local copy = «sped|speed»"),
    (ERROR, "undefined-global", "inner", "«do local inner = {} end|local inner = {}» inner.x = 1"),
    (ERROR, "undefined-global", "f", "«local f = function()|local function f()» f() end"),
    (ERROR, "undefined-global", "unpack", "«unpack|table.unpack»({})"),
    (ERROR, "sandboxed-global", "print", '«print|sdk.log»("a")'),
    (ERROR, "sandboxed-global", "os", "local now = «os.time()|sdk.time.elapsed»"),
    (ERROR, "sandboxed-global", "require", '«|local function require() end» require("a")'),
    (ERROR, "unknown-library-function", "math.clamp", "«|function math.clamp() end» math.clamp(1)"),
    (ERROR, "unknown-sdk-name", "sdk.physics.remvoe", 'sdk.physics.«remvoe|remove»("a")'),
    (ERROR, "unknown-sdk-name", "p.remvoe", 'local s = sdk local p = s.physics p.«remvoe|remove»("a")'),
    (WARNING, "unknown-sdk-name", "sdk.capabilities.menu", "if sdk.capabilities.«menu|menus» then end"),
    (ERROR, "unknown-sdk-name", "sdk.lgo", 'sdk = sdk or {} sdk.«lgo|log»("a")'),
    (ERROR, "other-api", "sdk.scene", 'sdk.«scene|ui».remove("a")'),
    (ERROR, "branch-only", "sdk.career", '«sdk.career.start|sdk.log»("a")'),
    (ERROR, "argument-count", 'sdk.ui.text("a")', 'sdk.ui.text("a"«|, "b"»)'),
    (WARNING, "argument-count", "3", 'sdk.log("a"«, 3|»)'),
    (ERROR, "argument-type", "5", 'sdk.log(«5|"5"»)'),
    (ERROR, "argument-type", "sdk.ui:remove", 'sdk.ui«:|.»remove("a")'),
    (ERROR, "argument-type", "sdk.player.read().speed", "sdk.log(sdk.player.read().«speed|mode»)"),
    (ERROR, "argument-type", "{x = 1}", "sdk.camera.set(«{x = 1}|{1, 2, 3}»)"),
    (ERROR, "argument-type", "7", 'local function say(t) sdk.log(t) end say("a") say(«7|"7"»)'),
    (ERROR, "argument-type", "1", 'sdk.time.after("a", 2, «1|function() end»)'),
    (ERROR, "argument-value", "1.5", 'sdk.audio.update("a", {volume = «1.5|1»})'),
    (ERROR, "argument-value", "2 * C.v", 'local C = {v = 0.6} sdk.audio.update("a", {volume = «2|1» * C.v})'),
    (ERROR, "argument-value", "30", "for _, i in ipairs({1, «30|21»}) do sdk.rig.reset_joint(i) end"),
    (ERROR, "argument-value", "82", "sdk.input.action(«82|81.0»)"),
    (ERROR, "argument-value", '"a.mp3"', 'sdk.audio.preload("a.«mp3|wav»")'),
    (ERROR, "unknown-option", "weight", f'sdk.physics.spawn("a", {{{BOX}, «weight|mass» = 1}})'),
    (ERROR, "unknown-option", "sensr", f'local d = {{{BOX}}} d.«sensr|sensor» = true sdk.physics.spawn("a", d)'),
    (ERROR, "unknown-option", "colour", 'sdk.commands.request("a", {kind = "graphics_mesh", key = "a", «colour|color» = {1, 1, 1}})'),
    (WARNING, "ignored-option", "colour", 'sdk.graphics.mesh("a", {«colour|color» = {1, 1, 1}})'),
    (WARNING, "ignored-option", "0", 'sdk.graphics.mesh("a", {visible = «0|false»})'),
    (ERROR, "missing-option", "{}", 'sdk.player.teleport({«|position = {0, 0, 0}»})'),
    (ERROR, "key-syntax", '"Crate"', 'local KEY = "«C|c»rate" sdk.physics.remove(KEY)'),
    (ERROR, "key-syntax", '"Row" .. i', 'for i = 1, 3 do sdk.ui.remove("«R|r»ow" .. i) end'),
    (WARNING, "key-syntax", '"A"', 'sdk.commands.result("«A|a»")'),
    (ERROR, "empty-list", "{}", "sdk.player.detach({candidates = «{}|nil»})"),
    (ERROR, "float-for-integer", "3.0", "sdk.rig.reset_joint(«3.0|3»)"),
    (ERROR, "float-for-integer", "n / 2", "local function f(n) sdk.rig.reset_joint(n «/|//» 2) end"),
    (ERROR, "command-fails", "0", f'sdk.physics.spawn("a", {{{BOX}, mass = «0|1»}})'),
    (ERROR, "command-fails", '"a"', 'sdk.physics.revolute("j", {body_a = "a", body_b = "«a|b»"})'),
    (WARNING, "command-fails", "3", f'sdk.commands.request("a", {{kind = "physics_spawn", key = "a", body = {{{BOX}, friction = «3|2»}}}})'),
    (WARNING, "setting-out-of-range", "sdk.settings.lives", 'sdk.audio.update("a", {volume = sdk.settings.«lives|gain»})'),
    (WARNING, "undeclared-setting", '"livs"', 'local function get(k) return sdk.settings[k] end get("«livs|lives»")'),
    (ERROR, "undeclared-setting", "gian", "local s = sdk.settings local twice = s.«gian|gain» * 2"),
    (WARNING, "undeclared-setting", '"hd"', 'return {on_settings = function(e) if e.key == "«hd|hud»" then end end}'),
    (WARNING, "setting-as-integer", "sdk.settings.lives", "sdk.rig.reset_joint(«|math.floor»(sdk.settings.lives))"),
    (WARNING, "setting-as-integer", "n", 'local n = «|math.floor»(sdk.settings.lives - 1) sdk.log("Lives " .. n)'),
    (WARNING, "setting-as-integer", "sdk.settings.gain", 'sdk.log(("%s 5%% %«d|.1f»"):format("a", sdk.settings.gain))'),
    (WARNING, "unknown-snapshot-field", "positon", "local p = sdk.player.read() local at = p.«positon|position»"),
    (WARNING, "unknown-snapshot-field", "x", "local x = sdk.snapshot.player.position«.x|[1]»"),
    (WARNING, "unknown-snapshot-field", "speed", "for _, c in ipairs(sdk.rig.contacts() or {}) do local v = c.«|closing_»speed end"),
    (WARNING, "unknown-snapshot-field", "delta", "local function step(e) return e.«delta|dt» end\nreturn {on_update = step}"),
    (WARNING, "unknown-event", '"bail_changed"', 'return {on_event = function(e) if e.name == "«bail|world»_changed" then end end}'),
    (WARNING, "never-equal", '"airborne"', 'if sdk.player.read().mode == "air«borne|»" then end'),
    (WARNING, "never-equal", '"off"', 'if sdk.settings.hotkey ~= "«off|Off»" then end'),
    (WARNING, "unknown-key-name", '"W"', 'local function held(k) return sdk.input.down(k) end\nlocal function edge(k) return held(k) end edge("«|Key»W")'),
    (WARNING, "unknown-key-name", "Shift", "for key in pairs({F1 = 1, Shift«|Left» = 2}) do sdk.input.down(key) end"),
    (WARNING, "unknown-key-name", "sdk.settings.shortcut", "sdk.input.down(sdk.settings.«shortcut|hotkey»)"),
    (WARNING, "unknown-key-name", "space", "local jump = sdk.snapshot.keys.«s|S»pace"),
    (ERROR, "undefined-global", "KYE", 'local KEY = "a" sdk.physics.remove(«KYE|KEY»)'),
    (WARNING, "ignored-option", '"a.glb"', 'sdk.graphics.mesh("a", «"a.glb"|{path = "a.glb"}»)'),
    (ERROR, "argument-type", "sdk.settings.lives", 'sdk.ui.text("a", sdk.settings.«lives|hotkey»)'),
    (ERROR, "argument-type", "sdk.player.read()", "sdk.camera.set(sdk.player.read()«|.position»)"),
    (ERROR, "wrong-use", "sdk.time.elapsed", "local now = sdk.time.elapsed«()|»"),
    (ERROR, "wrong-use", "sdk.player.read.speed", "local v = sdk.player.read«|()».speed"),
    (ERROR, "wrong-use", "dt", "return {on_update = function(dt) local x = 2 * dt«|.dt» end}"),
    (WARNING, "callback-parameters", "function", "local M = {} function M«:|.»on_update(e) end\nreturn M"),
    (WARNING, "unknown-event", "menu_actoin", "local on = {menu_«actoin|action» = 1, other = 2}\nreturn {on_event = function(e) return on[e.name] end}"),
    (ERROR, "no-callback-table", "5", "return «5|{}»"),
    (ERROR, "not-a-callback", "on_tick", "return {«on_tick|on_update» = function() end}"),
    (ERROR, "not-a-callback", "helper", "local M = {} «function M.helper|local function helper»() end\nreturn M"),
    (ERROR, "not-a-callback", "true", "return {on_load = «true|nil»}"),
    (WARNING, "query-outside-fixed-update", "sdk.physics.raycast", f"local function ground() {RAY} end\nreturn {{on_«load|fixed_update» = function() ground() end}}"),
    (WARNING, "query-outside-fixed-update", "sdk.physics.read", 'local function f() sdk.physics.read("a") end\nreturn {on_fixed_update = function() «sdk.time.after("t", 1, f)|f()» end}'),
    (WARNING, "query-outside-fixed-update", "sdk.physics.raycast", f"local function f(fixed) if fixed then {RAY} end end\nreturn {{on_update = function() f(«true|false») end}}"),
    (WARNING, "force-outside-fixed-update", "sdk.physics.force", 'return {on_update = function() sdk.physics.«force|impulse»("a", {0, 1, 0}) end}'),
    (WARNING, "command-in-unload", "sdk.log", 'return {on_«unload|load» = function() sdk.log("bye") end}'),
    (NOTE, "command-in-unload", "sdk.ui.text", 'return {on_unload = function() «sdk.ui.text("a", "")|» end}'),
]  # fmt: skip
API1_MISTAKES = [
    (ERROR, "other-api", "sdk.ui.remove", 'sdk.«ui|scene».remove("a")'),
    (ERROR, "unknown-option", "sdk.vehicle.input()", 'sdk.vehicle.control("a", «sdk.vehicle.input()|{brake = sdk.vehicle.input().brake}»)'),
    (ERROR, "not-a-callback", "on_ui_update", "return {on_«ui_|»update = function() end}"),
    (WARNING, "never-equal", '"driven"', 'if sdk.vehicle.read("a").phase == "driv«en|ing»" then end'),
]  # fmt: skip
MISTAKES = [(API2, *each) for each in API2_MISTAKES] + [(API1, *each) for each in API1_MISTAKES]


@pytest.mark.parametrize(("build", "severity", "code", "place", "lua"), MISTAKES)
def test_a_mistake_is_reported_until_it_is_put_right(build, severity, code, place, lua):
    wrong, right = both_versions(lua)

    assert set(reported(wrong, build)) == {f"{severity} {code}: {place}"}
    assert reported(right, build) == []


def test_text_that_the_parser_cannot_read_is_not_passed_in_silence():
    found = check_lua(EntryScript(Source("main.lua", "local = ="), API2, {}, None))

    assert [each.code for each in found.diagnostics] == ["lua-not-analysed"]
    assert "wav" in found.computed
    assert reported('local s = "\0"\f\v') == []


def test_a_file_that_is_one_table_is_checked_too():
    found = check_lua(
        EntryScript(Source("main.lua", "{on_load = function() io() end}"), API2, {}, None)
    )

    assert [(each.code, each.column) for each in found.diagnostics] == [("sandboxed-global", 23)]


def test_every_problem_of_one_call_is_reported():
    lua = 'sdk.physics.spawn("A", {shape = {type = "sphere"}, mas = 1, ccd = 1, friction = 9})'

    assert [finding.partition(":")[0] for finding in reported(lua)] == [
        "error key-syntax",
        "error missing-option",
        "error missing-option",
        "error unknown-option",
        "error argument-type",
        "error command-fails",
    ]


def test_a_file_without_a_return_does_not_load():
    lua = "function on_load()\nreturn end"

    assert reported(lua) == ["error no-callback-table: d"]


def test_findings_depend_on_the_build():
    bailed = 'return {on_event = function(e) if e.name == "vehicle_bailed" then end end}'

    assert "came with api1-safety" in analyse(bailed, API1).diagnostics[0].help
    assert reported(bailed, API1_SAFETY) == []
    assert reported("sdk.player.detach({candidates = {}})", API2_LATE) == []


@pytest.mark.parametrize(
    "lua",
    [
        "if sdk.music then sdk.music.play() end",
        'local ok = type(sdk.music) == "table" local function f() if ok then sdk.music.play() end end',
        "local music = sdk.music if music then music.play() end",
        "if (sdk.capabilities.world_audio or 0) >= 1 then sdk.world_audio.play() end",
        'if sdk.api_version == 1 then sdk.scene.remove("a") end',
    ],
)
def test_a_guarded_name_of_another_build_is_only_a_note(lua):
    assert {finding.split()[0] for finding in reported(lua)} == {"note"}


def test_columns_count_characters_and_line_ends_do_not_matter():
    for end in ("\n", "\r\n", "\r"):
        lua = f'-- é{end}local s = "a\\{end}é" .. [[{end}]]{end}sdk.log("é"); sdk.log(5){end}'

        assert analyse(lua).diagnostics[0].span[1:3] == (5, 23)
