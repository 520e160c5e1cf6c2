"""The start of the `skatemod` program. It imports none of ours until Ctrl-C can be caught."""

import gc

_ALLOCATIONS_PER_COLLECTION = 20_000


_SIMULATING = ("sim", "test", "explore")


def _start_simulator_early() -> None:
    """Have the worker process load the simulator while this one reads the command line."""
    import sys

    if sys.argv[1:] and sys.argv[1] in _SIMULATING and "--help" not in sys.argv:
        from ..base.worker.client import start_early

        start_early("skatemod.sim.run.opening")


def main() -> None:
    # Starting up makes many lasting objects, which Python's default would scan over and over.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    try:
        _start_simulator_early()
        from .main import main as run_program

        run_program()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        gc.freeze()  # spares the collections at exit, which free nothing that the system would not


if __name__ == "__main__":
    main()
