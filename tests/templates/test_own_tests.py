"""The tests that each template comes with, and `explore` on it."""

import pytest

from skatemod.templates.scaffold import create_mod, template_names
from skatemod.testing import explore, run_tests

# The file, a part of it, what breaks it, and words from the name of the test that notices.
BREAKAGES = {
    "basic": [
        ("main.lua", "= 3.6", "= 1", "speed"),
        ("main.lua", "down and not was_down", "down", "starts over"),
        ("main.lua", "has_menu = false -- a new", "-- a new", "keeps its menu"),
    ],
    "kart": [
        ("main.lua", "steering = input.steering", "steering = -input.steering", "steers"),
        ("main.lua", " brake = input.brake", " brake = 0", "stops sooner"),
    ],
    "sandbox": [
        ("main.lua", "* sdk.settings.cart_speed", "* 6", "its settings"),
        ("main.lua", "(hit and hit.point[2] or at[2])", "0", "raised ground"),
    ],
    "car": [
        ("src/main.lua", "driven and vehicle.input()", "vehicle.input()", "ignores the pedals"),
        ("src/main.lua", "on_settings = apply_settings,", "", "its settings"),
    ],
    "bike": [
        ("src/main.lua", "driven and vehicle.input()", "driven and { throttle = 1 }", "leans into"),
    ],
    "challenge": [
        ("main.lua", "      go_to_start(match)", "", "lines the players up"),
        ("main.lua", "player.landed_clean or not match.clean_only", "true", "sketchy"),
    ],
    "ragdoll": [
        ("main.lua", "free_swing = true", "free_swing = false", "leaves a limb limp"),
        ("main.lua", "sdk.rig.reset_joint(limb.joint)", "", "heals with time"),
    ],
    "park": [
        ("src/shapes.lua", "transition(5, 25, 5)", "transition(5, 10, 5)", "launches"),
        ("src/main.lua", 'sdk.net.publish("layout", text)', "", "lets a guest"),
    ],
    "boat": [
        ("src/main.lua", "water:update(event.dt)", "", "floods level ground"),
        ("src/boat.lua", "-controls.steering", "controls.steering", "steers left"),
    ],
}
pytestmark = pytest.mark.parametrize("template", template_names())


@pytest.fixture
def mod(tmp_path, template):
    create_mod(tmp_path / "demo", template)
    return tmp_path / "demo"


def test_they_pass_and_run_nine_lines_in_ten(mod):
    result = run_tests(mod, coverage=True)

    assert [(test.name, test.message) for test in result.tests if not test.ok] == []
    assert result.coverage.percent >= 90
    assert (result.warnings, result.notes) == ([], ())


def test_they_notice_broken_behaviour(mod, template):
    for file, right, wrong, keyword in BREAKAGES[template]:
        lua = (mod / file).read_bytes()
        (mod / file).write_bytes(lua.replace(right.encode(), wrong.encode()))

        (test,) = run_tests(mod, keyword=keyword).tests

        assert (test.ok, test.error) == (False, None), right
        (mod / file).write_bytes(lua)


def test_a_short_exploration_finds_nothing(mod):
    assert explore(mod, runs=2).findings == ()
