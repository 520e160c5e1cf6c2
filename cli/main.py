"""The `skatemod` program: picks the command and turns failures into exit codes."""

import importlib
import os
import sys
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

import typer

from ..base.errors import SkatemodError
from ..reports.terminal import plain, print_json
from .options import ExitCode
from .streams import guarded_streams, prepare_streams
from .windows_shell import typed_arguments

_COMMANDS_BY_JOB = {
    "Start a mod": ("new", "port"),
    "Check and test": ("check", "explain", "test", "explore"),
    "Run and look inside": ("play", "sim", "debug", "dap"),
    "Import models": ("import-kart", "tune", "import-rider", "import-prop"),
    "Ship": ("build", "pack", "install"),
    "Use your own game": ("link", "doctor", "record", "fidelity"),
}
COMMANDS = {name: job for job, names in _COMMANDS_BY_JOB.items() for name in names}
"""The job of each command. Each has a module and a function of its name, with `_` for `-`."""


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"skatemod {version('skatemod')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", help="Print the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Know that a skate-3-rust-engine mod works before starting the game.

    Exit codes: 0 fine; 1 the mod, a trial or a test fails; 2 skatemod could not do what was asked.
    """


def _application(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    # Importing only the command that was asked for keeps start-up short.
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        identifier = name.replace("-", "_")
        app.command(name, rich_help_panel=COMMANDS[name])(
            getattr(importlib.import_module(f".{identifier}", __package__), identifier)
        )
    return app


def _report_failure(arguments: Sequence[str], failure: SkatemodError) -> int:
    if "--format=json" in arguments or ("--format", "json") in pairwise(arguments):
        print_json(False, {"error": str(failure)})
        return ExitCode.CANNOT_RUN
    for label, text in (("error: ", failure.message), (" help: ", failure.help)):
        if text:
            print(label + "\n       ".join(map(plain, text.split("\n"))), file=sys.stderr)
    return ExitCode.CANNOT_RUN


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    with guarded_streams() as out:
        code = _run_command(list(arguments) or ["--help"])
        out.flush()
        if out.lost_output and out.failure:
            return _report_failure(
                [], SkatemodError(f"cannot write the output: {out.failure.strerror}")
            )
        return code


def _run_command(arguments: list[str]) -> int:
    try:
        outcome = _application(arguments)(arguments, prog_name="skatemod", standalone_mode=False)
    except SkatemodError as failure:
        return _report_failure(arguments, failure)
    except typer.TyperException as misuse:
        command = f" {arguments[0]}" if arguments[0] in COMMANDS else ""
        failure = SkatemodError(misuse.format_message(), f"see `skatemod{command} --help`")
        return _report_failure(arguments, failure)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _report_failure(arguments, SkatemodError(f"{place}{error.strerror or error}"))
    except RuntimeError as error:
        if not str(error).startswith("Symlink loop"):  # how Python before 3.13 says ELOOP
            raise
        return _report_failure(arguments, SkatemodError(str(error), "remove the link"))
    except (KeyboardInterrupt, typer.Abort):
        return ExitCode.INTERRUPTED
    return outcome if isinstance(outcome, int) else ExitCode.OK


def main() -> None:
    # numpy's thread pool doubles its start-up time, and our matrices are too small to use it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    sys.exit(run(typed_arguments()))
