import math
from dataclasses import replace

import pytest
from pytest import approx

from skatemod.sim.maps import catalog
from skatemod.sim.maps.game_map import Rail
from skatemod.sim.maps.test_world import FLOOR_Y
from skatemod.testing.game.staging import Staging
from support.sim import warning_codes
from support.skater import box, player, run_until, scripted
from support.skating import LOW_RAIL_Y, banked, changes, face, hold, rolling, steer_to

RAIL_SHAPED_BODY = box("rail", (0.05, 0.05, 4), (-7, 0.4, 11))


def beside_the_low_rail(folder, speed=6, x=-6.5, **options):
    return rolling(folder, (x, FLOOR_Y, 5), speed, map="test-world", **options)


def dropped_on_the_low_rail(folder, velocity, heading=0, z=9, **options):
    """Falling, so as to meet the rail 0.2 s later."""
    game = scripted(folder, map="test-world", **options)
    Staging(game).place((-7 - 0.2 * velocity[0], LOW_RAIL_Y + 0.196, z), heading)
    Staging(game).set_velocity(velocity)
    return game


def grinding(game):
    run_until(game, lambda: player(game)["state"] // 100 == 4, 60)
    return player(game)


def test_with_keys_alone_the_low_rail_is_ground_to_its_end_and_banked_once(tmp_path):
    game = scripted(tmp_path, map="test-world")
    game.step()
    for x, z, speed in ((0, 17, 2), (-5, 22, 2), (-6.5, 26, 2)):
        steer_to(game, x, z, speed)
    face(game, math.pi)
    steer_to(game, -6.5, 17, 7)
    hold(game, 1, "Space")
    seen = changes(game, 150, "state", "mode", "grind", "trick", "trick_seq", "landing_seq")

    assert seen == [
        (201, "air", None, "Ollie", 1, 0),
        (401, "grind", "50-50", "Ollie", 1, 0),
        (401, "grind", "50-50", "BS 50-50", 2, 0),
        (701, "grind", None, "BS 50-50", 2, 0),
        (200, "air", None, "BS 50-50", 2, 0),
        (100, "ground", None, "BS 50-50", 2, 0),
        (100, "ground", None, "BS 50-50", 2, 1),
    ]
    assert (player(game)["landed_trick"], player(game)["bail_seq"]) == ("BS 50-50", 0)


def test_a_grind_follows_the_rail_slows_down_scores_and_ends_with_it(tmp_path):
    game = beside_the_low_rail(tmp_path)
    hold(game, 1, "Space")
    grinding(game)
    game.run(15)
    early = player(game)
    game.run(30)
    late = player(game)
    run_until(game, lambda: player(game)["state"] == 701)

    assert late["position"][:2] == approx([-7, LOW_RAIL_Y])
    assert early["speed"] - late["speed"] == approx(0.025 * 45 / 2, abs=1e-3)
    assert late["score"] > early["score"] and late["landing_seq"] == 0
    assert player(game)["position"][2] == approx(15.3, abs=0.1)


def test_the_same_ollie_onto_a_mods_rail_is_no_grind(tmp_path):
    game = rolling(tmp_path, (-7, 0, 5), 6, steps={1: RAIL_SHAPED_BODY})
    hold(game, 1, "Space")

    assert changes(game, 50, "state", "grind") == [(201, None), (100, None)]
    assert (player(game)["position"][1], player(game)["landed_trick"]) == (approx(0.45), "Ollie")


@pytest.mark.parametrize(("x", "caught"), [(-6.15, True), (-6.05, False)])
def test_aim_assist_reaches_90_cm(tmp_path, x, caught):
    game = beside_the_low_rail(tmp_path, x=x)
    hold(game, 1, "Space")

    assert (("grind",) in changes(game, 50, "mode")) == caught


@pytest.mark.parametrize(
    ("degrees", "keys", "api1", "api2", "state", "kind"),
    [
        (0, "", "BS_50_50", "50-50", 401, 0),
        (180, "", "BF_BS_50_50", "50-50", 401, 0),
        (44, "", "BS_50_50", "50-50", 401, 0),
        (46, "", "BS_BOARD", "boardslide", 400, 1),
        (-90, "", "BS_LIP", "boardslide", 400, 1),
        (90, "I", "BS_NOSESLIDE", "tipslide", 402, 2),
        (90, "K", "BS_TAILSLIDE", "tipslide", 402, 2),
        (90, "KN", "BS_BLUNT", "tipslide", 402, 2),
        (0, "K", "BS_5_O", "5-0", 403, 3),
        (0, "I", "BS_NOSEGRIND", "5-0", 403, 3),
        (25, "I", "BS_CROOK", "5-0", 403, 3),
        (-25, "I", "BS_OVERCROOK", "5-0", 403, 3),
        (25, "IN", "BS_WILLY", "5-0", 403, 3),
        (25, "K", "BS_SALAD", "5-0", 403, 3),
        (0, "KJN", "BS_FEEBLE", "5-0", 403, 3),
        (0, "KLN", "BS_SMITH", "5-0", 403, 3),
        (0, "IN", "BS_NOSEBLUNT", "backslash", 404, 4),
        (90, "NM", "BS_DARKSLIDE", "darkslide", 405, 5),
    ],
)
def test_the_boards_angle_and_the_weight_choose_the_kind(
    tmp_path, degrees, keys, api1, api2, state, kind
):
    seen = {}
    for api in (1, 2):
        folder = tmp_path / str(api)
        game = dropped_on_the_low_rail(folder, (0.5, 0, 5), math.radians(degrees), api=api)
        for key in keys:
            game.input.hold(f"Key{key}")
        seen[api] = grinding(game)

    assert (seen[1]["grind"]["name"], seen[1]["grind"]["kind"]) == (api1, kind)
    assert (seen[2]["grind"], seen[2]["state"], seen[2]["filtered"]) == (api2, state, 3)


@pytest.mark.parametrize(("across", "mode"), [(6.9, "grind"), (7.1, "bail")])
def test_too_much_speed_across_the_rail_is_a_bail(tmp_path, across, mode):
    game = dropped_on_the_low_rail(tmp_path, (across, 0, 2))
    run_until(game, lambda: player(game)["mode"] != "air")

    assert player(game)["mode"] == mode


@pytest.mark.parametrize(("degrees", "caught"), [(16, True), (18, False)])
def test_an_edge_is_caught_from_the_ground_within_17_degrees(tmp_path, degrees, caught):
    game = rolling(tmp_path, (2.3, -0.035, -3), 7, math.radians(degrees), map="test-world")

    assert (("grind",) in changes(game, 40, "mode")) == caught


def test_a_pop_leaves_the_rail_and_the_line_banks_once(tmp_path):
    game = dropped_on_the_low_rail(tmp_path, (0, 0, 7), z=8)
    grinding(game)
    game.run(20)
    game.input.hold("KeyL")
    game.input.hold("Space")

    assert changes(game, 10, "state", "trick") == [(103, "Kickflip"), (201, "Kickflip")]
    game.input.release("KeyL")
    assert (banked(game)["landed_trick"], player(game)["trick_seq"]) == ("Kickflip", 2)
    assert player(game)["position"][1] == approx(FLOOR_Y)


def test_a_stalled_grind_slides_off_after_a_second(tmp_path):
    game = dropped_on_the_low_rail(tmp_path, (0, 0, 0.5))
    grinding(game)

    assert run_until(game, lambda: player(game)["state"] == 701) == approx(60 + 23, abs=1)
    assert banked(game)["position"][1] == approx(FLOOR_Y)


def test_a_stalled_grind_that_cannot_slide_off_is_a_bail(tmp_path):
    wall = box("wall", (0.2, 2, 3), (-6.45, FLOOR_Y + 2, 9))
    game = dropped_on_the_low_rail(tmp_path, (-0.1, 0, 0.5), steps={1: wall})
    grinding(game)

    assert run_until(game, lambda: player(game)["bailing"]) == 60 + 36


@pytest.mark.parametrize(("speed", "state"), [(5, 401), (8, 500), (12, 300)])
def test_an_obstacle_stops_a_grind_by_its_speed(tmp_path, speed, state):
    wall = box("wall", (1, 2, 0.2), (-7, FLOOR_Y + 2, 12))
    game = dropped_on_the_low_rail(tmp_path, (0, 0, speed), z=7.5, steps={1: wall})
    game.run(65)

    assert player(game)["state"] == state
    assert player(game)["position"][2] < 12


def test_the_parks_kinked_ledge_is_ground_through_its_kinks(tmp_path):
    game = rolling(tmp_path, (42.05, 0.8, 30.8), 5, math.pi, map="park")
    grinding(game)
    run_until(game, lambda: player(game)["state"] != 401)

    assert player(game)["position"] == approx([42, 0.3, 19.65], abs=0.06)


def test_a_steep_rail_that_meets_a_level_board_is_a_bail(tmp_path, monkeypatch):
    outcomes = []
    for degrees in (29, 31):
        rail = Rail("steep", ((0, 5, 0), (0, 5 - 5 * math.tan(math.radians(degrees)), 5)))
        with_rail = replace(catalog.load_map("flat"), rails=(rail,))
        monkeypatch.setattr(catalog, "level", lambda *_, found=with_rail: found)
        game = scripted(tmp_path / str(degrees))
        monkeypatch.undo()
        Staging(game).place((0, 5, 1))
        run_until(game, lambda game=game: player(game)["mode"] != "air")
        outcomes.append(player(game)["mode"])

    assert outcomes == ["grind", "bail"]


def test_a_staged_grind_near_a_rail_ends_with_the_rail(tmp_path):
    game = rolling(tmp_path, (-6.5, FLOOR_Y, 10), 6, map="test-world")
    Staging(game).grind("50-50")
    assert grinding(game)["state"] == 401
    run_until(game, lambda: player(game)["grind"] is None)

    assert player(game)["position"] == approx([-7, LOW_RAIL_Y, 15.35], abs=0.06)
    assert warning_codes(game) == []


@pytest.mark.parametrize(
    ("position", "name", "codes"),
    [
        ((-7, 0.45, 10), "50-50", ["grind-on-body"]),
        ((0, 0, 0), "FS_NOSEGRIND", []),
        ((0, 0, 0), "Smith Grind", []),
        ((0, 0, 0), "bordslide", ["unknown-trick"]),
    ],
)
def test_a_staged_grind_that_the_game_would_never_give_warns(tmp_path, position, name, codes):
    game = rolling(tmp_path, position, 0, steps={1: RAIL_SHAPED_BODY})
    Staging(game).grind(name)

    assert (grinding(game)["grind"], warning_codes(game)) == (name, codes)
