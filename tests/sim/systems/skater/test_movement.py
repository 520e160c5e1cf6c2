import math

import pytest
from pytest import approx

from skatemod.base.geometry.shapes import Box
from skatemod.base.geometry.vectors import IDENTITY
from skatemod.sim.physics.specs import ColliderSpec
from skatemod.sim.systems.dynamics.system import Dynamics
from skatemod.sim.systems.skater.player import Player
from skatemod.testing.game.staging import Staging
from support.sim import warning_codes
from support.skater import GRAVITY, body, box, player, run_until, scripted


def on_foot(game):
    Staging(game).set_on_board(False)
    return game


@pytest.mark.parametrize(("map", "height"), [("flat", 0), ("raised", 68)])
@pytest.mark.parametrize("api", [1, 2])
def test_the_player_starts_on_the_ground_and_stays_there(tmp_path, api, map, height):
    game = scripted(tmp_path, api=api, map=map)
    game.run(60)

    assert player(game)["position"] == [0, height, 0]
    assert (player(game)["state"], player(game)["heading"]) == (100, 0)
    assert game.journal.approximated == []


def test_a_player_at_rest_keeps_one_record(tmp_path):
    game = scripted(tmp_path)
    game.input.hold("KeyW")
    game.run(10)
    game.input.release("KeyW")
    game.run(200)
    record = game.system(Player).record()
    game.run(5)

    assert game.system(Player).record() is record
    assert record["position"][2] > 0.5


@pytest.mark.parametrize("control", ["KeyW", "ArrowUp", "PadLeftY", "PadA", "PadX"])
def test_pushing_goes_straight_ahead_on_the_ground(tmp_path, control):
    game = scripted(tmp_path)
    game.input.hold(control)
    game.run(420)

    assert player(game)["position"] == approx([0, 0, 48], abs=0.3)
    assert player(game)["position"][1] == approx(0, abs=1e-4)
    assert player(game)["speed"] == approx(8, abs=0.01)


def test_an_overridden_action_steers_from_the_next_tick_until_it_is_released(tmp_path):
    steps = {1: "sdk.input.override_action(64, -1)", 31: "sdk.input.override_action(64)"}
    game = scripted(tmp_path, steps)
    game.step()
    assert player(game)["heading"] == 0
    game.run(60)

    assert player(game)["heading"] == approx(1.25, abs=1e-3)


def test_a_left_turn_leads_towards_positive_x_and_the_brake_stops(tmp_path):
    game = scripted(tmp_path)
    game.input.hold("KeyW")
    game.input.hold("KeyA")
    game.run(40)
    game.input.hold("PadB")
    game.run(40)

    assert player(game)["position"][0] > 0.5
    assert player(game)["speed"] == 0


def test_a_jump_follows_its_parabola_and_happens_once_per_press(tmp_path):
    game = scripted(tmp_path)
    game.input.hold("Space")
    flight = []
    for _ in range(120):
        game.step()
        if player(game)["mode"] == "air":
            flight.append(player(game)["position"][1])

    assert max(flight) == approx(3.5**2 / (2 * GRAVITY), abs=0.01)
    assert len(flight) == approx(2 * 3.5 / GRAVITY * 60, abs=2)
    assert player(game)["position"] == approx([0, 0, 0], abs=1e-3)


def test_y_steps_off_the_board_and_walking_stops_at_once(tmp_path):
    game = scripted(tmp_path)
    game.input.hold("PadY")
    game.input.hold("KeyW")
    game.run(60)
    walking = player(game)
    game.input.release("KeyW")
    game.run(20)

    assert (walking["mode"], walking["on_board"], walking["speed"]) == ("offboard", False, 3)
    assert player(game)["speed"] == 0


@pytest.mark.parametrize(("height", "bails"), [(3.5, False), (6, True)])
def test_only_a_long_fall_ends_in_a_bail(tmp_path, height, bails):
    game = scripted(tmp_path)
    Staging(game).place((0, height, 0))
    game.run(30)
    assert player(game)["position"][1] == approx(height - GRAVITY * 0.5**2 / 2, abs=0.01)
    game.run(60)

    assert (player(game)["bailing"], player(game)["bail_seq"]) == (bails, int(bails))


@pytest.mark.parametrize("on_board", [True, False])
@pytest.mark.parametrize(("step", "climbs"), [(0.1, True), (0.25, True), (0.6, False)])
def test_low_steps_are_climbed_and_high_ones_block(tmp_path, step, climbs, on_board):
    game = scripted(tmp_path, {1: box("step", (3, step / 2, 10), (0, step / 2, 12))})
    Staging(game).set_on_board(on_board)
    game.input.hold("KeyW")
    game.run(120)

    _, y, z = player(game)["position"]
    assert y == approx(step if climbs else 0, abs=0.01)
    assert z > 4 if climbs else z == approx(1.7, abs=0.02)


@pytest.mark.parametrize(("degrees", "climbs"), [(20, True), (45, True), (60, False)])
def test_slopes_up_to_a_limit_can_be_walked(tmp_path, degrees, climbs):
    game = on_foot(scripted(tmp_path, map=f"ramp:{degrees}"))
    game.input.hold("KeyW")
    game.run(240)
    game.input.release("KeyW")
    game.run(30)
    stopped = player(game)["position"]
    game.run(30)

    assert stopped[1] > 2.5 if climbs else stopped[1] < 0.1
    assert player(game)["position"] == stopped


