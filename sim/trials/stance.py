"""Why a vehicle does not stand as it should, or does not stay upright."""

import math
from itertools import combinations

from ...game.codes import trials as codes
from ...game.formats.vehicle import VehicleDefinition
from ..physics.specs import GRAVITY
from ..physics.vehicle import MAX_WHEEL_LOAD_N
from .manoeuvres import OVERTURNED_DEGREES, REST_HEIGHTS_M, UPRIGHT_DEGREES, Rest
from .result import Finding

G = -GRAVITY[1]
BRAKE_STEPS_PER_SECOND = 120
_NARROWEST_STANCE_M = 0.05

FALLS_OVER = Finding(
    codes.SINGLE_TRACK,
    "its wheels stand in one line, and nothing in this build balances a two-wheeler, "
    "so it falls over",
    "give it a pair of wheels side by side at one end (wheels with no `node` are invisible); "
    "on API 2, skatemod.vehicle balances two wheels that are one behind the other",
    ("wheels",),
)


def is_single_track(definition: VehicleDefinition) -> bool:
    """Whether the wheels, seen from above, lie along one line."""
    spots = [(wheel.position[0], wheel.position[2]) for wheel in definition.wheels]
    (ax, az), (bx, bz) = max(combinations(spots, 2), key=lambda pair: math.dist(*pair))
    span = math.hypot(bx - ax, bz - az)
    return all(
        abs((bx - ax) * (z - az) - (bz - az) * (x - ax)) <= _NARROWEST_STANCE_M * span
        for x, z in spots
    )


def one_g_brake_impulse(definition: VehicleDefinition) -> float:
    return definition.mass * G / (BRAKE_STEPS_PER_SECOND * len(definition.wheels))


def support_problem(definition: VehicleDefinition, rest: Rest) -> Finding | None:
    """Why the wheels do not carry the vehicle, which fails every trial. None if they do."""
    if rest.stands and not rest.body_down:
        return None
    count = len(definition.wheels)
    heaviest_kg = MAX_WHEEL_LOAD_N * count / G
    if definition.mass > heaviest_kg:
        return Finding(
            codes.TOO_HEAVY,
            f"each wheel's suspension pushes with at most {MAX_WHEEL_LOAD_N:g} N, "
            f"which cannot carry {definition.mass:g} kg",
            f"keep mass well under {heaviest_kg:.0f} kg, and scale engine_force and "
            "brake_impulse with it",
            ("mass",),
        )
    if rest.tilt >= UPRIGHT_DEGREES:
        if is_single_track(definition):
            return FALLS_OVER
        return Finding(
            codes.UNBALANCED,
            f"it comes to rest tilted by {rest.tilt:.0f}°",
            "put center_of_mass low and between the wheels, and the wheels at one height",
            ("center_of_mass", "wheels"),
        )
    if rest.body_down:
        return _grounded_body(definition)
    lifted = ", ".join(f"wheels[{i}]" for i, down in enumerate(rest.wheels_down) if not down)
    return Finding(
        codes.WHEEL_IN_THE_AIR,
        f"{lifted} did not touch the ground after 2 s",
        "give every wheel the same position[1] minus radius, or raise suspension_damping "
        "if it bounces",
        ("wheels", "suspension_damping"),
    )


def _grounded_body(definition: VehicleDefinition) -> Finding:
    sag_m = G / (definition.suspension_stiffness * len(definition.wheels))
    if sag_m > definition.suspension_length / 2:
        return Finding(
            codes.SOFT_SUSPENSION,
            f"the springs would sag by {sag_m:.2f} m, so the body lies on the ground",
            "raise suspension_stiffness",
            ("suspension_stiffness", "suspension_length"),
        )
    return Finding(
        codes.BODY_ON_THE_GROUND,
        "the chassis collider reaches below the wheels and lies on the ground",
        "raise collider_offset[1], or reduce half_extents[1]",
        ("collider_offset", "half_extents"),
    )


def height_problem(rest: Rest) -> Finding:
    low, high = REST_HEIGHTS_M
    return Finding(
        codes.REST_HEIGHT,
        f"the chassis origin rests {rest.height:.2f} m above the ground, "
        f"and the game's test wants {low:g} m to {high:g} m",
        f"add {rest.height - 0.5:.2f} to the y of every wheel's position, collider_offset, "
        "center_of_mass, seat and model_offset; it drives the same",
        ("wheels", "collider_offset", "center_of_mass"),
    )


def tilt_problem(definition: VehicleDefinition, tilt: float, under: str) -> Finding | None:
    """Why it tipped under "throttle", "brake" or "steering". None if it stayed upright."""
    if tilt < UPRIGHT_DEGREES:
        return None
    if under == "steering" and is_single_track(definition):
        return FALLS_OVER
    gentle_brake = one_g_brake_impulse(definition)
    if under == "brake" and definition.brake_impulse > 1.5 * gentle_brake:
        help_text = f"lower brake_impulse: {gentle_brake:.2g} already stops it at 1 g"
        fields = ("brake_impulse", "center_of_mass")
    elif under == "brake":
        help_text, fields = "move center_of_mass down and back", ("center_of_mass", "brake_impulse")
    elif under == "throttle":
        help_text = "move center_of_mass down and forward, or lower engine_force"
        fields = ("center_of_mass", "engine_force")
    else:
        help_text = "move center_of_mass down, or lower tire_grip or steering_angle"
        fields = ("center_of_mass", "tire_grip", "steering_angle")
    code = codes.OVERTURNS if tilt > OVERTURNED_DEGREES else codes.TIPS
    return Finding(code, f"it {code} under {under}, tilting by {tilt:.0f}°", help_text, fields)
