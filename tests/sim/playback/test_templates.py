import re
import shlex

import pytest

from skatemod.templates.scaffold import create_mod, template_names
from skatemod.validators.check import check_mod
from support.recordings import play, record, recording_copy
from support.stand_in_game import game_output

_MAX_TICKS = 240
DRIVE = {"ticks": 150, "press": ["F10@2", "KeyE@40", "KeyW@100-150"]}


def readme_flags(folder):
    """The input of the run that a template's README suggests."""
    readme = (folder / "README.md").read_text(encoding="utf-8")
    words = shlex.split(re.search(r"^skatemod sim (.*)", readme, re.MULTILINE)[1])

    def values(flag):
        return [words[n + 1] for n, word in enumerate(words) if word == flag]

    flags = {"press": values("--press"), "click": values("--click"), "settings": values("--set")}
    return {**flags, "map": next(iter(values("--map")), None), "ticks": _MAX_TICKS}


@pytest.mark.parametrize("template", template_names())
def test_a_templates_recording_plays_back_with_no_difference(tmp_path, template):
    create_mod(mod := tmp_path / template, template)
    flags = readme_flags(mod)
    original = game_output(mod, **flags)[1]

    result = play(mod, record(mod, **flags))

    assert result.comparison["first_difference"] is None
    assert (result.comparison["ticks"], result.errors) == (_MAX_TICKS, [])
    assert result.comparison["same_calls"]
    state = original.host.describe(template)
    for part in ("bodies", "vehicles", "text"):
        assert result.mods[template][part] == state[part]


@pytest.fixture(scope="module")
def car(tmp_path_factory):
    create_mod(mod := tmp_path_factory.mktemp("recorded") / "car", "car")
    return mod, record(mod, **DRIVE)


@pytest.mark.parametrize("build", ["api2", "api2-main", "api2-late"])
def test_the_recorder_passes_the_strict_check(car, build):
    report = check_mod(recording_copy(car[0]), game=build)

    assert [d.code for d in report.diagnostics if d.severity != "note"] == []


def test_the_recorder_adds_under_a_tenth_of_the_budget_to_the_car(car):
    bare, recording = (
        game_output(mod, **DRIVE)[1].host.describe("car")["peak"]["instructions"]
        for mod in (car[0], recording_copy(car[0]))
    )

    assert 0 < recording - bare < 80_000


def test_another_engine_force_shows_when_the_throttle_is_first_pressed(car, tmp_path):
    create_mod(changed := tmp_path / "car", "car")
    source = changed / "src" / "main.lua"
    source.write_bytes(source.read_bytes().replace(b"power / 100", b"power / 90"))

    difference = play(changed, car[1]).comparison["first_difference"]

    assert difference["tick"] == 100
    assert "physics_" in difference["what"]
