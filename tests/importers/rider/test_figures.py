"""`import-rider` on API 2, judged by where the mod's own commands put the figure's joints."""

import json

import numpy as np
import pytest

from skatemod.importers.kart.run import import_kart
from skatemod.templates.scaffold import create_mod
from support.characters import PLACE, Character, mixamo, turn
from support.figures import node_matrices
from support.sim import play_mods
from support.vehicle_models import car as car_model
from support.writing import files_in

SEAT = np.array([0, -0.12, -0.25])
GRIP = np.array([0.15, 0.28, 0.32])


@pytest.fixture
def car(tmp_path):
    create_mod(tmp_path / "car", "car")
    return tmp_path / "car"


def imported(cli, *arguments):
    outcome = cli("import-rider", *arguments, "--format", "json")
    assert (outcome.code, outcome.json.get("diagnostics")) == (0, []), outcome.out
    return outcome.json


def seated(car):
    game = play_mods([car])
    for key, ticks in (("F10", 30), ("KeyE", 190)):
        game.input.hold(key)
        game.run(ticks)
    return game


def joints(car, game):
    assert game.journal.errors == []
    nodes = node_matrices(car, game.describe("car")["meshes"]["car.rider"])
    return {name: matrix[:3, 3] - SEAT for name, matrix in nodes.items()}


def test_steering_blends_smoothly_towards_the_side_pose(car):
    game = seated(car)
    straight = joints(car, game)["LEFTHAND"]

    game.input.hold("KeyA")
    game.run(5)
    early = joints(car, game)["LEFTHAND"]
    game.run(60)
    full = joints(car, game)["LEFTHAND"]

    assert straight == pytest.approx(GRIP, abs=0.002)
    assert full[1] < straight[1] - 0.05
    share = np.linalg.norm(early - straight) / np.linalg.norm(full - straight)
    assert share == pytest.approx(1 - np.exp(-12 * 5 / 60), abs=0.05)


def test_a_mod_with_no_rider_gets_one_without_a_change_to_its_lua(cli, car):
    definition = json.loads((car / "vehicle.json").read_bytes())
    del definition["animations"]
    (car / "vehicle.json").write_text(json.dumps(definition), encoding="utf-8")
    for name in ("rider.glb", "rider.poses.json"):
        (car / name).unlink()
    sources = files_in(car / "src")

    result = imported(cli, "--seated", car, "--grips", "0.2,0.3,0.35")

    assert ([clip["slot"] for clip in result["clips"]][3:], result["preview_only"]) == (
        ["enter", "exit"],
        False,
    )
    assert files_in(car / "src") == sources
    assert joints(car, seated(car))["RIGHTHAND"] == pytest.approx((-0.2, 0.3, 0.35), abs=0.002)


@pytest.mark.parametrize(
    "build",
    [
        {},
        {"root": turn("x", 90), "unit_m": 0.01},
        {"place": {bone: 2.5 * place for bone, place in PLACE.items()}},
        {"parents": {"LEFTFOOT": None, "RIGHTFOOT": None}},
    ],
    ids=["plain", "turned centimetres", "giant", "feet as goals"],
)
def test_a_skinned_model_holds_the_controls_whatever_its_axes_and_units(cli, car, tmp_path, build):
    figure = Character(**build).save(tmp_path / "me.glb")

    imported(cli, "--seated", car, "--figure", figure, "--pedals", "0.13,-0.1,0.65")

    at = joints(car, seated(car))
    assert (car / "rider.glb").read_bytes() == figure.read_bytes()
    assert at[mixamo("HIPS")] == pytest.approx((0, 0, 0), abs=0.002)
    assert at[mixamo("LEFTHAND")] == pytest.approx(GRIP, abs=0.003)
    assert at[mixamo("RIGHTFOOT")] == pytest.approx((-0.13, -0.1, 0.65), abs=0.003)
    assert 0.5 < at[mixamo("HEAD")][1] < 0.65


def test_an_animation_fills_a_slot_and_is_carried_to_a_new_figure(cli, car, tmp_path):
    def wave(seconds):
        return {"RIGHTARM": turn("z", -110)}, (0, 0, 0)

    source = Character().animate(wave).save(tmp_path / "wave.glb")
    imported(cli, source, car, "--clip", "brake", "--mask", "rightarm")

    def hand_under_braking(name):
        game = seated(car)
        assert joints(car, game)[name][1] < 0.3
        game.input.hold("Space")
        game.run(2)
        return joints(car, game)[name]

    raised = hand_under_braking("RIGHTHAND")
    result = imported(cli, "--seated", car, "--figure", source)

    assert raised[1] > 0.8
    assert result["kept"] == ["drive", "steer_left", "steer_right"]
    assert hand_under_braking(mixamo("RIGHTHAND")) == pytest.approx(raised, abs=0.03)


def test_importing_a_model_again_refits_generated_poses_and_keeps_others(
    cli, car, tmp_path, monkeypatch
):
    monkeypatch.setattr("skatemod.importers.kart.run._trials", lambda *arguments: [])
    source, poses = car_model().save(tmp_path / "car.glb"), car / "rider.poses.json"
    template = poses.read_bytes()

    import_kart(source, car)
    assert poses.read_bytes() != template
    imported(cli, "--seated", car)
    own = poses.read_bytes()
    warnings = import_kart(source, car, length=3).warnings

    assert poses.read_bytes() == own
    assert any("rider's poses" in warning for warning in warnings)


def test_refusals_write_nothing(cli, car, tmp_path):
    figure = Character().save(tmp_path / "me.glb")
    twins = Character()
    twins.file.node(name=mixamo("HEAD"))
    imported(cli, "--seated", car, "--figure", figure)
    create_mod(tmp_path / "kart", "kart")
    (tmp_path / "text.glb").write_bytes(b"not a model")
    before = files_in(car)

    for mod, flag, file, complaint in (
        (car, "--figure", Character(axes=2).save(tmp_path / "other.glb"), "a figure of your own"),
        (car, "--figure", twins.save(tmp_path / "twins.glb"), "several nodes are called"),
        (car, "--figure", tmp_path / "text.glb", "cannot show text.glb"),
        (car, "--figure", tmp_path / "me.fbx", "does not exist"),
        (car, "--reference", figure, "--reference is for API 1"),
        (tmp_path / "kart", "--figure", figure, "--figure is for API 2"),
    ):
        outcome = cli("import-rider", "--seated", mod, flag, file, "--format", "json")
        assert outcome.code == 2
        assert complaint in outcome.json["error"]
    assert files_in(car) == before


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        (b'"version": 1', b'"version": 2', "poses-invalid"),
        (b" 10000 ", b" ", "poses-invalid"),
        (b" 10000 ", b" 0 ", "poses-invalid"),
        (b'"steer_left"', b'"left"', "clip-missing"),
        (b'"rider.glb"', b'"gone.glb"', "file-missing"),
        (b'"LEFTHAND"', b'"LEFTPAW"', "model-node-missing"),
    ],
)
def test_check_reads_the_poses(cli, car, old, new, code):
    poses = car / "rider.poses.json"
    poses.write_bytes(poses.read_bytes().replace(old, new, 1))

    assert [
        found["code"] for found in cli("check", car, "--format", "json").json["diagnostics"]
    ] == [code]
