"""ufbx is not installed where it has no wheel."""

import sys

from support.characters import fbx_text
from support.karts import write_kart_mod


def test_an_fbx_animation_names_the_missing_reader_and_the_way_out(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ufbx", None)
    (tmp_path / "a.fbx").write_bytes(fbx_text("HIPS", 10).encode())

    outcome = cli("import-rider", tmp_path / "a.fbx", write_kart_mod(tmp_path / "mod"))

    assert (outcome.code, "ufbx" in outcome.err, "export a GLB" in outcome.err) == (2, True, True)
