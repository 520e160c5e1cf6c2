"""Printing to a terminal. A mod's text must never act as markup or an escape sequence."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

JSON_SCHEMA = 1
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """`text` on one line, with control characters spelt out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match.group())[1:-1], text)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def console(stderr: bool = False) -> "Console":
    """A console that reads no markup: style with `rich.text.Text`. It honours NO_COLOR."""
    from rich.console import Console

    return Console(
        stderr=stderr,
        color_system=None if os.environ.get("NO_COLOR") else "auto",  # rich alone keeps bold
        markup=False,
        emoji=False,
        highlight=False,
        soft_wrap=True,
    )


def json_text(value: object, indent: int | None = None) -> str:
    """JSON in which what a CI runner would obey is escaped, so that no value has to change."""
    return json.dumps(value, indent=indent, allow_nan=False).replace("##", "#\\u0023")


def print_json(ok: bool, fields: Mapping[str, object]) -> None:
    """Print a command's one JSON object."""
    print(json_text({"schema": JSON_SCHEMA, "ok": ok, **fields}))


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """A function that shows the fraction done on stderr, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda fraction: None
        return
    from rich.progress import Progress

    with Progress(console=console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=1.0)
        yield lambda fraction: bar.update(task, completed=fraction)
