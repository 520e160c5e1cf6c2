"""`python circling.py MOD PLAYERS TICKS` runs TICKS ticks for each line that it reads.

It answers with the processor seconds that they took. Both the release and this version run it.
"""

import sys
import time
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from skatemod.project.mod import open_mod


def circling(mod: Path, players: int = 1) -> Any:
    """A session in which the template's vehicle, if it has one, circles at full throttle."""
    is_release = find_spec("skatemod.sim.session") is not None
    sessions = import_module("skatemod.sim.session" if is_release else "skatemod.sim.run.session")
    if not is_release:  # our ticks always run in a worker, and the release's changes nothing
        import_module("skatemod.base.worker.server").collect_seldom()
    session = sessions.Session([open_mod(mod)], sessions.GameOptions(peers=players))
    session.start()
    if (mod / "vehicle.json").exists():
        for key in ("F10", "KeyE"):
            session.run(5)
            session.host.input.hold(key)
            session.run(90)
            session.host.input.release(key)
        for key in ("KeyW", "KeyA"):
            session.host.input.hold(key)
        session.run(120)
        (vehicle,) = session.host.describe(mod.name)["vehicles"].values()
        assert vehicle["speed"] > 3, "the vehicle does not drive"
    return session


def main(mod: str, players: str, ticks: str) -> None:
    session = circling(Path(mod), int(players))
    for _ in sys.stdin:
        start = time.process_time()
        session.run(int(ticks))
        print(time.process_time() - start, flush=True)
        assert not session.journal.errors


if __name__ == "__main__":
    main(*sys.argv[1:])
