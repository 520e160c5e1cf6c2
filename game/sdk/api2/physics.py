"""The commands of `sdk.physics`: bodies, forces and joints."""

import math
from dataclasses import replace

from ...limits import PATH_BYTES
from ..common import BOOLEAN, KEY, NUMBER, POINT, VECTOR, within
from ..model import CommandSpec, SdkFunction
from ..spec.base import CheckedAtExecution, Constraint, Spec
from ..spec.lists import ListOf, Vector
from ..spec.scalars import Key, Number, Text
from ..spec.tables import Field, Table, TableRule, Tagged, rule
from ..values import bad_value
from ..wrappers import command, copied_fields, flattened, forwards, is_true, param, queues
from .body import BODY, HULL_POINT
from .values import AXIS, BODY_KEY, ORIGIN, ROTATION, WORLD_POSITION

AT_POINT = Field("point", POINT, "Where it acts, in the world; else at the centre of mass.", None)
_JOINT_KEY = replace(KEY, doc="The joint's key.")
_MAX_FORCE = Field("max_force", Number(0, 1e6), "Caps the force; else the last cap stays.", None)
_SPRING_FIELDS = (
    Field("target_position", NUMBER, "Where it pulls the joint to."),
    Field("stiffness", Number(0, 100_000), "Acceleration for each unit away from there."),
    Field("damping", Number(0, 10_000), "Deceleration for each unit of speed."),
    _MAX_FORCE,
)
_SPRING = Table("JointSpring", *_SPRING_FIELDS)
_MOTOR = Tagged(
    "JointMotor",
    "mode",
    {
        "velocity": Table(
            "VelocityMotor",
            Field("target_velocity", NUMBER, "Radians per second."),
            Field("factor", Number(0), "How hard it corrects the speed.", 1),
            _MAX_FORCE,
        ),
        "position": Table("PositionMotor", *_SPRING_FIELDS),
    },
)
_ADDED_SHAPE = Tagged(
    "AddedShape",
    "type",
    {
        "convex": Table(
            "AddedConvex", Field("points", ListOf(HULL_POINT, 4, 512), "The hull's points.")
        ),
        "mesh": Table(
            "AddedMesh",
            Field(
                "path",
                Constraint(
                    Text(PATH_BYTES, least=1, role=".glb"),
                    "without .. or \\",
                    lambda path: ".." not in path and "\\" not in path,
                ),
                "The model.",
            ),
            Field("object", Text(120, least=1, role="object"), "The node or mesh to wrap."),
        ),
    },
)


def _check_collider_reach(position: tuple[float, ...]) -> None:
    if (reach := max(map(abs, position))) > 100:
        problem = f"is {reach:g} m from the body"
        raise bad_value(problem, "keep it within 100 m", "position")


def _joint(kind: str, doc: str, anchor: Spec, axis: tuple[int, ...], limit: float) -> CommandSpec:
    limits = Constraint(Vector(within(limit), size=2), "the lower first", lambda v: v[0] <= v[1])
    return command(
        kind,
        doc,
        _JOINT_KEY,
        Field("body_a", Key(), "One of the mod's bodies."),
        Field("body_b", Key(), "Another of the mod's bodies."),
        Field("anchor_a", anchor, "Where it holds body_a, in that body's frame."),
        Field("anchor_b", anchor, "Where it holds body_b, in that body's frame."),
        Field(
            "axis",
            CheckedAtExecution(AXIS, "joint axis must be non-zero"),
            "In both bodies' frames.",
            axis,
        ),
        Field("limits", limits, "How far it can move each way.", None),
        Field("contacts_enabled", BOOLEAN, "Whether the two bodies still collide.", True),
        rules=(
            rule(
                "a joint needs two different bodies",
                "body_b body_a",
                lambda b, a: a != b,
                "joint bodies must differ",
            ),
        ),
        checked_by_handler=True,
    )


def _joint_function(name: str, target: CommandSpec, table_name: str) -> SdkFunction:
    table = target.table.changed(anchor_a={"default": ORIGIN}, anchor_b={"default": ORIGIN})
    return queues(name, target, "key", flattened(target, "joint", table_name, table))


