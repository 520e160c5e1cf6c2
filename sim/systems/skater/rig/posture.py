"""Where the rig's bodies are and how they move."""

from collections.abc import Sequence
from typing import NamedTuple

from .....base.geometry.vectors import (
    UP,
    Pose,
    Quat,
    Vec3,
    add,
    add_scaled,
    compose,
    cross,
    rotate,
    sub,
    to_world,
)
from ....physics.specs import BodyState
from ..anatomy import BOARD_ROOT, DECK_HEIGHT_M, HIPS, PARTS, RigBody

_BOARD_IN_HAND: Vec3 = (-0.42, 0.84, 0.1)


class UprightPose(NamedTuple):
    """The upright skater, in the rest pose."""

    position: Vec3
    rotation: Quat
    velocity: Vec3
    spin: Vec3
    on_board: bool

    def states(self) -> list[BodyState]:
        rotation = self.rotation
        lift = DECK_HEIGHT_M if self.on_board else 0.0
        centres = [add_scaled(part.centre, UP, lift) for part in PARTS[: HIPS + 1]]
        centres[BOARD_ROOT] = PARTS[BOARD_ROOT].centre if self.on_board else _BOARD_IN_HAND
        states: list[BodyState] = []
        for centre in centres:
            velocity = cross(self.spin, rotate(rotation, sub(centre, centres[HIPS])))
            position = to_world((self.position, rotation), centre)
            states.append(BodyState(position, rotation, add(self.velocity, velocity), self.spin))
        return states


Posture = UprightPose | Sequence[BodyState]
"""A stance is turned into the states of the 24 solids only when somebody asks."""


def states_of(posture: Posture) -> Sequence[BodyState]:
    return posture.states() if isinstance(posture, UprightPose) else posture


def velocity_at(state: BodyState, point: Vec3) -> Vec3:
    return add(state.linvel, cross(state.angvel, sub(point, state.position)))


def member_state(member: RigBody, states: Sequence[BodyState]) -> BodyState:
    host = states[member.host]
    if member.kind == "skater":
        return host
    position = to_world(host.pose, member.offset)
    return BodyState(position, host.rotation, velocity_at(host, position), host.angvel)


def shape_pose(member: RigBody, states: Sequence[BodyState]) -> Pose:
    state = member_state(member, states)
    return state.position, compose(state.rotation, member.shape_rotation)
