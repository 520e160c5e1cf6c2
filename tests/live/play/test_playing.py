"""Input, menus, settings and what is streamed."""

import math

import numpy as np
import pytest

from skatemod.base.geometry.vectors import UP, rotate
from skatemod.game.rider.skeleton import STAND_IN
from skatemod.live.play.tabs import MAX_UNSEEN_FRAMES
from skatemod.templates.scaffold import create_mod
from support.karts import RIDER_SLOTS, kart_files
from support.mods import write_mod
from support.replays import DRIVE, at_ticks, green_sign

ECHO = """local hint = "Pause > Mods"
return { on_fixed_update = function()
  local pad = sdk.input.pad()
  sdk.log(("%s %.2f %.2f"):format(sdk.input.down("KeyB"), pad.left[1], pad.triggers[2]))
end }"""


def test_taps_within_one_tick_each_reach_the_mod(start, tmp_path):
    play = start(write_mod(tmp_path / "mod", ECHO))

    for level in (1, 0, 1, 0):
        play.send("inputs", changes={"KeyB": level, "NoSuchKey": level})
    play.run(5)

    assert [line.split()[0] for line in play.tab.logged()] == ["true", "false"] * 2 + ["false"]
    assert play.tab.panel["keys"] == ["KeyB"]


def test_the_pad_is_analogue_and_a_closed_tab_lets_go(start, tmp_path):
    play = start(write_mod(tmp_path / "mod", ECHO))
    other = play.open("0")

    play.send("inputs", other, changes={"PadLeftX": -0.5, "PadRT": 0.4, "KeyB": 1})
    play.run(1)
    play.loop.handle((other, "closed"))
    play.run(1)

    assert play.tab.logged() == ["true -0.50 0.40", "false 0.00 0.00"]


def test_a_setting_and_a_click_act_in_the_next_tick_and_a_refusal_is_told(start, tmp_path):
    lua = """sdk.ui.menu("main", { title = "Main", items = { { id = "go", label = "Go" } } })
    return { on_settings = function(change) sdk.log(change.key .. " " .. change.value) end,
      on_event = function(event) if event.item then sdk.log(event.item) end end }"""
    size = {"type": "number", "label": "Size", "description": "", "default": 2}
    settings = {"size": size | {"min": 1, "max": 5, "step": 1}}
    play = start(write_mod(tmp_path / "mod", lua, settings=settings))

    for value in (3, 4):  # a slider's earlier values are dropped
        play.send("set", mod="demo", key="size", value=value)
    play.send("click", mod="demo", menu="main", item="go")
    play.send("set", mod="demo", key="other", value=1)
    play.run(3)

    (mod,) = play.tab.panel["mods"]
    assert play.tab.logged() == ["size 4.0", "go"]
    assert (mod["settings"][0]["value"], mod["menus"][0][1]["items"][0][0]) == (4, "go")
    assert "no setting is named" in play.tab.latest["notice"]["text"]


def test_the_cars_camera_wheels_hud_and_engine_are_streamed(start, tmp_path):
    create_mod(tmp_path / "car", "car")
    play = start(tmp_path / "car")

    play.get_in()
    play.send("inputs", changes={"KeyW": 1, "KeyA": 1})
    play.run(30)

    tab = play.tab
    (car, _model), (camera,), (wheel,) = map(tab.shown, ("car", "camera", "wheel_fl"))
    assert car["speed"][0] > 2
    eye, aim = camera["view"][:3], camera["view"][3:6]
    assert 4 < math.dist(eye, car["translation"]) < 7
    assert math.dist(aim, car["translation"]) < 1
    assert abs(wheel["rotation"][3]) < 0.99
    assert int(tab.hud["speed"].split()[0]) == pytest.approx(car["speed"][0] * 3.6, abs=1.5)
    assert np.abs(np.frombuffer(tab.sounds[-1], "<i2")).max() > 500
    assert len(tab.sounds[-1]) == 48_000 // 60 * 4


