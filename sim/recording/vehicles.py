"""What API 1 shows: vehicles and cubes. The trials draw their vehicle the same way."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ...base.geometry.shapes import Box
from ...base.geometry.vectors import IDENTITY, Pose, Vec3, from_heading
from ...game.formats.vehicle import VehicleDefinition
from ..physics.specs import ColliderSpec
from ..physics.vehicle import WheelState
from ..systems.api1.scene import Scene
from ..systems.api1.vehicles.host import VehicleHost
from ..trials.driver import WheelPose
from .cast import Cast, pressed_points, put_touches
from .looks import cube, linear
from .replay import Actor, Colliders, Model

if TYPE_CHECKING:
    from ..core.game import Game
    from ..systems.api1.vehicles.hosted import Hosted


def show_vehicle(
    cast: Cast,
    name: str,
    mod: str,
    definition: VehicleDefinition,
    pose: Pose,
    speed: float,
    wheels: Iterable[WheelPose | WheelState],
) -> Actor:
    chassis = cast.show(name, ("vehicle", mod))
    chassis.tracks["pose"].put((*pose[0], *pose[1]))
    chassis.tracks["speed"].put((round(abs(speed), 2),))
    box = (definition.half_extents, definition.collider_rounding, definition.collider_offset)
    cast.show("collider", box, lambda: Colliders((ColliderSpec(Box(*box[:2]), box[2]),)), chassis)
    if definition.model:
        model = cast.show(definition.model, None, lambda: Model(mod, definition.model), chassis)
        model.tracks["pose"].put((*definition.model_offset, *from_heading(definition.model_yaw)))
        model.tracks["scale"].put((definition.model_scale,) * 3)
        # Of two wheels that name one node, the later wins.
        posed = {spec.node: wheel for spec, wheel in zip(definition.wheels, wheels, strict=False)}
        for node, wheel in posed.items():
            if node:
                lift = (definition.suspension_length - wheel.length) / definition.model_scale
                model.wheels[node].put((lift, wheel.steering, wheel.spin))
    return chassis


class Api1Scene:
    def __init__(self, game: "Game", cast: Cast) -> None:
        self._game = game
        self._cast = cast
        self._host = game.system(VehicleHost)
        self._scene = game.system(Scene)
        self._touched_in: dict[Actor, object] = {}

    def sample(self) -> None:
        for hosted in self._host.vehicles.values():
            self._show_vehicle(hosted)
        for mod in self._game.mods:
            for key, fields in self._scene.describe(mod)["cubes"].items():
                actor = self._cast.show(key, ("cube", mod), cube)
                actor.tracks["pose"].put((*fields["position"], *IDENTITY))
                actor.tracks["scale"].put(fields["size"])
                actor.tracks["tint"].put(linear(fields["color"]))

    def _show_vehicle(self, hosted: "Hosted") -> None:
        vehicle, pose = hosted.vehicle, hosted.pose
        wheels = vehicle.wheel_states()
        chassis = show_vehicle(
            self._cast, hosted.key, hosted.mod, vehicle.definition, pose, vehicle.speed, wheels
        )
        if self._touched_in.get(chassis) != pose:
            self._touched_in[chassis] = pose
            points: list[Vec3] = [wheel.point for wheel in wheels if wheel.support]
            put_touches(chassis, pose, points + pressed_points(vehicle.world, vehicle.body))
