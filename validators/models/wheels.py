"""Rules about the nodes that the game moves with a vehicle's wheels."""

from collections.abc import Iterator

from ...base.geometry import vectors as v
from ...base.geometry.vectors import Affine, affine_from
from ...base.gltf.nodes import PlacedNode
from ...base.hints import quote
from ...game.codes import Diagnostic, Group
from ...game.formats.vehicle import VehicleDocument
from ...game.models.glb import Glb
from ...game.models.scene import spawned_names, subtree_centre
from .content import node_missing

_HUB_TOLERANCE = 0.15  # of the wheel's radius
_SCALE_TOLERANCE = 0.02
_ALIGNED = 0.96  # a cosine: leaves room for some 15 degrees of camber

WHEEL_NODE_MATCHED_TWICE = Group.MODEL.warning(
    "wheel-node-matched-twice",
    """A wheel's `node` matches several things, or two wheels name one node.

    The game moves every match, so a nested one moves twice. A mesh with an unnamed material also
    matches by the mesh's name. Give each wheel's pivot a name that nothing else has.
    """,
)
WHEEL_PIVOT_OFF_HUB = Group.MODEL.warning(
    "wheel-pivot-off-hub",
    """A wheel's node is not at the hub.

    The node's origin must be the centre of its meshes, or the wheel wobbles. It must also lie
    `suspension_length` below the wheel's `position`, or the wheel floats or sinks: the game never
    moves a node to `position`.
    """,
)
WHEEL_PIVOT_TRANSFORMED = Group.MODEL.warning(
    "wheel-pivot-transformed",
    """A wheel's node is turned, or lies under a scaled or tilted parent.

    The game adds suspension travel along the parent's Y, steers about the node's Y and spins about
    its X. An exporter's root with a scale of 0.01 or a quarter turn breaks that. Apply all
    transforms before you export, or use `skatemod import-kart`.
    """,
)


def check_wheel_nodes(
    document: VehicleDocument, glb: Glb, placed: list[PlacedNode]
) -> Iterator[Diagnostic]:
    vehicle = document.value
    names = spawned_names(glb.gltf, placed)
    for index, name in enumerate(vehicle.parked_nodes):
        if name not in names and document.is_valid("parked_nodes", index):
            span = document.span("parked_nodes", index)
            yield node_missing(name, span, vehicle.model, list(names))
    placement = ("model_scale", "model_offset", "model_yaw", "suspension_length")
    taken: dict[str, int] = {}
    for index, wheel in enumerate(vehicle.wheels):
        if wheel.node is None or not document.is_valid("wheels", index, "node"):
            continue
        span, matches = document.span("wheels", index, "node"), names.get(wheel.node, [])
        if not matches:
            yield node_missing(wheel.node, span, vehicle.model, list(names))
        elif (first := taken.setdefault(wheel.node, index)) != index:
            message = f"wheels[{first}] and wheels[{index}] both name {quote(wheel.node)}"
            yield WHEEL_NODE_MATCHED_TWICE.at(span, message, "give each wheel a node of its own")
        elif len(matches) > 1:
            kinds = " and a ".join(kind for kind, _ in matches[:3])
            message = f"{quote(wheel.node)} matches a {kinds} of {vehicle.model}, and each moves"
            yield WHEEL_NODE_MATCHED_TWICE.at(span, message, "rename all but the wheel's pivot")
        elif document.is_valid("wheels", index) and all(map(document.is_valid, placement)):
            yield from _check_pivot(document, index, glb, placed, matches[0])


def _check_pivot(
    document: VehicleDocument,
    index: int,
    glb: Glb,
    placed: list[PlacedNode],
    match: tuple[str, int],
) -> Iterator[Diagnostic]:
    vehicle = document.value
    wheel, (kind, at) = vehicle.wheels[index], match
    span, name = document.span("wheels", index, "node"), quote(wheel.node or "")
    size = vehicle.model_scale
    chassis = affine_from(
        vehicle.model_offset, v.from_heading(vehicle.model_yaw), (size, size, size)
    )
    pivot = chassis.then(placed[at].transform)
    # A mesh is spawned as a child of its node.
    parent = placed[at].parent if kind == "node" else placed[at]
    if fault := _transform_fault(parent.transform if parent else v.NO_TRANSFORM, pivot):
        help = "apply the transforms before exporting, or use `skatemod import-kart`"
        yield WHEEL_PIVOT_TRANSFORMED.at(span, f"{name} {fault}", help)
    tolerance = _HUB_TOLERANCE * wheel.radius
    centre = subtree_centre(glb.gltf, placed, at)
    _, up, along = v.sub(chassis.point(centre), pivot.origin) if centre else v.ZERO
    mount = v.add_scaled(pivot.origin, v.UP, vehicle.suspension_length)
    if (wobble := v.length((0, up, along))) > tolerance:
        message = f"the origin of {name} is {wobble:.3g} m from the centre of its meshes"
        yield WHEEL_PIVOT_OFF_HUB.at(span, message, "put the node's origin at the wheel's centre")
    elif (gap := v.length(v.sub(mount, wheel.position))) > tolerance:
        fitting = ", ".join(f"{round(part, 3) + 0.0:g}" for part in mount)
        yield WHEEL_PIVOT_OFF_HUB.at(
            document.span("wheels", index, "position"),
            f"wheels[{index}] is drawn {gap:.3g} m from where it rolls",
            f"the position that fits {name} is [{fitting}]: its hub, raised by suspension_length",
        )


def _transform_fault(parent: Affine, pivot: Affine) -> str | None:
    sizes = [v.length(axis) for axis in parent[:3]]
    if any(abs(size - 1) > _SCALE_TOLERANCE for size in sizes):
        return f"has a parent that is scaled by {max(sizes, key=lambda s: abs(s - 1)):.3g}"
    if parent.y[1] < _ALIGNED:
        return "has a parent whose Y does not point up"
    if abs(v.normalized(pivot.x)[0]) < _ALIGNED or abs(v.normalized(pivot.y)[1]) < _ALIGNED:
        return "is turned: its X must be the axle, and its Y upright"
    return None
