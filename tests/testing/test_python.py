"""The game from Python, and the pytest plugin."""

import subprocess
import sys

import pytest

from skatemod import testing
from skatemod.base.errors import SkatemodError
from skatemod.testing import GameFailure, open_game
from support.lua_tests import COUNTER
from support.mods import write_mod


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


def test_the_plugin_loads_no_simulator_until_it_is_used():
    code = "import sys, skatemod.testing.plugin; print(*sorted(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    ours = [name for name in loaded if name.startswith("skatemod.")]
    assert [name.removeprefix("skatemod.") for name in ours] == [
        *("base", "base.exports", "testing", "testing.plugin")
    ]