def test_a_still_scene_sends_no_changes_and_a_late_or_slow_tab_gets_all(start, tmp_path):
    lua = at_ticks(
        t42='sdk.graphics.mesh("sign", { path = "sign.glb", position = { 0, 0, 2 } })',
        t43='sdk.graphics.node_transform("sign", "face", { position = { 1, 2, 3 } })',
        t44='sdk.graphics.light("lamp", { position = { 0, 2, 0 }, range = 7 })',
        t55='sdk.graphics.reset_node("sign", "face")',
    )
    files = {"sign.glb": green_sign(name="face", translation=[0, 0, 1])}
    play = start(write_mod(tmp_path / "mod", lua, files=files))

    play.tab.keeps_up = False
    play.run(50)
    assert play.tab.frame["tick"] == MAX_UNSEEN_FRAMES - 1
    play.send("seen", frames=play.tab.frames)
    late = play.open("0")
    play.run(1)

    for tab in (play.tab, late):
        assert tab.shown("face")[0]["translation"] == [1, 2, 4]
        assert tab.shown("lamp")[0]["light"][3] == 7
        assert (tab.frame["nodes"], tab.frame["changes"], tab.frame["meshes"]) == ([], [], [])
    play.run(10)
    assert late.shown("face")[0]["translation"] == [0, 0, 1]


def test_a_buffer_is_sent_again_as_it_grows_or_is_rewritten_and_old_ones_are_freed(start, tmp_path):
    lua = """local n = 0
    sdk.graphics.mesh_buffer("trail")
    return { on_fixed_update = function()
      n = n + 1
      local first = n <= 5 and 3 * (n - 1) or 0
      sdk.graphics[n <= 5 and "mesh_buffer_append" or "mesh_buffer_write"]("trail", {
        positions = { { 0, 0, 0 }, { n, 0, 0 }, { 0, 1, 0 } },
        indices = { first, first + 1, first + 2 } })
    end }"""
    play = start(write_mod(tmp_path / "mod", lua))

    def mesh():
        (node,) = play.tab.shown("trail")
        return play.tab.meshes[node["meshes"][0]]

    play.run(5)
    assert mesh()["indices"][1] == 5 * 3 * 4
    play.run(175)
    assert (mesh()["reach"], mesh()["indices"][1]) == (180, 3 * 4)
    assert len(play.tab.frame["inUse"]) < 30


def test_the_streamed_rider_follows_the_clip(start, tmp_path):
    files = kart_files(animations=RIDER_SLOTS)
    clips = {}
    for name in ("enter", "exit", "drive", "steer_left", "steer_right"):
        pose = STAND_IN.rest.copy()
        pose[:, 0, 3] += 0.6 if name == "enter" else 0
        clips[name] = {"fps": 30, "frames": [pose.transpose(0, 2, 1).reshape(-1, 16).tolist()] * 9}
    files["rider.json"] = {"version": 1, "bone_names": list(STAND_IN.index), "clips": clips}
    play = start(write_mod(tmp_path / "mod", DRIVE, api=1, files=files))

    play.run(130)

    knee, ankle = (STAND_IN.rest[STAND_IN.index[bone], :3, 3] for bone in ("LEFTLEG", "LEFTFOOT"))
    (shin,) = play.tab.shown("LEFTFOOT")
    assert shin["translation"] == pytest.approx((knee + ankle) / 2, abs=0.01)
    along = np.array(rotate(shin["rotation"], UP))
    assert along == pytest.approx((knee - ankle) / math.dist(knee, ankle), abs=0.02)
    assert not play.tab.shown("skater")


def test_each_player_has_their_own_input_hud_and_camera_and_sees_the_others_car(start, tmp_path):
    create_mod(tmp_path / "car", "car")
    play = start(tmp_path / "car", peers=2)
    host, guest = play.tabs

    play.press("F10", tab=guest)
    play.run(10)

    assert "F10 to spawn" in host.hud["help"]
    assert "E to get in" in guest.hud["help"]
    for tab in play.tabs:
        assert [wheel["name"] for wheel in tab.shown("wheel_fl")] == ["wheel_fl"]
        assert [camera["peer"] for camera in tab.shown("camera")] == [tab.peer]
    assert host.shown("Player 1")[0]["tint"] != host.shown("Player 2")[0]["tint"]


def test_the_console_and_traces_read_the_mod_and_leave_the_run_alone(start, tmp_path):
    lua = "local n = 0 return { on_fixed_update = function() n = n + 1 end }"
    play = start(write_mod(tmp_path / "mod", lua))

    play.send("watch", expressions=[["demo", "n * 2"], ["demo", "n.x.y"]])
    play.run(4)
    play.send("evaluate", mod="demo", expression="n + 1")

    assert play.tab.frame["traces"] == [["n * 2", 8], ["n.x.y", None]]
    assert play.tab.latest["answer"]["text"] == "5"
    play.send("evaluate", mod="demo", expression="n +")
    assert play.tab.latest["answer"]["tone"] == "bad"
