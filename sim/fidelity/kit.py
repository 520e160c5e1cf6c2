"""The fidelity kit: fixed probe mods are recorded in the game, played here, and compared."""

import json
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from ...base.errors import SkatemodError
from ...base.text import decode_text
from ...game.builds import INSTRUCTIONS_PER_UNIT
from ...game.installation import InstalledGame
from ...project.bundle.bundler import ROOT_SOURCE, with_built_entry
from ...project.mod import open_mod
from ...project.writing import write_files
from ..core.options import GameOptions
from ..playback.comparison import TOLERANCE_M
from ..playback.launch import read_kept_log, run_game
from ..playback.recorder import recorder_files
from ..run.opening import open_session
from ..run.request import RunRequest
from ..run.simulate import run_in_worker

_PROBE, _BUDGET_PROBE = "skatemod-probe", "skatemod-probe-budget"
_SECONDS = 12
_BODIES = {
    "a falling box": "fall-box",
    "a falling ball": "fall-ball",
    "a sliding box": "slide-box",
    "a rolling ball": "slide-ball",
    "a hinge": "hinge-arm",
    "a sprung slider": "spring-weight",
    "the car": "car",
}
_BUDGETS = {"the budget of plain Lua": "on_fixed_update", "the budget of sdk calls": "on_update"}
_BUDGET_TOLERANCE_UNITS = 2
"""The game's count runs on from the callback before, so it varies by a unit."""
_CAR = {
    "version": 1,
    "model": "",
    "half_extents": [0.5, 0.15, 0.8],
    "mass": 200,
    "wheels": [
        {"position": [x, 0, z], "radius": 0.3, "steering": z > 0, "driven": z < 0}
        for z in (0.65, -0.65)
        for x in (0.55, -0.55)
    ],
}


@dataclass(frozen=True)
class FidelityRow:
    """One thing that was compared. `figures` has the numbers that `result` puts into words."""

    name: str
    same: bool
    result: str
    figures: dict[str, Any]


def record_probes(game: InstalledGame, log: Path) -> None:
    """Run the probes in the game, unattended, and keep its log."""
    if game.api != 2:
        raise SkatemodError("the probes need a game of API 2", "link one of today's builds")
    with tempfile.TemporaryDirectory(prefix="skatemod-") as folder:
        probe = recorder_files(open_mod(_write_probe(Path(folder), _PROBE)))
    mods = {_PROBE: probe, _BUDGET_PROBE: _probe_files(_BUDGET_PROBE)}
    read_kept_log(log, _PROBE, run_game(game, mods, log, ["--test-world"], _SECONDS))


def compare_probes(log: Path, build: str | None, engine: str) -> tuple[int, list[FidelityRow]]:
    """The number of ticks that the log holds, and a row for each thing that the probes try."""
    request = RunRequest(recording=log, game=build, engine=engine)
    with tempfile.TemporaryDirectory(prefix="skatemod-") as name:
        probe, budget = (_write_probe(Path(name), mod) for mod in (_PROBE, _BUDGET_PROBE))
        result, _ = run_in_worker(request.job([probe]))
        units = _own_budget_units(budget, build)
    comparison = result.comparison
    assert comparison is not None
    rows = [_body_row(name, comparison["bodies"].get(key)) for name, key in _BODIES.items()]
    rows += [_ray_row(comparison["rays"]), _command_row(comparison)]
    return comparison["ticks"], [*rows, *_budget_rows(decode_text(log.read_bytes()).text, units)]


def _probe_files(mod: str) -> dict[str, bytes]:
    source = files(__package__ or "") / ("probe.lua" if mod == _PROBE else "budget.lua")
    about = {"name": mod, "version": "1.0.0", "author": "", "description": ""}
    manifest = {"id": mod, "api": 2, "entry": "main.lua", **about}
    built = with_built_entry(
        {ROOT_SOURCE: source.read_bytes(), "car.json": json.dumps(_CAR).encode()}
    )
    return {"mod.json": json.dumps(manifest).encode(), "main.lua": built["main.lua"]}


def _write_probe(folder: Path, mod: str) -> Path:
    write_files(folder / mod, _probe_files(mod))
    return folder / mod


def _body_row(name: str, body: dict[str, Any] | None) -> FidelityRow:
    if body is None or body["drift"] is None:
        return FidelityRow(name, False, "not compared: it did not last a second in both", {})
    tick, drift = body["first_tick"], body["drift"]
    stays = "within the tolerance" if tick is None else f"outside the tolerance from tick {tick}"
    drifts = f"drifts {1000 * drift['mean']:.2f} mm a second, at most {1000 * drift['max']:.2f}"
    return FidelityRow(name, tick is None, f"{stays}; {drifts}", body)


def _ray_row(rays: dict[str, Any]) -> FidelityRow:
    error, wrong = rays["largest_error"], rays["hit_or_miss_differs"]
    text = f"{rays['count']:,} rays, at most {1000 * error:.2f} mm apart; {wrong:,} hit in only one"
    return FidelityRow("rays", rays["count"] > 0 and error <= TOLERANCE_M and not wrong, text, rays)


def _command_row(comparison: dict[str, Any]) -> FidelityRow:
    error, same = comparison["game_error"], comparison["same_calls"]
    text = "the same calls from the same snapshots" if same else "the probe's calls differ"
    text = f"the game stopped the probe: {error['message']}" if error else text
    return FidelityRow("Lua", same and not error, text, {"same_calls": same, "game_error": error})


def _own_budget_units(probe: Path, build: str | None) -> dict[str, int]:
    """What each callback of the budget probe uses here. It is ours, so it needs no worker."""
    session = open_session([probe], build, GameOptions())
    session.start()
    spent: list[int] = []
    session.host.mods[_BUDGET_PROBE].meters.append(lambda used, commands: spent.append(used))
    session.step()
    return {
        name: used // INSTRUCTIONS_PER_UNIT
        for name, used in zip(_BUDGETS.values(), spent, strict=True)
    }


def _budget_rows(log: str, ours: dict[str, int]) -> Iterator[FidelityRow]:
    for name, callback in _BUDGETS.items():
        if found := re.search(rf"Lua budget warning \[{callback}\]: used (\d+)/", log):
            theirs, said = int(found[1]), found[1]
        else:
            over = re.search(rf"Lua \[{_BUDGET_PROBE}\]: {callback}: .*budget exhausted", log)
            theirs, said = None, "over 800" if over else "no report, so at most 720,"
        same = theirs is not None and abs(theirs - ours[callback]) <= _BUDGET_TOLERANCE_UNITS
        text = f"{ours[callback]} units here, {said} in the game"
        yield FidelityRow(name, same, text, {"game": theirs, "sim": ours[callback]})
