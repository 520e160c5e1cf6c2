"""A vehicle whose numbers stop being finite."""

import math

import pytest

from skatemod.sim.systems.api1.vehicles.host import VehicleHost
from support.karts import kart_files
from support.packages import on_load
from support.sim import play, warning_codes


@pytest.mark.parametrize(("speed", "warnings"), [(5, []), (math.inf, ["vehicle-unstable"])])
def test_a_vehicle_that_the_engine_gives_up_on_is_reported(tmp_path, speed, warnings):
    lua = on_load('sdk.vehicle.spawn("kart", "vehicle.json", {0, 0.6, 3}, 0)')
    game = play(tmp_path, lua, api=1, files=kart_files())
    game.run(1)

    game.system(VehicleHost).vehicles["demo", "kart"].vehicle.body.set_linvel((0, 0, speed))
    game.run(5)

    assert (warning_codes(game), game.journal.errors) == (warnings, [])
    assert all(map(math.isfinite, game.describe("demo")["vehicles"]["kart"]["position"]))
