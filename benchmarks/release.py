"""This version beside release 719f63f, which has a virtual environment of its own.

Each side makes its own templates, as its users do.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.support.shared import SHARED

from .measure import Comparison, Unavailable, in_turns, output_of, process, whole_processes

_CIRCLING = Path(__file__).with_name("circling.py")
_RACE = SHARED / "cases" / "race"
_SECONDS_TO_MICROSECONDS = 1e6


def _programs() -> list[Path]:
    """Our `skatemod` and the release's."""
    environment = os.environ.get("SKATEMOD_RELEASE")
    if not environment:
        raise Unavailable("SKATEMOD_RELEASE does not name the release's virtual environment")
    ours = Path(sys.executable).with_name("skatemod")
    return [ours, Path(environment).absolute() / ours.parent.name / ours.name]


def _templates(scratch: Path, name: str) -> list[tuple[Path, Path]]:
    """Each side's program, with a mod that it made."""
    sides = [(program, scratch / str(n) / name) for n, program in enumerate(_programs())]
    for program, mod in sides:
        mod.parent.mkdir()
        output_of(program, "new", mod, "--template", name)
    return sides


@contextmanager
def _ticking(program: Path, mod: Path, players: int, ticks: int) -> Iterator[Callable[[], float]]:
    """A function that has a process run more ticks, and returns the microseconds of one."""
    command = [program.with_name("python"), "-P", _CIRCLING, mod, str(players), str(ticks)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as child:

        def one_round() -> float:
            assert child.stdin and child.stdout
            print(file=child.stdin, flush=True)
            return float(child.stdout.readline()) / ticks * _SECONDS_TO_MICROSECONDS

        yield one_round


def _tick(scratch: Path, template: str, players: int, ticks: int) -> Comparison:
    ours, other = (_ticking(*side, players, ticks) for side in _templates(scratch, template))
    with ours as first, other as second:
        return in_turns(first, second, "µs", rounds=31)


def car_tick(scratch: Path) -> Comparison:
    return _tick(scratch, "car", players=1, ticks=120)


def kart_tick(scratch: Path) -> Comparison:
    return _tick(scratch, "kart", players=1, ticks=600)


def peers_tick(scratch: Path) -> Comparison:
    return _tick(scratch, "basic", players=10, ticks=30)


def _command(scratch: Path, template: str, command: str, *flags: object, rounds: int) -> Comparison:
    ours, other = (process(p, command, mod, *flags) for p, mod in _templates(scratch, template))
    return whole_processes(ours, other, rounds)


def car_with_trials(scratch: Path) -> Comparison:
    return _command(scratch, "car", "sim", rounds=7)


def start_up(scratch: Path) -> Comparison:
    return _command(scratch, "basic", "sim", "--ticks", 1, rounds=11)


def check_car(scratch: Path) -> Comparison:
    return _command(scratch, "car", "check", rounds=9)


def race_tests(scratch: Path) -> Comparison:
    if not _RACE.is_dir():
        raise Unavailable(f"there is no {_RACE}")
    mod = shutil.copytree(_RACE, scratch / "race")
    ours, other = (process(program, "test", mod) for program in _programs())
    return whole_processes(ours, other, rounds=3, warms_up=False)


def explore_car(scratch: Path) -> Comparison:
    percents: list[float] = []

    def exploring(program: Path, mod: Path) -> Callable[[], None]:
        def explore() -> None:
            result = json.loads(output_of(program, "explore", mod, "--format", "json"))
            percents.append(result["coverage"]["percent"])

        return explore

    ours, other = (exploring(*side) for side in _templates(scratch, "car"))
    result = whole_processes(ours, other, rounds=3, warms_up=False)
    assert percents[0] >= percents[1], f"we reach less of the mod: {percents}"
    return result
