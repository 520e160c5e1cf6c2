import pytest

from skatemod.project.mod import open_mod
from skatemod.sim.trials.run import run_trials
from support.shared import shared_model
from support.sim import play_mods


@pytest.mark.parametrize("model", ["cesium-milk-truck.glb", "kenney-rover.glb"])
def test_an_imported_model_checks_passes_its_trials_and_drives(tmp_path, cli, model):
    mod = tmp_path / "car"
    assert cli("import-kart", shared_model(model), mod, "--api", "2").code == 0
    assert cli("check", mod, "--strict").code == 0
    results = run_trials(open_mod(mod), steepest=False)
    assert [(result.ok, result.warnings) for result in results] == [(True, ())] * 8

    game = play_mods([mod])
    for key, ticks in (("F10", 85), ("KeyE", 110), ("KeyW", 400)):
        game.input.hold(key)
        game.run(ticks)

    car = game.describe("car")["vehicles"]["car"]
    assert car["position"][2] > 20 + 5
    assert car["tilt_degrees"] < 15
    assert game.journal.errors == game.journal.warnings == []
