"""What a tuned vehicle has to do, as checks that say by how much it falls short."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ...sim.trials import manoeuvres
from ...sim.trials.driver import Driver


class Goal(NamedTuple):
    text: str
    shortfall: Callable[[Driver, float], float]
    """0 when met, given the most tilt that counts as upright; about 1 when it fails outright."""
    suspects: tuple[str, ...]
    """The fields that most often fix it."""


def goals_for(inclines: Sequence[float]) -> list[Goal]:
    braking, steering = ("brake_impulse",), ("center_of_mass", "tire_grip")
    return [
        Goal("stand, accelerate and stop upright", _straight, ()),
        Goal("stay upright under full brake", _emergency_stop, braking),
        Goal("stay upright under full steering", _full_lock, steering),
        Goal("turn both ways", _turns, ("steering_angle",)),
        *(
            Goal(f"climb {degrees:g}° to the top", partial(_climbs, degrees), ())
            for degrees in sorted(inclines, reverse=True)
        ),
    ]


def _lean(tilt: float, upright: float) -> float:
    return max(0.0, tilt - upright) / manoeuvres.OVERTURNED_DEGREES


def _straight(driver: Driver, upright: float) -> float:
    straight = manoeuvres.drive_straight(driver)
    rest, launch, stop = straight.rest, straight.launch, straight.stop
    shortfall = sum(_lean(tilt, upright) for tilt in (rest.tilt, launch.tilt, stop.tilt))
    shortfall += (not rest.stands) + rest.body_down
    if not straight.accelerates:
        return shortfall + 2 + 1 / (1 + abs(launch.speed))
    return shortfall + (0.0 if straight.brakes else abs(stop.speed) / launch.speed)


def _emergency_stop(driver: Driver, upright: float) -> float:
    return _lean(manoeuvres.emergency_stop_tilt(driver), upright)


def _full_lock(driver: Driver, upright: float) -> float:
    return sum(_lean(manoeuvres.full_lock_tilt(driver, side), upright) for side in (1, -1))


def _turns(driver: Driver, upright: float) -> float:
    turns = [manoeuvres.swerve(driver, side) for side in (1, -1)]
    missed = sum(1 - turn.left * turn.side for turn in turns if not turn.passes)
    return missed + sum(_lean(turn.tilt, upright) for turn in turns)


def _climbs(degrees: float, driver: Driver, upright: float) -> float:
    attempt = manoeuvres.climb(driver, degrees, until="top")
    overturned = attempt.tilt > manoeuvres.OVERTURNED_DEGREES
    return overturned + max(0.0, 1 - attempt.max_z / manoeuvres.RAMP_TOP_Z)
