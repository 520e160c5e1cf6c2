"""Why a vehicle that stands on its wheels still fails a trial."""

import math
from dataclasses import dataclass

from ...base.geometry.vectors import Vec3, tilt_degrees, to_local
from ...game.codes import trials as codes
from ...game.formats.vehicle import VehicleDefinition
from ..maps.game_map import GameMap
from ..maps.grounds import RAMP_START_Z, flat, trial_ramp
from ..systems.api1.vehicles.chassis import LINEAR_DAMPING
from ..systems.api1.vehicles.controls import RELEASED
from .driver import Driver
from .manoeuvres import (
    ACCELERATE_SECONDS,
    BRAKE_SECONDS,
    CLIMB_SECONDS,
    DROP_POINT,
    FLAT_HALF_SIZE_M,
    FULL_THROTTLE,
    MAX_SPEED_AFTER_BRAKING,
    MIN_CLIMB_Z,
    MIN_SPEED_MPS,
    OVERTURNED_DEGREES,
    RAMP_FOOT,
    SETTLE_SECONDS,
    Climb,
    Straight,
    Swerve,
    climb,
    climb_mark_y,
    course,
)
from .result import Finding
from .stance import FALLS_OVER, G, is_single_track, one_g_brake_impulse, tilt_problem

_FORCE_MARGIN = 1.25
_ROLLED_BACK_M = 0.5
_MAX_SLIP_SHARE = 0.5
_NO_BODY: Vec3 = (0.05, 0.05, 0.05)
_NOT_STARTED = Finding(
    codes.NEVER_MOVED, "it never got going", "see the accelerate trial", ("engine_force",)
)
_REARED = Finding(
    codes.REARED_OVER,
    "it lifted its front and turned over",
    "move center_of_mass down and forward, or lower engine_force",
    ("center_of_mass", "engine_force"),
)


@dataclass(frozen=True)
class RunEvidence:
    """What happened up to the furthest point, before the vehicle rolled back or turned over."""

    first_touch: Vec3 | None
    """Where the chassis collider first met the ground, in the chassis frame."""
    slip_share: float
    """The share of their time on the ground for which the driven wheels slipped."""
    overturned: bool


