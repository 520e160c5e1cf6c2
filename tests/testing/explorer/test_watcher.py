"""`explore` leaves the line numbers out of library functions that have run in full."""

from skatemod.project.bundle.bundler import with_built_entry
from skatemod.project.bundle.library import is_library
from skatemod.project.mod import open_mod
from skatemod.sim.core.options import GameOptions
from skatemod.testing.explorer.play import sweep
from skatemod.testing.explorer.steps import GameCall, Memory, Playthrough
from skatemod.testing.explorer.sweeps import Sweep
from skatemod.testing.setup import Setup
from support.mods import write_mod

MAIN = b"""local vec = require("skatemod.math").vec
return { on_fixed_update = function()
  local sum = vec.add({ 1, 2, 3 }, not sdk.input.down("F2") and { 1, 1, 1 } or nil)
  if sdk.input.down("F1") then
    vec.cross(sum, sum)
  end
end }"""


def two_runs(folder, key):
    """The same sweep with nothing known, and after a run that only waits."""
    files = with_built_entry({"src/main.lua": MAIN, "skatemod.toml": b"version = 1\n[build]\n"})
    setup = Setup((write_mod(folder, files=files),), options=GameOptions(coverage=True))
    opening = Playthrough({}, (GameCall("run", (5,)),))
    known = sweep(setup, Sweep(opening, []), Memory()).learned.hits
    plan = Sweep(opening, [(GameCall("press", (key,)),)])
    return known, sweep(setup, plan, Memory()), sweep(setup, plan, Memory(hits=known.copy()))


def line_of(folder, text):
    return (folder / "main.lua").read_text(encoding="utf-8").split("\n").index(text) + 1


def test_only_known_library_lines_go_uncounted(tmp_path):
    known, watched, spared = two_runs(tmp_path, "F1")

    added = line_of(tmp_path, "  return { a[1] + b[1], a[2] + b[2], a[3] + b[3] }")
    uncounted = watched.learned.hits - spared.learned.hits
    assert uncounted[added] == 6
    assert all(is_library(open_mod(tmp_path).locate(line)[0]) for line in uncounted)
    assert spared.discoveries == {2: watched.learned.hits.keys() - known.keys()}
    assert len(spared.discoveries[2]) == 2


def test_an_error_in_such_a_function_has_its_own_line(tmp_path):
    _, watched, spared = two_runs(tmp_path, "F2")

    assert spared.error == watched.error
    assert spared.error["file"] == "<skatemod>/math.lua"
