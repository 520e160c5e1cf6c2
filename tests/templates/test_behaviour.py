"""What the templates do when they are played, beyond their own Lua tests."""

import io
import json

import numpy as np
import pytest
import trimesh

from skatemod.project.mod import open_mod
from skatemod.sim.systems.api2.presentation.menus import Menus
from skatemod.sim.systems.skater.player import Player
from skatemod.sim.trials.run import run_trials
from skatemod.templates.scaffold import create_mod, template_files
from skatemod.testing.game.staging import Staging
from support.sim import start_session


@pytest.fixture
def start(tmp_path):
    def session(template, **options):
        create_mod(tmp_path / "demo", template)
        return start_session([tmp_path / "demo"], **options)

    return session


def hold(game, key, ticks=1):
    game.input.hold(key)
    game.run(ticks)
    game.input.release(key)


def test_the_karts_wheels_are_centred_on_their_pivots_and_face_outwards():
    files = template_files("kart", "Demo")
    definition = json.loads(files["vehicle.json"])
    scene = trimesh.load_scene(io.BytesIO(files["kart.glb"]), "glb")
    assert all(mesh.volume > 0 for mesh in scene.geometry.values())
    for wheel in definition["wheels"]:
        pivot = np.subtract(wheel["position"], (0, definition["suspension_length"], 0))
        assert scene.graph[wheel["node"]][0][:3, 3] == pytest.approx(pivot)
        low, high = scene.subscene(wheel["node"]).bounds
        assert (*high[1:], *-low[1:]) == pytest.approx([wheel["radius"]] * 4, abs=1e-3)


def test_the_kart_passes_every_trial_upright(tmp_path):
    create_mod(tmp_path, "kart")
    trials = {trial.name: trial for trial in run_trials(open_mod(tmp_path))}
    assert [name for name, trial in trials.items() if not trial.ok] == []
    assert trials["brake"].figures["max_tilt_degrees"] < 15


def test_the_kart_reverses_out_of_sleep_and_is_tuned_live(start):
    game = start("kart", map="raised").host
    hold(game, "F10", 90)
    hold(game, "KeyE", 300)
    assert game.describe("demo")["text"]["speed"] == "0 km/h"
    hold(game, "KeyS", 60)
    assert game.describe("demo")["vehicles"]["kart"]["speed"] < -3
    game.set("top_speed", 30.5)
    hold(game, "KeyW", 300)
    assert game.describe("demo")["vehicles"]["kart"]["speed"] == pytest.approx(7.625, abs=0.2)


def test_basic_counts_landings_and_has_its_menu_after_a_reload(start):
    game = start("basic").host
    game.reload()
    game.run(2)
    Staging(game).land("Kickflip")
    game.run(90)
    assert game.describe("demo")["text"]["tricks"] == "1 of 10 tricks"
    game.system(Menus).click(None, "main", "reset")
    game.run(1)
    assert game.describe("demo")["text"]["tricks"] == "0 of 10 tricks"


def test_the_sandbox_cart_is_driven_and_steered_by_its_joints_alone(start):
    game = start("sandbox", map="raised").host
    kinds = set()
    game.before_command.append(lambda command: kinds.add(command.kind))
    game.run(60)
    assert game.describe("demo")["bodies"]["crate"]["position"][1] == pytest.approx(68.4, abs=0.02)
    assert game.describe("demo")["bodies"]["cart"]["position"] == pytest.approx(
        (0, 68.3, 3), abs=0.02
    )
    hold(game, "ArrowUp", 150)
    assert game.describe("demo")["bodies"]["crate"]["position"][2] > 10
    assert "Crate hits: 0" not in game.describe("demo")["text"]["status"]
    hold(game, "KeyR", 60)
    game.input.hold("ArrowLeft")
    hold(game, "ArrowUp", 90)
    assert game.describe("demo")["bodies"]["cart"]["position"][0] > 1
    assert not kinds & {"physics_force", "physics_impulse", "physics_set_linvel"}


def test_the_challenge_lines_up_three_players_and_names_the_winner(start):
    session = start("challenge", peers=3, net_delay=5, settings={"round_seconds": 10})
    session.run(10)
    assert session.games["2"].system(Menus).clickable() == []
    session.host.system(Menus).click(None, "race", "start")
    session.run(200)
    assert [g.system(Player).position[0] for g in session.games.values()] == [0, 1.5, 3]
    for peer in "232":
        Staging(session.games[peer]).land("Kickflip")
        session.run(90)
    session.run(390)
    expected = {"headline": "Player 2 wins", "scores": "Player 1: 0   Player 2: 2   Player 3: 1"}
    assert [game.describe("demo")["text"] for game in session.games.values()] == [expected] * 3


def test_the_challenge_ends_with_its_host_and_the_next_can_start_it(start):
    session = start("challenge", peers=2)
    session.run(2)
    session.host.system(Menus).click(None, "race", "start")
    session.run(10)
    session.host.paused = session.games["2"].paused = True
    session.leave("1")
    session.run(2)
    assert [item.id for item in session.host.system(Menus).clickable()] == ["start"]
