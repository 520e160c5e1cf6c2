"""What `skatemod import-prop` prints."""

from typing import Any

from rich.console import Console
from rich.text import Text

from ...importers.prop.run import PropImport
from ..terminal import count, plain


def prop_json(result: PropImport) -> dict[str, Any]:
    return {
        "name": result.name,
        "up": result.up,
        "scale": result.scale,
        "size": result.size,
        "parts": result.parts,
        "gap": result.gap_m,
        "written": [result.model, result.script, result.preview],
        "warnings": result.warnings,
    }


def print_prop(console: Console, result: PropImport) -> None:
    name, (width, height, length) = result.name, result.size
    console.print(
        Text(plain(f"Added the prop {name} to {result.folder} from {result.source}"), "bold")
    )
    rows = {
        "up": result.up,
        "scale": f"{result.scale:.4g} ({result.on_scale.sureness}: {result.on_scale.reason})",
        "size": f"{length:.2f} m long, {width:.2f} wide, {height:.2f} high",
        "collider": f"{count(result.parts, 'convex part')}, within "
        f"{result.gap_m * 100:.1f} cm of the ridden surface",
        "credit": result.credit,
    }
    for title, text in rows.items():
        if text:
            console.print(plain(f"  {title:<10}{text}"))
    for warning in result.warnings:
        console.print(Text.assemble(("warning: ", "yellow"), plain(warning)))
    console.print("note: a prop can be ridden, but the game grinds only a map's own rails")
    console.print()
    console.print(plain(f"Look at {result.folder / result.preview}. To place it:"))
    if result.is_module:
        console.print(f'  local place_{name} = require("props.{name}")')
    else:
        console.print(plain(f"  -- paste {result.script} at the top of the mod's Lua, then"))
    console.print(f'  place_{name}("{name}", {{ 0, 0, 10 }}, 0) -- key, position, heading')
