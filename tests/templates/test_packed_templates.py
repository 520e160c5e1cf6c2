import zipfile

import pytest

from skatemod.templates.scaffold import template_names


@pytest.mark.parametrize("template", template_names())
def test_a_template_packs_cleanly_and_its_zip_plays_as_its_folder_does(cli, tmp_path, template):
    folder, archive = tmp_path / "Mön Mod", tmp_path / "mod.zip"
    cli("new", folder, "--template", template)

    assert cli("check", folder, "--strict").code == 0
    assert cli("pack", folder, "--strict", "-o", archive).code == 0
    assert cli("check", archive, "--strict").code == 0

    with zipfile.ZipFile(archive) as packed:
        assert [n for n in packed.namelist() if "/" in n or n.endswith(".toml")] == []
    drive = ["--ticks", 120, "--press", "F10@5", "--format", "json"]
    from_zip = cli("sim", archive, *drive).json
    from_folder = cli("sim", folder, *drive, "--no-trials").json
    assert (from_zip["ok"], from_folder["ok"]) == (True, True)
    assert from_zip["digest"] == from_folder["digest"]
    assert bool(from_zip["trials"]) == (template in ("kart", "car", "bike"))
