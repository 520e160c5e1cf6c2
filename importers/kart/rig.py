"""The vehicle in chassis space: metres, +Y up, +Z forward, each wheel on a pivot of its own."""

from dataclasses import dataclass

import numpy as np

from ...base.geometry.transforms import Array, assemble, compose
from ...base.geometry.vectors import Vec3
from ...base.gltf.scene import Primitive, SceneNode, transformed
from .choices import Decision
from .detect.members import DetectedWheel
from .detect.recognise import Recognised
from .seat import find_seat
from .size import choose_scale
from .two_wheeler import VehicleKind, find_grip, two_wheeler_kind
from .tyre_repair import with_whole_tyre

RIDE_HEIGHT_M = 0.5
"""The chassis origin's height over the ground. The game's own tests want 0.2 to 1."""
BODY_NODE = "body"
_STEERED_SINE = 0.05


@dataclass(frozen=True)
class Pivot:
    """A wheel's node in the written model."""

    name: str
    hub: Array
    radius: float
    axle: int
    """Counted from the front."""
    source: DetectedWheel


@dataclass(frozen=True)
class KartRig:
    nodes: list[SceneNode]
    """The body, then the wheels."""
    pivots: list[Pivot]
    body_points: Array
    extents: Array
    """Width, height and length, wheels included."""
    width: float
    """Without what sticks out on one side only."""
    seat: Array
    scale: float
    on_scale: Decision
    kind: VehicleKind
    grip: Vec3 | None
    """The rider's left wrist, from the seat, if the model shows where."""


def _pivot_names(axles: list[list[DetectedWheel]]) -> list[list[str]]:
    between = len(axles) - 2
    middle = ["m"] if between == 1 else [f"m{number + 1}" for number in range(between)]
    rows = ["f", *middle, "r"] if between >= 0 else [""]
    return [
        [f"wheel_{row}{side}" for side in ("lr" if len(axle) == 2 else [""])]
        for row, axle in zip(rows, axles, strict=True)
    ]


def _straightening(axis: Array) -> Array:
    """The smallest rotation that aligns a steered or cambered wheel's axis with X."""
    axis = axis if axis[0] > 0 else -axis
    return compose((0, 0, 0), [*np.cross(axis, (1, 0, 0)), 1 + axis[0]])


def _cut(found: Recognised, chosen: Array, matrix: Array) -> dict[SceneNode, list[Primitive]]:
    """The chosen triangles, moved by `matrix`, by the source node that they came from."""
    surface, pieces = found.surface, {}
    for index in np.flatnonzero(np.bincount(surface.part_of[chosen])).tolist():
        part, own = surface.parts[index], chosen[slice(*surface.part_starts[index : index + 2])]
        pieces.setdefault(part.node, []).append(transformed(part.primitive.subset(own), matrix))
    return pieces


def build_rig(found: Recognised, unit_m: float | None, length_m: float | None) -> KartRig:
    surface, stance = found.surface, found.stance
    points = stance.local(surface.points(np.flatnonzero(~found.scenery)))
    extents = np.ptp(points, axis=0)
    # An awning or an open door on one side makes the vehicle no wider.
    hubs_out = max(abs(stance.local(wheel.disc.centre)[0]) for wheel in found.wheels)
    width = 2 * max(min(-points[:, 0].min(), points[:, 0].max()), hubs_out)
    plain_extents = np.array([width, *extents[1:]])
    radii = [wheel.disc.radius for wheel in found.wheels]
    scale, on_scale = choose_scale(plain_extents, radii, stance.track == 0, unit_m, length_m)
    feet = [stance.local(wheel.disc.centre)[1] - wheel.disc.radius for wheel in found.wheels]
    origin_height = RIDE_HEIGHT_M + float(np.mean(feet)) * scale

    def to_chassis(points: Array) -> Array:
        return stance.local(points) * scale - (0, origin_height, 0)

    matrix = assemble(stance.frame * scale, to_chassis(np.zeros(3)))
    pivots = []
    for row, (names, axle) in enumerate(zip(_pivot_names(found.axles), found.axles, strict=True)):
        hubs = to_chassis(np.array([wheel.disc.centre for wheel in axle]))
        if abs(axle[0].disc.axis @ stance.frame[2]) > _STEERED_SINE:
            # Steering swung one hub forward and the other back.
            hubs[:, 2] = hubs[:, 2].mean()
        pivots += [
            Pivot(name, hub.round(4) + 0.0, round(wheel.disc.radius * scale, 4), row, wheel)
            for name, hub, wheel in zip(names, hubs, axle, strict=True)
        ]
    nodes = [SceneNode(BODY_NODE, np.eye(4))]
    reserved = {BODY_NODE, *(pivot.name for pivot in pivots)}
    for source, primitives in _cut(found, found.body, matrix).items():
        # The game moves every node that has a wheel's name.
        name = f"{source.name}_part" if source.name in reserved else source.name
        nodes[0].adopt(SceneNode(name, np.eye(4), primitives))
    for pivot in pivots:
        disc = pivot.source.disc
        centring = assemble(np.eye(3), -to_chassis(disc.centre)) @ matrix
        straightening = _straightening(stance.frame @ disc.axis)
        pieces = _cut(found, pivot.source.triangles, straightening @ centring)
        primitives = [primitive for each in pieces.values() for primitive in each]
        if disc.welded:
            primitives = with_whole_tyre(primitives, pivot.radius)
        nodes.append(
            SceneNode(pivot.name, assemble(np.eye(3), pivot.hub), primitives).turned_round()
        )
    body_points = to_chassis(surface.sample(np.flatnonzero(found.body), 20_000)[0])
    corners = to_chassis(surface.points(np.flatnonzero(found.body)))
    body_points = np.vstack(
        [body_points, corners[corners.argmin(axis=0)], corners[corners.argmax(axis=0)]]
    )
    lift = np.array([0, RIDE_HEIGHT_M, 0])
    vertices, triangles = to_chassis(surface.vertices) + lift, surface.triangles[found.body]
    hubs = np.array([pivot.hub for pivot in pivots]) + lift
    steering = None if found.steering_wheel is None else to_chassis(found.steering_wheel) + lift
    seat = find_seat(vertices, triangles, hubs, steering) - lift
    kind, grip = VehicleKind.CAR, None
    if stance.track == 0:
        kind = two_wheeler_kind(vertices, triangles, hubs, stance.radius * scale)
        grip = find_grip(body_points, seat)
    return KartRig(
        nodes,
        pivots,
        body_points,
        extents * scale,
        width * scale,
        seat,
        scale,
        on_scale,
        kind,
        grip,
    )
