"""`python -m benchmarks [NAME...]` prints the rows of docs/performance.md that start so."""

import os
import sys
import tempfile
from pathlib import Path

os.environ["RAYON_NUM_THREADS"] = "1"  # as in sim, and before Rapier's first step

from . import commands, maps, play, release, scale, ticks
from .measure import Comparison, Unavailable

SPEED_UPS = {
    "release-car": (release.car_tick, 2),
    "release-kart": (release.kart_tick, 1.5),
    "release-peers": (release.peers_tick, 2.5),
    "release-trials": (release.car_with_trials, 2.5),
    "release-start": (release.start_up, 1.3),
    "release-check": (release.check_car, 1),
    "release-test": (release.race_tests, 2),
    "release-explore": (release.explore_car, 4),
}
"""Rows with the least factor by which we should be faster than the other side."""
COSTS = {
    "car-floor": (ticks.car_beside_its_floor, None),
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
"""Rows with the largest multiple of the other side that we may take."""
BENCHMARKS = SPEED_UPS | COSTS


def _row(name: str, measured: Comparison, target: float | None) -> str:
    ours, other, unit, spread = measured
    ratio = ours / other
    if name in SPEED_UPS:
        ours, other, ratio = other, ours, 1 / ratio
        spread = spread and (1 / spread[1], 1 / spread[0])
    row = f"{name:<16}{ours:8.4g} {unit:<2} / {other:7.4g} {unit:<2} = {ratio:5.2f}x"
    if spread:
        row += f" ({spread[0]:.2f} to {spread[1]:.2f})"
    if target is not None:
        is_met = ratio >= target if name in SPEED_UPS else ratio <= target
        row += f"   target {target}x {'met' if is_met else 'MISSED'}"
    return row


def main(starts: list[str]) -> int:
    for start in starts:
        if not any(name.startswith(start) for name in BENCHMARKS):
            print(f"unknown benchmark {start}; use {', '.join(BENCHMARKS)}", file=sys.stderr)
            return 2
    for name, (measure, target) in BENCHMARKS.items():
        if name.startswith(tuple(starts) or ""):
            try:
                with tempfile.TemporaryDirectory() as scratch:
                    print(_row(name, measure(Path(scratch)), target), flush=True)
            except Unavailable as reason:
                print(f"{name:<16} not measured: {reason}")
    return 0


sys.exit(main(sys.argv[1:]))
