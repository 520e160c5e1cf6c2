import json
import re
import shutil

import pytest

from skatemod.templates.scaffold import template_files
from support.libraries import evaluate, write_built_mod
from support.shared import REPOSITORY
from support.sim import logged, play_mods

EVIDENCE = {
    "actions": lambda game, mod: logged(game) == ["top"] * 2,
    "buoyancy": lambda game, mod: "crate splashed" in logged(game)[0],
    "math": lambda game, mod: mod["text"]["ahead"] == "0.0 0.0 3.0",
    "vehicle": lambda game, mod: mod["vehicles"]["car"]["phase"] == "driving",
}


def page(library):
    return (REPOSITORY / "docs" / "libraries" / f"{library}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("library", EVIDENCE)
def test_the_example_builds_checks_and_runs(tmp_path, cli, library):
    car = template_files("car", "car") if library == "vehicle" else {}
    assets = ("vehicle.json", "kart.glb", "engine.wav", "rider.glb", "rider.poses.json")
    files = {name: car[name] for name in assets if car}
    mod = write_built_mod(tmp_path, re.findall(r"```lua\n(.*?)```", page(library), re.S)[0], files)

    assert cli("build", mod).code == 0
    assert cli("check", mod, "--format", "json").json["diagnostics"] == []
    # As packed, the library's lines count as the author's own.
    (mod / "skatemod.toml").unlink()
    shutil.rmtree(mod / "src")
    assert cli("check", mod, "--format", "json").json["diagnostics"] == []
    game = play_mods([mod])
    game.input.hold("KeyE")
    game.run(150)
    assert game.journal.errors == game.journal.warnings == []
    assert EVIDENCE[library](game, game.describe("demo"))


@pytest.mark.parametrize("library", EVIDENCE)
def test_the_page_names_all_that_the_library_offers(library):
    offered = dict(evaluate(f"return (require({json.dumps(f'skatemod.{library}')}))"))
    names = [*offered, *offered.get("vec", ()), *offered.get("quat", ())]

    assert [name for name in names if not re.search(rf"[`.]{name}\b", page(library))] == []
