import math

import numpy as np
import pytest
from pytest import approx

from skatemod.base.gltf.scene import Primitive, SceneNode
from skatemod.base.gltf.writer import write_glb
from skatemod.sim.maps.surfaces import block, extrusion
from skatemod.templates.scaffold import create_mod
from support.shared import shared_model
from support.sim import play_mods
from support.skater import player
from support.skating import hold

RADIUS = 2.4
ANGLES = [math.pi / 2 * n / 40 for n in range(41)]
CURVE = [(RADIUS * math.sin(a), RADIUS * (1 - math.cos(a))) for a in ANGLES]
QUARTER_PIPE = extrusion(-2, 2, [*CURVE, (3.4, RADIUS), (3.4, 0)])
ARCH = np.concatenate(
    [block((x, 0, 0), (x + 0.4, 2.5, 1)) for x in (-2, 1.6)] + [block((-2, 2.5, 0), (2, 3, 1))]
)


def save(path, corners):
    points = np.reshape(corners, (-1, 3)).astype(float)
    mesh = Primitive({"POSITION": points}, np.arange(len(points)).reshape(-1, 3))
    path.write_bytes(write_glb([SceneNode("shape", np.eye(4), [mesh])], {}))
    return path


@pytest.fixture
def mod(tmp_path):
    create_mod(tmp_path / "my mod", "basic")
    return tmp_path / "my mod"


@pytest.fixture
def imported(cli, mod, tmp_path):
    def run(corners, *flags):
        model = save(tmp_path / "Thing.glb", corners)
        return cli("import-prop", model, mod, "--format", "json", *flags).json

    return run


def placed(cli, mod, name="thing"):
    """A game in which the prop stands 12 m ahead, placed as the command's last lines say."""
    place = f'return {{ on_load = function() place_{name}("prop", {{0, 0, 12}}, 0) end }}'
    (mod / "main.lua").write_bytes((mod / f"props/{name}.lua").read_bytes() + place.encode())
    assert cli("check", mod, "--format", "json").json["ok"]
    return play_mods([mod])


@pytest.mark.parametrize("corners", [QUARTER_PIPE, QUARTER_PIPE[:, ::-1]], ids=["out", "in"])
def test_a_quarter_pipe_is_ridden_within_5_cm_of_its_surface(cli, mod, imported, corners):
    result = imported(corners * 100 + (700, -300, 40))
    game = placed(cli, mod)
    game.input.hold("KeyW")
    ride = [game.step() or player(game) for _ in range(330)]

    toe = 12 - 3.4 / 2
    on_curve = [p["position"] for p in ride if p["position"][2] > toe and p["state"] == 100]
    gaps = [abs(math.hypot(z - toe, y - RADIUS) - RADIUS) for _, y, z in on_curve]
    assert (result["scale"], result["size"]) == (0.01, [4, 2.4, 3.4])
    assert result["gap"] < 0.01 and max(gaps) < 0.05
    assert max(y for _, y, _ in on_curve) > 2.3
    assert (ride[-1]["bail_seq"], ride[-1]["fakie"]) == (0, True)


def test_the_opening_of_an_arch_stays_open(cli, mod, imported):
    imported(ARCH)
    game = placed(cli, mod)
    hold(game, 240, "KeyW")

    assert player(game)["position"][2] > 20


@pytest.mark.parametrize(
    ("corners", "flags", "size", "guessed"),
    [
        (block((0, 0, 0), (1, 2, 3)), (), [1, 2, 3], False),
        (block((0, 0, 0), (1, 2, 3)), ("--up", "+Z"), [1, 3, 2], False),
        (block((0, 0, 0), (1, 2, 3)), ("--up", "-Y", "--height", "1"), [0.5, 1, 1.5], False),
        (block((0, 0, 0), (1, 2, 3)), ("--size", "6"), [2, 4, 6], False),
        (block((0, 0, 0), (1000, 2000, 4000)), (), [1, 2, 4], True),
        (block((0, 0, 0), (0.01, 0.01, 0.02)), (), [2, 2, 4], True),
        ([[(0, 0, 0), (0, 0, 2), (2, 0, 0)]], (), [2, 0, 2], False),
    ],
)
def test_it_is_in_metres_and_a_guess_is_named(imported, corners, flags, size, guessed):
    result = imported(corners, *flags)

    assert (result["size"], result["parts"]) == (approx(size), 1)
    assert any("guess" in warning for warning in result["warnings"]) == guessed


def test_a_mod_with_modules_requires_it(cli, tmp_path):
    mod = tmp_path / "park"
    create_mod(mod, "park")
    outcome = cli("import-prop", save(tmp_path / "2 Bänke.glb", ARCH), mod)
    lines = "\n".join(outcome.out.splitlines()[-2:])
    (mod / "src/main.lua").write_bytes(f"return {{ on_load = function()\n{lines}\nend }}".encode())

    state = cli("sim", mod, "--ticks", "2", "--format", "json").json["mods"]["park"]
    assert state["bodies"]["prop_2_banke"]["position"] == [0, 0, 10]
    assert (mod / "preview-prop_2_banke.png").read_bytes().startswith(b"\x89PNG")


def test_an_earlier_prop_is_replaced_only_when_forced(imported, mod):
    imported(ARCH)
    (mod / "props/thing.lua").write_bytes(b"-- mine")

    assert "--force" in imported(ARCH)["error"]
    assert (mod / "props/thing.lua").read_bytes() == b"-- mine"
    assert imported(ARCH, "--force")["ok"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--name", "my ramp"), "cannot be part of a Lua name"),
        (("--size", "nan"), "0.05 to 200 m"),
        (("--size", "1", "--height", "1"), "only one of them"),
        (("--up", "north"), "not an axis"),
    ],
)
def test_a_bad_flag_is_explained(imported, mod, flags, message):
    assert message in imported(ARCH, *flags)["error"]
    assert not (mod / "props").exists()


def test_it_needs_a_mod_for_api_2(cli, tmp_path):
    model = save(tmp_path / "arch.glb", ARCH)
    create_mod(tmp_path / "kart", "kart")

    assert "API 1" in cli("import-prop", model, tmp_path / "kart").err
    assert "skatemod new" in cli("import-prop", model, tmp_path / "nothing").err


def test_a_downloaded_model_gives_a_collider_that_the_game_takes(cli, mod):
    outcome = cli("import-prop", shared_model("quaternius-pickup.glb"), mod, "--name", "truck")
    game = placed(cli, mod, "truck")
    hold(game, 200, "KeyW")

    assert outcome.code == 0
    assert 8 < player(game)["position"][2] < 11
