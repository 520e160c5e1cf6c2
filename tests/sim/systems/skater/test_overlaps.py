import pytest

from skatemod.base.geometry.shapes import Capsule
from skatemod.base.geometry.vectors import IDENTITY
from skatemod.sim.systems.dynamics.system import Dynamics
from skatemod.sim.systems.skater.player import Player
from skatemod.testing.game.staging import Staging
from support.scripted import errors
from support.skater import box, root, scripted

SLABS = box("solid", (1, 0.5, 1), (0, 40, 0)) + box(
    "sensor", (1, 0.5, 1), (0, 40, 0), more="sensor = true"
)


def overlapping(game):
    dynamics = game.system(Dynamics)
    return {b.key for b in dynamics.bodies.values() if b.id in dynamics.overlapping_player}


@pytest.mark.parametrize(
    ("position", "expected"),
    [
        ((0, 40.63, 0), set()),
        ((0, 40.61, 0), {"solid"}),
        ((0, 40.55, 0), {"solid", "sensor"}),
        ((10, 40.55, 0), set()),
    ],
)
def test_solids_allow_a_small_gap_and_sensors_none(tmp_path, position, expected):
    game = scripted(tmp_path, {1: SLABS})
    game.step()
    dynamics, surroundings = game.system(Dynamics), game.system(Player).skater.surroundings
    surroundings.mirror(dynamics, position, 20)

    found = surroundings.overlapping([("ball", Capsule(0, 0.1), (position, IDENTITY))])

    assert {body.key for body in dynamics.bodies.values() if body.id in found} == expected


@pytest.mark.parametrize(
    ("options", "gap", "expected"),
    [
        ("", 0.02, True),
        ("", 0.03, False),
        ("filter = 0", 0.02, True),
        ("sensor = true", 0.01, False),
        ("sensor = true, membership = 0", -0.01, True),
    ],
)
def test_a_mod_reads_the_overlap_whatever_the_masks(tmp_path, options, gap, expected):
    post = box("post", (0.5, 1, 0.5), (0.8 + gap, 1, 0), more=options)
    check = f'assert(sdk.physics.read("post").player_overlapping == {str(expected).lower()})'
    game = scripted(tmp_path, {10: post, 11: check + ' sdk.log("checked")'})
    game.run(11)

    assert (errors(game), len(game.journal.log)) == ([], 1)


def test_an_overlap_is_entered_and_left(tmp_path):
    game = scripted(tmp_path, {1: box("gate", (1, 1, 0.2), (0, 1, 6), more="sensor = true")})
    Staging(game).follow([(0, 0, 9)], speed=6)
    inside = []
    for _ in range(100):
        game.step()
        if overlapping(game):
            inside.append(game.system(Player).position[2])

    assert (inside[0], inside[-1]) == pytest.approx((5.5, 6.5), abs=0.11)


def test_a_suspended_player_overlaps_nothing_but_is_still_inside_a_volume(tmp_path):
    zone = box("zone", (2, 2, 2), (0, 0, 0), more="sensor = true")
    volume = 'sdk.volumes.box("zone", {position = {0, 0, 0}, size = {1, 1, 1}})'
    game = scripted(
        tmp_path, {1: zone + volume, 5: "sdk.player.suspend(true)", 7: "sdk.player.suspend(false)"}
    )
    game.run(4)
    assert overlapping(game) == {"zone"}
    game.run(2)
    assert (overlapping(game), root(game, "volumes")["demo"]["zone"]["inside"]) == (set(), ["0"])
    game.run(2)

    assert overlapping(game) == {"zone"}


@pytest.mark.parametrize(
    ("position", "rotation", "inside"),
    [
        ((2, 0, 0), "nil", True),
        ((2.01, 0, 0), "nil", False),
        ((0, 0, 1.5), "nil", False),
        ((0, 0, 1.5), "{0, 3, 0, 3}", True),
    ],
)
def test_a_volume_tests_the_root_point_with_its_faces_included(
    tmp_path, position, rotation, inside
):
    options = f"position = {{0, 1, 0}}, size = {{4, 2, 1}}, rotation = {rotation}"
    game = scripted(tmp_path, {1: f'sdk.volumes.box("zone", {{{options}}})'}, other={})
    Staging(game).place(position)
    game.run(2)

    assert root(game, "volumes")["demo"]["zone"]["inside"] == (["0"] if inside else [])
    assert root(game, "volumes")["other"] == {}


def test_other_players_are_listed_and_tested_too(tmp_path):
    game = scripted(
        tmp_path, {1: 'sdk.volumes.box("zone", {position = {0, 0, 0}, size = {2, 2, 2}})'}
    )
    local = game.system(Player)
    far = {**local.record(), "position": [5, 0, 0]}
    local.remote_skaters = {"9": local.record(), "10": local.record(), "3": far}
    game.step()

    assert root(game, "volumes")["demo"]["zone"]["inside"] == ["0", "10", "9"]
    assert [s["id"] for s in root(game, "skaters").values() if s["local"]] == ["0"]


def volumes(first, last):
    options = "{position = {0, 0, 0}, size = {1, 1, 1}}"
    return f'for n = {first}, {last} do sdk.volumes.box("v" .. n, {options}) end '


def test_a_mod_has_room_for_32_volumes(tmp_path):
    steps = {
        1: volumes(1, 32) + volumes(1, 1),
        2: 'sdk.volumes.remove("v1") sdk.volumes.remove("x")' + volumes(33, 33),
        3: volumes(34, 34),
    }
    game = scripted(tmp_path, steps)
    game.run(2)
    assert (errors(game), len(root(game, "volumes")["demo"])) == ([], 32)
    game.run(2)

    assert errors(game)[0].startswith("32 volumes per mod maximum")
    assert root(game, "volumes") == {"demo": {}}
