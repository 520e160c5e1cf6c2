"""Merges fitted values into vehicle.json, and keeps the user's own edits."""

import json
from dataclasses import dataclass

import numpy as np

from ...base.errors import SkatemodError
from ...base.gltf.scene import Json
from ...base.json_edit import with_value
from ...game.builds import Build
from ...game.formats.vehicle import parse_vehicle
from ..tuning.result import with_fields
from .fit import mount

DEFINITION = "vehicle.json"

_COLLIDER = ("half_extents", "collider_offset", "collider_rounding")
_CAMERA = ("camera_distance", "camera_height")
_SHAPE = (*_COLLIDER, "center_of_mass", "inertia_half_extents", "seat", "exit", *_CAMERA)
"""Fields that follow from the model. The others are handling, which suits any model."""
_PLACEMENT = {"model_scale": 1, "model_offset": [0, 0, 0], "model_yaw": 0}


@dataclass(frozen=True)
class Merged:
    """The new vehicle.json, and which of the user's edits it keeps."""

    data: bytes
    kept: list[str]
    """Fields that keep the user's value instead of the fitted one."""
    stale: list[str]
    """The kept fields that were set for a different model."""


def merge_definition(
    data: bytes, build: Build, previous: Json | None, fitted: Json, force: bool
) -> Merged:
    """Merge `fitted` into the file `data`.

    `previous` is the fit of the last import, or None if the vehicle was made some other way.
    """
    current = json.loads(data)
    fields, kept, stale = {}, [], []
    for name, value in fitted.items():
        if name == "wheels":
            continue
        # The rounding is only valid for its own box.
        group = _COLLIDER if name in _COLLIDER else (name,)
        edited = previous is None or any(current.get(key) != previous.get(key) for key in group)
        refitted = previous is None or any(fitted[key] != previous.get(key) for key in group)
        outdated = name in _SHAPE and refitted
        if not edited or (outdated and force):
            fields[name] = value
        elif current.get(name) != value:
            kept.append(name)
            stale += [name] * outdated
    length = fields.get("suspension_length", parse_vehicle(data, build).suspension_length)
    if (previous or current)["wheels"] != fitted["wheels"]:
        if previous is None or _wheels_were_moved(current, previous):
            if not force:
                raise SkatemodError(
                    f"the wheels in {DEFINITION} were edited, and this model's are different",
                    "use --force to replace them; your Lua and handling are kept",
                )
            fields |= {name: value for name, value in _PLACEMENT.items() if name in current}
        rows = (f"\n  {json.dumps(w)}" for w in _new_wheels(current["wheels"], fitted, length))
        data = with_value(data.decode(), ["wheels"], f"[{','.join(rows)}\n]").encode()
    elif current["wheels"] != fitted["wheels"]:
        kept.append("wheels")
    numbers = {name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()}
    return Merged(with_fields(data, numbers), kept, stale)


def _wheels_were_moved(current: Json, previous: Json) -> bool:
    """Whether the user moved a wheel. Raising the mounts to match a longer spring is no move."""
    now, before = (
        np.array([[*wheel["position"], wheel["radius"]] for wheel in each["wheels"]])
        for each in (current, previous)
    )
    raised = current.get("suspension_length", 0.25) - previous["suspension_length"]
    return now.shape != before.shape or not any(
        np.allclose(now, before + np.array([0, lift, 0, 0]), atol=1e-3) for lift in (0, raised)
    )


def _new_wheels(old: list[Json], fitted: Json, suspension_length: float) -> list[Json]:
    """The fit's wheels. If the layout is the same, each keeps whether it steers and drives."""
    by_node = {wheel.get("node"): wheel for wheel in old}
    same_layout = by_node.keys() == {wheel["node"] for wheel in fitted["wheels"]}
    extra = suspension_length - fitted["suspension_length"]
    return [
        wheel
        | {"position": mount(np.array(wheel["position"]), extra)}
        | {role: by_node[wheel["node"]][role] for role in ("steering", "driven") if same_layout}
        for wheel in fitted["wheels"]
    ]
