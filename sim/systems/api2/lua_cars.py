"""Shows the cars of `skatemod.vehicle` under `vehicles`, where API 1 has the game's own.

The game knows nothing of them. The library publishes each car's phase and driver through
`sdk.net`; all else is read from its body.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from ....base.geometry.vectors import FORWARD, dot, heading_of, rotate, tilt_degrees
from ....game.codes.sim import ENGINE_WITHOUT_SOUND, WHEELS_IGNORE_BODY
from ...core.commands import CallSite
from ...core.host import Host
from ...core.system import System
from ..dynamics.mod_body import ModBody
from ..dynamics.system import Dynamics
from ..network.published import Published

_PUBLISHED_AS = "vehicle."
_MIN_RIDEABLE_Y = 0.7
"""Of a surface's normal: a slope of 45°."""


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


def _records(published: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """The key and the record of each car among a mod's published values."""
    for name, record in published.items():
        if name.startswith(_PUBLISHED_AS) and isinstance(record, dict) and "phase" in record:
            yield name.removeprefix(_PUBLISHED_AS), record


class LuaCars(System):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._published, self._dynamics = host.system(Published), host.system(Dynamics)
        self._lacking: tuple[object, list[tuple[str, str, str]]] = (None, [])
        """The published values last looked at, and the mod, key and `lacks` of the cars in them."""

    def _cars(self, mod: str) -> Iterator[tuple[ModBody, dict[str, Any]]]:
        for key, record in _records(self._published.own.get(mod, {})):
            if body := self._dynamics.find(mod, key):
                yield body, record

    def after_step(self, dt: float) -> None:
        dynamics, published = self._dynamics, self._published.own
        if not dynamics.moving:
            return
        if published is not self._lacking[0]:
            cars = [
                (mod, key, str(record.get("lacks")))
                for mod in self.host.packages
                for key, record in _records(published.get(mod, {}))
            ]
            self._lacking = published, cars
        for mod, key, lacks in self._lacking[1]:
            if "sound" in lacks and dynamics.find(mod, key):
                message = f"{key!r} has `engine_audio` enabled, but no `sound` to play"
                self.reporter.warn(ENGINE_WITHOUT_SOUND, message, CallSite(mod))
            may_hit = len(dynamics.bodies) > 1 and "on_bodies" in lacks
            if may_hit and (car := dynamics.find(mod, key)):
                self._warn_of_ramps(car)

    def _warn_of_ramps(self, car: ModBody) -> None:
        """A body that presses the chassis upwards is one that the wheels could have ridden on."""
        for contact in self._dynamics.world.contacts(car.body.colliders[0]):
            other = contact.b.body.tag
            pressed_up = (
                at.impulse > 0 and -at.normal[1] > _MIN_RIDEABLE_Y for at in contact.points
            )
            if isinstance(other, ModBody) and any(pressed_up):
                message = (
                    f"the chassis of {car.key!r} hit the body {other.key!r}, which its wheels pass "
                    "through; give vehicle.new the option `on_bodies = true` to ride on it"
                )
                self.reporter.warn(WHEELS_IGNORE_BODY, message, CallSite(car.mod))

    def describe(self, mod: str) -> dict[str, Any]:
        return {
            "vehicles": {car.key: _describe_car(car, record) for car, record in self._cars(mod)}
        }
