"""What `skatemod import-rider` prints."""

from dataclasses import asdict
from typing import Any

from rich.console import Console
from rich.text import Text

from ...importers.rider.result import RiderImport
from ..check.data import json_fields
from ..check.text import print_reports
from ..terminal import count, plain
from .new import as_argument


def rider_json(result: RiderImport) -> dict[str, Any]:
    return {
        "vehicle": result.vehicle,
        "file": result.file,
        "clips": [asdict(clip) | {"seconds": clip.seconds} for clip in result.clips],
        "kept": result.kept,
        "take": result.take,
        "bones": result.bones,
        "preview_only": result.preview_only,
        "warnings": result.warnings,
        **json_fields([result.check], False),
    }


def print_rider_import(console: Console, result: RiderImport) -> None:
    title = f"Wrote {count(len(result.clips), 'clip')} to {result.folder / result.file}"
    console.print(Text(plain(title), "bold"))
    for clip in result.clips:
        details = [f"{count(clip.frames, 'frame')}, {clip.seconds:.2f} s"]
        if clip.name != clip.slot:
            details.append(f"as `{clip.name}`")
        if result.take is not None:
            details.append(f"from `{result.take}` with {count(len(result.bones), 'bone')}")
        if clip.replaced:
            details.append("in place of the old clip")
        console.print(plain(f"  {clip.slot:<13}{', '.join(details)}"))
    for slot in result.kept:
        console.print(f"  {slot:<13}kept as it was; --force replaces it")
    for warning in result.warnings:
        console.print(Text.assemble(("warning: ", "yellow"), plain(warning)))
    console.print()
    print_reports([result.check])
    if result.check.ok():
        console.print("To watch it, enter the vehicle in a run. With the kart template's keys:")
        drive = "--press F10@5 --press KeyE@90 --press KeyW@300-600 --press KeyA@400-460"
        console.print(
            plain(f"  skatemod sim {as_argument(result.folder)} {drive} --report run.html")
        )
