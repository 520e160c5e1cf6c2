import re

import pytest
from pytest import approx

from skatemod.sim.systems.skater.tricks.catalog import CATALOG
from skatemod.sim.systems.skater.tricks.naming import air_trick, known_trick
from skatemod.testing.game.staging import Staging
from support.shared import REPOSITORY
from support.sim import warning_codes
from support.skater import player, run_until, scripted
from support.skating import banked, changes, hold, rolling, stick


@pytest.fixture
def game(tmp_path):
    return rolling(tmp_path)


def test_an_ollie_shows_its_states_and_counters_in_the_games_order(game):
    game.input.hold("Space")
    fields = ("state", "filtered", "mode", "sequence", "new_trick", "trick_seq", "landing_seq")

    assert changes(game, 60, *fields) == [
        (103, 1, "ground", True, True, 1, 0),
        (201, 2, "air", True, False, 1, 0),
        (100, 1, "ground", True, False, 1, 0),
        (100, 1, "ground", False, False, 1, 1),
    ]
    assert player(game)["landed_trick_base"] == "ID_TRICK_FLIP_OLLIE"


def test_rolling_off_an_edge_is_ground_for_three_ticks_and_banks_nothing(tmp_path):
    game = rolling(tmp_path, (0, -0.035, -3), heading=3.1416, map="test-world")
    run_until(game, lambda: player(game)["state"] == 200)

    assert run_until(game, lambda: player(game)["mode"] == "air") == 3
    assert changes(game, 60, "state", "trick_seq", "landing_seq") == [(200, 0, 0), (100, 0, 0)]


@pytest.mark.parametrize(
    ("keys", "name"),
    [
        ("L", "Kickflip"),
        ("J", "Heelflip"),
        ("O", "Pop Shuvit"),
        ("U", "FS Pop Shuvit"),
        ("O+", "360 Pop Shuvit"),
        ("U+", "FS 360 Pop Shuvit"),
        ("LO", "Varial Kickflip"),
        ("JU", "Varial Heelflip"),
        ("LU", "Hardflip"),
        ("JO", "Inward Heelflip"),
        ("LO+", "360 Flip"),
        ("JU+", "Laser Flip"),
        ("LU+", "360 Hardflip"),
        ("JO+", "360 Inward Heelflip"),
        ("I", "Nollie"),
        ("ILO+", "Nollie 360 Flip"),
        ("N", "BS Fastplant"),
        ("M", "FS Fastplant"),
    ],
)
def test_the_keys_held_at_a_pop_choose_the_trick(game, keys, name):
    hold(game, 5, "Space", *("ShiftLeft" if key == "+" else f"Key{key}" for key in keys))
    landed = banked(game)

    assert (landed["landed_trick"], landed["landed_clean"], landed["trick_seq"]) == (name, True, 1)
    assert landed["nollie"] == name.startswith("Nollie")


PLACES = {"d": (0, -1), "u": (0, 1), "l": (-1, 0), "r": (1, 0), "o": (0, 0)}
PLACES |= {v + h: (0.7 * PLACES[h][0], 0.7 * PLACES[v][1]) for v in "du" for h in "lr"}


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("d o u", "Ollie"),
        ("u", "Ollie"),
        ("u o d", "Nollie"),
        ("d o ur", "Kickflip"),
        ("d o ul", "Heelflip"),
        ("d dr r r", "Pop Shuvit"),
        ("d dl l l", "FS Pop Shuvit"),
        ("l dl d dr r r", "360 Pop Shuvit"),
        ("dl o ur", "Varial Kickflip"),
        ("dr o ur", "Hardflip"),
        ("l dl d o ur", "360 Flip"),
        ("r dr d o ul", "Laser Flip"),
        ("u o dr", "Nollie Kickflip"),
    ],
)
def test_a_flick_of_the_right_stick_chooses_the_trick(game, path, name):
    for place in [*path.split(), "o"]:
        stick(game, 3, *PLACES[place])

    assert banked(game)["landed_trick"] == name


@pytest.mark.parametrize(
    ("moves", "name"),
    [
        ([(22, "Space", "KeyL")], "Double Kickflip"),
        ([(32, "Space", "KeyJ")], "Triple Heelflip"),
        ([(9, "Space"), (3, "KeyL")], "Late Kickflip"),
        ([(9, "Space"), (3, "KeyO")], "Late Shuvit"),
        ([(9, "Space", "KeyL"), (3, "KeyJ")], "Kickflip Underflip"),
        ([(3, "Space"), (9, "KeyN")], "Melon"),
        ([(3, "Space"), (3, "KeyN"), (9, "KeyN", "KeyK"), (3, "KeyN")], "Nose Grab"),
        ([(3, "Space"), (9, "PadRT", "PadRightY")], "Tail Grab"),
        ([(3, "Space"), (3, "KeyM"), (9, "KeyM", "KeyS")], "Indy Backflip"),
        ([(3, "Space"), (3, "KeyN", "KeyM", "KeyK"), (3, "KeyN", "KeyM", "KeyW")], "Miracle Whip"),
        ([(20, "Space", "KeyA")], "Ollie 180"),
        ([(3, "Space", "KeyL"), (39, "KeyD")], "Kickflip 360"),
        ([(1, "Space"), (40, "KeyA", "ShiftLeft")], "Ollie 720"),
        ([(30, "KeyK")], "Manual"),
        ([(30, "KeyI")], "Nose Manual"),
        ([(20, "KeyS", "KeyA")], "FS Powerslide"),
        ([(30, "KeyN", "KeyM")], "Coffin"),
    ],
)
def test_tricks_in_the_air_and_on_the_ground(game, moves, name):
    for move in moves:
        hold(game, *move)
    landed = banked(game)

    assert (landed["landed_trick"], landed["landed_clean"]) == (name, True)
    assert known_trick(name) is not None


