"""Values that several parts of API 2 use."""

import math
import re

from ...paths import CONTROL_CHARACTER
from ..common import KEY, POINT, SCALE, package_path, within
from ..spec.base import Constraint, Spec
from ..spec.lists import Vector
from ..spec.scalars import Key, Text
from ..spec.tables import Field, rule

ORIGIN = (0, 0, 0)
ONES = (1, 1, 1)
ROTATION = Constraint(
    Vector(within(10), size=4),
    "a quaternion x, y, z, w that is not zero",
    lambda q: math.hypot(*q) > 1e-4,
)
DIRECTION = Constraint(
    Vector(), "not zero and at most 2 long", lambda v: 1e-4 < math.hypot(*v) <= 2
)
AXIS = Constraint(Vector(), "not zero", lambda v: math.hypot(*v) > 1e-6)
NODE = Constraint(
    Text(120, least=1, role="node"),
    "without control characters",
    lambda s: not CONTROL_CHARACTER.search(s),
)

BODY_KEY = Field("key", KEY.spec, "The body's key.")
BOUND_BODY = Field("body", Key(), "The key of a body that it follows.", None)
LOCAL_POSITION = Field("position", POINT, "Relative to the body, or else in the world.", None)
LOCAL_ROTATION = Field("rotation", ROTATION, "Relative to the body, or else in the world.", None)
UNIT_SCALE = Field("scale", SCALE, "Its size along each axis, as a factor.", ONES)
WORLD_POSITION = Field("position", POINT, "Where in the world.")
EMITTER = (
    BOUND_BODY,
    Field("position", POINT, "A fixed place in the world, instead of a body.", None),
    Field("offset", Vector(within(100)), "Added to where it is.", ORIGIN),
)
BODY_OR_POSITION = rule(
    "give body or position but not both; offset moves it on a body",
    "position body",
    lambda position, body: position is None or body is None,
)


def glb_path(least: int = 1) -> Spec:
    return package_path(".glb", r".*\.glb", least=least)


def media_path(extension: str) -> Spec:
    return package_path(f".{extension}", rf"[^?]*\.(?i:{extension})")


def label(most: int) -> Spec:
    return Constraint(
        Text(most, least=1),
        "on one line and not blank",
        lambda text: bool(text.strip()) and not CONTROL_CHARACTER.search(text),
    )


def peer(least: int = 1) -> Spec:
    return Constraint(
        Text(20, least=least), "all digits", lambda s: bool(re.fullmatch("[0-9]*", s))
    )


def one_line(most: int, least: int = 0) -> Spec:
    return Constraint(
        Text(most, least=least), "on one line", lambda text: not CONTROL_CHARACTER.search(text)
    )


def matching(pattern: str, most: int, words: str) -> Spec:
    """A string of 1 to `most` bytes that matches `pattern`, which `words` describes."""
    return Constraint(
        Text(most, least=1), f"made of {words}", lambda text: bool(re.fullmatch(pattern, text))
    )


def optional(names: str, spec: Spec, doc: str) -> tuple[Field, ...]:
    """An optional field for each of the names, which are separated by spaces."""
    return tuple(Field(name, spec, doc, None) for name in names.split())
