"""The game from Python, and the pytest plugin."""

import os
import shutil
import subprocess
import sys

import pytest

from skatemod import testing
from skatemod.game.errors import SkatemodError
from skatemod.testing import GameFailure, open_game
from skatemod.testing.reference import generated_files
from support.lua_tests import COUNTER
from support.mods import write_mod
from support.shared import REPOSITORY

USERS_TESTS = """
import pytest, skatemod.testing

def test_counts(game):
    assert "site" in skatemod.testing.__file__
    game.press("F5")
    assert game.wait_until(lambda: game.text("count")) == "1"

@pytest.mark.skatemod(map="raised")
def test_starts_afresh(game):
    game.run(2)
    assert (game.text("count"), round(game.player()["position"][1])) == ("0", 68)

@pytest.mark.skatemod("../../hangs")
def test_hangs(game):
    game.press("F6")

def test_stops(game):
    game.press("F6")

def test_goes_on(game):
    assert game.running()
"""


def test_the_same_game_serves_python(tmp_path):
    with open_game(write_mod(tmp_path, COUNTER)) as game:
        guest = game.join()
        guest.press("F5")
        game.land("Kickflip", quality="sketchy")

        assert (game.text("count"), guest.text("count"), guest.log()) == ("0", "1", ["press 1"])
        assert game.player()["landed_sketchy"] is True
        with pytest.raises(SkatemodError, match="ticks cannot be 'x'"):
            game.run("x")
        with pytest.raises(AttributeError, match="did you mean `press`"):
            game.presss("F5")
        with pytest.raises(GameFailure, match=r"not met after 0\.1 s"):
            game.wait_until(lambda: False, 0.1)
        with pytest.raises(GameFailure, match="press 1") as stopped:
            game.press("F6")
        assert (stopped.value.error["file"], stopped.value.error["line"]) == ("main.lua", 3)

    with pytest.raises(SkatemodError, match="this game is over"):
        game.run(1)


def test_a_stop_that_never_comes_fails_at_the_end(tmp_path):
    mod = write_mod(tmp_path, COUNTER)

    with pytest.raises(GameFailure, match="expected to stop"), open_game(mod) as game:
        game.expect_stop()


def test_every_export_exists():
    assert [getattr(testing, name).__name__ for name in testing.__all__] == testing.__all__


def test_the_plugin_imports_nothing_else_of_ours():
    code = "import sys, skatemod.testing.plugin; print(*sorted(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    ours = [name for name in loaded if name.startswith("skatemod.")]
    assert ours == ["skatemod.testing", "skatemod.testing.plugin"]


def test_the_plugin_runs_from_an_installed_wheel(tmp_path):
    def run(*arguments, **options):
        command = [sys.executable, "-m", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    litter = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "*venv*")
    source = shutil.copytree(REPOSITORY, tmp_path / "source", ignore=litter)
    run("build", "--wheel", "--no-isolation", "--outdir", tmp_path, source, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    run("pip", "install", "--no-deps", "--no-index", "--no-compile", "-t", site, wheel, check=True)
    mod = write_mod(tmp_path / "my mod", COUNTER, files={"tests/test_mine.py": USERS_TESTS})
    hang = 'string.find(("a"):rep(40), ("a*"):rep(40) .. "b")'
    write_mod(tmp_path / "hangs", COUNTER.replace("error(reason)", hang))

    out = run("pytest", "-q", cwd=mod, env={**os.environ, "PYTHONPATH": str(site)}).stdout

    assert "2 failed, 3 passed" in out
    assert "Lua did not return" in out
    assert "at main.lua:3 (in on_fixed_update, tick 1)" in out


def test_the_reference_and_the_annotations_are_current():
    for path, text in generated_files().items():
        current = (REPOSITORY / path).read_text(encoding="utf-8")
        assert current == text, "run: python -m skatemod.testing.reference"
