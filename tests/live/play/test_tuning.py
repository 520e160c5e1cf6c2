"""The sliders for the numbers of vehicle.json."""

import pytest

from skatemod.templates.scaffold import create_mod

FILE = "vehicle.json"


@pytest.fixture(params=["car", "kart"])
def driving(request, start, tmp_path):
    name = request.param
    create_mod(tmp_path / name, name)
    play = start(tmp_path / name)
    play.get_in()
    play.tune = lambda field, value: play.send(
        "tune", mod=name, file=FILE, field=field, value=value
    )
    play.vehicle = lambda: next(node for node in play.tab.shown(name) if "speed" in node)
    play.name, play.file = name, tmp_path / name / FILE
    return play


def number(play, field):
    (vehicle,) = play.tab.panel["mods"][0]["vehicles"]
    return next(each["value"] for each in vehicle["numbers"] if each["field"] == field)


def gain_in_speed(play):
    play.run(3)
    before = play.vehicle()["speed"][0]
    play.run(12)
    return play.vehicle()["speed"][0] - before


def test_force_and_mass_act_in_mid_drive_and_the_mods_own_tuning_stays(driving):
    play = driving
    play.send("set", mod=play.name, key="power", value=50)
    play.send("inputs", changes={"KeyW": 1})
    play.run(20)
    plain = gain_in_speed(play)

    play.tune("engine_force", number(play, "engine_force") / 2)
    assert gain_in_speed(play) == pytest.approx(plain / 2, rel=0.25)

    play.send("set", mod=play.name, key="power", value=100)
    assert gain_in_speed(play) == pytest.approx(plain, rel=0.25)

    speed = play.vehicle()["speed"][0]
    play.tune("mass", number(play, "mass") * 2)
    assert gain_in_speed(play) == pytest.approx(plain / 2, rel=0.35)
    assert play.vehicle()["speed"][0] > speed


def test_the_suspension_and_the_camera_follow_their_sliders(driving):
    play = driving
    height, eye = play.vehicle()["translation"][1], play.tab.shown("camera")[0]["view"]

    play.tune("suspension_length", number(play, "suspension_length") + 0.2)
    play.tune("camera_distance", number(play, "camera_distance") + 3)
    play.run(90)

    assert play.vehicle()["translation"][1] == pytest.approx(height + 0.2, abs=0.03)
    assert play.tab.shown("camera")[0]["view"][2] == pytest.approx(eye[2] - 3, abs=0.3)


def test_saving_changes_only_the_numbers_and_a_refused_one_is_not_kept(driving):
    play = driving
    before = play.file.read_bytes().replace(b"\n", b"\r\n")
    play.file.write_bytes(before)

    play.tune("tire_grip", 4.25)
    play.tune("wheels.1.radius", 0.3)
    play.run(2)
    play.tune("tire_grip", 50)
    play.tune("collider_rounding", 5)
    play.run(2)
    assert "cannot set collider_rounding to 5" in play.tab.latest["notice"]["text"]
    assert play.file.read_bytes() == before
    play.send("savetuning", mod=play.name, file=FILE)

    old, new = before.split(), play.file.read_bytes().split()
    assert [b for a, b in zip(old, new, strict=True) if a != b] == [b"4.25,", b"0.3,"]
    assert play.file.read_bytes().count(b"\r\n") == before.count(b"\r\n")
    assert play.tab.latest["status"]["unsaved"] == []


def test_unsaved_numbers_outlast_a_reload_and_a_rewind(driving):
    play = driving
    play.tune("mass", 400)
    play.run(1)

    play.send("reload")
    play.run(3)
    assert number(play, "mass") == 400
    play.send("rewind", tick=5)
    assert number(play, "mass") != 400
    play.send("advance", ticks=1)
    assert number(play, "mass") == 400
