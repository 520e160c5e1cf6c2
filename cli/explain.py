"""`skatemod explain`."""

from typing import Annotated

import typer


def explain(
    code: Annotated[
        str | None, typer.Argument(metavar="[CODE]", help="A code. Default: list them all.")
    ] = None,
) -> None:
    """Say what a code of `check`, `sim` or the trials means, and what to do about it."""
    from ..reports.check.reference import code_list, explanation
    from ..validators.catalog import code_named

    print(code_list() if code is None else explanation(code_named(code)))
