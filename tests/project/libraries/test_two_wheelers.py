"""Two-wheelers of `skatemod.vehicle`, and their riders."""

import json
import math
import sys

import numpy as np
import pytest

from skatemod.importers.kart.run import import_kart
from skatemod.sim.systems.dynamics.system import Dynamics
from skatemod.templates.scaffold import create_mod
from support.figures import matrix, node_matrices
from support.gltf_files import GltfFile
from support.shared import REPOSITORY, shared_model
from support.sim import play_mods
from support.vehicle_models import box, cylinder, model, moved


def hold(game, key, ticks):
    game.input.hold(key)
    game.run(ticks)
    game.input.release(key)


def shown(game):
    assert (game.journal.errors, game.journal.warnings) == ([], [])
    return game.describe("bike")


def lean_of(game):
    """In degrees, positive to the left."""
    return -math.degrees(
        math.asin(matrix(rotation=shown(game)["vehicles"]["bike"]["rotation"])[1, 0])
    )


def mounted(folder, **options):
    game = play_mods([folder], **options)
    hold(game, "F10", 60)
    hold(game, "KeyE", 170)
    assert shown(game)["vehicles"]["bike"]["phase"] == "driving"
    return game


@pytest.fixture(scope="module")
def bike(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mods") / "bike"
    create_mod(folder, "bike")
    return folder


def test_it_stands_when_parked_across_a_slope_and_recovers_from_a_shove(bike):
    game = play_mods([bike], map="ramp:15")
    hold(game, "F10", 10)
    body = game.system(Dynamics).require("bike", "bike").edit()
    body.set_pose((0, 2.5, 10), (0, 0.5**0.5, 0, 0.5**0.5))
    game.run(90)
    game.system(Dynamics).require("bike", "bike").edit().set_angvel((3, 0, 0))
    game.run(90)
    rest = shown(game)["vehicles"]["bike"]["position"]
    game.run(120)

    assert abs(lean_of(game)) < 0.5
    assert shown(game)["vehicles"]["bike"]["position"] == pytest.approx(rest, abs=0.01)


@pytest.mark.parametrize(("key", "side"), [("KeyA", 1), ("KeyD", -1)])
def test_it_leans_by_the_angle_at_which_gravity_and_the_turn_cancel(bike, key, side):
    game = mounted(bike)
    hold(game, "KeyW", 100)
    hold(game, key, 90)

    speed, yaw_rate = (
        shown(game)["vehicles"]["bike"]["speed"],
        shown(game)["bodies"]["bike"]["angvel"][1],
    )
    assert lean_of(game) == pytest.approx(math.degrees(math.atan(speed * yaw_rate / 9.81)), abs=2)
    assert 20 < side * lean_of(game) < 40


def test_it_is_only_walked_backwards(bike):
    game = mounted(bike)
    hold(game, "KeyS", 120)

    assert shown(game)["vehicles"]["bike"]["speed"] == pytest.approx(-2.5, abs=0.2)


def test_the_rider_gets_on_and_off_with_the_brake_held_and_within_the_budget(bike):
    game = play_mods([bike])
    hold(game, "F10", 60)
    assert not shown(game)["meshes"]["bike.rider"]["visible"]

    game.input.hold("KeyW")
    hold(game, "KeyE", 10)
    hips = node_matrices(bike, shown(game)["meshes"]["bike.rider"])["HIPS"][:3, 3]
    assert hips[0] == pytest.approx(1.1, abs=0.2)  # at the definition's `exit`
    game.run(60)
    vehicle = shown(game)["vehicles"]["bike"]
    assert (vehicle["phase"], vehicle["speed"]) == ("entering", pytest.approx(0, abs=0.01))

    game.input.release("KeyW")
    game.run(100)
    hold(game, "KeyE", 60)
    assert (shown(game)["vehicles"]["bike"]["phase"], shown(game)["attached"]) == (
        "exiting",
        "bike",
    )
    game.run(110)
    assert not shown(game)["meshes"]["bike.rider"]["visible"]
    assert "attached" not in shown(game)


def test_a_rider_who_sits_still_costs_no_command(bike):
    game, sent = mounted(bike), []
    game.run(30)
    game.before_command.append(lambda command: sent.append(command.fields.get("key")))

    game.run(10)
    still = sent.count("bike.rider")
    hold(game, "KeyA", 1)

    assert still == 0
    assert 0 < sent.count("bike.rider") <= 22


def made_in_code(folder):
    tubes = [box((-0.02, y, -0.5), (0.02, y + 0.04, 0.45)) for y in (0.33, 0.8)]
    saddle, bar = (
        box((-0.08, 0.84, -0.35), (0.08, 0.9, -0.1)),
        box((-0.3, 0.98, 0.33), (0.3, 1.01, 0.36)),
    )
    stems = [box((-0.02, 0.33, z), (0.02, top, z + 0.04)) for z, top in ((0.33, 1), (-0.25, 0.85))]
    wheels = [moved(cylinder(0.34, 0.04), (0, 0.34, z)) for z in (0.55, -0.55)]
    return model(*tubes, saddle, bar, *stems, *wheels).save(folder / "bicycle.glb")


def downloaded(folder):
    return shared_model("poly-bicycle.glb")


@pytest.mark.parametrize("source", [made_in_code, downloaded])
def test_an_imported_bicycle_rides_a_slalom_with_hands_on_the_bars(tmp_path, monkeypatch, source):
    monkeypatch.setattr("skatemod.importers.kart.run._trials", lambda *arguments: [])
    folder = tmp_path / "bike"
    result = import_kart(source(tmp_path), folder, api=2)
    definition = json.loads((folder / "vehicle.json").read_bytes())
    assert (result.kind, definition["mass"], definition["max_speed"]) == ("bicycle", 90, 10)
    assert result.check.ok(strict=True)
    glb = GltfFile.parse((folder / "bike.glb").read_bytes())
    parts = [glb.json["meshes"][node["mesh"]] for node in glb.json["nodes"] if "mesh" in node]
    body = np.vstack(
        [glb.rows(p["attributes"]["POSITION"]) for m in parts[:-2] for p in m["primitives"]]
    )
    high = body[body[:, 1] > definition["seat"][1] - 0.3]
    bar_ends = high[[high[:, 0].argmax(), high[:, 0].argmin()]]

    game, leans, hands = mounted(folder), [], []
    hold(game, "KeyW", 120)
    game.input.hold("KeyW")
    for key in ("KeyA", "KeyD", "KeyA", "KeyD"):
        for _ in range(12):
            hold(game, key, 5)
            nodes = node_matrices(folder, shown(game)["meshes"]["bike.rider"])
            hands.append([nodes[f"{side}HAND"][:3, 3] for side in ("LEFT", "RIGHT")])
        leans.append(lean_of(game))
    (voice,) = shown(game)["voices"].values()
    game.input.release("KeyW")
    hold(game, "Space", 180)

    assert min(np.multiply(leans, (1, -1, 1, -1))) > 15
    assert np.ptp(hands, axis=0).max() < 0.02  # blending two poses bends a stretched arm
    assert np.linalg.norm(hands[0] - bar_ends, axis=1).max() < 0.12  # from the wrist
    assert (abs(lean_of(game)), shown(game)["vehicles"]["bike"]["speed"]) == pytest.approx(
        (0, 0), abs=0.1
    )
    assert (voice["path"], voice["volume"] > 0.3) == ("freewheel.wav", True)
    assert next(iter(shown(game)["voices"].values()))["volume"] < 0.02


def test_a_two_wheeler_with_an_engine_is_a_motorbike(bike, tmp_path, monkeypatch):
    monkeypatch.setattr("skatemod.importers.kart.run._trials", lambda *arguments: [])

    result = import_kart(bike / "bike.glb", tmp_path / "mod", api=2)

    definition = json.loads((tmp_path / "mod/vehicle.json").read_bytes())
    assert (result.kind, definition["mass"], definition["max_speed"]) == ("motorbike", 260, 30)
    assert (tmp_path / "mod/engine.wav").read_bytes() == (bike / "engine.wav").read_bytes()
    grips = json.loads((tmp_path / "mod/rider.poses.json").read_bytes())["grips"]
    wrist = np.sum([grips, definition["seat"], (0, 0.5, 0)], axis=0)
    assert wrist == pytest.approx((0.32, 1.12, 0.19), abs=0.05)


def test_the_templates_poses_are_those_that_the_code_generates(monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, str(REPOSITORY / "tools")])
    from template_poses import pose_files

    for name, fresh in pose_files().items():
        kept, made = (
            json.loads(data)["clips"] for data in ((REPOSITORY / name).read_bytes(), fresh)
        )
        for slot, clip in made.items():
            numbers = [
                np.array([f.split() for f in each["frames"]], int) for each in (clip, kept[slot])
            ]
            assert np.abs(numbers[0] - numbers[1]).max() <= 1, "run tools/template_poses.py"
