"""Timing two things side by side."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Work = Callable[[], object]


class Unavailable(Exception):
    """The thing to compare with is not installed."""


class Comparison(NamedTuple):
    """The medians of two sides."""

    ours: float
    other: float
    unit: str
    spread: tuple[float, float] | None = None
    """The lower and upper quartile of the ratios of single rounds, if there were several."""


def in_turns(
    ours: Callable[[], float],
    other: Callable[[], float],
    unit: str,
    rounds: int,
    warms_up: bool = True,
) -> Comparison:
    """Compare what two functions measure. They take turns, so that both meet the same machine."""
    if warms_up:
        ours()
        other()
    pairs = [(ours(), other()) for _ in range(rounds)]
    first, second = map(statistics.median, zip(*pairs, strict=True))
    if rounds == 1:
        return Comparison(first, second, unit)
    lower, _, upper = statistics.quantiles((a / b for a, b in pairs), method="inclusive")
    return Comparison(first, second, unit, (lower, upper))


def timed(work: Work, clock: Callable[[], float], scale: float = 1) -> Callable[[], float]:
    def measure() -> float:
        start = clock()
        work()
        return (clock() - start) * scale

    return measure


def per_tick(ours: Work, other: Work, ticks: int, rounds: int = 101) -> Comparison:
    """Processor time in this process, where each call runs `ticks` ticks."""
    first, second = (timed(work, time.process_time, 1e6 / ticks) for work in (ours, other))
    return in_turns(first, second, "µs", rounds)


def whole_processes(ours: Work, other: Work, rounds: int = 5, warms_up: bool = True) -> Comparison:
    first, second = (timed(work, time.perf_counter) for work in (ours, other))
    return in_turns(first, second, "s", rounds, warms_up)


def output_of(*command: object) -> str:
    # Users' Python caches its bytecode.
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    done = subprocess.run(
        [str(part) for part in command], capture_output=True, encoding="utf-8", env=environment
    )
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def process(*command: object) -> Work:
    return lambda: output_of(*command)


def skatemod(*arguments: object) -> Work:
    return process(Path(sys.executable).with_name("skatemod"), *arguments)


def program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise Unavailable(f"{name} is not on PATH")
