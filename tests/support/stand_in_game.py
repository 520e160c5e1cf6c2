"""A stand-in for the game: it runs mods in our own simulator, and prints as the game does."""

import argparse
import json
import os
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from skatemod.sim.core.entries import ModError
from skatemod.sim.run.opening import open_session
from skatemod.sim.run.request import RunRequest

_PREFIX = "\x1b[2m2026-01-02T03:04:05.678901Z\x1b[0m \x1b[32m INFO\x1b[0m mods.fixed:mods.apply: "


def game_output(*mods, prepare=lambda session: None, **flags):
    """The stderr of a run with `sim`'s flags, and its session."""
    options = flags.pop("options", {})
    job = RunRequest(**flags).job(mods)
    session = open_session(job.mods, job.game, replace(job.options, **options))
    lines = ["REPORT_META startup=map_fingerprint:0123456789abcdef difficulty:normal"]

    def show(entry):
        if isinstance(entry, ModError):
            where = f"{entry.mod}/main.lua:{entry.line}: " if entry.line else ""
            what = " load: " if entry.callback == "load" else f": {entry.callback}: "
            lines.append(f"Lua [{entry.mod}]{what}runtime error: {where}{entry.message}")
        elif entry.section == "log":
            lines.append(f"{_PREFIX}Lua [{entry.mod}]: {entry.text}")

    def warn_of_budget(run, instructions, commands):
        if (units := instructions // 1000) > 720:
            used = f"used {units}/800 units (~{units * 1000} instructions)"
            lines.append(f"Lua budget warning [{run._bridge.callback}]: {used}")

    session.journal.listeners.append(show)
    for run in session.host.mods.values():
        run.meters.append(partial(warn_of_budget, run))
    prepare(session)
    session.start()
    job.director(session)
    return "\n".join(lines) + "\n", session


def program():
    """The content of an executable that runs `main`."""
    folder = str(Path(__file__).parents[1])
    code = f"import sys; sys.path.insert(0, {folder!r})\nfrom support.stand_in_game import main"
    return f"#!{sys.executable}\n{code}\nmain()  # skate-sdk-2\n".encode()


def main():
    """Take the game's options and variables. `STAND_IN_FLAGS` has more of `sim`'s, as JSON."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--test-world", action="store_const", const="test-world", dest="map")
    for name in ("--map", "--assets", "--verify"):
        parser.add_argument(name)
    given = parser.parse_args()
    assert os.environ["SKATE_REPORT_CHILD"] == "1" and "RUST_LOG" not in os.environ
    saved = Path(os.environ["SKATE3_MOD_SETTINGS"]).glob("*.json")
    values = {f.stem: json.loads(f.read_bytes())["values"] for f in saved}
    flags = {
        "map": given.map or "test-world",
        "ticks": round(60 * float(os.environ["SKATE_VERIFY_AT"])) if given.verify else 30,
        "settings": [f"{mod}/{key}={v}" for mod in values for key, v in values[mod].items()],
    }
    flags |= json.loads(os.environ.get("STAND_IN_FLAGS", "{}"))
    mods = sorted(Path(os.environ["SKATE3_MODS"]).iterdir())
    sys.stderr.write(game_output(*mods, **flags)[0])
