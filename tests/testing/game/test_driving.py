"""`game:drive_to`, and the fields of `game:vehicle`."""

import math

import pytest

from skatemod.templates.scaffold import create_mod, template_names
from skatemod.testing.failures import GameFailure
from skatemod.testing.game.api import Game
from skatemod.testing.game.fields import VEHICLE_FIELDS
from skatemod.testing.game.stage import Stage
from skatemod.testing.setup import Setup
from support.mods import write_mod

VEHICLES = [name for name in ("kart", "car", "boat", "bike") if name in template_names()]


def seated(folder, template):
    create_mod(folder / template, template)
    game = Game(Stage(Setup((folder / template,))))
    game.press("F10")
    game.run(150)
    game.press("KeyE")
    game.run(100)
    return game


def position_of(game, key):
    x, _, z = (game.vehicle(key) or game.body(key))["position"]
    return x, z


@pytest.mark.parametrize("template", VEHICLES)
def test_each_vehicle_reaches_points_ahead_behind_and_close_beside(tmp_path, template):
    game = seated(tmp_path, template)
    x, z = position_of(game, template)

    for point in [(x + 2, z), (x + 6, z + 14), (x - 6, z + 2)]:
        game.drive_to((point[0], 0, point[1]), within=1, seconds=30)
        assert math.dist(point, position_of(game, template)) < 1.1


@pytest.mark.parametrize("speed", [4, 9])
def test_it_keeps_the_speed_and_then_lets_go(tmp_path, speed):
    game = seated(tmp_path, "kart")

    game.drive_to((0, 0, 45), speed=speed)

    assert game.vehicle("kart")["speed"] == pytest.approx(speed, abs=0.5)
    game.run(2)
    assert game.vehicle("kart")["controls"]["throttle"] == 0


def test_a_point_that_is_not_reached_fails_with_the_places(tmp_path):
    game = seated(tmp_path, "kart")

    with pytest.raises(
        GameFailure, match=r"(?s)m from \(0, 0, 500\) after 1 s.*riding.*'kart' is at .*ing"
    ):
        game.drive_to((0, 0, 500), seconds=1)


def test_on_foot_it_fails(tmp_path):
    with pytest.raises(GameFailure, match="not in a vehicle"):
        Game(Stage(Setup((write_mod(tmp_path),)))).drive_to((0, 0, 9))


@pytest.mark.parametrize(("template", "api"), [("kart", 1), ("car", 2)])
def test_the_documented_fields_are_those_of_a_vehicle(tmp_path, template, api):
    documented = {name for name, field in VEHICLE_FIELDS.items() if api in field.apis}

    assert set(seated(tmp_path, template).vehicle(template)) == documented
