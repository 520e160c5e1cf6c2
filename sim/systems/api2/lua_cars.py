"""Shows the cars of `skatemod.vehicle` under `vehicles`, where API 1 has the game's own.

The game knows nothing of them. The library publishes each car's phase and driver through
`sdk.net`; all else is read from its body.
"""

from typing import Any

from ....base.geometry.vectors import FORWARD, dot, heading_of, rotate, tilt_degrees
from ...core.system import System
from ..dynamics.mod_body import ModBody
from ..dynamics.system import Dynamics
from ..network.published import Published

_PUBLISHED_AS = "vehicle."


def forward_speed(body: ModBody) -> float:
    return dot(body.linvel, rotate(body.rotation, FORWARD))


def _describe_car(body: ModBody, record: dict[str, Any]) -> dict[str, Any]:
    return {
        "position": list(body.position),
        "rotation": list(body.rotation),
        "heading": heading_of(body.rotation),
        "speed": forward_speed(body),
        "phase": record["phase"],
        "occupied": "driver" in record,
        "ready": True,
        "driver": record.get("driver"),
        "tilt_degrees": tilt_degrees(body.rotation),
    }


class LuaCars(System):
    def describe(self, mod: str) -> dict[str, Any]:
        cars = {}
        for name, record in self.host.system(Published).describe(mod)["published"].items():
            if name.startswith(_PUBLISHED_AS) and isinstance(record, dict) and "phase" in record:
                key = name.removeprefix(_PUBLISHED_AS)
                if body := self.host.system(Dynamics).find(mod, key):
                    cars[key] = _describe_car(body, record)
        return {"vehicles": cars}
