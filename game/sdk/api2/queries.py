"""The functions of `sdk.physics` that answer questions, and only in `on_fixed_update`."""

from typing import Any

from ..common import BOOLEAN, LOOKUP_KEY, NUMBER, TEXT, VECTOR
from ..model import Arg, Immediate, Param, SdkFunction
from ..spec.base import CheckedAtExecution, Spec
from ..spec.lists import ListOf
from ..spec.scalars import Choice, Number
from ..spec.tables import Field, Table
from ..wrappers import copied_fields, false_as_nil, number_as_text, options, reads
from .snapshot import SNAPSHOT
from .values import AXIS, ORIGIN

GIVES_NIL = "the query gives nil"
_HALF_TICK = 1 / 120
_QUERY = Immediate(fixed_only=True)


def _or_nil(spec: Spec) -> Spec:
    return CheckedAtExecution(spec, GIVES_NIL)


def _text_as_number(value: Any) -> Any:
    try:
        return float(value) if isinstance(value, str) else false_as_nil(value)
    except ValueError:
        return value


_POSITIVE = _or_nil(Number(above=0))
_NOT_NEGATIVE = _or_nil(Number(0))
_ANY_VECTOR = _or_nil(VECTOR)
_BODY = Param("key", TEXT, "The body's key.", adapt=number_as_text)
_POINT = Param("point", _ANY_VECTOR, "A point in the world.")
_RAY_OPTIONS = Table(
    "RayOptions",
    Field("max_distance", _POSITIVE, "How far to look, in metres.", 100),
    Field("filter", Choice("all", "ground", variant=True), "Everything, or the map alone.", "all"),
    Field("exclude", _or_nil(ListOf(TEXT, 0, 64, takes_empty=True)), "Bodies to pass.", ()),
)
_RAY_HIT = Table(
    "RayHit",
    Field("body", TEXT, 'The body\'s key, "ground", or nil for anything else.', None),
    Field("point", VECTOR, "Where the ray hit."),
    Field("normal", VECTOR, "The surface's normal there."),
    Field("toi", NUMBER, "Metres from the origin, or from the last excluded body."),
)
_SPRING_OPTIONS = Table(
    "SpringRayOptions",
    Field("local_origin", _ANY_VECTOR, "The spring's top, in the body's frame.", ORIGIN),
    Field("local_direction", _or_nil(AXIS), "Which way it points, in that frame.", (0, -1, 0)),
    Field("rest_length", _POSITIVE, "Its unloaded length.", 0.25),
    Field(
        "max_travel",
        _NOT_NEGATIVE,
        "How far it moves each way; else rest_length.",
        0.25,
        sources=("max_travel", "rest_length"),
    ),
    Field("contact_radius", _NOT_NEGATIVE, "The wheel's radius.", 0),
    Field("stiffness", _POSITIVE, "Newtons per metre.", 30),
    *(
        Field(name, _NOT_NEGATIVE, f"Damping as it {way}.", 4, sources=(name, "damping"))
        for name, way in [("compression", "shortens"), ("relaxation", "lengthens")]
    ),
    Field("max_force", _POSITIVE, "Caps the load.", 6000),
    Field("dt", _POSITIVE, "Seconds that the load acts for; pass the tick's dt.", _HALF_TICK),
)
_SPRING_HIT = Table(
    "SpringRayHit",
    Field("in_contact", BOOLEAN, "Whether it reached anything."),
    Field("point", VECTOR, "Where it ends."),
    Field("normal", VECTOR, "The surface's normal there."),
    Field("hard_point", VECTOR, "Its top, in the world."),
    Field("direction_ws", VECTOR, "Its direction, in the world."),
    Field("suspension_length", NUMBER, "Its present length."),
    Field("load", NUMBER, "The force applied, in newtons."),
    Field("relative_velocity", NUMBER, "How fast it is lengthening."),
)


def _query(name: str, doc: str, returns: Spec, *params: Param) -> SdkFunction:
    return SdkFunction(f"physics.{name}", doc, params, _QUERY, returns, may_be_nil=True)


FUNCTIONS = (
    reads(
        "physics.read",
        "One of the mod's bodies, as the last step left it.",
        SNAPSHOT,
        ("physics", "bodies", Arg(0)),
        LOOKUP_KEY,
    ),
    reads(
        "physics.contacts",
        "The pairs that joined or left the touching list in the last step.",
        SNAPSHOT,
        ("physics", "contacts"),
        fallback={},
    ),
    reads(
        "physics.touching",
        "Pairs whose bounding boxes overlap, which is looser than real contact.",
        SNAPSHOT,
        ("physics", "touching"),
        fallback={},
    ),
    _query(
        "raycast",
        "The nearest thing along a ray. It never hits the local skater.",
        _RAY_HIT,
        Param("origin", _ANY_VECTOR, "Where the ray starts."),
        Param("direction", _or_nil(AXIS), "Which way it goes."),
        options(copied_fields(_RAY_OPTIONS)),
    ),
    _query("velocity_at", "The velocity of a point that moves with a body.", VECTOR, _BODY, _POINT),
    _query(
        "effective_inv_mass",
        "The speed that a unit impulse gives a point of a body, along the impulse.",
        NUMBER,
        _BODY,
        _POINT,
        Param("direction", _ANY_VECTOR, "The impulse's direction."),
    ),
    _query(
        "local_ang_accel_impulse",
        "The torque impulse that would give a body an angular acceleration.",
        VECTOR,
        _BODY,
        Param("local_accel", _ANY_VECTOR, "Radians per second squared, in the body's frame."),
        Param("dt", _POSITIVE, "For how many seconds.", _HALF_TICK, _text_as_number),
    ),
    _query(
        "spring_ray",
        "Casts a suspension spring from a body and applies its impulse at once.",
        _SPRING_HIT,
        _BODY,
        options(copied_fields(_SPRING_OPTIONS)),
    ),
)
