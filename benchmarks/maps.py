"""`sim` on a generated city in the retail form of `.skate`, with a body on its ground."""

import os
import shutil
import sys
from pathlib import Path

from tests.support.skate_maps import retail_city

from . import inputs
from .measure import Comparison, Unavailable, Work, skatemod, whole_processes
from .scale import peak_megabytes

_CITY_BLOCKS, _TOWN_BLOCKS = 198, 63  # 5,018,112 and 508,032 triangles
_DROP = """return { on_load = function()
  local ball = { type = "sphere", radius = 0.5 }
  sdk.physics.spawn("ball", { shape = ball, body_type = "dynamic", position = { 5, 3, 5 } })
end }"""


def _command(scratch: Path, blocks: int) -> list[object]:
    """`sim`'s arguments for a map of that size, or with 0 for `flat`."""
    os.environ["SKATEMOD_HOME"] = str(scratch / "home")
    path = scratch / f"{blocks}.skate"
    if blocks:
        path.write_bytes(retail_city(blocks, lambda x, z: (x * x + 3 * z * z) // 10_000 % 23))
    mod = inputs.script_mod(scratch / f"drop{blocks}", _DROP)
    return ["sim", mod, "--ticks", 60, "--map", path if blocks else "flat"]


def _without_cache(scratch: Path, work: Work) -> Work:
    return lambda: (shutil.rmtree(scratch / "home", ignore_errors=True), work())


def first_load(scratch: Path) -> Comparison:
    runs = (skatemod(*_command(scratch, blocks)) for blocks in (_CITY_BLOCKS, _TOWN_BLOCKS))
    return whole_processes(*(_without_cache(scratch, run) for run in runs), rounds=1)


def cached_load(scratch: Path) -> Comparison:
    runs = (skatemod(*_command(scratch, blocks)) for blocks in (_CITY_BLOCKS, 0))
    return whole_processes(*runs, rounds=3)


def memory(scratch: Path) -> Comparison:
    if sys.platform != "linux":
        raise Unavailable("peak memory is measured on Linux only")
    city, town = (peak_megabytes(*_command(scratch, n)) for n in (_CITY_BLOCKS, _TOWN_BLOCKS))
    return Comparison(city, town, "MB")