_FORWARDED = {
    "spawn": command(
        "physics_spawn",
        "Creates a rigid body, replacing the one with that key. A mod can have 64.",
        BODY_KEY,
        Field("body", BODY, "What to create."),
        rank=2,
        checked_by_handler=True,
    ),
    "remove": command(
        "physics_remove",
        "Removes a body with its joints and what is bound to it.",
        BODY_KEY,
        rank=1,
        clears=True,
    ),
    "force": command(
        "physics_force",
        "Pushes a body for this tick, replacing an earlier force. Use it in on_fixed_update.",
        BODY_KEY,
        Field("force", VECTOR, "Newtons, in the world's frame."),
        AT_POINT,
        needs_fixed_update=True,
    ),
    "impulse": command(
        "physics_impulse",
        "Changes a body's momentum at once. Impulses add up.",
        BODY_KEY,
        Field("impulse", VECTOR, "Newton seconds, in the world's frame."),
        AT_POINT,
    ),
    "torque": command(
        "physics_torque",
        "Twists a body for this tick, replacing an earlier torque. Use it in on_fixed_update.",
        BODY_KEY,
        Field("torque", VECTOR, "Newton metres, in the world's frame."),
        needs_fixed_update=True,
    ),
    "torque_impulse": command(
        "physics_torque_impulse",
        "Changes a body's angular momentum at once.",
        BODY_KEY,
        Field("torque", VECTOR, "Newton metre seconds, in the world's frame."),
    ),
    "set_linvel": command(
        "physics_set_linvel",
        "Sets a dynamic body's velocity. It does nothing to a kinematic one.",
        BODY_KEY,
        Field("linvel", VECTOR, "Metres per second."),
    ),
    "set_angvel": command(
        "physics_set_angvel",
        "Sets a dynamic body's spin. It does nothing to a kinematic one.",
        BODY_KEY,
        Field("angvel", VECTOR, "Radians per second."),
    ),
    "set_pose": command(
        "physics_set_pose",
        "Teleports a body, which keeps its velocity.",
        BODY_KEY,
        WORLD_POSITION,
        Field("rotation", ROTATION, "Its new orientation."),
    ),
    "joint_motor": command(
        "physics_joint_motor",
        "Drives a revolute joint until it is given another motor.",
        _JOINT_KEY,
        Field("motor", _MOTOR, "What to drive towards."),
    ),
    "remove_joint": command(
        "physics_remove_joint", "Removes a joint, if it exists.", _JOINT_KEY, rank=1, clears=True
    ),
}
_ADD_COLLIDER = command(
    "physics_add_collider",
    "Adds a massless convex part to a body, which can have 16.",
    BODY_KEY,
    Field("shape", _ADDED_SHAPE, "The part."),
    Field("position", POINT, "In the body's frame.", ORIGIN),
    Field("friction", Number(0, 2), "Of its surface.", 0.7),
    rules=(
        TableRule(
            "position is within 100 m on each axis",
            ("position",),
            _check_collider_reach,
            "extra collider exceeds finite geometry/body limits",
        ),
    ),
    checked_by_handler=True,
)
_REVOLUTE = _joint(
    "physics_revolute", "Hinges two bodies; limits are radians.", VECTOR, (0, 1, 0), math.tau
)
_PRISMATIC = _joint(
    "physics_prismatic", "Lets one body slide on another; limits are metres.", POINT, (0, -1, 0), 10
)
_JOINT_SPRING = command(
    "physics_joint_spring",
    "Springs a prismatic joint until it is given another spring.",
    _JOINT_KEY,
    Field("spring", _SPRING, "The spring."),
)
_WRAPPED_SPRING = copied_fields(
    _SPRING.changed(target_position={"default": 0, "sources": ("position", "target_position")})
)
_DEBUG = command(
    "physics_debug", "Draws the mod's colliders.", Field("enabled", BOOLEAN, "True shows them.")
)

COMMANDS = (*_FORWARDED.values(), _ADD_COLLIDER, _REVOLUTE, _PRISMATIC, _JOINT_SPRING, _DEBUG)
FUNCTIONS = (
    *(forwards(f"physics.{name}", target) for name, target in _FORWARDED.items()),
    queues(
        "physics.add_collider",
        _ADD_COLLIDER,
        "key",
        flattened(_ADD_COLLIDER, "options", "Collider"),
    ),
    _joint_function("physics.revolute", _REVOLUTE, "RevoluteJoint"),
    _joint_function("physics.prismatic", _PRISMATIC, "PrismaticJoint"),
    queues(
        "physics.joint_spring",
        _JOINT_SPRING,
        "key",
        param(_JOINT_SPRING.table.fields["spring"], spec=_WRAPPED_SPRING),
    ),
    queues(
        "physics.debug_colliders",
        _DEBUG,
        is_true(_DEBUG.table.fields["enabled"]),
    ),
)
