import sys

import pytest

from skatemod.sim.fidelity import kit
from support.skate_maps import game_download
from support.stand_in_game import program

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in game is a script")


def test_the_kit_matches_its_own_simulator_and_finds_where_a_game_differs(
    cli, tmp_path, monkeypatch
):
    game_download(tmp_path / "game", program=program())
    monkeypatch.setenv("SKATEMOD_GAME_DIR", str(tmp_path / "game"))
    monkeypatch.setattr(kit, "_SECONDS", 2.1)
    log = tmp_path / "probes.log"

    same = cli("fidelity", "--log", log, "--format", "json")

    assert [row["name"] for row in same.json["rows"] if not row["same"]] == []
    assert (same.code, same.json["ticks"], len(same.json["rows"])) == (0, 126, 11)
    rows = {row["name"]: row["figures"] for row in same.json["rows"]}
    assert rows["rays"]["count"] > 126
    assert all(740 < rows[f"the budget of {w}"]["sim"] < 780 for w in ("plain Lua", "sdk calls"))

    # As if the game had put the ball a metre to the side, and charged nothing for its sdk.
    text = log.read_text(encoding="utf-8").replace("[-36.0,", "[-37.0,")
    log.write_text(text.replace("warning [on_update]", "?"), encoding="utf-8")

    other = cli("fidelity", "--recording", log)

    assert other.code == 1
    differing = [line[9:].split("  ")[0] for line in other.out.splitlines() if "DIFFERS" in line]
    assert differing == ["a falling ball", "the budget of sdk calls"]
