"""Whatever a mod passes to the `sdk`, the run ends in a report."""

import json

import pytest

from skatemod.reports.text.sim import print_simulation
from support.engines import needs_engine
from support.sdk_fuzz import STEPS, play_at_random


@pytest.mark.parametrize(
    ("game", "engine", "seed"),
    [
        ("api2", "rapier", 0),
        *(("api2-main", "rapier", seed) for seed in (1, 2)),
        ("api2-late", "bullet", 3),
        ("api1", "rapier", 4),
        ("api1-tyres", "rapier", 5),
        ("api1-safety", "bullet", 6),
    ],
)
def test_extreme_and_senseless_calls(tmp_path, capfd, game, engine, seed):
    result = play_at_random(tmp_path, game, needs_engine(engine), seed)
    print_simulation(result, had_input=False, written=[])

    json.dumps(result.to_json(), allow_nan=False)
    assert capfd.readouterr().err == ""
    assert 0 < len(result.errors) < STEPS
    assert [error for error in result.errors if error["line"] is None] == []
