"""The viewer's page, and the report. A mod's text reaches one only as data, and as its title."""

import base64
import hashlib
import html
import struct
import zlib
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from msgspec import json

from ...base.gltf.scene import Json
from ...project.outputs import Output, OutputKind, marked
from ...sim.recording.replay import Replay
from ...sim.run.result import SimResult
from .content import Failure, page_content
from .geometry import Geometry

_GENERATOR = "skatemod report"
_VIEWER_SCRIPTS = (
    *("dom", "math", "data", "scene", "shaders", "gpu", "renderer", "ground", "camera"),
    *("hud", "plots", "lists", "transport", "viewer"),
)
_REPORT_SCRIPTS = ("trials", "profile", "main")

REPORT = OutputKind("report", marked(_GENERATOR.encode()), (".html", ".htm"))


def write_report(
    output: Output, result: SimResult, replay: Replay | None, failure: Failure | None = None
) -> None:
    """Write the page. `replay` is None when the mods could not be opened."""
    geometry = Geometry()
    content = page_content(result, replay, failure, geometry)
    data = base64.b64encode(zlib.compress(packed(content, geometry))).decode()
    scripts = [_asset(f"{name}.js") for name in _REPORT_SCRIPTS]
    element = f'<script id="data" type="application/octet-stream">{data}</script>'
    output.write(render_page(content["title"], scripts, "", element))


def packed(content: Json, geometry: Geometry) -> bytes:
    """Data as a page unpacks it, with whatever `geometry` has not given out yet."""
    tables, binary = geometry.take()
    text = json.encode(content | tables)
    text += b" " * (-len(text) % 4)
    return struct.pack("<I", len(text)) + text + binary


def render_page(
    title: str, scripts: Sequence[str], style: str, markup: str, sockets: Sequence[str] = ()
) -> str:
    """The viewer with a page's own parts. It can reach nothing but the origins in `sockets`."""
    script = "\n".join([*(_asset(f"{name}.js") for name in _VIEWER_SCRIPTS), *scripts])
    return Template(_asset("page.html")).substitute(
        generator=_GENERATOR,
        title=html.escape(title),
        style=_asset("page.css") + style,
        extra=markup,
        sockets=" ".join(sockets) or "'none'",
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return (files(__package__ or "") / "assets" / name).read_text(encoding="utf-8")
