"""What an import leaves in its GLB, so that the next one can tell its work from the user's."""

import hashlib
import json

from ...base.gltf.scene import Json
from ...game.errors import Refusal
from ...game.models.glb import read_json_chunk

GENERATOR = "skatemod import-kart"
_VERSION = 1
_UNSEALED = "unsealed".ljust(64, "-")
_MAX_CREDIT_CHARACTERS = 100_000


def with_record(credit: Json, licence: str, fitted: Json) -> Json:
    """A glTF `asset` with the author's credit and the fitted definition."""
    given = credit.get("extras", {})
    extras: Json = dict(given) if isinstance(given, dict) else {"source": given}
    try:
        # With the indent, this also bounds the nesting, which the game limits.
        usable = len(json.dumps(extras, allow_nan=False, indent=8)) < _MAX_CREDIT_CHARACTERS
    except (ValueError, RecursionError):
        usable = False
    if not usable:
        extras = {key: value for key, value in extras.items() if isinstance(value, str)}
    if licence:
        extras["license_file"] = licence
    extras["skatemod"] = {"version": _VERSION, "sha256": _UNSEALED, "fitted": fitted}
    return {**credit, "generator": GENERATOR, "extras": extras}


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
