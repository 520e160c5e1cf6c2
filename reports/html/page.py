"""Writing the report. A mod's text reaches the page only as compressed data, and its title."""

import base64
import hashlib
import html
import struct
import zlib
from importlib.resources import files
from string import Template

from msgspec import json

from ...project.outputs import Output, OutputKind, marked
from ...sim.recording.replay import Replay
from ...sim.run.result import SimResult
from .content import Failure, page_content

_GENERATOR = "skatemod report"
_SCRIPTS = (
    *("dom", "math", "data", "scene", "shaders", "gpu", "renderer", "camera"),
    *("hud", "plots", "lists", "trials", "transport", "main"),
)


REPORT = OutputKind("report", marked(_GENERATOR.encode()), (".html", ".htm"))


def write_report(
    output: Output, result: SimResult, replay: Replay | None, failure: Failure | None = None
) -> None:
    """Write the page. `replay` is None when the mods could not be opened."""
    content, binary = page_content(result, replay, failure)
    text = json.encode(content)
    text += b" " * (-len(text) % 4)
    packed = zlib.compress(struct.pack("<I", len(text)) + text + binary)
    script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    page = Template(_asset("page.html")).substitute(
        generator=_GENERATOR,
        title=html.escape(content["title"]),
        style=_asset("page.css"),
        data=base64.b64encode(packed).decode(),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    output.write(page)


def _asset(name: str) -> str:
    return (files(__package__ or "") / "assets" / name).read_text(encoding="utf-8")
