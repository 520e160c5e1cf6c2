"""The description of a rigid body. Most of its ranges are checked only at execution."""

import math
from typing import Any

from ...numbers import f32
from ..common import BOOLEAN, NUMBER, POINT, within
from ..spec.base import CheckedAtExecution, Constraint, Spec
from ..spec.lists import ListOf, Vector
from ..spec.scalars import Choice, Integer, Number, Text
from ..spec.tables import REQUIRED, Field, Table, TableRule, Tagged, rule
from ..values import UNKNOWN, bad_value
from .values import ONES, ORIGIN, glb_path


def _checked(name: str, spec: Spec, error: str, doc: str, default: Any = REQUIRED) -> Field:
    """A field whose limits the game checks at execution, failing with `error`."""
    return Field(name, CheckedAtExecution(spec, error), doc, default)


MAX_COMPOUND_POINTS = 8192
HULL_POINT = Vector(within(1000))
_SIZE = Number(above=0, high=100)
_RADIUS = _checked("radius", _SIZE, "radius invalid", "In metres.")
_OBJECT_NAME = Constraint(
    Text(120, least=1, role="object"), "without ..", lambda name: ".." not in name
)
_DAMPING = CheckedAtExecution(Number(0), "damping must be finite and >= 0")
_MODEL_OPTIONS = CheckedAtExecution(
    Table(
        "ModelOptions",
        Field("max_hulls", Integer(1, 64, bits=32), "The most convex parts to make.", 32),
        Field("resolution", Integer(32, 128, bits=32), "Voxels along the longest side.", 96),
        Field("concavity", Number(0.0001, 0.1), "How hollow a part may be.", 0.0025),
        Field(
            "scale",
            Constraint(Vector(within(100)), "none near 0", lambda v: min(map(abs, v)) >= f32(1e-4)),
            "As for the mesh; a negative value mirrors.",
            ONES,
        ),
    ),
    "model options: max_hulls 1..64, resolution 32..128, concavity 0.0001..0.1, "
    "finite nonzero scale required",
)


def _check_point_total(hulls: tuple[Any, ...]) -> None:
    total = sum(len(hull) for hull in hulls if hull is not UNKNOWN)
    if total > MAX_COMPOUND_POINTS:
        raise bad_value(f"has {total} points", "use fewer points", "hulls")


_SHAPES = {
    "box": Table(
        "BoxShape",
        _checked("half_extents", Vector(_SIZE), "box half_extents invalid", "Half its size."),
    ),
    "sphere": Table("SphereShape", _RADIUS),
    "capsule": Table(
        "CapsuleShape",
        _RADIUS,
        _checked(
            "half_height",
            _SIZE,
            "capsule half_height invalid",
            "Half the length of its straight part, along Y.",
        ),
    ),
    "convex": Table(
        "ConvexShape",
        _checked(
            "points",
            ListOf(CheckedAtExecution(HULL_POINT, "convex points invalid"), 4, 512),
            "convex needs 4..=512 points",
            "The points that the hull is wrapped around.",
        ),
    ),
    "compound": Table(
        "CompoundShape",
        _checked(
            "hulls",
            ListOf(
                CheckedAtExecution(
                    ListOf(HULL_POINT, 4, 2048),
                    "compound contains invalid or oversized convex part",
                ),
                1,
                64,
            ),
            "compound needs 1..64 convex parts",
            "The points of each convex part.",
        ),
        rules=(
            TableRule(
                f"the parts have at most {MAX_COMPOUND_POINTS} points in all",
                ("hulls",),
                _check_point_total,
                "compound exceeds 8192 hull vertices; lower max_hulls/resolution",
            ),
        ),
    ),
    "mesh": Table(
        "MeshShape",
        _checked("path", glb_path(), "invalid collider GLB path", "The model."),
        _checked(
            "object",
            _OBJECT_NAME,
            "invalid GLB object name",
            "The node or mesh to wrap in one convex hull.",
        ),
    ),
    "model": Table(
        "ModelShape",
        _checked("path", glb_path(), "invalid model GLB path", "The model."),
        Field("options", _MODEL_OPTIONS, "How it is split into convex parts.", {}),
        _checked(
            "object",
            Text(120, role="object"),
            "model object selector exceeds 120 bytes",
            "The node or mesh to use; empty for the whole scene.",
            "",
        ),
    ),
}

