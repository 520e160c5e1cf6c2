"""What `skatemod port` prints."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from rich.console import Console
from rich.text import Text

from ...importers.port.result import Port
from ...sim.trials.result import TrialResult
from ..check.data import json_fields
from ..check.text import print_reports
from ..terminal import plain
from .trials import figures_text, verdict


def port_json(port: Port) -> dict[str, Any]:
    return {
        "folder": str(port.folder),
        "written_for": port.written_for,
        "written": port.written,
        "changes": port.changes,
        "differences": port.differences,
        "not_ported": [
            {"file": found.file, "line": found.span.line, "message": found.message}
            for found in port.not_ported
        ],
        "before": [trial.to_json() for trial in port.before],
        "after": [trial.to_json() for trial in port.after],
        **json_fields([port.check], False),
    }


def print_port(console: Console, port: Port) -> None:
    lost = [f"{found.file}:{found.span.line}: {found.message}" for found in port.not_ported]
    for title, style, lines in (
        (
            f"Ported from {port.written_for} to {port.check.game} in {port.folder}",
            "bold",
            port.changes,
        ),
        ("Works differently", "bold yellow", port.differences),
        ("Not carried over", "bold red", lost),
    ):
        if lines:
            console.print(Text(plain(title), style))
            console.print(*(Text(f"  {plain(line)}") for line in lines), sep="\n", end="\n\n")
    for vehicle, after in groupby(port.after, key=lambda trial: trial.vehicle):
        before = [trial for trial in port.before if trial.vehicle == vehicle]
        _print_trials(console, port, vehicle, before, list(after))
    print_reports([port.check])


def _cell(trial: TrialResult | None) -> Text:
    if trial is None:
        return Text("not run", "dim")
    return Text.assemble(verdict(trial), " ", figures_text(trial.name, trial.figures))


def _steepest(trials: Sequence[TrialResult]) -> str:
    degrees = trials[-1].figures.get("steepest_degrees") if trials else None
    return "" if degrees is None else f"{degrees}°"


def _print_trials(
    console: Console,
    port: Port,
    vehicle: str,
    before: Sequence[TrialResult],
    after: Sequence[TrialResult],
) -> None:
    console.print(Text(f"Trials: {plain(vehicle)}", "bold"))
    by_name = {trial.name: trial for trial in before}
    rows = [("", Text(port.written_for, "bold"), Text(port.check.game, "bold"))]
    rows += [(trial.name, _cell(by_name.get(trial.name)), _cell(trial)) for trial in after]
    if _steepest(after):
        rows.append(("steepest", Text(_steepest(before)), Text(_steepest(after))))
    width = max(len(old) for _, old, _ in rows) + 2
    for name, old, new in rows:
        console.print(Text.assemble(f"  {name:<13}", old, " " * (width - len(old)), new))
    for trial in after:
        if trial.failure:
            console.print(Text(f"{trial.name}: {trial.failure.message}"))
            console.print(Text.assemble(("  help: ", "cyan"), trial.failure.help))
    console.print()
