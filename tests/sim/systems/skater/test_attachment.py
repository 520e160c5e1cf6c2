import math

import pytest
from pytest import approx

from skatemod.sim.systems.skater.attachment import BLOCKED
from skatemod.testing.game.staging import Staging
from support.scripted import errors
from support.sim import warning_codes
from support.skater import body, box, player, root, scripted

CAR = box("car", (1, 0.5, 2), (10, 0.5, 0))
ENTER = CAR + 'sdk.player.attach("car", {0, 1, 0.5})'
DETACH = "sdk.player.detach()"


def wall(key, x, z, options=""):
    return box(key, (0.2, 1, 0.2), (x, 1, z), more=options)


def test_an_attached_player_follows_the_body_while_the_skater_stands_still(tmp_path):
    turn = 'sdk.physics.set_pose("car", {20, 5, 0}, {0, 1, 0, 1})'
    game = scripted(tmp_path, {2: ENTER, 5: turn})
    game.input.hold("KeyW")
    game.run(30)

    assert player(game)["position"] == approx([20.5, 6, 0], abs=1e-5)
    assert player(game)["heading"] == approx(math.pi / 2)
    assert player(game)["forward"] == [0, 0, 1]
    assert root(game, "skaters")["0"]["position"] == approx([0, 0, 0], abs=0.01)
    assert (root(game, "tick"), root(game, "attach")) == (2, {"body": "car", "owner": "demo"})


def test_a_detach_is_pending_until_the_player_stands_beside_the_body(tmp_path):
    game = scripted(tmp_path, {1: ENTER, 3: DETACH, 4: 'sdk.player.attach("car")'})
    game.run(3)
    assert player(game)["position"] == approx([11.7, 0.06, 0], abs=1e-5)
    assert root(game, "detach_pending")
    game.run(20)

    assert (root(game, "attach"), root(game, "detach_pending")) == (None, False)
    assert player(game)["position"] == approx([11.7, 0, 0], abs=1e-3)
    assert player(game)["mode"] == "offboard"
    assert warning_codes(game) == ["attach-ignored"]


SPOTS = [(11.7, 0), (8.3, 0), (10, 2.7), (10, -2.7), (11.7, 2.7), (8.3, -2.7)]


@pytest.mark.parametrize("taken", range(1, 6))
def test_the_sides_are_tried_in_the_games_order(tmp_path, taken):
    walls = "".join(wall(f"wall{n}", *spot) for n, spot in enumerate(SPOTS[:taken]))
    game = scripted(tmp_path, {1: walls + ENTER, 3: DETACH})
    game.run(10)

    assert player(game)["position"][::2] == approx(SPOTS[taken], abs=1e-3)


@pytest.mark.parametrize(
    ("obstacle", "fits"),
    [
        (wall("wall", 13.51, 0), False),
        (wall("wall", 13.53, 0), True),
        (wall("wall", 13, 0, "sensor = true"), True),
        (wall("wall", 13, 0, "filter = 1"), False),
    ],
)
def test_a_candidate_needs_its_margin_of_clearance(tmp_path, obstacle, fits):
    game = scripted(tmp_path, {1: obstacle + ENTER, 3: "sdk.player.detach{candidates={{3,0,0}}}"})
    game.run(10)

    assert (root(game, "attach") is None) == fits
    assert root(game, "detach_error") == (None if fits else BLOCKED)
    assert errors(game) == []


@pytest.mark.parametrize(
    ("map", "candidate", "fits"),
    [
        ("flat", "{3, 2.2, 0}", True),
        ("flat", "{3, 2.4, 0}", False),
        ("ramp:20", "{0, 1, 5}", True),
        ("ramp:55", "{0, 2, 5}", False),
    ],
)
def test_a_candidate_needs_near_and_gentle_ground(tmp_path, map, candidate, fits):
    game = scripted(
        tmp_path, {1: ENTER, 3: f"sdk.player.detach{{candidates={{{candidate}}}}}"}, map=map
    )
    game.run(5)

    assert (root(game, "attach") is None) == fits


def test_a_blocked_exit_keeps_the_seat_and_a_later_one_clears_the_error(tmp_path):
    game = scripted(tmp_path, {1: ENTER, 3: DETACH, 6: DETACH})
    Staging(game).block_exit()
    game.run(5)
    assert (root(game, "detach_error"), root(game, "attach")["body"]) == (BLOCKED, "car")
    Staging(game).block_exit(False)
    game.run(5)

    assert (root(game, "detach_error"), root(game, "attach")) == (None, None)


@pytest.mark.parametrize("ending", ['sdk.physics.remove("car")', 'error("broken")'])
@pytest.mark.parametrize(("options", "x"), [("", 11.7), ("sensor = true", 0)])
def test_a_forced_detach_falls_back_to_the_spot_of_entry(tmp_path, ending, options, x):
    car = box("car", (1, 0.5, 2), (10, 0.5, 0), more=options)
    game = scripted(tmp_path, {1: car + 'sdk.player.attach("car")', 3: ending})
    game.run(30)

    assert player(game)["position"] == approx([x, 0, 0], abs=1e-3)
    assert (root(game, "attach"), player(game)["on_board"]) == (None, False)


def test_the_attachment_passes_to_a_respawned_body(tmp_path):
    game = scripted(tmp_path, {1: ENTER, 3: box("car", (1, 0.5, 2), (30, 0.5, 0))})
    game.run(5)

    assert player(game)["position"] == [30, 1.5, 0.5]


def test_attaching_to_an_unknown_body_stops_the_mod(tmp_path):
    game = scripted(tmp_path, {1: 'sdk.player.attach("car")'})
    game.step()

    assert errors(game) == ["unknown body car"]


def test_the_frozen_skater_does_not_stop_the_body_that_carries_it(tmp_path):
    cart = box("cart", (1, 0.5, 1), (0, 0.5, -2), "dynamic", "friction = 0, mass = 5")
    start = cart + 'sdk.player.attach("cart") sdk.physics.set_linvel("cart", {0, 0, 9})'
    game = scripted(tmp_path, {1: start})
    game.run(60)

    assert body(game, "cart")["position"][2] > 3
