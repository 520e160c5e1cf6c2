"""The rig's contacts, and the reports that mods read."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from .....base.geometry.vectors import Vec3, add_scaled, dot, scale
from .....game.numbers import f32, f32s
from ..anatomy import PARTS, RigBody
from ..movement.surroundings import Mirror

MAX_ACTIVE_REPORTS = 128
MAX_REPORTS = 256
_ENDED = {
    "phase": "end",
    "closing_speed": 0,
    **dict.fromkeys(
        ("normal_force", "friction_force", "force", "impulse", "relative_velocity_before_solve"),
        (0, 0, 0),
    ),
}


class Touch(NamedTuple):
    """One point at which a body of the rig was pushed during a step."""

    member: RigBody
    other: Mirror | None
    """None is the map."""
    point: Vec3
    normal: Vec3
    """Towards the member."""
    impulse: Vec3
    relative_velocity: Vec3
    friction: float

    @property
    def pair(self) -> str:
        other = f"solid:{self.other.id}" if self.other else "world"
        return f"{self.member.kind}:{self.member.index}/{other}"


def contact_reports(
    previous: Sequence[Touch], current: Sequence[Touch], dt: float
) -> tuple[list[dict[str, Any]], bool]:
    """The reports after a step, and whether some were left out.

    A pair whose reports are cut still counts as touching, so it gets no false end.
    """
    earlier = {touch.pair: touch for touch in previous}
    touching = {touch.pair for touch in current}
    reports = [
        _report(touch, "stay" if touch.pair in earlier else "begin", dt)
        for touch in current[:MAX_ACTIVE_REPORTS]
    ]
    ended = sorted(earlier.keys() - touching)
    room = MAX_REPORTS - len(reports)
    reports += [_report(earlier[pair], "end", dt) | _ENDED for pair in ended[:room]]
    return reports, len(current) > MAX_ACTIVE_REPORTS or len(ended) > room


def _report(touch: Touch, phase: str, dt: float) -> dict[str, Any]:
    force = scale(touch.impulse, 1 / dt)
    pressing = dot(force, touch.normal)
    return {
        "id": touch.pair,
        "phase": phase,
        "a": {"kind": touch.member.kind, "index": touch.member.index},
        "b": _side(touch.other),
        "point": f32s(touch.point),
        "normal": f32s(touch.normal),
        "normal_force": f32s(scale(touch.normal, pressing)),
        "friction_force": f32s(add_scaled(force, touch.normal, -pressing)),
        "force": f32s(force),
        "impulse": f32s(touch.impulse),
        "relative_velocity_before_solve": f32s(touch.relative_velocity),
        "closing_speed": f32(max(0.0, -dot(touch.relative_velocity, touch.normal))),
        "static_friction": f32(touch.friction),
        "dynamic_friction": f32(touch.friction),
        "material_tags": (0, 0),
    }


def _side(mirror: Mirror | None) -> dict[str, Any]:
    if mirror is None:
        return {"kind": "world"}
    side = {
        "kind": "external",
        "index": len(PARTS) + mirror.body.id,
        "solid_id": str(abs(mirror.id)),
    }
    return side | {"owner": mirror.owner.mod, "key": mirror.owner.key} if mirror.owner else side