def test_each_half_turn_rewrites_the_trick_without_a_count(game):
    game.input.hold("Space")
    game.input.hold("KeyD")

    assert changes(game, 40, "trick", "trick_seq", "modified_trick") == [
        ("Ollie", 1, False),
        ("Ollie 180", 1, True),
        ("Ollie 180", 1, False),
        ("Ollie 360", 1, True),
        ("Ollie 360", 1, False),
    ]
    game.input.release("KeyD")
    assert banked(game)["landed_spin_degrees"] == -360


def test_a_180_lands_fakie_and_the_next_one_is_a_half_cab(game):
    hold(game, 21, "Space", "KeyA")
    assert banked(game)["fakie"]
    hold(game, 1, "Space", "KeyL")
    hold(game, 20, "KeyA")
    landed = banked(game)

    assert (landed["landed_trick"], landed["fakie"]) == ("Kickflip FS Half-Cab", False)
    assert landed["landed_trick_base"] == "ID_TRICK_FLIP_KICKFLIP"


@pytest.mark.parametrize(("ticks", "outcome"), [(3, "clean"), (5, "sketchy"), (10, "bailing")])
def test_the_boards_angle_decides_how_a_landing_goes(game, ticks, outcome):
    hold(game, 1, "Space")
    hold(game, ticks, "KeyA")
    game.run(50)

    assert [name for name in ("clean", "sketchy", "bailing") if player(game)[name]] == [outcome]


@pytest.mark.parametrize(
    ("listing", "half_turns", "cab", "label", "base"),
    [
        (None, 2, False, "FS Spin 360", "ID_TRICK_AIR"),
        (None, -1, True, "BS Half-Cab", "ID_TRICK_AIR"),
        ("Melon", -2, True, "Melon BS Cab 360", "ID_TRICK_GRAB_MELON"),
        ("Nollie Kickflip", 0, True, "Nollie Kickflip", "ID_TRICK_FLIP_NOLLIE_KICKFLIP"),
    ],
)
def test_a_label_is_joined_from_its_parts(listing, half_turns, cab, label, base):
    trick = air_trick(listing and CATALOG[listing], half_turns, cab=cab)

    assert (trick.label, trick.base, trick.spin_degrees) == (label, base, 180 * half_turns)


def test_a_manual_postpones_the_landing_and_adds_to_the_score(game):
    hold(game, 30, "Space")
    game.input.hold("KeyK")
    game.run(40)
    early = player(game)
    game.run(60)
    late = player(game)
    game.input.release("KeyK")

    assert (late["state"], late["trick"], late["landing_seq"]) == (100, "Manual", 0)
    assert late["score"] - early["score"] == approx(20 + 5 * 4.7, abs=1)
    assert (banked(game)["landing_seq"], player(game)["trick_seq"]) == (1, 2)


def test_a_powerslide_has_its_own_state_and_keeps_the_heading(game):
    game.input.hold("KeyS")
    game.input.hold("KeyD")

    assert changes(game, 35, "state", "mode", "heading") == [(101, "ground", 0)]


def test_the_multiplier_rises_only_after_a_landing_has_been_paid(tmp_path):
    game = scripted(tmp_path)
    paid = []
    for points in (40, 20, 450, 400, 10):
        Staging(game).announce("Ollie", points=0)
        Staging(game).land("Kickflip", points=points)
        paid.append((banked(game)["score"], player(game)["multiplier"]))
    game.run(481)

    assert paid == [(40, 1), (20, 1.5), (675, 2), (800, 3), (30, 3)]
    assert (player(game)["multiplier"], player(game)["line"]) == (1, 0)


def test_a_repeated_or_sketchy_trick_scores_less(tmp_path):
    game = scripted(tmp_path)
    raw = []
    for turn_ticks in (0, 0, 5):
        multiplier = player(game)["multiplier"] if raw else 1
        hold(game, 1, "Space", "KeyL")
        hold(game, turn_ticks, "KeyA")
        raw.append(banked(game)["score"] / multiplier)

    height_bonus = 6
    assert raw == approx([points + height_bonus for points in (100, 75, 56.25 / 2)])


@pytest.mark.parametrize(
    ("name", "options", "warns"),
    [
        ("Kickflp", {}, "did you mean `Kickflip`"),
        ("Not A Trick", {}, "lists the names"),
        ("Bean Plant", {"base": "ID_TRICK_BEAN_PLANT"}, None),
        ("kickflip 360", {}, None),
        ("FS 50-50", {}, None),
    ],
)
def test_staging_an_unknown_trick_warns(tmp_path, name, options, warns):
    game = scripted(tmp_path)
    Staging(game).land(name, **options)

    assert banked(game)["landed_trick"] == name
    assert warning_codes(game) == ["unknown-trick"] * bool(warns)
    assert all(warns in warning.message for warning in game.journal.warnings)


def test_the_manual_lists_every_trick_with_its_points():
    page = (REPOSITORY / "docs" / "tricks.md").read_text(encoding="utf-8")
    listed = {name: int(points) for name, points in re.findall(r"`([^`]+)` (\d+)\b", page)}
    nollies = {name for name in CATALOG if name.startswith("Nollie ")}

    assert {name: listed.get(name) for name in CATALOG.keys() - nollies} == {
        name: CATALOG[name].points for name in CATALOG.keys() - nollies
    }
