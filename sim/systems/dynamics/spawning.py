"""The commands that create, place and remove bodies."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ....base.geometry.shapes import (
    Box,
    Capsule,
    Compound,
    Hull,
    Shape,
    Sphere,
    box_inertia,
    shape_bounds,
)
from ....base.geometry.vectors import ZERO, Vec3, from_heading, unit_quat
from ....game.errors import Refusal
from ...core.commands import Command, Handler
from ...core.host import Host
from ...core.system import System
from ...physics.specs import BodySpec, ColliderSpec, DegenerateShape, MassProperties
from .denting import Denting
from .mod_body import LIGHTEST_BODY_KG, ModBody
from .system import Dynamics

if TYPE_CHECKING:
    from .model_shapes import ModelShapes

MAX_BODIES = 64
MAX_EXTRA_COLLIDERS = 16
_FLAT_HULL_HELP = "give each hull at least four points that do not lie on one line"
_HULL_FAILED = "convex hull failed (degenerate points)"


class Spawning(System):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._dynamics = host.system(Dynamics)
        self._debugging: set[str] = set()

    @cached_property
    def _models(self) -> "ModelShapes":
        from .model_shapes import ModelShapes

        return ModelShapes(self.host)

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "physics_spawn": self._spawn,
            "physics_remove": self._remove,
            "physics_add_collider": self._add_collider,
            "physics_set_pose": self._set_pose,
            "physics_debug": self._debug,
        }

    def _spawn(self, command: Command) -> None:
        dynamics, key, description = self._dynamics, command.fields["key"], command.fields["body"]
        if old := dynamics.find(command.mod, key):
            dynamics.remove(old)  # even if the new one is then refused
        count = len(dynamics.owned_by(command.mod))
        if count >= MAX_BODIES:
            raise Refusal(
                f"{MAX_BODIES} physics bodies per mod maximum", "remove a body, or reuse its key"
            )
        self.host.sdk.check_execution("physics_spawn", command.fields)
        shape = self._shape(command.mod, description["shape"])
        denting = self.host.system(Denting)
        try:
            lattice = denting.lattice_for(shape, description["deformation"])
            body = dynamics.world.add_body(_body_spec(description, shape))
        except DegenerateShape:
            text = "degenerate compound hull" if isinstance(shape, Compound) else _HULL_FAILED
            raise Refusal(text, _FLAT_HULL_HELP) from None
        record = ModBody(
            command, body, key if len(self.host.packages) == 1 else f"{command.mod}/{key}"
        )
        dynamics.add(record)
        if lattice is not None:
            denting.watch(record, lattice)
        self.reporter.usage(command, "physics bodies", count + 1, MAX_BODIES)

    def _shape(self, mod: str, shape: dict[str, Any]) -> Shape:
        match shape["type"]:
            case "box":
                return Box(shape["half_extents"])
            case "sphere":
                return Sphere(shape["radius"])
            case "capsule":
                return Capsule(shape["half_height"], shape["radius"])
            case "convex":
                return Hull(shape["points"])
            case "compound":
                return Compound(tuple(Hull(points) for points in shape["hulls"]))
            case "mesh":
                return self._models.hull(mod, shape["path"], shape["object"])
            case _:
                return self._models.compound(mod, shape["path"], shape["object"], shape["options"])

    def _remove(self, command: Command) -> None:
        dynamics, key = self._dynamics, command.fields["key"]
        for listener in dynamics.on_remove:
            listener(command.mod, key)
        if record := dynamics.find(command.mod, key):
            dynamics.remove(record)
            dynamics.removed_by[command.mod, key] = command

    def _add_collider(self, command: Command) -> None:
        fields = command.fields
        record = self._dynamics.require(command.mod, fields["key"])
        shape = self._shape(command.mod, fields["shape"])
        self.host.sdk.check_execution(command.kind, fields)
        extras = len(record.colliders) - 1
        low, high = shape_bounds(shape)
        if extras >= MAX_EXTRA_COLLIDERS or max(-min(low), *high) > 1000:
            raise Refusal(
                "extra collider exceeds finite geometry/body limits",
                f"a body takes {MAX_EXTRA_COLLIDERS} added colliders, each within 1000 m",
            )
        spec = replace(
            record.colliders[0],
            shape=shape,
            offset=fields["position"],
            friction=fields["friction"],
            mass=0.0,
        )
        try:
            self._dynamics.world.add_collider(record.body, spec)
        except DegenerateShape:
            raise Refusal(_HULL_FAILED, _FLAT_HULL_HELP) from None
        record.reshaped()
        self._dynamics.revision += 1
        self.reporter.usage(command, "added colliders", extras + 1, MAX_EXTRA_COLLIDERS)

    def _set_pose(self, command: Command) -> None:
        fields = command.fields
        record = self._dynamics.require(command.mod, fields["key"])
        record.edit().set_pose(fields["position"], unit_quat(fields["rotation"]))
        record.placed_by = command
        self._dynamics.revision += 1

    def _debug(self, command: Command) -> None:
        if command.fields["enabled"]:
            self._debugging.add(command.mod)
        else:
            self._debugging.discard(command.mod)

    def release(self, mod: str) -> None:
        vars(self).pop("_models", None)  # a reload may bring other files
        self._debugging.discard(mod)

    def change_world(self) -> None:
        self._debugging.clear()

    def describe(self, mod: str) -> dict[str, Any]:
        return {"debug_colliders": mod in self._debugging}


def _body_spec(description: dict[str, Any], shape: Shape) -> BodySpec:
    dynamic = description["body_type"] == "dynamic"
    collider = ColliderSpec(
        shape,
        offset=description["collider_offset"],
        mass=_mass(description, shape) if dynamic else 0.0,
        friction=description["friction"],
        sensor=description["sensor"],
        membership=description["membership"],
        filter=description["filter"],
    )
    return BodySpec(
        description["body_type"],
        (collider,),
        description["position"],
        from_heading(description["heading"]),
        description["linear_damping"],
        description["angular_damping"],
        ccd=dynamic and description["ccd"],
    )


def _mass(description: dict[str, Any], shape: Shape) -> float | MassProperties:
    """The mass properties. With a centre, extents or an offset, the game uses those of a box."""
    mass = max(description["mass"], LIGHTEST_BODY_KG)
    centre, extents = description["center_of_mass"], description["inertia_half_extents"]
    if extents is None and centre == ZERO and description["collider_offset"] == ZERO:
        return mass
    return MassProperties(mass, centre, box_inertia(mass, extents or _half_size(shape)))


def _half_size(shape: Shape) -> Vec3:
    least = {Hull: 0.05, Compound: 0.001}.get(type(shape), 0.0)
    x, y, z = (max((high - low) / 2, least) for low, high in zip(*shape_bounds(shape), strict=True))
    return x, y, z
