from random import Random

from skatemod.project.mod import open_mod
from skatemod.testing import open_game
from skatemod.testing.explorer.lines import LINES, TO_THE_TEST_WORLD
from skatemod.testing.explorer.sweeps import Sweeps
from support.mods import write_mod

LOGS_WHAT_IS_SKATED = """
local last = ""
return { on_fixed_update = function()
  local player = sdk.player.read()
  local now = player.bailing and "bail" or player.trick
  if now ~= last then sdk.log(now) end
  last = now
end }
"""


def test_explore_sweeps_lines_of_real_grinds_and_tricks(tmp_path):
    mod = write_mod(tmp_path / "demo", LOGS_WHAT_IS_SKATED)
    sweeps = Sweeps(open_mod(mod), Random(0))
    planned = [trial for sweep in iter(lambda: sweeps.next([]), None) for trial in sweep.trials]
    with open_game(mod) as game:
        for step in (*TO_THE_TEST_WORLD, *(step for line in LINES for step in line)):
            getattr(game, step.method)(*step.args)
        skated = game.log()

    assert set(LINES) <= set(planned)
    assert skated == [
        *("Ollie", "FS 50-50", "Ollie", "FS Boardslide", "Kickflip"),
        *("Heelflip", "Manual", "Ollie", "Ollie 180", "Ollie", "bail", "Ollie"),
        *("Melon", "FS Powerslide"),
    ]
