"""A command on ten times the input, beside the same command on the input once."""

import sys
from pathlib import Path

from . import inputs
from .commands import importing
from .measure import Comparison, Unavailable, output_of, skatemod, whole_processes

_TICKS_PER_HOUR = 216_000
# A parent of its own makes the largest descendant either the command or its worker.
_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def ticks(scratch: Path) -> Comparison:
    mod = inputs.script_mod(scratch / "churn", inputs.CHURN)
    return whole_processes(*(skatemod("sim", mod, "--ticks", n) for n in (60_000, 6000)), rounds=1)


def triangles(scratch: Path) -> Comparison:
    models = (inputs.car_model(scratch / f"{n}.glb", n) for n in (1_000_000, 100_000))
    return whole_processes(*map(importing, models), rounds=1)


def lua_lines(scratch: Path) -> Comparison:
    mods = (inputs.long_script(scratch / f"m{n}", n) for n in (250_000, 25_000))
    return whole_processes(*(skatemod("check", mod) for mod in mods))


def mods(scratch: Path) -> Comparison:
    folders = [inputs.template(scratch / f"m{n}", "basic") for n in range(50)]
    return whole_processes(*(skatemod("sim", *folders[:n]) for n in (50, 5)), rounds=2)


def memory(scratch: Path) -> Comparison:
    if sys.platform != "linux":
        raise Unavailable("peak memory is measured on Linux only")
    mod = inputs.script_mod(scratch / "churn", inputs.CHURN)
    lengths = (_TICKS_PER_HOUR, _TICKS_PER_HOUR // 10)
    hour, minutes = (peak_megabytes("sim", mod, "--ticks", ticks) for ticks in lengths)
    return Comparison(hour, minutes, "MB")


def peak_megabytes(*arguments: object) -> float:
    command = [sys.executable, "-c", _PEAK, sys.executable, "-m", "skatemod.cli", *arguments]
    return int(output_of(*command)) * 1024 / 1e6
