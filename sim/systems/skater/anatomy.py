"""The rig's bodies and joints. Indices and names are the game's; every figure is our own.

Positions are in the rest pose: the feet at the origin, facing +Z, with +X to the left. In that
pose no body is rotated.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from ....base.geometry.shapes import Capsule
from ....base.geometry.vectors import (
    LEFT,
    UP,
    ZERO,
    Quat,
    Vec3,
    add_scaled,
    axis_angle,
    cross,
    dot,
    lerp,
    normalized,
    scale,
    sub,
)

BOARD_ROOT = 0
HEAD = 1
FEET = (16, 20)
HIPS = 23
DECK_HEIGHT_M = 0.11


@dataclass(frozen=True, eq=False)
class RigBody:
    """One of the 26 parts or the 7 bodies of the board."""

    kind: Literal["skater", "board"]
    index: int
    name: str
    host: int
    """The part that it moves with. The board is one solid, and so are the hips and the helpers."""
    centre: Vec3
    direction: Vec3
    shape: Capsule
    mass: float
    friction: float = 0.8
    collides: bool = True

    @property
    def inertia(self) -> float:
        """The same about every axis, which keeps a chain of thin limbs stable."""
        return self.mass * (0.4 * self.shape.radius**2 + self.shape.half_height**2 / 3)

    @property
    def offset(self) -> Vec3:
        return sub(self.centre, PARTS[self.host].centre)

    @property
    def shape_rotation(self) -> Quat:
        angle = math.acos(dot(UP, self.direction))
        return axis_angle(normalized(cross(UP, self.direction), LEFT), angle)


class RigJoint(NamedTuple):
    name: str
    parent: int
    child: int
    anchor: Vec3
    axis: Vec3
    swing_limit: float
    twist_limit: float


class _Bone(NamedTuple):
    name: str
    joint: str
    parent: int
    start: Vec3
    end: Vec3
    radius: float
    mass: float
    swing_limit: float
    twist_limit: float
    half_width: float = 0.0
    """A piece of the trunk lies across its bone."""


def _limbs(side: str, x: float, arm: int, leg: int) -> dict[int, _Bone]:
    """One side's bones, numbered up from the hand `arm` and from the toes `leg`."""
    collar, shoulder, elbow = (0.04 * x, 1.44, 0.0), (0.18 * x, 1.44, 0.0), (0.3 * x, 1.17, 0.0)
    wrist, fingers = (0.38 * x, 0.98, 0.16), (0.42 * x, 0.89, 0.24)
    hip, knee, ankle = (0.1 * x, 0.92, 0.0), (0.12 * x, 0.52, 0.06), (0.13 * x, 0.1, -0.04)
    ball, toes = (0.13 * x, 0.04, 0.09), (0.13 * x, 0.04, 0.17)
    rows = [
        (arm, "HAND", f"{side}_FOREARM_HAND", arm + 1, wrist, fingers, 0.04, 0.6, 0.8, 0.5),
        (arm + 1, "FOREARM", f"{side}_ARM_FOREARM", arm + 2, elbow, wrist, 0.04, 1.3, 1.0, 0.6),
        (arm + 2, "ARM", f"{side}_SHOULDER_ARM", arm + 3, shoulder, elbow, 0.05, 2.0, 1.5, 0.8),
        (arm + 3, "SHOULDER", f"SPINE3_{side}_SHOULDER", 11, collar, shoulder, 0.06, 1.5, 0.3, 0.2),
        (leg, "TOEBASE", f"{side}_FOOT_TOE_BASE", leg + 1, ball, toes, 0.04, 0.5, 0.4, 0.1),
        (leg + 1, "FOOT", f"{side}_LEG_FOOT", leg + 2, ankle, ball, 0.05, 1.1, 0.6, 0.3),
        (leg + 2, "LEG", f"{side}_UPLEG_LEG", leg + 3, knee, ankle, 0.055, 3.4, 1.2, 0.2),
        (leg + 3, "UPLEG", f"HIPS_{side}_LEG", HIPS, hip, knee, 0.08, 10.0, 1.2, 0.5),
    ]
    return {row[0]: _Bone(side + row[1], *row[2:]) for row in rows}


def _up(height: float) -> Vec3:
    return (0.0, height, 0.0)


