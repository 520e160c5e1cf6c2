from functools import partial

import pytest

from skatemod.importers.kart.run import import_kart
from skatemod.sim.trials.run import run_trials
from support.vehicle_models import recognised


@pytest.fixture
def mod(tmp_path):
    return tmp_path / "my kärt"


@pytest.fixture
def run(run_in_full, monkeypatch):
    """Imports with the shortest set of trials."""
    brief = partial(run_trials, inclines=(), steepest=False)
    monkeypatch.setattr("skatemod.importers.kart.run.run_trials", brief)
    return run_in_full


@pytest.fixture
def run_in_full(tmp_path, mod):
    return lambda file, **flags: import_kart(file.save(tmp_path / "in" / "car.glb"), mod, **flags)


@pytest.fixture
def find(tmp_path):
    return lambda file, **flags: recognised(file.save(tmp_path / "model.glb"), **flags)
