"""Profiles and traces, for the terminal."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

from ..terminal import plain

_FUNCTIONS_SHOWN = 15
_LINES_SHOWN = 8


def print_profile(out: Console, profile: Mapping[str, Any]) -> None:
    """Print the costliest functions, and the costliest lines of the worst callback."""
    functions, worst = profile["functions"], profile["worst"]
    spent = sum(function["self"] for function in functions)
    out.print(Text(f"Profile: about {spent:,} instructions", style="bold"))
    if not spent:
        return
    several_mods = len({function["mod"] for function in functions}) > 1
    out.print(Text(f"  {'self':>6} {'total':>6} {'calls':>10}  function", style="dim"))
    for each in functions[:_FUNCTIONS_SHOWN]:
        place = f"{each['mod'] + ': ' if several_mods else ''}{each['file']}:{each['line']}"
        figures = f"{each['self'] / spent:6.1%} {each['total'] / spent:6.1%} {each['calls']:10,}"
        out.print(plain(f"  {figures}  {each['name']} ({place})"))
    if (hidden := len(functions) - _FUNCTIONS_SHOWN) > 0:
        out.print(f"  ... {hidden:,} more; --format json lists them")
    if profile["calls_estimated"]:
        out.print("  There were so many calls that their counts are partly estimated.")
    title = f"Worst callback: {worst['callback']} of {worst['mod']} at tick {worst['tick']}"
    out.print(Text(plain(f"{title}, about {worst['instructions']:,} instructions"), style="bold"))
    for line in worst["lines"][:_LINES_SHOWN]:
        share = line["instructions"] / worst["instructions"]
        out.print(plain(f"  {share:6.1%}  {line['file']}:{line['line']}"))


def trace_rows(entries: Sequence[Mapping[str, Any]]) -> list[str]:
    """One row for each change of a traced expression."""
    return [
        f"{entry['tick']:>5}  {entry.get('error') or _value_text(entry['value'])}"
        for entry in entries
    ] or ["the mod ran no tick"]


def _value_text(value: Any) -> str:
    """Much as Lua would write it."""
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, list):
        return "{" + ", ".join(map(_value_text, value)) + "}"
    if isinstance(value, dict):
        labels = (key if str(key).isidentifier() else f"[{_value_text(key)}]" for key in value)
        fields = map("{} = {}".format, labels, map(_value_text, value.values()))
        return "{" + ", ".join(fields) + "}"
    return "nil" if value is None else json.dumps(value, ensure_ascii=False)