_BONES = {
    1: _Bone("NECK1", "NECK_NECK1", 2, _up(1.57), _up(1.76), 0.1, 4.5, 0.5, 0.6),
    2: _Bone("NECK", "SPINE3_NECK", 11, _up(1.47), _up(1.57), 0.055, 1.5, 0.4, 0.4),
    11: _Bone("SPINE3", "SPINE2_SPINE3", 12, _up(1.33), _up(1.47), 0.11, 7.0, 0.25, 0.2, 0.07),
    12: _Bone("SPINE2", "SPINE1_SPINE2", 13, _up(1.22), _up(1.33), 0.11, 5.0, 0.25, 0.2, 0.06),
    13: _Bone("SPINE1", "SPINE_SPINE1", 14, _up(1.12), _up(1.22), 0.1, 4.0, 0.25, 0.2, 0.05),
    14: _Bone("SPINE", "HIPS_SPINE", HIPS, _up(1.02), _up(1.12), 0.1, 4.0, 0.3, 0.2, 0.05),
    **_limbs("LEFT", 1.0, arm=3, leg=15),
    **_limbs("RIGHT", -1.0, arm=7, leg=19),
}


def _bone_member(index: int, bone: _Bone) -> RigBody:
    half_length = max((math.dist(bone.start, bone.end) - bone.radius) / 2, 0.01)
    direction = LEFT if bone.half_width else normalized(sub(bone.end, bone.start))
    shape = Capsule(bone.half_width or half_length, bone.radius)
    centre = lerp(bone.start, bone.end, 0.5)
    return RigBody("skater", index, bone.name, index, centre, direction, shape, bone.mass)


def _helper(index: int, name: str, host: int, centre: Vec3) -> RigBody:
    return RigBody(
        "skater", index, name, host, centre, UP, Capsule(0.01, 0.05), 0.1, collides=False
    )


def _board() -> tuple[RigBody, ...]:
    wheel, truck, deck = Capsule(0.01, 0.027), Capsule(0.05, 0.02), Capsule(0.36, 0.04)
    rows = [
        ("RIGHT_FRONT_WHEEL", (-0.09, 0.027, 0.22), LEFT, wheel, 0.1, 0.2),
        ("LEFT_FRONT_WHEEL", (0.09, 0.027, 0.22), LEFT, wheel, 0.1, 0.2),
        ("RIGHT_BACK_WHEEL", (-0.09, 0.027, -0.22), LEFT, wheel, 0.1, 0.2),
        ("LEFT_BACK_WHEEL", (0.09, 0.027, -0.22), LEFT, wheel, 0.1, 0.2),
        ("FRONT_TRUCK", (0.0, 0.045, 0.22), LEFT, truck, 0.35, 0.3),
        ("BACK_TRUCK", (0.0, 0.045, -0.22), LEFT, truck, 0.35, 0.3),
        ("DECK", (0.0, 0.07, 0.0), (0.0, 0.0, 1.0), deck, 1.6, 0.6),
    ]
    return tuple(
        RigBody("board", index, row[0], BOARD_ROOT, *row[1:]) for index, row in enumerate(rows)
    )


def _centre_of_mass(members: tuple[RigBody, ...]) -> Vec3:
    moment = ZERO
    for member in members:
        moment = add_scaled(moment, member.centre, member.mass)
    return scale(moment, 1 / sum(member.mass for member in members))


BOARD = _board()
WHEELS = BOARD[:4]
DECK = BOARD[6]
PARTS = (
    _helper(BOARD_ROOT, "SKATEBOARD_ROOT", BOARD_ROOT, _centre_of_mass(BOARD)),
    *(_bone_member(index, bone) for index, bone in sorted(_BONES.items())),
    RigBody("skater", HIPS, "HIPS", HIPS, _up(0.96), LEFT, Capsule(0.07, 0.11), 8.0),
    _helper(24, "PART_24", HIPS, _up(0.96)),
    _helper(25, "PART_25", HIPS, _up(0.96)),
)
JOINTS = tuple(
    RigJoint(
        f"JOINT_{bone.joint}",
        bone.parent,
        child,
        bone.start,
        normalized(sub(bone.end, bone.start)),
        bone.swing_limit,
        bone.twist_limit,
    )
    for child, bone in sorted(_BONES.items())
)
MEMBERS = PARTS + BOARD
HOSTED = tuple(tuple(m for m in MEMBERS if m.host == host) for host in range(HIPS + 1))
"""The members of each of the 24 solids that are simulated."""
TOTAL_MASS_KG = sum(member.mass for member in MEMBERS)


def joint_above(part: int) -> int | None:
    """The joint whose child `part` is."""
    return part - 1 if part in _BONES else None


def chain_to_hips(part: int) -> list[int]:
    """`part`, its parent and so on, without the hips."""
    return [part, *chain_to_hips(_BONES[part].parent)] if part in _BONES else []


@cache
def inertia_beyond(joint: RigJoint) -> float:
    """Of all the parts that a joint moves, about the joint."""
    moved = (part for part in PARTS if joint.child in chain_to_hips(part.index))
    return sum(p.inertia + p.mass * math.dist(p.centre, joint.anchor) ** 2 for p in moved)
