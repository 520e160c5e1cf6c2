"""`import-kart` keeps API 1 as its default, and says that today's game needs API 2."""

import pytest

from support.vehicle_models import car


@pytest.mark.parametrize(("flags", "told"), [((), True), (("--api", 1), False)])
def test_the_last_line_points_to_api_2_unless_an_api_was_chosen(tmp_path, cli, flags, told):
    (tmp_path / "car.glb").write_bytes(car().glb())

    outcome = cli("import-kart", tmp_path / "car.glb", tmp_path / "mod", *flags)

    assert (outcome.code, "--api 2" in outcome.out.splitlines()[-1]) == (0, told)
