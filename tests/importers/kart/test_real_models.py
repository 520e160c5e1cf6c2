"""Third-party models, against the measurements that are kept beside them."""

import json
import shutil

import numpy as np
import pytest

from skatemod.base.errors import SkatemodError
from skatemod.base.gltf.scene import SceneNode
from skatemod.base.gltf.writer import write_glb
from skatemod.importers.kart.source import read_source
from support.gltf_files import GltfFile
from support.shared import shared_model
from support.vehicle_models import (
    assert_wheels,
    axes,
    axis_name,
    quarter_turn,
    recognised,
    scramble,
)

TAXI, ROVER, CHASSIS = "kaykit-taxi/car_taxi.obj", "kenney-rover.glb", "muscle-car-chassis.glb"
DRIVEN = ["kenney-truck/vehicle-truck-green.glb", "sketchbook-car.glb", "cesium-milk-truck.glb"]
MODELS = [
    *DRIVEN,
    "sketchfab-gokart/scene.gltf",
    "citroen-van.gltf",
    "quaternius-pickup.glb",
    "zsky-jeep.glb",
    "poly-bicycle.glb",
    "kaykit-police/car_police.fbx",
    TAXI,
    ROVER,
]


def path_of(name):
    return shared_model(name).parent if name == TAXI else shared_model(name)


def truth_of(name):
    truth = json.loads(shared_model("truth.json").read_text(encoding="utf-8"))[name]
    wheels = truth["wheels"] or list(truth["sibling_wheels"].values())
    return truth, np.array([w["centre"] for w in wheels]), np.array([w["radius"] for w in wheels])


def direction(name):
    return np.eye(3)["XYZ".index(name[1])] * (1 if name[0] == "+" else -1)


def scrambled(name, matrix, folder):
    path = shared_model(name)
    if "/" in name:
        shutil.copytree(path.parent, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        folder.chmod(0o755)
    if path.suffix == ".gltf":
        document = json.loads(path.read_bytes())
        scramble(document, matrix)
        (folder / "x.gltf").write_text(json.dumps(document), encoding="utf-8")
        return folder / "x.gltf"
    if path.suffix == ".glb":
        file = GltfFile.parse(path.read_bytes())
    else:
        parts = read_source(path_of(name), None).surface.parts
        file = GltfFile.parse(
            write_glb([SceneNode("", np.eye(4), [p.primitive]) for p in parts], {})
        )
    scramble(file.json, matrix)
    return file.save(folder / "x.glb")


@pytest.mark.parametrize("name", MODELS)
def test_it_imports_with_no_flags(cli, tmp_path, name, assert_valid_glb):
    truth, centres, radii = truth_of(name)

    done = cli("import-kart", path_of(name), tmp_path / "mod", "--format", "json")

    assert done.code == 0, done.out
    result = done.json
    assert result["up"] == truth["up"]
    assert result["forward"] == truth["forward"] or name == ROVER
    assert len(result["wheels"]) == len(centres)
    for centre, radius in zip(centres, radii, strict=True):
        wheel = min(result["wheels"], key=lambda w: np.linalg.norm(w["source_centre"] - centre))
        assert np.linalg.norm(wheel["source_centre"] - centre) < 0.05 * radius
        assert wheel["source_radius"] == pytest.approx(radius, rel=0.05)
    assert 1.5 < result["size"][2] < 6
    assert_valid_glb(tmp_path / "mod" / "kart.glb")
    if len(centres) == 4:
        assert cli("check", "--strict", tmp_path / "mod").code == 0
        assert len(result["trials"]) == 8
        assert [t for t in result["trials"] if not t["ok"] or t["warnings"]] == []


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", MODELS)
def test_turned_rescaled_and_nameless(tmp_path, name, seed):
    truth, centres, radii = truth_of(name)
    random = np.random.default_rng([seed, MODELS.index(name)])
    turn, scale = quarter_turn(random), random.choice([0.01, 39.37, 100, 1000])

    found = recognised(scrambled(name, turn * scale, tmp_path))

    assert_wheels(found, centres @ turn.T * scale, radii * scale, ordered=name != ROVER)
    up, forward = axes(found)
    assert up == axis_name(turn @ direction(truth["up"]))
    assert forward == axis_name(turn @ direction(truth["forward"])) or name == ROVER


@pytest.mark.parametrize("name", DRIVEN)
def test_it_drives_in_the_simulator(cli, tmp_path, name):
    cli("import-kart", path_of(name), tmp_path / "mod")
    presses = ("--press", "F10@5", "--press", "KeyE@90", "--press", "KeyW@200-600")

    done = cli("sim", tmp_path / "mod", "--ticks", 600, *presses, "--no-trials", "--format", "json")

    assert done.code == 0, done.out
    (mod,) = done.json["mods"].values()
    assert mod["vehicles"]["kart"]["position"][2] > 3 + 20
    assert mod["vehicles"]["kart"]["tilt_degrees"] < 15


@pytest.mark.parametrize("name", [CHASSIS, TAXI])
def test_a_body_without_wheels_is_refused(cli, tmp_path, name):
    done = cli("import-kart", shared_model(name), tmp_path / "mod")

    assert done.code == 2
    assert all(text in done.err for text in ("no road wheels", "--wheel", "import the folder"))
    assert not (tmp_path / "mod").exists()


def test_the_scrambled_chassis_is_refused_too(tmp_path):
    with pytest.raises(SkatemodError, match="round parts, largest first"):
        recognised(scrambled(CHASSIS, quarter_turn(np.random.default_rng(0)) * 100, tmp_path))


def test_the_go_kart_loses_its_scenery_and_keeps_its_credit(cli, tmp_path):
    name = "sketchfab-gokart/scene.gltf"

    result = cli("import-kart", path_of(name), tmp_path / "mod", "--format", "json").json

    assert result["triangles"] == truth_of(name)[0]["vehicle_only"]["triangles"]
    assert any("scenery" in warning for warning in result["warnings"])
    extras = GltfFile.parse((tmp_path / "mod" / "kart.glb").read_bytes()).json["asset"]["extras"]
    assert "AwEsZ" in extras["author"]
    assert "AwEsZ" in extras["license_file"]