def test_the_board_rolls_down_a_slope(tmp_path):
    game = scripted(tmp_path, map="ramp:20")
    slope = math.radians(20)
    Staging(game).place((0, 10 * math.tan(slope) + 0.02, 13), math.pi)
    game.run(60)

    assert player(game)["speed"] == approx(GRAVITY * math.sin(slope) - 0.3, abs=0.15)
    assert player(game)["mode"] == "ground"


@pytest.mark.parametrize("kind", ["static", "kinematic"])
def test_the_player_stays_up_on_a_platform_until_it_goes(tmp_path, kind):
    build = box("deck", (2, 0.5, 2), (0, 40, 0), kind) + "sdk.player.teleport{position={0,41.6,0}}"
    game = scripted(tmp_path, {1: build, 120: 'sdk.physics.remove("deck")'})
    game.run(119)
    assert player(game)["position"] == approx([0, 40.5, 0], abs=1e-3)
    game.run(31)

    assert player(game)["position"][1] < 39.5


@pytest.mark.parametrize("options", ["sensor = true", "filter = 1", "membership = 4"])
def test_a_body_that_is_not_solid_to_the_skater_lets_it_through(tmp_path, options):
    game = scripted(tmp_path, {1: box("wall", (3, 2, 0.2), (0, 2, 2), more=options)})
    game.input.hold("KeyW")
    game.run(90)

    assert player(game)["position"][2] > 4


def test_a_moving_platform_carries_the_player(tmp_path):
    raft = box("raft", (2, 0.2, 2), (10, 0.2, 0), "dynamic", "mass = 500")
    push = 'sdk.physics.set_linvel("raft", {2, 0, 0})'
    steps = {1: raft + "sdk.player.teleport{position={10,0.5,0}}"} | dict.fromkeys(
        range(30, 90), push
    )
    game = scripted(tmp_path, steps)
    game.run(150)

    x, y, _ = body(game, "raft")["position"]
    assert x > 11.8
    assert player(game)["position"] == approx([x, y + 0.2, 0], abs=0.1)


def test_a_platform_raised_by_set_pose_lifts_the_player(tmp_path):
    steps = {
        tick: f'sdk.physics.set_pose("lift", {{0, {tick / 30 - 0.3}, 0}}, {{0, 0, 0, 1}})'
        for tick in range(2, 61)
    }
    game = scripted(tmp_path, {1: box("lift", (1, 0.2, 1), (0, -0.3, 0), "kinematic"), **steps})
    game.run(90)

    assert player(game)["position"] == approx([0, 1.9, 0], abs=0.01)


@pytest.mark.parametrize(("mass", "shoved"), [(20, True), (1000, False)])
def test_walking_shoves_a_light_crate_but_not_a_heavy_one(tmp_path, mass, shoved):
    crate = box("crate", (0.8, 0.4, 0.8), (0, 0.4, 2), "dynamic", f"mass = {mass}")
    game = on_foot(scripted(tmp_path, {1: crate}))
    game.input.hold("KeyW")
    game.run(150)

    z = body(game, "crate")["position"][2]
    assert z > 5 if shoved else z == approx(2, abs=0.03)
    assert player(game)["position"][2] < z - 1
    assert any(text.startswith("player") for text in game.journal.approximated)


@pytest.mark.parametrize(
    ("mass", "speed", "bails"), [(1, 20, False), (1500, 4, False), (1500, 15, True)]
)
def test_a_body_that_hits_the_player_pushes_by_its_mass(tmp_path, mass, speed, bails):
    options = f"mass = {mass}, friction = 0, linear_damping = 0"
    launch = f'sdk.physics.set_linvel("ram", {{0, 0, {speed}}})'
    game = scripted(
        tmp_path, {1: box("ram", (0.5, 0.5, 0.5), (0, 0.5, -1.5), "dynamic", options) + launch}
    )
    run_until(game, lambda: player(game)["position"][2] > 0)

    expected = speed * mass / (mass + 77.8)
    assert player(game)["velocity"][2] == approx(expected, rel=0.3)
    assert player(game)["bailing"] == bails


def test_rays_and_contact_lists_do_not_see_the_skater(tmp_path):
    look = """
        local hit = sdk.physics.raycast({0, 1, -5}, {0, 0, 1}, {max_distance = 20})
        assert(hit == nil, "the ray hit something")
        assert(sdk.physics.read("mat").player_overlapping, "not on the mat")
        assert(#sdk.physics.touching() == 0, "a pair is listed")
        sdk.log("looked")
    """
    game = scripted(tmp_path, {1: box("mat", (1, 0.05, 1), (0, 0, 0)), 30: look})
    game.run(30)

    assert [entry.text for entry in game.journal.log] == ["looked"]


@pytest.mark.parametrize(("membership", "blocks"), [(0x1, True), (0x2, False)])
def test_another_players_body_blocks_the_way_but_their_skater_does_not(
    tmp_path, membership, blocks
):
    game = scripted(tmp_path)
    wall = ColliderSpec(Box((2, 1, 0.2)), membership=membership)
    game.system(Dynamics).add_replica((wall,), ((0, 1, 2), IDENTITY), "peer")
    game.input.hold("KeyW")
    game.run(90)

    assert (player(game)["position"][2] < 1.52) == blocks


@pytest.mark.parametrize(("height", "codes"), [(68, []), (0, ["player-fell-out"])])
def test_a_teleport_under_the_ground_is_warned_of(tmp_path, height, codes):
    game = scripted(
        tmp_path, {1: f"sdk.player.teleport{{position={{0,{height},0}}}}"}, map="raised"
    )
    game.run(30)

    assert warning_codes(game) == codes
