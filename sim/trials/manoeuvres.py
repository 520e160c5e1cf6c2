"""The manoeuvres of the game's own vehicle tests, with their pass marks and measurements."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from ...base.geometry.vectors import IDENTITY, UP, Pose, Vec3, dot, rotate, tilt_degrees
from ..maps.game_map import GameMap
from ..maps.grounds import RAMP_RUN_M, RAMP_START_Z, flat, trial_ramp
from ..systems.api1.vehicles.controls import FULL_BRAKE, RELEASED, Controls
from .driver import Run, Starter

UPRIGHT_DEGREES = 15.0
LEAN_DEGREES = 50.0
"""The most that counts as a two-wheeler's lean into a turn."""
DOWN_DEGREES = 60.0
OVERTURNED_DEGREES = 90.0
FLAT_HALF_SIZE_M = 100.0
RAMP_TOP_Z = RAMP_START_Z + RAMP_RUN_M

REST_HEIGHTS_M = (0.2, 1.0)
MIN_SPEED_MPS = 3.0
MIN_DISTANCE_M = 3.0
MAX_SPEED_AFTER_BRAKING = 0.25
"""As a share of the speed before."""
MIN_SWERVE_M = 0.1
MIN_CLIMB_Y = 2.0
MIN_CLIMB_Z = 7.0

SETTLE_SECONDS = 2.0
ACCELERATE_SECONDS = 3.0
BRAKE_SECONDS = 2.0
CLIMB_SECONDS = 8.0
FULL_THROTTLE = Controls(throttle=1.0)
DROP_POINT: Vec3 = (0.0, 2.0, 0.0)
RAMP_FOOT: Vec3 = (0.0, 1.0, -2.0)
_STEER_START: Vec3 = (0.0, 1.0, 0.0)
_OPEN_HALF_SIZE_M = 1000.0

Watcher = Callable[[str, GameMap, float, Pose, Run], None]
"""Called after each step with the trial's name, its ground, the seconds, the pose and the run."""


class Course:
    """A run in progress, with its clock and its latest position."""

    def __init__(self, run: Run, ground: GameMap, position: Vec3, watcher: Watcher | None) -> None:
        self.run = run
        self.position, self.rotation = position, IDENTITY
        self._ground = ground
        self.watcher = watcher
        self._steps = 0

    def poses(self, controls: Controls, seconds: float, trial: str = "") -> Iterator[Pose]:
        run = self.run
        for _ in range(round(seconds / run.step_seconds)):
            pose = run.step(controls)
            self.position, self.rotation = pose
            self._steps += 1
            if self.watcher:
                self.watcher(trial, self._ground, self._steps * run.step_seconds, pose, run)
            yield pose

    @property
    def is_down(self) -> bool:
        """Whether the vehicle lies on its side or its roof, on level ground."""
        return tilt_degrees(self.rotation) > DOWN_DEGREES

    def hold(self, controls: Controls, seconds: float, trial: str = "") -> float:
        """Keep the controls for a while, and return the worst tilt in degrees."""
        rotations = (rotation for _, rotation in self.poses(controls, seconds, trial))
        # x² + z² of a quaternion grows with the tilt, and is cheaper than the angle.
        return tilt_degrees(max(rotations, key=lambda q: q[0] * q[0] + q[2] * q[2]))


@contextmanager
def course(
    driver: Starter,
    ground: GameMap,
    position: Vec3,
    heading_rad: float = 0.0,
    watcher: Watcher | None = None,
) -> Iterator[Course]:
    run = driver.start(ground, position, heading_rad)
    try:
        yield Course(run, ground, position, watcher)
    finally:
        run.close()


@dataclass(frozen=True)
class Rest:
    """How the vehicle stands after its drop."""

    height: float
    wheels_down: tuple[bool, ...]
    body_down: bool
    tilt: float

    @property
    def is_down(self) -> bool:
        return self.tilt > DOWN_DEGREES

    @property
    def stands(self) -> bool:
        return all(self.wheels_down)

    @property
    def passes(self) -> bool:
        return self.stands and REST_HEIGHTS_M[0] <= self.height < REST_HEIGHTS_M[1]


@dataclass(frozen=True)
class Leg:
    """A stretch of the straight run. `speed` is that at its end."""

    speed: float
    distance: float
    tilt: float
    left_ground: bool
    ends_down: bool


@dataclass(frozen=True)
class Straight:
    """The measurements of the drop, the launch and the stop."""

    rest: Rest
    launch: Leg
    stop: Leg

    @property
    def accelerates(self) -> bool:
        return self.launch.speed > MIN_SPEED_MPS and self.launch.distance > MIN_DISTANCE_M

    @property
    def brakes(self) -> bool:
        return abs(self.stop.speed) < MAX_SPEED_AFTER_BRAKING * self.launch.speed


def drive_straight(driver: Starter, watcher: Watcher | None = None) -> Straight:
    """Drop, accelerate and brake, in one run."""
    with course(driver, flat(FLAT_HALF_SIZE_M), DROP_POINT, watcher=watcher) as track:
        *_, (position, rotation) = track.poses(RELEASED, SETTLE_SECONDS, "settle")
        wheels_down = tuple(wheel.on_ground for wheel in track.run.wheels())
        rest = Rest(position[1], wheels_down, bool(track.run.touches()), tilt_degrees(rotation))
        launch = _leg(track, FULL_THROTTLE, ACCELERATE_SECONDS, "accelerate", from_z=0.0)
        stop = _leg(track, FULL_BRAKE, BRAKE_SECONDS, "brake", from_z=launch.distance)
    return Straight(rest, launch, stop)


