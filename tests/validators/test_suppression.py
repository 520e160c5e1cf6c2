"""A mod silences a warning of `sim` as it does a rule of `check`."""

import pytest

from skatemod.project.mod import open_mod
from skatemod.sim.trials.run import run_trials
from skatemod.validators import check_mod
from support.packages import write_kart
from support.sim import play, warning_codes

LUA = """{above}
sdk.input.down("w") {beside}
sdk.input.down("s")
return {{}}"""


@pytest.mark.parametrize(
    ("above", "beside", "setting", "warnings"),
    [
        ("", "", "", 2),
        ("", "-- skatemod: ignore[unknown-key]", "", 1),
        ("-- skatemod: ignore[unknown-key]", "", "", 1),
        ("-- skatemod: ignore-file[unknown-key]", "", "", 0),
        ("-- skatemod: ignore-file[force-replaced]", "", "", 2),
        ("", "", 'ignore = ["unknown-key"]', 0),
        ("", "", 'ignore_in."main.lua:3" = ["unknown-key"]', 1),
        ("", "", 'ignore_in."other.lua" = ["unknown-key"]', 2),
    ],
)
def test_a_warning_is_silenced_only_where_the_author_says(
    tmp_path, above, beside, setting, warnings
):
    files = {"skatemod.toml": f"[check]\n{setting}"}

    game = play(tmp_path, LUA.format(above=above, beside=beside), files=files)

    assert warning_codes(game) == ["unknown-key"] * warnings
    assert "unknown-rule" not in [found.code for found in check_mod(tmp_path / "demo").diagnostics]


@pytest.mark.parametrize(("ignored", "warned"), [("stalls", True), ("overturns", False)])
def test_a_warning_of_a_trial_is_silenced_by_its_file(tmp_path, ignored, warned):
    toml = f'[check]\nignore_in."vehicle.json" = ["{ignored}"]'
    mod = write_kart(tmp_path, {"brake_impulse": 500}, {"skatemod.toml": toml})

    results = run_trials(open_mod(mod), inclines=())

    assert ("overturns" in [w.code for result in results for w in result.warnings]) == warned
