"""The start of the `skatemod` program. It imports none of ours until Ctrl-C can be caught."""

import gc

_ALLOCATIONS_PER_COLLECTION = 20_000


def main() -> None:
    # Starting up makes many lasting objects, which Python's default would scan over and over.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    try:
        from .main import main as run_program

        run_program()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        gc.freeze()  # spares the collections at exit, which free nothing that the system would not


if __name__ == "__main__":
    main()
