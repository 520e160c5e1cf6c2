"""A profile as a file for speedscope, which draws it as a flame graph."""

import json

from ..project.outputs import OutputKind, marked
from ..sim.inspection.profiler import Profile

FLAME_GRAPH = OutputKind("flame graph", marked(b'"exporter": "skatemod"'))


def speedscope_json(profile: Profile) -> str:
    """One sampled profile for each mod, weighted by instructions."""
    stacks = sorted(profile.stacks.items())
    functions = sorted({function for stack, _ in stacks for function in stack})
    numbers = {function: number for number, function in enumerate(functions)}
    profiles = []
    for mod in sorted({function.mod for function in functions}) or ["no instructions"]:
        own = [(stack, cost) for stack, cost in stacks if stack[0].mod == mod]
        profiles.append(
            {
                "type": "sampled",
                "name": mod,
                "unit": "none",
                "startValue": 0,
                "endValue": sum(cost for _, cost in own),
                "samples": [[numbers[function] for function in stack] for stack, _ in own],
                "weights": [cost for _, cost in own],
            }
        )
    frames = [
        {"name": f"{f.name} {f.file}:{f.line}", "file": f.file, "line": f.line} for f in functions
    ]
    document = {
        "$schema": "https://www.speedscope.app/file-format-schema.json",
        "exporter": "skatemod",
        "shared": {"frames": frames},
        "profiles": profiles,
    }
    return json.dumps(document) + "\n"
