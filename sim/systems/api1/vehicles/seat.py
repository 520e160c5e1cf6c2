"""The one driver's seat in the game: getting in, getting out and being thrown out."""

import math
from typing import Any

from .....base.geometry.vectors import UP, ZERO, add_scaled, heading_of, to_world
from .....game.codes.sim import ENTER_IGNORED, EXIT_IGNORED, EXIT_OBSTRUCTED
from .....game.numbers import f32
from ....core.commands import Command
from ....core.host import Host
from ...skater.player import Player
from .controls import PARKING_BRAKE
from .hosted import DRIVING, ENTERING, EXITING, PARKED, HostedVehicle
from .safety import Ejection
from .simulation import Simulation

REACH_M = 4.0
MAX_BOARDING_MPS = 3.0
_STEP_DOWN_M = 0.15
_EJECTION_LIFT_M = 0.25


def announce(host: Host, name: str, hosted: HostedVehicle, **fields: Any) -> None:
    host.queue_event(name, owner=hosted.mod, key=hosted.key, **fields)


class Seat:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.hosted: HostedVehicle | None = None
        self.seconds = 0.0
        """How long the present phase has lasted."""
        self._entry = (ZERO, 0.0)

    def enter(self, hosted: HostedVehicle, command: Command) -> None:
        """Start getting in, if nothing prevents it. The seat must be free."""
        player = self._host.system(Player)
        if obstacle := _entry_obstacle(hosted, player):
            self.ignore(command, obstacle)
            return
        self.hosted = hosted
        self._entry = (player.position, player.heading)
        self._begin(hosted, ENTERING)
        player.carry(hosted.seating)
        announce(self._host, "vehicle_entering", hosted)

    def exit(self, asked: HostedVehicle | None, command: Command) -> None:
        hosted = self.hosted
        if hosted is not None and hosted is not asked:
            self.ignore(command, f"the player is in {hosted.key!r} of {hosted.mod}")
        elif hosted is not None and hosted.phase != DRIVING:
            self.ignore(command, f"the player is still {hosted.phase}")
        elif asked is not None and abs(asked.vehicle.speed) > MAX_BOARDING_MPS:
            announce(self._host, "vehicle_exit_blocked", asked)
        elif hosted is not None:
            self._begin(hosted, EXITING)

    def ignore(self, command: Command, why: str) -> None:
        action = command.kind.removeprefix("vehicle_")
        call = f"sdk.vehicle.{action}({command.fields['key']!r})"
        code = ENTER_IGNORED if action == "enter" else EXIT_IGNORED
        self._host.reporter.warn(code, f"the game silently ignores {call}: {why}", command)

    def advance(self, hosted: HostedVehicle, simulation: Simulation, dt: float) -> None:
        """Advance the phase, or eject the rider, after the physics of a tick."""
        rider = hosted.vehicle.rider
        if rider and rider.ejection:
            self._eject(hosted, rider.ejection)
            return
        self.seconds = f32(self.seconds + dt)
        if hosted.phase == DRIVING or self.seconds < _transition_seconds(hosted):
            return
        if hosted.phase == ENTERING:
            self._begin(hosted, DRIVING)
            announce(self._host, "vehicle_entered", hosted)
        else:
            self._step_out(hosted, simulation)

    def force_out(self, hosted: HostedVehicle) -> None:
        """Put the player back where they got in, if they are in `hosted`."""
        if hosted is self.hosted:
            self._vacate(hosted)
            self._host.system(Player).set_down(*self._entry)
            announce(self._host, "vehicle_exited", hosted)

    def _begin(self, hosted: HostedVehicle, phase: str) -> None:
        hosted.phase = phase
        self.seconds = 0.0

    def _vacate(self, hosted: HostedVehicle) -> None:
        self._begin(hosted, PARKED)
        self.hosted = None

    def _step_out(self, hosted: HostedVehicle, simulation: Simulation) -> None:
        floor = simulation.floor_near(to_world(hosted.pose, hosted.vehicle.definition.exit))
        player = self._host.system(Player)
        if floor is None or player.exit_blocked:
            self._host.reporter.warn(
                EXIT_OBSTRUCTED,
                f"there is no ground or no room at the `exit` offset of {hosted.key!r}, so the "
                "game returns the player to where they got in",
                hosted.spawn,
            )
            self.force_out(hosted)
            return
        self._vacate(hosted)
        player.set_down(add_scaled(floor, UP, _STEP_DOWN_M), heading_of(hosted.pose[1]))
        announce(self._host, "vehicle_exited", hosted)

    def _eject(self, hosted: HostedVehicle, ejection: Ejection) -> None:
        self._vacate(hosted)
        hosted.vehicle.set_occupied(False)
        hosted.vehicle.controls = PARKING_BRAKE
        reason, *vectors = ejection
        self._host.system(Player).eject(
            add_scaled(ejection.position, UP, _EJECTION_LIFT_M),
            heading_of(hosted.pose[1]),
            ejection.velocity,
            ejection.angular_velocity,
        )
        position, velocity, spin = ([f32(value) for value in vector] for vector in vectors)
        announce(
            self._host,
            "vehicle_bailed",
            hosted,
            reason=reason,
            position=position,
            velocity=velocity,
            angular_velocity=spin,
        )


def _entry_obstacle(hosted: HostedVehicle, player: Player) -> str | None:
    if not hosted.ready:
        return "its model is still loading; wait until sdk.vehicle.read gives `ready`"
    if player.teleport_pending:
        return "the player is being teleported"
    if player.bailing:
        return "the player is bailing"
    if (distance := math.dist(player.position, hosted.pose[0])) > REACH_M:
        return f"the player is {distance:.1f} m from it, and the limit is {REACH_M:g} m"
    if (speed := abs(hosted.vehicle.speed)) > MAX_BOARDING_MPS:
        return f"it moves at {speed:.1f} m/s, and the limit is {MAX_BOARDING_MPS:g} m/s"
    return None


def _transition_seconds(hosted: HostedVehicle) -> float:
    slots = hosted.loaded.definition.animations
    clip = slots.enter if hosted.phase == ENTERING else slots.exit
    return 0.0 if clip is None else f32(hosted.loaded.clips[clip].duration)