_DEFORMATION = Table(
    "Deformation",
    Field("yield_speed", Number(0.5, 100), "Slower impacts leave no dent (m/s).", 2),
    Field("compliance", Number(0.001, 0.2), "Metres of dent for each m/s above that.", 0.045),
    Field("radius", Number(0.1, 5), "How far a dent spreads.", 1.2),
    Field("max_displacement", Number(0.01, 2), "The deepest that dents add up to.", 0.55),
    Field("max_step", Number(0.001), "The deepest that one impact goes.", 0.22),
    Field("cooldown", Number(0.05, 2), "Seconds between dents.", 0.1),
    Field(
        "resolution",
        Constraint(
            Vector(Integer(2, 25)), "with a product up to 2048", lambda n: math.prod(n) <= 2048
        ),
        "Lattice points along each axis.",
        (9, 5, 17),
    ),
    rules=(
        rule(
            "max_step, given or not, is at most max_displacement",
            "max_step max_displacement",
            lambda step, most: step <= most,
        ),
    ),
)

# With several values out of range the game names the first, so these are in its order.
BODY = Table(
    "BodyDescription",
    Field(
        "body_type",
        Choice("dynamic", "kinematic", "static", variant=True),
        "Forces move a dynamic body; only set_pose moves the others.",
    ),
    _checked(
        "contact_group",
        Integer(0, 20, bits=32),
        "contact_group must be in 0..=20",
        "How the skater's own solver classes it.",
        0,
    ),
    _checked("mass", Number(above=0), "mass must be finite and > 0", "Kilograms.", 1),
    _checked("friction", Number(0, 2), "friction must be in 0..2", "Of its surface.", 0.7),
    _checked("heading", NUMBER, "heading must be finite", "Radians about +Y.", 0),
    Field("linear_damping", _DAMPING, "Slows its movement.", 0.2),
    Field("angular_damping", _DAMPING, "Slows its spin.", 0.5),
    _checked(
        "center_of_mass",
        Vector(within(10)),
        "center_of_mass out of range",
        "In the body's frame.",
        ORIGIN,
    ),
    _checked(
        "collider_offset",
        Vector(within(10)),
        "collider_offset out of range",
        "Moves the shape in the body's frame.",
        ORIGIN,
    ),
    _checked(
        "inertia_half_extents",
        Vector(Number(above=0, high=10)),
        "inertia_half_extents invalid",
        "It spins like a box of this half size.",
        None,
    ),
    _checked("position", POINT, "position out of range", "Where it starts.", ORIGIN),
    Field("shape", Tagged("Shape", "type", _SHAPES), "What it collides as."),
    Field("ccd", BOOLEAN, "Keeps a fast body from passing through things.", False),
    Field("sensor", BOOLEAN, "Reports overlaps and pushes nothing.", False),
    Field("membership", Integer(bits=32), "The collision groups that it is in, as bits.", 0x0001),
    Field("filter", Integer(bits=32), "The groups that it collides with, as bits.", 0xFFFF),
    Field("deformation", _DEFORMATION, "Lets impacts dent it; {} takes the defaults.", None),
    rules=(
        rule(
            "a sensor cannot have deformation",
            "deformation sensor",
            lambda deformation, sensor: deformation is None or not sensor,
            "sensors cannot deform",
        ),
        rule(
            "a sphere or a capsule cannot have deformation",
            "deformation shape",
            lambda deformation, shape: (
                deformation is None or shape["type"] not in ("sphere", "capsule")
            ),
            "deformation requires box, convex or resolved compound geometry",
        ),
    ),
)
