"""What `skatemod import-kart` prints."""

from dataclasses import asdict
from typing import Any

from rich.console import Console
from rich.text import Text

from ...game.builds import BUILDS
from ...importers.kart.choices import Sureness
from ...importers.kart.destination import PREVIEW
from ...importers.kart.result import KartImport
from ..check.data import json_fields
from ..check.text import print_reports
from ..terminal import count, plain
from .new import as_argument, source_notes
from .trials import print_trials

_STYLES = {
    Sureness.GUESS: "yellow",
    Sureness.LIKELY: "",
    Sureness.SURE: "green",
    Sureness.GIVEN: "",
}
_TEST_DRIVE = "--ticks 600 --press F10@5 --press KeyE@90 --press KeyW@200-600"


def import_json(result: KartImport) -> dict[str, Any]:
    return {
        "up": result.up,
        "forward": result.forward,
        "scale": result.scale,
        "wheels": [asdict(wheel) for wheel in result.wheels],
        "warnings": result.warnings,
        "decisions": {name: asdict(decision) for name, decision in result.decisions.items()},
        "kind": result.kind,
        "size": result.size,
        "triangles": result.triangles,
        "sources": result.sources,
        "written": result.written,
        "kept": result.kept,
        **json_fields([result.check], False),
        "trials": [trial.to_json() for trial in result.trials],
    }


def print_import(console: Console, result: KartImport, *, api_given: bool = True) -> None:
    sources = result.sources[0] + (" and its parts" if len(result.sources) > 1 else "")
    verb = "Created" if result.created else "Updated"
    console.print(Text(plain(f"{verb} {result.folder} from {sources}"), "bold"))
    values = {
        "up": result.up,
        "forward": result.forward,
        "scale": f"{result.scale:.4g}",
        "wheels": str(len(result.wheels)),
    }
    for name, value in values.items():
        decision = result.decisions[name]
        sureness = (f"{decision.sureness:<9}", _STYLES[decision.sureness])
        console.print(Text.assemble(f"  {name:<9}{value:<10}", sureness, decision.reason))
    for wheel in result.wheels:
        row = f"    {wheel.node:<11}radius {wheel.radius:.3f} m, from {wheel.source_node}"
        console.print(plain(row))
    width, height, length = result.size
    size = f"{length:.2f} m long, {width:.2f} wide, {height:.2f} high"
    console.print(f"  size     {size}; {count(result.triangles, 'triangle')}")
    if result.kind != "car":
        console.print(f"  kind     a {result.kind}, with the mass, speed and sound of one")
    if result.credit:
        console.print(plain(f"  credit   {result.credit}"))
    if not result.created:
        kept = f", and your {', '.join(result.kept)}" if result.kept else ""
        console.print(f"  kept     your Lua{kept}")
    for warning in result.warnings:
        console.print(Text.assemble(("warning: ", "yellow"), plain(warning)))
    for note in source_notes(result.folder) if result.created else ():
        console.print(plain(note))
    console.print()
    print_reports([result.check])
    print_trials(console, result.trials)
    console.print()
    console.print(plain(f"Look at {result.folder / PREVIEW}. Next:"))
    console.print(plain(f"  {_next_command(result)}"))
    if not api_given and BUILDS[result.check.game].api == 1:
        console.print("This is an API 1 mod, which the game that players download today refuses.")
        console.print("For today's game, import the model into a new folder with --api 2.")


def _next_command(result: KartImport) -> str:
    folder = as_argument(result.folder)
    if not result.check.ok():
        return f"skatemod check {folder}"
    if len(result.wheels) > 2 and any(trial.warnings or not trial.ok for trial in result.trials):
        return f"skatemod tune {folder}"
    return f"skatemod sim {folder} {_TEST_DRIVE}"
