"""The start of the `skatemod` program. It imports nothing until Ctrl-C can be caught."""


def main() -> None:
    try:
        from .main import main as run_program

        run_program()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
