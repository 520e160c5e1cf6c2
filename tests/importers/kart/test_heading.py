"""How sure the importer says it is of which end is the front and which side the top."""

import pytest

from skatemod.importers.kart.detect.heading import decide_heading
from support.vehicle_models import box, model, wheels


@pytest.mark.parametrize(
    ("votes", "convention", "usual", "expected"),
    [
        ([2, 1.5], 0, True, (1, "sure")),
        ([-2, -1.5], 1, True, (-1, "sure")),
        ([2, 1.5], 0, False, (1, "a guess")),
        ([1.5, 1.2], 1, True, (1, "likely")),
        ([4.5, -0.5], 0, True, (1, "likely")),
        ([3, 3, -1.5], 0, True, (1, "likely")),
        ([0.9, 0.5], 1, True, (1, "a guess")),
        ([-0.2], 1, True, (1, "a guess")),
    ],
    ids=str,
)
def test_sure_takes_several_clues_and_no_objection(votes, convention, usual, expected):
    named = {f"clue {number}": vote for number, vote in enumerate(votes)}

    sign, decision = decide_heading(named, convention, usual)

    assert (sign, decision.sureness) == expected


@pytest.mark.parametrize(
    ("flags", "sureness", "doubted"), [([], "likely", True), (["--forward", "+Z"], "given", False)]
)
def test_a_doubt_names_the_flag_that_turns_the_vehicle(tmp_path, cli, flags, sureness, doubted):
    file = model(box((-0.6, 0.3, -1.7), (0.6, 1, 1.7)), *wheels())
    for node, name in zip(file.json["nodes"][1:], ["front", "front", "rear", "rear"], strict=True):
        node["name"] = name
    source = file.save(tmp_path / "model.glb")

    result = cli("import-kart", source, tmp_path / "mod", *flags, "--format", "json").json

    assert (result["forward"], result["decisions"]["forward"]["sureness"]) == ("+Z", sureness)
    assert any("--forward -Z" in warning for warning in result["warnings"]) == doubted


@pytest.mark.parametrize(("height", "sureness"), [(0.6, "likely"), (1, "sure")])
def test_up_is_not_sure_for_a_body_within_its_wheels_height(run, height, sureness):
    result = run(model(box((-0.6, 0.3, -1.7), (0.6, height, 1.7)), *wheels()))

    assert (result.up, result.decisions["up"].sureness) == ("+Y", sureness)
    assert any("--up -Y" in warning for warning in result.warnings) == (sureness != "sure")
