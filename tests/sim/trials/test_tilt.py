"""Which tilt gives which finding."""

import pytest

from skatemod.sim.trials.stance import tilt_problem
from support.karts import TWO_WHEELER, kart_definition


@pytest.mark.parametrize(
    ("tilt", "under", "fields", "code"),
    [
        (14.9, "steering", {}, None),
        (15, "steering", {}, "tips"),
        (90, "brake", {}, "tips"),
        (91, "brake", {}, "overturns"),
        (91, "steering", TWO_WHEELER, "single-track"),
        (91, "brake", TWO_WHEELER, "overturns"),
    ],
)
def test_a_tilt_is_named_by_its_size_and_its_cause(tilt, under, fields, code):
    problem = tilt_problem(kart_definition(**fields), tilt, under)

    assert (problem and problem.code) == code
