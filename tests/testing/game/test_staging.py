import math

import pytest
from pytest import approx

from skatemod.base.errors import SkatemodError
from skatemod.testing.game.calls import call
from skatemod.testing.game.staging import Staging
from support.scripted import errors
from support.sim import warning_codes
from support.skater import box, player, rig, run_until, scripted


@pytest.fixture
def game(tmp_path):
    return scripted(tmp_path)


@pytest.fixture
def staging(game):
    return Staging(game)


def watch(game, staging, *fields):
    """Each change of these fields until nothing staged is left."""
    seen = []
    while not seen or staging.busy:
        assert game.tick < 1000
        game.step()
        now = tuple(player(game)[field] for field in fields)
        seen += [] if seen and seen[-1] == now else [now]
    return seen


def test_a_landing_is_announced_in_the_air_and_banked_after_the_touchdown(game, staging):
    staging.set_counters(tricks=7, landings=3)
    staging.land("360 Flip", spin=-180, quality="sketchy")

    assert watch(game, staging, "mode", "trick_seq", "new_trick", "sequence", "landing_seq") == [
        ("air", 8, True, True, 3),
        ("air", 8, False, True, 3),
        ("ground", 8, False, True, 3),
        ("ground", 8, False, False, 4),
    ]
    assert {k: v for k, v in player(game).items() if k.startswith("landed")} == {
        "landed_trick": "360 Flip",
        "landed_trick_base": "ID_TRICK_FLIP_360_FLIP",
        "landed_spin_degrees": -180,
        "landed_clean": False,
        "landed_sketchy": True,
    }


def test_an_announced_trick_is_not_landed(game, staging):
    staging.announce("Kickflip")
    game.run(120)

    assert [player(game)[k] for k in ("trick", "landing_seq", "landed_trick")] == [
        "Kickflip",
        0,
        "",
    ]


def test_a_combo_counts_once_and_its_score_runs_out(game, staging):
    staging.announce("Ollie")
    game.step()
    staging.announce("Kickflip", converts=True)
    game.step()
    assert (player(game)["modified_trick"], player(game)["new_trick"]) == (True, False)
    staging.land("é" * 40, base="ID_MINE", points=300)
    watch(game, staging, "mode")
    landed = player(game)
    game.run(490)

    assert (landed["landing_seq"], landed["score"], landed["line"]) == (1, 400, 400)
    assert (landed["landed_trick"], landed["landed_trick_base"]) == ("é" * 32, "ID_MINE")
    assert [player(game)[k] for k in ("score", "line", "landed_clean")] == [0, 0, True]


def test_a_bail_cancels_the_landing_and_changes_everything_in_one_tick(game, staging):
    staging.land("Kickflip")
    game.run(5)
    staging.bail()
    game.step()
    fields = ("bailing", "bail_seq", "mode", "state", "close_tricks", "score")
    assert [player(game)[field] for field in fields] == [True, 1, "bail", 300, True, 0]
    game.step()
    assert not player(game)["close_tricks"]
    run_until(game, lambda: not player(game)["bailing"], 320)
    game.run(10)

    assert (player(game)["mode"], player(game)["landing_seq"]) == ("ground", 0)
    assert player(game)["position"][1] == approx(0, abs=1e-3)


def test_a_player_can_be_kept_down_until_recovered(game, staging):
    staging.bail(recover=False)
    game.run(240)
    assert rig(game)["ragdoll"]
    staging.recover()
    game.step()

    assert (rig(game)["ragdoll"], player(game)["mode"]) == (False, "ground")


def test_a_grind_has_its_name_state_and_mode(game, staging):
    staging.grind("A very long grind name", "5-0")
    game.run(2)
    assert [player(game)[k] for k in ("grind", "state", "category", "mode")] == [
        *("A very long grin", 403, 400, "grind")
    ]
    staging.end_grind()
    game.step()

    assert (player(game)["grind"], player(game)["mode"]) == (None, "ground")


def test_a_route_passes_its_points_at_its_speed(game, staging):
    staging.follow([(0, 0, 4), (3, 0, 4)], speed=7)
    ticks = run_until(game, lambda: not staging.busy)

    assert ticks == approx(60, abs=3)
    assert player(game)["position"] == approx([3, 0, 4], abs=0.011)
    assert (player(game)["heading"], player(game)["speed"]) == (approx(math.pi / 2, abs=0.01), 0)


def test_a_kept_velocity_lasts_until_it_is_stopped(game, staging):
    staging.set_velocity((-6, 0, 8), keep=True)
    game.run(600)
    assert player(game)["speed"] == approx(10)
    assert player(game)["position"] == approx([-60, 0, 80], abs=0.05)
    staging.set_velocity((0, 0, 0))
    game.step()

    assert player(game)["speed"] == 0


