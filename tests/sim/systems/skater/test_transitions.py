import math

import pytest
from pytest import approx

from skatemod.sim.maps.test_world import FLOOR_Y
from skatemod.testing.game.staging import Staging
from support.skater import GRAVITY, box, player, run_until, scripted
from support.skating import banked, changes, face, hold, rolling, steer_to


def track(game, ticks):
    return [game.step() or player(game) for _ in range(ticks)]


def in_the_half_pipe(folder, speed, heading=math.pi / 2, z=0):
    return rolling(folder, (13, FLOOR_Y, z), speed, heading, map="test-world")


def test_with_keys_alone_the_half_pipe_is_pumped_for_ten_seconds(tmp_path):
    game = scripted(tmp_path, map="test-world")
    game.step()
    for x, z in ((0, 17), (6, 21), (12, 14), (12, 1)):
        steer_to(game, x, z, 2)
    face(game, math.pi / 2)
    game.input.hold("KeyW")
    ride = track(game, 600)

    airs = [now["position"][0] for now in ride if now["position"][1] > FLOOR_Y + 2.7]
    assert ride[-1]["bail_seq"] == 0
    assert (min(airs), max(airs)) == (approx(7.6, abs=0.1), approx(16.4, abs=0.1))
    assert {now["state"] for now in ride} == {100, 200}


def test_the_wheels_stay_on_a_transition_and_the_board_tilts_with_it(tmp_path):
    ride = track(in_the_half_pipe(tmp_path, 6.9), 130)
    on_curve = [now for now in ride if now["position"][0] > 14]

    for now in on_curve:
        x, y, _ = now["position"]
        assert math.hypot(x - 14, y - FLOOR_Y - 2.5) == approx(2.5, abs=0.01)
        assert now["forward"][1] == approx((x - 14) / 2.5, abs=0.04)
    assert max(now["position"][1] for now in ride) - FLOOR_Y == approx(
        6.9**2 / (2 * GRAVITY), abs=0.25
    )
    assert {now["mode"] for now in ride} == {"ground"}
    assert ride[-1]["fakie"]


@pytest.mark.parametrize("degrees", [90, 70])
def test_an_air_from_a_vertical_wall_comes_back_in(tmp_path, degrees):
    game = in_the_half_pipe(tmp_path, 9.5, math.radians(degrees), z=-4)
    ride = track(game, 150)

    assert max(now["position"][1] for now in ride) > FLOOR_Y + 3.5
    assert max(now["position"][0] for now in ride) < 16.51
    assert (ride[-1]["bail_seq"], ride[-1]["mode"]) == (0, "ground")
    assert ride[-1]["velocity"][0] < -5


def test_a_grab_and_a_spin_above_the_coping_are_landed(tmp_path):
    game = in_the_half_pipe(tmp_path, 9.5)
    run_until(game, lambda: player(game)["mode"] == "air")
    hold(game, 20, "KeyN", "KeyA")
    landed = banked(game)

    assert (landed["landed_trick"], landed["landed_clean"]) == ("Melon 180", True)
    assert not landed["fakie"]


@pytest.mark.parametrize(("speed", "caught"), [(8.2, True), (10, False)])
def test_the_coping_is_ground_from_below_only_at_a_low_speed_across(tmp_path, speed, caught):
    game = in_the_half_pipe(tmp_path, speed, math.radians(75), z=-4)

    assert (("grind",) in changes(game, 70, "mode")) == caught


def test_standing_across_a_steep_wall_ends_in_a_bail(tmp_path):
    game = in_the_half_pipe(tmp_path, 5.6)
    run_until(game, lambda: player(game)["speed"] < 0.8)
    hold(game, 37, "KeyA", "KeyS")
    hold(game, 30, "KeyS")

    assert player(game)["bail_seq"] == 1


def test_the_parks_quarter_pipe_is_ridden_up_and_back(tmp_path):
    ride = track(rolling(tmp_path, (0, 0, -19), 9, math.pi, map="park"), 170)

    assert max(now["position"][1] for now in ride) == approx(3.9, abs=0.2)
    assert ride[-1]["position"][2] > -20 and ride[-1]["bail_seq"] == 0


@pytest.mark.parametrize("on_board", [False, True])
def test_a_body_moved_by_set_pose_carries_a_walker_but_not_a_board(tmp_path, on_board):
    def pose(share):
        turn = f"{{0, {math.sin(share / 4)}, 0, {math.cos(share / 4)}}}"
        return f'sdk.physics.set_pose("deck", {{{share}, 1, 0}}, {turn})'

    steps = {1: box("deck", (4, 0.2, 4), (0, 1, 0), "kinematic")}
    game = scripted(tmp_path, steps | {10 + n: pose(n / 30) for n in range(1, 31)})
    game.step()
    Staging(game).place((0, 1.2, 1), on_board=on_board)
    game.run(50)

    carried = [1 + math.sin(0.5), 1.2, math.cos(0.5)]
    assert player(game)["position"] == approx([0, 1.2, 1] if on_board else carried, abs=1e-3)
    assert player(game)["heading"] == approx(0 if on_board else 0.5, abs=1e-3)


@pytest.mark.parametrize(
    ("group", "kind", "speed", "bails"),
    [
        (0, "static", 8.9, False),
        (0, "static", 9.2, True),
        (4, "static", 15, False),
        (8, "static", 3.1, False),
        (8, "static", 3.3, True),
        (0, "dynamic", 9.2, False),
        (8, "dynamic", 8.9, False),
        (8, "dynamic", 9.2, True),
    ],
)
def test_a_bodys_contact_group_decides_what_is_a_bail(tmp_path, group, kind, speed, bails):
    wall = box("wall", (1, 1, 0.2), (0, 1, 0.9), kind, f"contact_group = {group}, mass = 10")
    game = rolling(tmp_path, speed=speed, steps={1: wall})
    game.run(20)

    assert player(game)["bailing"] == bails
