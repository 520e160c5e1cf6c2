"""Rules about a vehicle definition that loads, but cannot drive."""

import math
from collections.abc import Iterator

from ..game.codes import Diagnostic, Group
from ..game.formats.vehicle import (
    GRAVITY,
    VehicleDefinition,
    VehicleDocument,
    Wheel,
    spring_sag,
)

WHEEL_FORCE_CAP_N = 6000
RIDER_RADIUS_M = 0.3

WHEEL_OFF_GROUND = Group.VEHICLE.warning(
    "wheel-off-ground",
    """A wheel does not reach below the chassis collider.

    A tyre ends `suspension_length` plus `radius` below its `position`. If the collider ends lower,
    the vehicle lies on its belly. Lower the wheel, or raise or thin the collider.
    """,
)
SPRINGS_TOO_WEAK = Group.VEHICLE.warning(
    "springs-too-weak",
    f"""The springs cannot carry the vehicle.

    A wheel pushes with at most {WHEEL_FORCE_CAP_N} N, which caps `mass`. Below that, the springs \
sink by
    {GRAVITY} / (`suspension_stiffness` × wheels) metres whatever the mass, and that must fit within
    `suspension_length` and under the collider.
    """,
)
NO_STEERING_WHEEL = Group.VEHICLE.warning(
    "no-steering-wheel",
    """No wheel steers, so the vehicle can only go straight.

    Set `"steering": true` on the front wheels.
    """,
)
VEHICLE_UNBALANCED = Group.VEHICLE.warning(
    "vehicle-unbalanced",
    """The centre of mass is not between the wheels, so the vehicle tips over.

    `center_of_mass` and the wheels' positions share one origin, with +Z forward and +X left.
    """,
)
EXIT_INSIDE_CHASSIS = Group.VEHICLE.warning(
    "exit-inside-chassis",
    f"""There is no room for the rider at `exit`.

    The game needs {RIDER_RADIUS_M} m around that spot to be free. Otherwise it sends the rider \
back to where they
    got in, however far away that is.
    """,
)


def check_driving(document: VehicleDocument) -> Iterator[Diagnostic]:
    def valid(*fields: str) -> bool:
        return all(map(document.is_valid, fields))

    vehicle = document.value
    collider = ("half_extents", "collider_offset")
    if valid("exit", "collider_rounding", *collider):
        yield from _exit(document)
    if not valid("wheels"):
        return
    if not any(wheel.steering for wheel in vehicle.wheels) and not vehicle.bike.enabled:
        help = 'set "steering": true on the front wheels'
        yield NO_STEERING_WHEEL.at(document.key_span("wheels"), "no wheel steers", help)
    if valid("center_of_mass"):
        yield from _balance(document)
    if valid("mass"):
        yield from _load(document)
    if valid("suspension_length", "suspension_stiffness", *collider):
        yield from list(_reach(document)) or _sag(document)


def _clearance(vehicle: VehicleDefinition, wheel: Wheel) -> float:
    """How far the unloaded tyre ends below the collider."""
    tyre_bottom = wheel.position[1] - vehicle.suspension_length - wheel.radius
    return vehicle.collider_offset[1] - vehicle.half_extents[1] - tyre_bottom


def _reach(document: VehicleDocument) -> Iterator[Diagnostic]:
    for index, wheel in enumerate(document.value.wheels):
        if (clearance := _clearance(document.value, wheel)) <= 0:
            yield WHEEL_OFF_GROUND.at(
                document.span("wheels", index, "position"),
                f"wheels[{index}] ends {abs(clearance):.3g} m above the underside of the chassis",
                "lower its position, or raise collider_offset, or reduce the collider's height",
            )


def _load(document: VehicleDocument) -> Iterator[Diagnostic]:
    vehicle = document.value
    most_kg = WHEEL_FORCE_CAP_N * len(vehicle.wheels) / GRAVITY
    if vehicle.mass > most_kg:
        message = f"{len(vehicle.wheels)} wheels cannot carry {vehicle.mass:g} kg"
        help = f"keep mass well under {math.floor(most_kg)} kg, or add wheels"
        yield SPRINGS_TOO_WEAK.at(document.span("mass"), message, help)


def _sag(document: VehicleDocument) -> Iterator[Diagnostic]:
    vehicle, wheels = document.value, len(document.value.wheels)
    sag = spring_sag(vehicle.suspension_stiffness, wheels)
    clearance = sum(_clearance(vehicle, wheel) for wheel in vehicle.wheels) / wheels
    room = min(clearance, vehicle.suspension_length)
    if sag > room:
        limit = "ground clearance" if room == clearance else "travel"
        yield SPRINGS_TOO_WEAK.at(
            document.span("suspension_stiffness"),
            f"the springs sink {sag:.3g} m at rest, but there is only {room:.3g} m of {limit}",
            f"raise suspension_stiffness above {GRAVITY / (room * wheels):.3g}, or add {limit}",
        )


def _balance(document: VehicleDocument) -> Iterator[Diagnostic]:
    vehicle = document.value
    # Two wheels in line balance by other means.
    for axis, name in ((2, "z"), (0, "x"))[: 2 if len(vehicle.wheels) > 2 else 1]:
        wheels = [wheel.position[axis] for wheel in vehicle.wheels]
        centre = vehicle.center_of_mass[axis]
        if not min(wheels) <= centre <= max(wheels):
            yield VEHICLE_UNBALANCED.at(
                document.span("center_of_mass"),
                f"the centre of mass, at {name} = {centre:g}, is outside the wheels",
                f"move it between them: {name} = {min(wheels):g} to {max(wheels):g}",
            )


def _exit(document: VehicleDocument) -> Iterator[Diagnostic]:
    vehicle = document.value
    rounding, half, offset = (
        vehicle.collider_rounding,
        vehicle.half_extents,
        vehicle.collider_offset,
    )
    gaps = (max(0, abs(vehicle.exit[n] - offset[n]) - half[n] + rounding) for n in (0, 2))
    if math.hypot(*gaps) - rounding < RIDER_RADIUS_M:
        yield EXIT_INSIDE_CHASSIS.at(
            document.span("exit"),
            "a rider standing at exit would be inside the chassis",
            f"move it further out, such as to x = {offset[0] + half[0] + 2 * RIDER_RADIUS_M:.2f}",
        )
