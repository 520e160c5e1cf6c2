"""Timing two things side by side."""

import os
import shutil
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
    ours: float
    other: float
    unit: str


def _best(ours: Work, other: Work, rounds: int, clock: Callable[[], float]) -> list[float]:
    """Alternating runs, so that both meet the same machine. The first round only warms up."""
    times: list[list[float]] = [[], []]
    for _ in range(rounds + 1):
        for work, taken in zip((ours, other), times, strict=True):
            start = clock()
            work()
            taken.append(clock() - start)
    return [min(taken[1:]) for taken in times]


def per_tick(ours: Work, other: Work, ticks: int, rounds: int = 300) -> Comparison:
    """Each call runs `ticks` ticks in this process. Many rounds outlast a busy spell."""
    first, second = _best(ours, other, rounds, time.process_time)
    return Comparison(first / ticks * 1e6, second / ticks * 1e6, "µs")


def whole_processes(ours: Work, other: Work, rounds: int = 5) -> Comparison:
    first, second = _best(ours, other, rounds, time.perf_counter)
    return Comparison(first, second, "s")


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
