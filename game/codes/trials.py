"""Why a vehicle fails a trial, or passes it badly. Each finding names the fields to change."""

from . import Group

TIPS = Group.TRIALS.warning(
    "tips",
    """The vehicle tilted by 15° or more.

    The steering trials add 2 s at full lock after 3 s of throttle to find this.
    """,
)
OVERTURNS = Group.TRIALS.warning("overturns", "The vehicle tilted by over 90°.")
STALLS = Group.TRIALS.warning(
    "stalls", "It passed the mark on a ramp, often on momentum, but never the top."
)
TOO_LITTLE_FORCE = Group.TRIALS.error("too-little-force", "`engine_force` is too low for the mass.")
SPEED_LIMITED = Group.TRIALS.error("speed-limited", "`max_speed` is too low for the trial.")
WEAK_BRAKES = Group.TRIALS.error("weak-brakes", "`brake_impulse` is too low for the mass.")
WEAK_STEERING = Group.TRIALS.error(
    "weak-steering", "It hardly turned: `steering_angle` or `tire_grip` is low."
)
WHEELS_SLIPPED = Group.TRIALS.error(
    "wheels-slipped", "The tyres slipped, so `tire_grip` is too low."
)
REARED_OVER = Group.TRIALS.error("reared-over", "It lifted its front on a ramp and turned over.")
NOSE_HIT = Group.TRIALS.error("nose-hit", "The collider hit the ground ahead of the front wheels.")
BELLY_HIT = Group.TRIALS.error("belly-hit", "The collider hit the ground between the wheels.")
TAIL_HIT = Group.TRIALS.error("tail-hit", "The collider hit the ground behind the rear wheels.")
TOO_HEAVY = Group.TRIALS.error("too-heavy", "The mass is more than the wheels' springs can push.")
SOFT_SUSPENSION = Group.TRIALS.error(
    "soft-suspension", "The springs sag until the body lies on the ground."
)
BODY_ON_THE_GROUND = Group.TRIALS.error(
    "body-on-the-ground", "The collider reaches below the wheels."
)
WHEEL_IN_THE_AIR = Group.TRIALS.error(
    "wheel-in-the-air", "A wheel does not touch the ground at rest."
)
UNBALANCED = Group.TRIALS.error("unbalanced", "It comes to rest tilted.")
REST_HEIGHT = Group.TRIALS.error(
    "rest-height", "Its origin rests lower or higher than the game's test allows."
)
NO_STEERING = Group.TRIALS.error("no-steering", "No wheel steers.")
REAR_STEERING = Group.TRIALS.error(
    "rear-steering", "The steering wheels are at the back, so it turns the wrong way."
)
SINGLE_TRACK = Group.TRIALS.error(
    "single-track", "The wheels stand in one line, and only `api1-bikes` balances a two-wheeler."
)
NEVER_MOVED = Group.TRIALS.error(
    "never-moved", "It never got going, so the trial could not take place."
)
RAN_OUT_OF_GROUND = Group.TRIALS.error(
    "ran-out-of-ground", "It ran off the test ground before the trial ended."
)
