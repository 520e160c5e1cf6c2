"""What `tune` found, for the terminal and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rich.console import Console
from rich.text import Text

from ...importers.tuning.result import Tuning, value_text
from ..terminal import count, plain
from .trials import print_trials

_FITTED_TITLE = "Changes that fit the collider and the centre of mass to the model"


def tuning_json(tuning: Tuning, write: bool) -> dict[str, Any]:
    return {
        "vehicle": tuning.vehicle,
        "ok": tuning.ok,
        "written": write and tuning.worth_writing,
        "changes": [asdict(change) for change in tuning.changes],
        "before": [result.to_json() for result in tuning.before],
        "after": [result.to_json() for result in tuning.after],
        "unmet": list(tuning.unmet),
        "obstacle": asdict(tuning.obstacle) if tuning.obstacle else None,
        "candidates": tuning.candidates,
        "warnings": [asdict(override) for override in tuning.overrides],
    }


def print_tunings(console: Console, tunings: Sequence[Tuning], write: bool) -> None:
    for tuning in tunings:
        print_trials(console, tuning.before, "Before" if tuning.changes else "Trials")
        if tuning.changes:
            title = f"Changes, from {count(tuning.candidates, 'candidate')}"
            console.print(Text(f"\n{title if tuning.candidates else _FITTED_TITLE}", style="bold"))
            width = max(len(change.field) for change in tuning.changes)
            for change in tuning.changes:
                values = f"{value_text(change.before)} -> {value_text(change.after)}"
                console.print(f"  {change.field:<{width}}  {values}")
            console.print()
            print_trials(console, tuning.after, "After")
        console.print()
        for override in tuning.overrides:
            place = f"{override.file}:{override.line}: " if override.line else ""
            console.print(Text.assemble(("warning: ", "yellow"), plain(place + override.message)))
        console.print(Text(plain(_outcome(tuning, write)), style="green" if tuning.ok else "red"))


def _outcome(tuning: Tuning, write: bool) -> str:
    if obstacle := tuning.obstacle:
        return f"No values can help {tuning.vehicle}: {obstacle.message}. Follow the help above."
    if tuning.unmet:
        return (
            f"Found no values that make {tuning.vehicle} {' and '.join(tuning.unmet)}, so it is "
            "unchanged. Follow the help above, or try another --seed or a lower --incline."
        )
    if not tuning.changes:
        outcome = f"{tuning.vehicle} needs no tuning."
    elif write:
        outcome = f"Wrote {tuning.vehicle}."
    else:
        outcome = f"Nothing was written. Add --write to save this in {tuning.vehicle}."
    return outcome if tuning.ok else f"{outcome} A trial still fails: follow its help."
