"""The actors of an API 1 game: vehicles and cubes. The trials show their vehicle the same way."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from ...base.geometry.shapes import Box
from ...base.geometry.vectors import IDENTITY, Pose, Vec3, from_heading
from ...game.formats.vehicle import VehicleDefinition
from ..games.game import SimGame
from ..physics.specs import ColliderSpec
from ..physics.vehicle import WheelState
from ..physics.world import pressed_points
from ..systems.api1.scene import SceneObjects
from ..systems.api1.vehicles.host import VehicleHost
from ..systems.api1.vehicles.hosted import HostedVehicle
from ..systems.api2.presentation.camera import behind_skater
from ..systems.skater.player import Player
from ..trials.driver import WheelPose
from .frame import Actor, Colliders, Frame, ModelFile
from .looks import CUBE, Speedometer, add_camera, linear, local_touches


def add_vehicle(
    frame: Frame,
    name: str,
    mod: str,
    definition: VehicleDefinition,
    pose: Pose,
    speed: float,
    wheels: Iterable[WheelPose | WheelState],
) -> Actor:
    """Add a chassis with its collider and its model, and return the chassis."""
    chassis = frame.add(name, ("vehicle", mod))
    chassis.channels = {"pose": (*pose[0], *pose[1]), "speed": (round(abs(speed), 2),)}
    box = (definition.half_extents, definition.collider_rounding, definition.collider_offset)
    frame.add("collider", box, _box_collider(*box), chassis)
    if definition.model:
        model = frame.add(definition.model, None, ModelFile(mod, definition.model), chassis)
        size, rest = definition.model_scale, definition.suspension_length
        placement = (*definition.model_offset, *from_heading(definition.model_yaw))
        model.channels = {"pose": placement, "scale": (size, size, size)}
        model.wheels = {  # of two wheels that name one node, the later wins
            spec.node: ((rest - wheel.length) / size, wheel.steering, wheel.spin)
            for spec, wheel in zip(definition.wheels, wheels, strict=False)
            if spec.node
        }
    return chassis


@lru_cache
def _box_collider(half_extents: Vec3, rounding: float, offset: Vec3) -> Colliders:
    return Colliders((ColliderSpec(Box(half_extents, rounding), offset),))


class Api1Capture:
    """Adds what API 1 mods have made to a frame."""

    def __init__(self, game: SimGame) -> None:
        self._game = game
        self._vehicles = game.system(VehicleHost)
        self._scene = game.system(SceneObjects)
        self._speeds: dict[tuple[str, str], Speedometer] = defaultdict(Speedometer)
        self._touches: dict[tuple[str, str], tuple[Pose, list[float]]] = {}

    def add_to(self, frame: Frame) -> None:
        for hosted in self._vehicles.vehicles.values():
            self._add_vehicle(frame, hosted)
        seated = self._vehicles.seat.hosted
        player = self._game.system(Player)
        add_camera(frame, *(seated.camera() if seated else behind_skater(player.record())))
        for mod in self._game.mods:
            for key, fields in self._scene.describe(mod)["cubes"].items():
                frame.add(key, ("cube", mod), CUBE).channels = {
                    "pose": (*fields["position"], *IDENTITY),
                    "scale": fields["size"],
                    "tint": linear(fields["color"]),
                }

    def _add_vehicle(self, frame: Frame, hosted: HostedVehicle) -> None:
        vehicle, pose = hosted.vehicle, hosted.pose
        wheels = vehicle.wheel_states()
        # The game's own figure keeps its last value while a parked vehicle sleeps.
        moved = self._speeds[hosted.mod, hosted.key].read(frame.tick, pose[0])
        speed = min(abs(vehicle.speed), moved)
        chassis = add_vehicle(
            frame, hosted.key, hosted.mod, vehicle.definition, pose, speed, wheels
        )
        known = self._touches.get((hosted.mod, hosted.key))
        if known is None or known[0] != pose:
            points = [wheel.point for wheel in wheels if wheel.support]
            points += pressed_points(vehicle.world, vehicle.body)
            known = self._touches[hosted.mod, hosted.key] = (pose, local_touches(pose, points))
        chassis.channels["touches"] = known[1]
