"""`python -m benchmarks [NAME...]` prints the rows of docs/performance.md."""

import os
import sys
import tempfile
from pathlib import Path

os.environ["RAYON_NUM_THREADS"] = "1"  # as in sim, and before Rapier's first step

from . import commands, maps, play, scale, ticks
from .measure import Unavailable

BENCHMARKS = {
    "kart": (ticks.driven_kart, 4),
    "bodies": (ticks.pushed_bodies, 3),
    "check-basic": (commands.check_basic, 1.75),
    "check-lua": (commands.check_long_script, 0.5),
    "check-rider": (commands.check_rider, 3),
    "check-glb": (commands.check_model, 1),
    "import-kart": (commands.import_kart, 5),
    "test-jobs": (commands.parallel_tests, 0.65),
    "profile-loops": (commands.profiled_loops, 3),
    "profile-calls": (commands.profiled_calls, 3),
    "profile-car": (commands.profiled_car, 3),
    "play-delay": (play.key_latency, 3),
    "play-load": (play.processor_share, 0.25),
    "play-memory": (play.memory_in_an_hour, 1),
    "scale-ticks": (scale.ticks, 12),
    "scale-triangles": (scale.triangles, 12),
    "scale-lua": (scale.lua_lines, 12),
    "scale-mods": (scale.mods, 12),
    "memory": (scale.memory, 1.2),
    "map-first": (maps.first_load, 12),
    "map-cached": (maps.cached_load, 3),
    "map-memory": (maps.memory, 12),
}


def main(names: list[str]) -> int:
    if unknown := [name for name in names if name not in BENCHMARKS]:
        print(f"unknown benchmark {unknown[0]}; use {', '.join(BENCHMARKS)}", file=sys.stderr)
        return 2
    for name in names or BENCHMARKS:
        measure, target = BENCHMARKS[name]
        try:
            with tempfile.TemporaryDirectory() as scratch:
                ours, other, unit = measure(Path(scratch))
        except Unavailable as reason:
            print(f"{name:<16} not measured: {reason}")
            continue
        verdict = "met" if ours / other <= target else "MISSED"
        figures = f"{ours:8.4g} {unit:<2} / {other:7.4g} {unit:<2} = {ours / other:5.2f}x"
        print(f"{name:<16}{figures}   target {target}x {verdict}", flush=True)
    return 0


sys.exit(main(sys.argv[1:]))
