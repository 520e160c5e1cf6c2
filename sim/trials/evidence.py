"""Repeating a failed full-throttle run, to measure what went wrong."""

from dataclasses import dataclass

from ...base.geometry.vectors import Vec3, tilt_degrees, to_local
from ..maps.game_map import GameMap
from ..systems.api1.vehicles.controls import RELEASED
from .driver import Driver
from .manoeuvres import FULL_THROTTLE, OVERTURNED_DEGREES, SETTLE_SECONDS, course

_ROLLED_BACK_M = 0.5


@dataclass(frozen=True)
class RunEvidence:
    """What happened up to the furthest point, before the vehicle rolled back or turned over."""

    first_touch: Vec3 | None
    """Where the chassis collider first met the ground, in the chassis frame."""
    slip_share: float
    """The share of their time on the ground for which the driven wheels slipped."""
    overturned: bool


def gather(
    driver: Driver, ground: GameMap, start: Vec3, seconds: float, from_z: float
) -> RunEvidence:
    """Repeat the run. Slip counts from `from_z` on, or all along if it never gets there."""
    driven = [wheel.driven for wheel in driver.definition.wheels]
    first_touch = None
    overturned = False
    furthest = start[2]
    slips: dict[bool, list[bool]] = {False: [], True: []}
    with course(driver, ground, start) as track:
        track.hold(RELEASED, SETTLE_SECONDS)
        for pose in track.poses(FULL_THROTTLE, seconds):
            z = pose[0][2]
            furthest = max(furthest, z)
            overturned = tilt_degrees(pose[1]) > OVERTURNED_DEGREES
            if overturned or z < furthest - _ROLLED_BACK_M:
                break
            if first_touch is None and (touches := track.run.touches()):
                first_touch = to_local(pose, touches[0])
            wheels = zip(track.run.wheels(), driven, strict=True)
            slips[z >= from_z] += [w.slipping for w, drives in wheels if drives and w.on_ground]
    counted = slips[True] or slips[False]
    return RunEvidence(first_touch, sum(counted) / len(counted) if counted else 0.0, overturned)
