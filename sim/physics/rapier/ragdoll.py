"""A ragdoll on Rapier's impulse joints."""

import math
from collections.abc import Sequence
from typing import cast

import rapier3d as rp

from ....base.geometry.vectors import Vec3, add_scaled, cross, scale, to_world
from ..character import BallJoint, CharacterWorld, LimbContact
from ..specs import BodySpec
from .character import RapierCharacterWorld

_SOLVER_ITERATIONS = 12
_LOOK_AHEAD_M = 1.0
_ANGULAR_AXES = (rp.JointAxis.ANG_X, rp.JointAxis.ANG_Y, rp.JointAxis.ANG_Z)


class RapierRagdoll:
    def __init__(
        self, world: CharacterWorld, bodies: Sequence[BodySpec], joints: Sequence[BallJoint]
    ) -> None:
        self._world = cast(RapierCharacterWorld, world)
        parameters = self._world.raw.integration_parameters
        parameters.num_solver_iterations = _SOLVER_ITERATIONS
        parameters.warmstart_joints = True
        # The default model has one friction impulse for a whole patch, and none for its points.
        parameters.friction_model = rp.FrictionModel.COULOMB
        self.bodies = [self._world.add_body(spec) for spec in bodies]
        self._limbs = {collider.handle for body in self.bodies for collider in body.colliders}
        for body in self.bodies:
            # Otherwise a fast limb is held back at the surface alone, which tears its joints open.
            body.raw.soft_ccd_prediction = _LOOK_AHEAD_M
        for joint in joints:
            ends = self.bodies[joint.parent].handle, self.bodies[joint.child].handle
            self._world.raw.impulse_joints.insert(*ends, _socket(joint))
            self._world.raw.impulse_joints.insert(*ends, _motors(joint))

    def step(self, seconds: float) -> list[LimbContact]:
        world = self._world
        world.step(seconds)
        contacts: list[LimbContact] = []
        for pair in world.raw.narrow_phase.contact_pairs():
            if pair.has_any_active_contact:
                contacts += self._points_of(pair)
        return contacts

    def _points_of(self, pair: rp.ContactPair) -> list[LimbContact]:
        limb_is_first = pair.collider1 in self._limbs
        if not limb_is_first and pair.collider2 not in self._limbs:
            return []
        first, second = (self._world.collider_of[h] for h in (pair.collider1, pair.collider2))
        limb, other, sign = (first, second, 1.0) if limb_is_first else (second, first, -1.0)
        pose = limb.raw.translation.to_tuple(), limb.raw.rotation.to_tuple()
        points = []
        for manifold in pair.manifolds:
            data, touched = manifold.data, manifold.points
            push_on_first = scale(data.normal.to_tuple(), -1.0)
            along, across = _tangents(push_on_first)
            for solved in data.solver_contacts:
                point = touched[solved.contact_id]
                if point.impulse <= 0:
                    continue
                a, b = point.tangent_impulse
                local = point.local_p1 if limb_is_first else point.local_p2
                points.append(
                    LimbContact(
                        limb,
                        other,
                        to_world(pose, local.to_tuple()),
                        scale(push_on_first, sign),
                        point.impulse,
                        add_scaled(scale(along, a * sign), across, b * sign),
                    )
                )
        return points

    def remove(self) -> None:
        for body in self.bodies:
            self._world.remove_body(body)


def _tangents(direction: Vec3) -> tuple[Vec3, Vec3]:
    """The axes of Rapier's friction impulses, which it does not expose: Duff's basis (2017)."""
    x, y, z = direction
    sign = math.copysign(1.0, z)
    k = -1 / (sign + z)
    along = (x * y * k, sign + y * y * k, -y)
    return along, cross(direction, along)


def _frames(joint: BallJoint, locked: rp.JointAxesMask) -> rp.GenericJointBuilder:
    return (
        rp.GenericJointBuilder(locked)
        .local_axis1(joint.axis)
        .local_axis2(joint.axis)
        .local_anchor1(joint.parent_anchor)
        .local_anchor2(joint.child_anchor)
    )


def _socket(joint: BallJoint) -> rp.GenericJoint:
    builder = _frames(joint, rp.JointAxesMask.LOCKED_SPHERICAL_AXES)
    if joint.twist_limit is not None:
        builder = builder.limits(rp.JointAxis.ANG_X, -joint.twist_limit, joint.twist_limit)
    if joint.swing_limit is not None:
        builder = builder.coupled_axes(rp.JointAxesMask.ANG_Y | rp.JointAxesMask.ANG_Z)
        for axis in _ANGULAR_AXES[1:]:
            builder = builder.limits(axis, -joint.swing_limit, joint.swing_limit)
    return builder.build()


def _motors(joint: BallJoint) -> rp.GenericJoint:
    """The motors, on a joint of their own, as Rapier ignores those on a cone's coupled axes."""
    builder = _frames(joint, rp.JointAxesMask.empty())
    for axis in _ANGULAR_AXES:
        builder = builder.motor(axis, 0.0, 0.0, joint.stiffness, joint.damping)
        builder = builder.motor_model(axis, rp.MotorModel.FORCE_BASED)
    return builder.build()
