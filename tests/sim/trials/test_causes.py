"""The rarer reasons for which a vehicle fails a trial."""

import pytest

from skatemod.game.builds import API1
from skatemod.sim.trials.causes import _body_hit
from skatemod.sim.trials.host_driver import HostDriver
from skatemod.sim.trials.run import run_vehicle_trials
from support.karts import REFERENCE_KART, kart_definition

WHEELS = REFERENCE_KART["wheels"]
RAISED_WHEEL = {**WHEELS[0], "node": None, "position": [0, 0.6, 0]}
ROCKET = {"max_speed": 100, "engine_force": 20000, "tire_grip": 20, "brake_impulse": 1}


@pytest.mark.parametrize(
    ("fault", "trial", "code"),
    [
        ({"engine_force": 0}, "brake", "never-moved"),
        ({**ROCKET, "center_of_mass": [0, -0.5, 0]}, "brake", "ran-out-of-ground"),
        ({"center_of_mass": [1, 0, 0]}, "settle", "unbalanced"),
        ({"wheels": [*WHEELS, RAISED_WHEEL]}, "settle", "wheel-in-the-air"),
    ],
)
def test_a_failure_names_its_cause(fault, trial, code):
    results = run_vehicle_trials(HostDriver(kart_definition(**fault), API1), "vehicle.json", ())

    assert next(result for result in results if result.name == trial).failure.code == code


@pytest.mark.parametrize(("z", "code"), [(1.5, "nose-hit"), (0, "belly-hit"), (-1.5, "tail-hit")])
def test_a_hit_is_named_by_where_it_is_between_the_axles(z, code):
    assert _body_hit(kart_definition(), (0, -0.1, z), "ramp").code == code
