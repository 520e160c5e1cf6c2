"""The Lua rules inside `check`: files, bundles, and mistakes that published mods have made."""

import pytest

from skatemod.validators.check import check_mod
from support.lua_rules import analyse
from support.mods import write_mod

COUNT = {
    "type": "number",
    "label": "N",
    "description": "",
    "default": 3,
    "min": 1,
    "max": 9,
    "step": 1,
}
BEACON = """\
local scores, home = {}, nil
local function pref(name, otherwise)
  local chosen = sdk.settings[name]
  if chosen == nil then return otherwise end
  return chosen
end
local function floor_under(at)
  local hit = sdk.physics.raycast({at[1], 99, at[3]}, {0, -1, 0}, {filter = "ground"})
  return hit and hit.point[2] or 0
end
local function place_beacon()
  local at = sdk.player.read().position
  home = home or {position = at}
  if #scores > 8 then forget_scores() end
  sdk.volumes.box("beacon", {position = {at[1], floor_under(at), at[3]}, size = {2, 2, 2}})
end
local function forget_scores() scores = {} end
local function share()
  local digits = {}
  for seat = 1, #scores do digits[seat] = tostring(scores[seat] or 0) end
  sdk.net.publish("scores", table.concat(digits))
end
local function leave(go_home)
  if go_home and home then sdk.player.teleport(home) end
end
return {
  on_load = function() scores[#scores + 1] = pref("tries", 3) place_beacon() end,
  on_fixed_update = function() place_beacon() share() end,
  on_event = function() leave(false) end,
  on_unload = function() leave(true) end,
}
"""


def places(folder):
    return [(d.code, d.file, d.line) for d in check_mod(folder).diagnostics]


def test_mistakes_of_published_mods_are_found_through_their_helpers(tmp_path):
    write_mod(tmp_path, BEACON, settings={"tries": COUNT})

    assert places(tmp_path) == [
        ("query-outside-fixed-update", "main.lua", 8),
        ("undefined-global", "main.lua", 14),
        ("setting-as-integer", "main.lua", 20),
        ("command-in-unload", "main.lua", 24),
    ]


def test_a_stray_letter_before_the_first_comment_is_a_syntax_error(tmp_path):
    write_mod(tmp_path, f"x-- Beacon\n{BEACON}", settings={"tries": COUNT})

    assert [code for code, *_ in places(tmp_path)] == ["lua-syntax"]


def test_findings_in_a_bundle_point_into_its_sources_and_tests_are_skipped(tmp_path):
    files = {
        "skatemod.toml": "[build]\n",
        "src/keys.lua": "local M = {}\nfunction M.held(k) return sdk.input.down(k) end\nreturn M\n",
        "src/main.lua": 'local keys = require("keys")\nkeys.held("Ctrl")\nreturn {}\n',
        "tests/a_test.lua": "print(os.time())\n",
    }
    (write_mod(tmp_path, files=files) / "main.lua").unlink()

    assert [p for p in places(tmp_path) if p[1].startswith(("src", "tests"))] == [
        ("unknown-key-name", "src/main.lua", 2)
    ]


def test_a_missing_file_is_reported_where_its_path_is_written(tmp_path):
    write_mod(tmp_path, 'local HORN = "horn.wav"\nsdk.audio.play("a", {path = HORN})\nreturn {}')

    assert places(tmp_path) == [("file-missing", "main.lua", 1)]


@pytest.mark.parametrize(
    ("lua", "paths", "computed"),
    [
        ('sdk.read_text("help.txt")', ["text help.txt"], []),
        ('sdk.graphics.mesh("a", {path = ""}) sdk.audio.preload("a.mp3")', [], []),
        (
            'for _, n in ipairs({"a", "b"}) do sdk.audio.preload(n .. ".wav") end',
            ["wav a.wav", "wav b.wav"],
            [],
        ),
        ('for i = 1, n do sdk.audio.preload(i .. ".wav") end', [], ["wav"]),
        ('local function f(o) sdk.graphics.mesh_buffer("a", o) end', [], ["png"]),
        ('sdk.assets.objects("a.glb")', ["collider a.glb"], []),
    ],
)
def test_paths_are_followed_or_known_to_be_computed(lua, paths, computed):
    found = analyse(lua)

    assert [f"{each.kind} {each.path}" for each in found.references] == paths
    assert sorted(found.computed) == computed


def test_node_names_go_with_the_model_of_their_mesh():
    found = analyse("""
        local MODEL, wheels = "car.glb", {{node = "left"}, {node = "right"}}
        sdk.graphics.mesh("car", {path = MODEL, deform_nodes = {"shell"}})
        for _, w in ipairs(wheels) do sdk.graphics.node_transform("car", w.node) end
        sdk.graphics.reset_node("other", "elsewhere")
        local hull = {type = "mesh", path = MODEL, object = "hull"}
        sdk.physics.add_collider("car", {shape = hull})""")
    drawn, solid = found.references

    assert [name for name, _ in drawn.nodes] == ["shell", "left", "right"]
    assert solid.shape == ("mesh", "hull", (1, 1, 1))
    assert (solid.kind, [name for name, _ in solid.required_nodes]) == ("collider", ["hull"])


def test_a_collider_with_a_computed_scale_still_names_its_model():
    found = analyse("""
        local s = math.random()
        local shape = {type = "model", path = "a.glb", object = "o", options = {scale = {s, 1, 1}}}
        sdk.physics.spawn("a", {shape = shape, body_type = "static"})""")

    assert [each.shape for each in found.references] == [("model", "o", None)]
