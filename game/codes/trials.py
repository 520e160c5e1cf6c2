"""Why a vehicle fails a trial, or passes it badly. Each finding names the fields to change."""

from . import Group

_failure, _warning = Group.TRIALS.error, Group.TRIALS.warning

TIPS = _warning(
    "tips",
    """The vehicle tilted by 15° or more.

    The steering trials add 2 s at full lock after 3 s of throttle to find this.
    """,
)
OVERTURNS = _warning("overturns", "The vehicle tilted by over 90°.")
STALLS = _warning("stalls", "It passed the mark on a ramp, often on momentum, but never the top.")
TOO_LITTLE_FORCE = _failure("too-little-force", "`engine_force` is too low for the mass.")
SPEED_LIMITED = _failure("speed-limited", "`max_speed` is too low for the trial.")
WEAK_BRAKES = _failure("weak-brakes", "`brake_impulse` is too low for the mass.")
WEAK_STEERING = _failure(
    "weak-steering", "It hardly turned: `steering_angle` or `tire_grip` is low."
)
WHEELS_SLIPPED = _failure("wheels-slipped", "The tyres slipped, so `tire_grip` is too low.")
REARED_OVER = _failure("reared-over", "It lifted its front on a ramp and turned over.")
NOSE_HIT = _failure("nose-hit", "The collider hit the ground ahead of the front wheels.")
BELLY_HIT = _failure("belly-hit", "The collider hit the ground between the wheels.")
TAIL_HIT = _failure("tail-hit", "The collider hit the ground behind the rear wheels.")
TOO_HEAVY = _failure("too-heavy", "The mass is more than the wheels' springs can push.")
SOFT_SUSPENSION = _failure("soft-suspension", "The springs sag until the body lies on the ground.")
BODY_ON_THE_GROUND = _failure("body-on-the-ground", "The collider reaches below the wheels.")
WHEEL_IN_THE_AIR = _failure("wheel-in-the-air", "A wheel does not touch the ground at rest.")
UNBALANCED = _failure("unbalanced", "It comes to rest tilted.")
REST_HEIGHT = _failure(
    "rest-height", "Its origin rests lower or higher than the game's test allows."
)
NO_STEERING = _failure("no-steering", "No wheel steers.")
REAR_STEERING = _failure(
    "rear-steering", "The steering wheels are at the back, so it turns the wrong way."
)
SINGLE_TRACK = _failure(
    "single-track", "The wheels stand in one line, and nothing in this build balances them."
)
NEVER_MOVED = _failure("never-moved", "It never got going, so the trial could not take place.")
RAN_OUT_OF_GROUND = _failure(
    "ran-out-of-ground", "It ran off the test ground before the trial ended."
)
ON_ITS_SIDE = _failure(
    "on-its-side",
    """An API 2 vehicle ended the trial tilted by over 60° from the ground.

    The game's own tests pass that, so for API 1 it is only the warning `tips` or `overturns`.
    """,
)
FELL_SHORT = _failure(
    "fell-short", "Played with the mod's own Lua (`[trials] start`), it missed the trial's mark."
)