def _gather(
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


def launch_failure(driver: Driver, straight: Straight) -> Finding:
    definition = driver.definition
    if definition.max_speed <= 1.2 * MIN_SPEED_MPS:
        return _speed_limited(definition, MIN_SPEED_MPS)
    if straight.launch.left_ground:
        return _off_the_edge(definition)
    needed = definition.mass * MIN_SPEED_MPS * (1 / ACCELERATE_SECONDS + LINEAR_DAMPING)
    too_weak = _too_little_force(definition, needed, f"reaching {MIN_SPEED_MPS:g} m/s in time")
    if definition.engine_force <= needed:
        return too_weak
    if problem := tilt_problem(definition, straight.launch.tilt, "throttle"):
        return problem
    evidence = _gather(driver, flat(FLAT_HALF_SIZE_M), DROP_POINT, ACCELERATE_SECONDS, from_z=0.0)
    if evidence.first_touch:
        return _body_hit(definition, evidence.first_touch, "ground")
    return (
        _wheels_slipped(definition, evidence) if evidence.slip_share > _MAX_SLIP_SHARE else too_weak
    )


def brake_failure(definition: VehicleDefinition, straight: Straight) -> Finding:
    if not straight.accelerates:
        return _NOT_STARTED
    if straight.stop.left_ground:
        return _off_the_edge(definition)
    if problem := tilt_problem(definition, straight.stop.tilt, "brake"):
        return problem
    needed_g = (1 - MAX_SPEED_AFTER_BRAKING) * straight.launch.speed / BRAKE_SECONDS / G
    needed = needed_g * one_g_brake_impulse(definition)
    slowed = f"it only slowed from {straight.launch.speed:.1f} to {straight.stop.speed:.1f} m/s"
    if definition.brake_impulse < _FORCE_MARGIN * needed:
        help_text = f"raise brake_impulse to about {1.5 * needed:.2g}"
        return Finding(
            codes.WEAK_BRAKES, f"the brakes are weak: {slowed}", help_text, ("brake_impulse",)
        )
    return Finding(
        codes.WHEELS_SLIPPED, f"the wheels skidded: {slowed}", "raise tire_grip", ("tire_grip",)
    )


def steering_failure(definition: VehicleDefinition, swerve: Swerve, accelerates: bool) -> Finding:
    steered = [wheel.position[2] for wheel in definition.wheels if wheel.steering]
    fixed = [wheel.position[2] for wheel in definition.wheels if not wheel.steering]
    help_text = 'set "steering": true on the front wheels only, which are those towards +Z'
    if not steered:
        return Finding(codes.NO_STEERING, "no wheel steers", help_text, ("wheels",))
    if fixed and max(steered) < max(fixed):
        message = "the steering wheels are at the back, so it turns the wrong way"
        return Finding(codes.REAR_STEERING, message, help_text, ("wheels",))
    if problem := tilt_problem(definition, swerve.tilt, "steering"):
        return problem
    if not accelerates:
        return _NOT_STARTED
    return Finding(
        codes.WEAK_STEERING,
        f"it ended {swerve.left * swerve.side:.2f} m to that side of its line",
        "raise steering_angle, or tire_grip if it slides",
        ("steering_angle", "tire_grip"),
    )


def climb_failure(driver: Driver, attempt: Climb) -> Finding:
    """Why the vehicle stopped short: of the pass mark if it failed, else of the top."""
    definition, degrees = driver.definition, attempt.degrees
    needed = definition.mass * G * math.sin(math.radians(degrees))
    too_weak = _too_little_force(definition, needed, f"holding it on {degrees:g}°")
    if definition.engine_force <= needed:
        return too_weak
    evidence = _gather(driver, trial_ramp(degrees), RAMP_FOOT, CLIMB_SECONDS, RAMP_START_Z)
    if evidence.overturned and is_single_track(definition):
        return FALLS_OVER
    if evidence.first_touch and _body_is_to_blame(driver, attempt):
        return _body_hit(definition, evidence.first_touch, "ramp")
    if evidence.overturned or attempt.tilt > OVERTURNED_DEGREES:
        return _REARED
    if evidence.slip_share > _MAX_SLIP_SHARE:
        return _wheels_slipped(definition, evidence)
    mark_z = max(
        MIN_CLIMB_Z, RAMP_START_Z + climb_mark_y(degrees) / math.tan(math.radians(degrees))
    )
    slowest_mps = (mark_z - RAMP_FOOT[2]) / math.cos(math.radians(degrees)) / CLIMB_SECONDS
    if definition.max_speed < 3 * slowest_mps:
        return _speed_limited(definition, 3 * slowest_mps)
    if evidence.first_touch and definition.engine_force > _FORCE_MARGIN * needed:
        return _body_hit(definition, evidence.first_touch, "ramp")
    return too_weak


def _body_is_to_blame(driver: Driver, attempt: Climb) -> bool:
    """Whether it climbs without its chassis collider. Many scrape the ramp and still climb."""
    definition = driver.definition
    bodiless = driver.changed(
        {
            "half_extents": _NO_BODY,
            "collider_rounding": 0.0,
            "inertia_half_extents": definition.inertia_half_extents or definition.half_extents,
        }
    )
    if attempt.passes:
        return climb(bodiless, attempt.degrees, until="top").reaches_top
    return climb(bodiless, attempt.degrees, until="mark").passes


def _too_little_force(definition: VehicleDefinition, needed_n: float, task: str) -> Finding:
    enough = _FORCE_MARGIN * max(needed_n, definition.engine_force)
    return Finding(
        codes.TOO_LITTLE_FORCE,
        f"too little force: engine_force is {definition.engine_force:g} N, "
        f"and just {task} takes {needed_n:.0f} N",
        f"raise engine_force to about {round(enough, -1):.0f}, or lower mass",
        ("engine_force", "mass"),
    )


def _wheels_slipped(definition: VehicleDefinition, evidence: RunEvidence) -> Finding:
    some_idle = not all(wheel.driven for wheel in definition.wheels)
    return Finding(
        codes.WHEELS_SLIPPED,
        f"the driven wheels slipped {evidence.slip_share:.0%} of the time",
        f"raise tire_grip from {definition.tire_grip:.3g}"
        + (", or make more wheels driven" if some_idle else ""),
        ("tire_grip", "wheels") if some_idle else ("tire_grip",),
    )


def _body_hit(definition: VehicleDefinition, touch: Vec3, obstacle: str) -> Finding:
    axles = [wheel.position[2] for wheel in definition.wheels]
    if touch[2] > max(axles):
        code, where = codes.NOSE_HIT, f", {touch[2] - max(axles):.2f} m ahead of the front wheels"
    elif touch[2] < min(axles):
        code, where = codes.TAIL_HIT, f", {min(axles) - touch[2]:.2f} m behind the rear wheels"
    else:
        code, where = codes.BELLY_HIT, " between the wheels"
    return Finding(
        code,
        f"the {code.removesuffix('-hit')} hit the {obstacle}{where}",
        "shorten half_extents[2], raise collider_offset[1], or raise collider_rounding "
        "and lower chassis_friction so that it slides",
        ("half_extents", "collider_offset", "collider_rounding", "chassis_friction"),
    )


def _speed_limited(definition: VehicleDefinition, needed_mps: float) -> Finding:
    return Finding(
        codes.SPEED_LIMITED,
        f"the engine stops pulling at max_speed, {definition.max_speed:g} m/s",
        f"raise max_speed to {math.ceil(1.5 * needed_mps)} or more",
        ("max_speed",),
    )


def _off_the_edge(definition: VehicleDefinition) -> Finding:
    return Finding(
        codes.RAN_OUT_OF_GROUND,
        f"it ran off the test ground, which ends after {FLAT_HALF_SIZE_M:g} m",
        f"lower max_speed from {definition.max_speed:g}, or raise brake_impulse",
        ("max_speed", "engine_force", "brake_impulse"),
    )
