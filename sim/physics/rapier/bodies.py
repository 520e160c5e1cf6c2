"""Bodies, colliders and joints on Rapier. `raw` is Rapier's own object."""

from dataclasses import replace
from typing import Any

import rapier3d as rp

from ....base.geometry.shapes import Shape
from ....base.geometry.vectors import Pose, Quat, Vec3
from ..specs import BodySpec, BodyState, ColliderSpec, JointSpec, MassProperties, Motor
from .shapes import shared_shape


class RapierBody:
    __slots__ = ("colliders", "handle", "id", "raw", "spec", "tag")

    def __init__(
        self, id: int, spec: BodySpec, tag: Any, handle: rp.RigidBodyHandle, raw: rp.RigidBody
    ) -> None:
        self.id = id
        self.spec = spec
        self.tag = tag
        self.handle = handle
        self.raw = raw
        self.colliders: list[RapierCollider] = []

    def state(self) -> BodyState:
        raw = self.raw
        position, rotation = raw.translation.to_tuple(), raw.rotation.to_tuple()
        return BodyState(position, rotation, raw.linvel.to_tuple(), raw.angvel.to_tuple())

    def pose(self) -> Pose:
        return self.raw.translation.to_tuple(), self.raw.rotation.to_tuple()

    def is_sleeping(self) -> bool:
        return self.raw.is_sleeping

    def wake(self) -> None:
        self.raw.wake_up(True)

    def set_pose(self, position: Vec3, rotation: Quat) -> None:
        self.raw.position = rp.Isometry3(position, rotation)

    def move_to(self, position: Vec3, rotation: Quat) -> None:
        self.raw.set_next_kinematic_position((position, rotation))

    def set_linvel(self, velocity: Vec3) -> None:
        self.raw.linvel = rp.Vec3(*velocity)

    def set_angvel(self, velocity: Vec3) -> None:
        self.raw.angvel = rp.Vec3(*velocity)

    def set_force(self, force: Vec3) -> None:
        self.raw.reset_forces()
        self.raw.add_force(force)

    def set_torque(self, torque: Vec3) -> None:
        self.raw.reset_torques()
        self.raw.add_torque(torque)

    def clear_forces(self) -> None:
        self.raw.reset_forces(False)
        self.raw.reset_torques(False)

    def apply_impulse(self, impulse: Vec3, point: Vec3 | None = None) -> None:
        if point is None:
            self.raw.apply_impulse(impulse)
        else:
            self.raw.apply_impulse_at_point(impulse, point)

    def apply_torque_impulse(self, impulse: Vec3) -> None:
        self.raw.apply_torque_impulse(impulse)

    def velocity_at(self, point: Vec3) -> Vec3:
        return self.raw.velocity_at_point(point).to_tuple()

    def center_of_mass(self) -> Vec3:
        return self.raw.center_of_mass.to_tuple()

    def mass_properties(self) -> MassProperties:
        raw = self.raw.mass_properties
        return MassProperties(
            raw.mass,
            raw.local_com.to_tuple(),
            raw.principal_inertia.to_tuple(),
            raw.principal_inertia_local_frame.to_tuple(),
        )


class RapierCollider:
    __slots__ = ("body", "handle", "raw", "spec")

    def __init__(
        self, body: RapierBody, spec: ColliderSpec, handle: rp.ColliderHandle, raw: rp.Collider
    ) -> None:
        self.body = body
        self.spec = spec
        self.handle = handle
        self.raw = raw

    def set_shape(self, shape: Shape) -> None:
        reshaped = shared_shape(shape)
        mass = self.raw.mass_properties
        self.raw.shape = reshaped
        self.raw.mass_properties = mass
        self.spec = replace(self.spec, shape=shape)


class RapierJoint:
    def __init__(
        self, world: rp.PhysicsWorld, a: RapierBody, b: RapierBody, spec: JointSpec
    ) -> None:
        slides, masks = spec.kind == "prismatic", rp.JointAxesMask
        locked = masks.LOCKED_PRISMATIC_AXES if slides else masks.LOCKED_REVOLUTE_AXES
        self._axis = rp.JointAxis.LIN_X if slides else rp.JointAxis.ANG_X
        builder = (
            rp.GenericJointBuilder(locked)
            .local_axis1(spec.axis)
            .local_axis2(spec.axis)
            .local_anchor1(spec.anchor_a)
            .local_anchor2(spec.anchor_b)
            .contacts_enabled(spec.contacts)
        )
        if spec.limits is not None:
            builder = builder.limits(self._axis, *spec.limits)
        self.handle = world.impulse_joints.insert(a.handle, b.handle, builder.build())
        self.raw = world.impulse_joints[self.handle]

    def set_motor(self, motor: Motor) -> None:
        data = self.raw.data
        data.set_motor(self._axis, motor.position, motor.velocity, motor.stiffness, motor.damping)
        if motor.max_force is not None:
            data.set_motor_max_force(self._axis, motor.max_force)
