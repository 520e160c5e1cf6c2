"""Warnings for vehicle problems about which the game says nothing."""

import math

from .....game.codes import sim as codes
from ....core.commands import Command
from ....core.host import Host
from .hosted import HostedVehicle

CONTROL_TIMEOUT_SECONDS = 0.25
_FALLEN_M = 20.0
_ON_ITS_SIDE = math.sin(math.radians(80) / 2) ** 2
"""x² + z² of a rotation that tilts by 80°. Every tick tests it, and the angle costs more."""


def check_pose(host: Host, hosted: HostedVehicle) -> None:
    state, vehicle = hosted.state, hosted.vehicle
    x, _, z, _ = state.rotation
    if state.position[1] < host.map.bounds[0][1] - _FALLEN_M:
        host.reporter.warn(
            codes.VEHICLE_FELL,
            f"{hosted.key!r} is falling below the map, and the game never brings it back; spawn "
            "it above the ground near the player, and offer sdk.vehicle.reset",
            hosted.spawn,
        )
    elif (
        x * x + z * z > _ON_ITS_SIDE
        and not hosted.wheels_down()
        and any(vehicle.world.contacts(collider) for collider in vehicle.body.colliders)
    ):
        host.reporter.warn(
            codes.VEHICLE_OVERTURNED,
            f"{hosted.key!r} has overturned; `skatemod tune` finds handling that stays upright",
            hosted.spawn,
        )


def check_reverse(host: Host, hosted: HostedVehicle, command: Command) -> None:
    if not host.build.tyres and hosted.vehicle.body.is_sleeping():
        host.reporter.warn(
            codes.REVERSE_WHILE_ASLEEP,
            f"{hosted.key!r} has come to rest, and in this build only forward throttle wakes it, "
            "so reverse does nothing; send one tick of throttle 0.01 before reversing",
            command,
        )


def note_lapse(host: Host, hosted: HostedVehicle) -> None:
    controls = hosted.vehicle.controls
    if controls.throttle or controls.steering:
        host.reporter.warn(
            codes.CONTROLS_LAPSED,
            f"the game drops the controls of {hosted.key!r} and brakes after "
            f"{CONTROL_TIMEOUT_SECONDS:g} s; call sdk.vehicle.control in every on_fixed_update",
            hosted.controlled_by,
        )


def note_blow_up(host: Host, hosted: HostedVehicle) -> None:
    host.reporter.warn(
        codes.VEHICLE_UNSTABLE,
        f"the motion of {hosted.key!r} grew beyond any number and it is frozen; "
        "look for an extreme suspension or inertia in its definition",
        hosted.spawn,
    )