def test_the_player_can_be_placed_beside_a_body(tmp_path):
    game = scripted(
        tmp_path, {1: box("car", (1, 0.5, 2), (10, 0.5, 0), more="heading = math.pi / 2")}
    )
    game.step()
    Staging(game).place_near("car", (2, -0.5, 0))
    game.step()

    assert player(game)["position"] == approx([10, 0, -2], abs=1e-3)
    assert (player(game)["heading"], player(game)["mode"]) == (approx(math.pi / 2), "ground")


def test_a_teleport_shows_its_mode_for_one_tick_and_forgets_the_heading(tmp_path):
    game = scripted(
        tmp_path, {2: "sdk.player.teleport{position = {5, 0, 5}, velocity = {0, 0, 3}}"}
    )
    staging = Staging(game)
    staging.place((0, 0, 0), 2, on_board=False)
    game.run(2)

    assert watch(game, staging, "mode", "state", "heading") == [
        ("teleport", 702, 0),
        ("ground", 100, 0),
    ]
    assert player(game)["position"] == approx([5, 0, 5.05], abs=0.01)


def test_a_teleport_waits_for_a_suspended_player(tmp_path):
    teleport = "sdk.player.teleport{position = {5, 0, 5}}"
    steps = {1: "sdk.player.suspend(true)" + teleport, 5: "sdk.player.suspend(false)"}
    game = scripted(tmp_path, steps)
    game.run(4)
    assert player(game)["position"] == [0, 0, 0]
    with pytest.raises(SkatemodError, match="cannot land a trick while suspended"):
        Staging(game).land("Ollie")
    game.run(2)

    assert (player(game)["position"], warning_codes(game)) == ([5, 0, 5], [])


TELEPORT = "sdk.player.teleport{position = {5, 0, 5}} "
SEAT = box("seat", (0.5, 0.5, 0.5), (3, 0.5, 0)) + 'sdk.player.attach("seat") '


@pytest.mark.parametrize(
    ("steps", "refused"),
    [
        ({1: TELEPORT, 2: TELEPORT}, False),
        ({1: TELEPORT + TELEPORT}, True),
        ({1: TELEPORT + 'sdk.session.teleport("0", {position = {1, 0, 1}})'}, True),
        ({1: "sdk.player.suspend(true)" + TELEPORT, 3: TELEPORT}, True),
        ({1: SEAT, 3: TELEPORT + "sdk.player.detach()"}, True),
        ({1: SEAT, 3: "sdk.player.detach()", 4: TELEPORT}, False),
    ],
)
def test_a_teleport_is_refused_while_another_waits(tmp_path, steps, refused):
    game = scripted(tmp_path, steps)
    game.run(6)

    assert errors(game) == ["A pending teleport must complete before replacement"] * refused


def test_an_exact_contact_is_reported_for_its_ticks(game, staging):
    staging.contact("left forearm", 4.5, 90, ticks=2)
    seen = []
    for _ in range(5):
        game.step()
        on_limb = [c for c in rig(game)["contacts"] if c["a"] == {"kind": "skater", "index": 4}]
        seen += [(c["phase"], c["closing_speed"], math.hypot(*c["impulse"])) for c in on_limb]

    assert seen == [("begin", 4.5, 90), ("stay", 4.5, 90), ("end", 0, 0)]


def test_name_and_stance_are_reported(game, staging):
    staging.set_name("A name of twenty-six chars")
    staging.set_stance(fakie=True)
    game.step()

    assert [player(game)[k] for k in ("name", "fakie", "switch")] == [
        "A name of twenty",
        True,
        False,
    ]


def test_counters_survive_a_map_change_and_the_player_starts_over(game, staging):
    staging.set_counters(bails=4)
    staging.bail()
    game.run(3)
    game.change_map("raised")
    game.step()

    assert [player(game)[k] for k in ("bail_seq", "bailing", "position")] == [5, False, [0, 68, 0]]


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("place", [(1, 2)], "position cannot be .1, 2.*three numbers"),
        ("place", [{"x": 1, "y": 2, "z": 3}], "three numbers"),
        ("place", [(0, math.nan, 0)], "three numbers"),
        ("place", [(0, 0, 0), "north"], "heading cannot be 'north'"),
        ("place_near", ["car", (0, 0, 0)], "no mod has a body 'car'"),
        ("set_velocity", [(0, 0, 201)], "<= 200"),
        ("follow", [[]], "length >= 1"),
        ("follow", [[(0, 0, 1)], 0], "speed cannot be 0"),
        ("set_on_board", [1], "expected `bool`"),
        ("announce", [""], "name cannot be ''"),
        ("announce", ["Ollie\n"], "name cannot be"),
        ("land", [], "no trick to land"),
        ("grind", ["Rail", 6], "<= 5"),
        ("contact", ["LEFTFORARM", 1, 1], "did you mean `?LEFTFOREARM"),
        ("contact", [26, 1, 1], "<= 25"),
        ("contact", ["head", True, 1], "closing_speed cannot be True"),
    ],
)
def test_bad_arguments_are_explained(staging, method, arguments, message):
    with pytest.raises(SkatemodError, match=message):
        call(staging, getattr(Staging, method), arguments, {})

    assert not staging.busy
