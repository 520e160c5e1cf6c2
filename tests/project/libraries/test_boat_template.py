import pytest

from skatemod.templates.scaffold import create_mod
from skatemod.testing.game.staging import Staging
from support.sim import play_mods

ABOVE_THE_WATER_M = 0.25 - 0.5 * 260 / (1000 * 1.4 * 0.5 * 3.2)


def launched(tmp_path, start, **options):
    create_mod(tmp_path / "boat", "boat")
    game = play_mods([tmp_path / "boat"], settings={"waves": 0}, **options)
    Staging(game).place(start, 0)
    game.input.hold("F10")
    return game


@pytest.mark.parametrize(
    ("map", "start", "level"), [("flat", (0, 0, 0), 0.8), ("raised", (0, 68, 0), 68.8)]
)
def test_it_floods_level_ground(tmp_path, map, start, level):
    game = launched(tmp_path, start, map=map)
    game.run(240)

    height = game.describe("boat")["bodies"]["boat"]["position"][1]
    assert height == pytest.approx(level + ABOVE_THE_WATER_M, abs=0.005)
    assert game.journal.contacts == game.journal.errors == game.journal.warnings == []


def test_it_floats_on_the_water_of_the_parks_pool(tmp_path):
    game = launched(tmp_path, (35, 0, -31), map="park")
    game.run(240)

    height = game.describe("boat")["bodies"]["boat"]["position"][1]
    assert height == pytest.approx(game.map.water[0].level + ABOVE_THE_WATER_M, abs=0.005)


def test_its_splash_spreads_and_goes(tmp_path):
    game = launched(tmp_path, (0, 0, 0))
    game.run(50)
    assert game.describe("boat")["meshes"]["ripple"]["scale"][0] > 2
    game.run(60)

    assert "ripple" not in game.describe("boat")["meshes"]
