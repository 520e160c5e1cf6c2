"""Writes the mod's GLB within the game's size limit, with the credit and a record of the fit.

The record lets the next import tell its own work from the user's edits.
"""

import hashlib

from ...base.gltf.scene import Json
from ...game.errors import Refusal
from ...game.models.glb import read_json_chunk
from ..models.output import credited_asset, glb_within
from .rig import KartRig
from .source import SourceModel

GENERATOR = "skatemod import-kart"
_VERSION = 1
_UNSEALED = "unsealed".ljust(64, "-")


def write_model(
    rig: KartRig, source: SourceModel, fitted: Json, limit: int, warnings: list[str]
) -> bytes:
    asset = with_record(source.credit, source.licence, fitted)
    return sealed(glb_within(rig.nodes, asset, limit, warnings))


def with_record(credit: Json, licence: str, fitted: Json) -> Json:
    """A glTF `asset` with the author's credit and the fitted definition."""
    asset = credited_asset(credit, licence, GENERATOR)
    asset["extras"]["skatemod"] = {"version": _VERSION, "sha256": _UNSEALED, "fitted": fitted}
    return asset


def sealed(model: bytes) -> bytes:
    """The GLB with its own hash in its record."""
    return model.replace(_UNSEALED.encode(), hashlib.sha256(model).hexdigest().encode(), 1)


def recorded_fit(model: bytes) -> Json | None:
    """The definition that was fitted to this GLB, if it is still exactly as we wrote it."""
    try:
        document = read_json_chunk(model, "")
    except Refusal:
        return None
    match document:
        case {"asset": {"extras": {"skatemod": {"sha256": str(seal), "fitted": dict(fitted)}}}}:
            unsealed = model.replace(seal.encode(), _UNSEALED.encode(), 1)
            return fitted if hashlib.sha256(unsealed).hexdigest() == seal else None
    return None