def _leg(track: Course, controls: Controls, seconds: float, trial: str, from_z: float) -> Leg:
    tilt = track.hold(controls, seconds, trial)
    x, _, z = track.position
    left_ground = max(abs(x), abs(z)) > FLAT_HALF_SIZE_M
    return Leg(track.run.speed(), z - from_z, tilt, left_ground, track.is_down and not left_ground)


@dataclass(frozen=True)
class Swerve:
    """The measurements of a steering trial."""

    side: int
    """1 is left and -1 right."""
    left: float
    tilt: float
    ends_down: bool

    @property
    def passes(self) -> bool:
        return self.left * self.side / 2 > MIN_SWERVE_M


def steer_name(side: int) -> str:
    return "steer-left" if side > 0 else "steer-right"


def swerve(driver: Starter, side: int, watcher: Watcher | None = None) -> Swerve:
    """Pull away at half lock, facing +Z and again facing +X. Returns the first that fails."""
    first = _swerve(driver, side, 0.0, watcher)
    if not first.passes:
        return first
    second = _swerve(driver, side, math.pi / 2, None)
    return first if second.passes else second


def _swerve(driver: Starter, side: int, heading: float, watcher: Watcher | None) -> Swerve:
    with course(driver, flat(FLAT_HALF_SIZE_M), _STEER_START, heading, watcher) as track:
        track.hold(RELEASED, 1.0, steer_name(side))
        tilt = track.hold(Controls(throttle=1.0, steering=side / 2), 1.5, steer_name(side))
        x, _, z = track.position
    return Swerve(side, x * math.cos(heading) - z * math.sin(heading), tilt, track.is_down)


def full_lock(driver: Starter, side: int) -> Swerve:
    """Full steering at speed, which the game's tests never try."""
    with course(driver, flat(_OPEN_HALF_SIZE_M), _STEER_START) as track:
        track.hold(RELEASED, 1.0)
        track.hold(FULL_THROTTLE, ACCELERATE_SECONDS)
        tilt = track.hold(Controls(throttle=1.0, steering=side), 2.0)
    return Swerve(side, track.position[0], tilt, track.is_down)


def emergency_stop_tilt(driver: Starter) -> float:
    """The worst tilt under full brake after a longer run-up than the brake trial's."""
    with course(driver, flat(_OPEN_HALF_SIZE_M), _STEER_START) as track:
        track.hold(RELEASED, 1.0)
        track.hold(FULL_THROTTLE, 2 * ACCELERATE_SECONDS)
        return track.hold(FULL_BRAKE, BRAKE_SECONDS)


@dataclass(frozen=True)
class Climb:
    """The measurements of an incline trial."""

    degrees: float
    max_y: float
    max_z: float
    tilt: float
    """The worst tilt before it left the ramp."""
    top_seconds: float | None
    """How long it took from the start of the throttle to the top, if it got there."""

    ends_down: bool
    """Whether it was on its side or its roof when it was last on the ground or the ramp."""

    @property
    def passes(self) -> bool:
        return self.max_y > climb_mark_y(self.degrees) and self.max_z > MIN_CLIMB_Z

    @property
    def reaches_top(self) -> bool:
        return self.top_seconds is not None


def incline_name(degrees: float) -> str:
    return f"incline-{degrees:g}"


def climb_mark_y(degrees: float) -> float:
    """The height to reach. A ramp too gentle to rise that far asks for three quarters of it."""
    return min(MIN_CLIMB_Y, 0.75 * RAMP_RUN_M * math.tan(math.radians(degrees)))


def climb(
    driver: Starter,
    degrees: float,
    watcher: Watcher | None = None,
    until: Literal["mark", "top", "end"] = "end",
) -> Climb:
    """Settle before a ramp, then hold full throttle. `until` saves time when figures are unused."""
    name = incline_name(degrees)
    enough_y, enough_z = {
        "mark": (climb_mark_y(degrees), MIN_CLIMB_Z),
        "top": (climb_mark_y(degrees), RAMP_TOP_Z),
        "end": (math.inf, math.inf),
    }[until]
    max_y = max_z = -math.inf
    top_seconds = None
    worst, worst_lean = IDENTITY, 0.0
    last = RAMP_FOOT[2], IDENTITY
    with course(driver, trial_ramp(degrees), RAMP_FOOT, watcher=watcher) as track:
        track.hold(RELEASED, SETTLE_SECONDS, name)
        poses = track.poses(FULL_THROTTLE, CLIMB_SECONDS, name)
        for steps, ((_, y, z), rotation) in enumerate(poses, 1):
            if y > max_y:
                max_y = y
            if z > max_z:
                max_z = z
                if z >= RAMP_TOP_Z and top_seconds is None:
                    # The game's test goes on, into the fall off the end. The replay ends here.
                    top_seconds, track.watcher = steps * track.run.step_seconds, None
            lean = rotation[0] * rotation[0] + rotation[2] * rotation[2]
            if lean > worst_lean and max_z < RAMP_TOP_Z and y > 0:
                worst, worst_lean = rotation, lean
            if max_z < RAMP_TOP_Z and y > 0:
                last = z, rotation
            if max_y > enough_y and max_z > enough_z:
                break
    slope = math.radians(degrees) if last[0] > RAMP_START_Z else 0.0
    standing = dot(rotate(last[1], UP), (0.0, math.cos(slope), -math.sin(slope)))
    ends_down = standing < math.cos(math.radians(DOWN_DEGREES))
    return Climb(degrees, max_y, max_z, tilt_degrees(worst), top_seconds, ends_down)
