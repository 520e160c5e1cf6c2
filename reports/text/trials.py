"""The results of the vehicle trials, for the terminal."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from rich.console import Console
from rich.text import Text

from ...sim.trials.result import Finding, TrialResult
from ..terminal import plain

_NAME_WIDTH = 13


def figures_text(name: str, figures: Mapping[str, float]) -> str:
    if name == "settle":
        wheels = f" on {figures['wheels_down']} wheels" if "wheels_down" in figures else ""
        return f"rests {figures['height']:.2f} m high{wheels}"
    if name == "accelerate":
        return f"{figures['speed']:.1f} m/s and {figures['distance']:.1f} m in 3 s"
    if "top_seconds" in figures:
        return f"reaches the top in {figures['top_seconds']:.1f} s"
    if name.startswith("incline"):
        return f"gets no further than y {figures['max_y']:.1f}, z {figures['max_z']:.1f}"
    tilt = f"tilt {figures['max_tilt_degrees']:.0f}°"
    if name == "brake":
        return f"{abs(figures['speed']):.1f} m/s after {figures['distance']:.1f} m, {tilt}"
    left = figures["left"]
    return f"{abs(left):.1f} m to the {'left' if left > 0 else 'right'}, {tilt}"


def verdict(result: TrialResult) -> tuple[str, str]:
    """The word for a result, and its style."""
    if not result.ok:
        return "FAIL", "bold red"
    return ("warn", "yellow") if result.warnings else ("pass", "green")


def print_trials(console: Console, results: Sequence[TrialResult], title: str = "Trials") -> None:
    for vehicle, group in groupby(results, key=lambda result: result.vehicle):
        console.print(Text(f"{title}: {plain(vehicle)}", style="bold"))
        explained: dict[Finding, str] = {}
        steepest = None
        for result in group:
            figures = figures_text(result.name, result.figures)
            row = f"  {result.name:<{_NAME_WIDTH}}{figures}"
            console.print(Text.assemble("  ", verdict(result), row))
            for finding in result.findings:
                if (first := explained.setdefault(finding, result.name)) != result.name:
                    console.print(Text(f"        as in {first}", style="dim"))
                    continue
                console.print(Text(f"        {finding.message}"))
                console.print(Text.assemble("        ", ("help: ", "cyan"), finding.help))
            steepest = result.figures.get("steepest_degrees", steepest)
        if steepest is not None:
            console.print(f"  steepest incline climbed: {f'{steepest}°' if steepest else 'none'}")
