"""The car template's files: the kart's model and definition, a rider and an engine's sound."""

import json

from ...base.json_edit import with_value
from . import kart
from .figure import FIGURE, figure_model
from .sounds import car_engine

_ANIMATIONS = {"file": "rider.poses.json"} | {s: s for s in ("drive", "steer_left", "steer_right")}


def files() -> dict[str, bytes]:
    text = kart.DEFINITION.read_text("utf-8")
    definition = with_value(text, ["animations"], json.dumps(_ANIMATIONS, indent=2)).encode()
    own = {"vehicle.json": definition, "engine.wav": car_engine(), FIGURE: figure_model()}
    return kart.files() | own
