"""`skatemod explain`."""

from typing import Annotated

import typer


def explain(
    code: Annotated[
        str | None, typer.Argument(metavar="[CODE]", help="A rule's code. Default: list them all.")
    ] = None,
) -> None:
    """Say what a rule of `check` means, and how to satisfy it."""
    from ..reports.check.reference import explanation, rule_list
    from ..validators.catalog import rule_named

    print(rule_list() if code is None else explanation(rule_named(code)))
