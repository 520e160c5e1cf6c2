"""A body on pybullet: a multibody whose base is the centre of mass, with a fixed link per part.

Velocities, forces and damping are kept here and handed over at each step, since pybullet has no
impulses and damps by another law than the game.
"""

import math
from dataclasses import replace
from typing import Any

from ....base.geometry import vectors as v
from ....base.geometry.shapes import Capsule, Shape
from ....base.geometry.vectors import IDENTITY, ZERO, Pose, Quat, Vec3
from ..rapier.hulls import mass_properties_of
from ..specs import BodySpec, BodyState, ColliderSpec, MassProperties
from .client import Client, silenced
from .groups import ColliderClass, Groups
from .shapes import Part, Shapes, parts_of

_MAX_SPEED_MPS = 400.0
_MAX_TURN_RAD = math.pi / 4
_MAX_F32 = 3.4e38
_Z_TO_Y: Quat = v.axis_angle(v.LEFT, math.pi / 2)


def part_frame(part: Part, pose: Pose) -> Pose:
    """A part's pose for Bullet, whose capsules lie along Z."""
    return (pose[0], v.compose(pose[1], _Z_TO_Y)) if isinstance(part, Capsule) else pose


class BulletRegistry:
    """One pybullet simulation, with the shapes, groups and bodies that are in it."""

    def __init__(self) -> None:
        self.client = Client()
        self.shapes = Shapes(self.client)
        self.groups = Groups()
        self.body_of: dict[int, BulletBody] = {}


class BulletCollider:
    def __init__(self, body: "BulletBody", spec: ColliderSpec) -> None:
        self.body = body
        self.spec = spec
        self.category = ColliderClass.of(body.spec.kind, spec)

    def set_shape(self, shape: Shape) -> None:
        self.spec = replace(self.spec, shape=shape)
        self.body.rebuild()


class BulletBody:
    def __init__(self, world: BulletRegistry, id: int, spec: BodySpec, tag: Any) -> None:
        self.id = id
        self.spec = spec
        self.tag = tag
        self.colliders = [BulletCollider(self, collider) for collider in spec.colliders]
        self.links: list[BulletCollider] = []
        """The collider of each link, from the base on."""
        self.uid: int | None = None
        self._world = world
        self._client = world.client
        self._dynamic = spec.kind == "dynamic"
        self._mass = mass_properties_of(spec.colliders)
        self._linvel = self._angvel = self._force = self._torque = ZERO
        self._target: Pose | None = None
        self._place(spec.position, spec.rotation)

    def rebuild(self) -> None:
        """Create the pybullet body again, since its shapes cannot be changed."""
        self.discard()
        client, mass = self._client, self._mass
        self.links, shapes = [], []
        for collider in self.colliders:
            spec = collider.spec
            offset = v.to_local((mass.centre, mass.axes), spec.offset)
            frame = (offset, v.compose(v.inverse(mass.axes), spec.rotation))
            for part in parts_of(spec.shape):
                self.links.append(collider)
                shapes.append(self._world.shapes.get(part, part_frame(part, frame)))
        more = len(shapes) - 1
        with silenced():
            self.uid = uid = client.createMultiBody(
                baseMass=mass.mass if self._dynamic else 0.0,
                baseCollisionShapeIndex=shapes[0],
                basePosition=self._centre,
                baseOrientation=self._frame,
                linkMasses=[0.0] * more,
                linkCollisionShapeIndices=shapes[1:],
                linkVisualShapeIndices=[-1] * more,
                linkPositions=[ZERO] * more,
                linkOrientations=[IDENTITY] * more,
                linkInertialFramePositions=[ZERO] * more,
                linkInertialFrameOrientations=[IDENTITY] * more,
                linkParentIndices=[0] * more,
                linkJointTypes=[client.JOINT_FIXED] * more,
                linkJointAxis=[v.UP] * more,
            )
        self._world.body_of[uid] = self
        client.changeDynamics(
            uid, -1, linearDamping=0, angularDamping=0, maxJointVelocity=_MAX_SPEED_MPS
        )
        if self._dynamic:
            client.changeDynamics(uid, -1, localInertiaDiagonal=mass.inertia)
        for link, collider in enumerate(self.links, -1):
            client.changeDynamics(uid, link, lateralFriction=_friction(collider.spec))
        self.apply_groups()

    def apply_groups(self) -> None:
        for link, collider in enumerate(self.links, -1):
            group, mask = self._world.groups.group_and_mask(collider.category)
            self._client.setCollisionFilterGroupMask(self.uid, link, group, mask)

    def discard(self) -> None:
        if self.uid is not None:
            del self._world.body_of[self.uid]
            self._client.removeBody(self.uid)
            self.uid = None

    def before_step(self, seconds: float, gravity: Vec3) -> None:
        if self._dynamic:
            self.apply_impulse(v.scale(self._force, seconds))
            self.apply_torque_impulse(v.scale(self._torque, seconds))
            self._linvel = v.add_scaled(self._linvel, gravity, seconds * self.spec.gravity_scale)
        elif self._target is None:
            self._linvel = self._angvel = ZERO
        else:
            there, turned = self._target
            self._linvel = v.scale(v.sub(there, self._position), 1 / seconds)
            turn = v.rotation_vector(v.compose(turned, v.inverse(self._rotation)))
            self._angvel = v.scale(turn, 1 / seconds)
        if not self.overflowed():
            self._linvel = _capped(self._linvel, _MAX_SPEED_MPS)
            self._angvel = _capped(self._angvel, _MAX_TURN_RAD / seconds)
            self._client.resetBaseVelocity(self.uid, self._linvel, self._angvel)

    def overflowed(self) -> bool:
        return not math.hypot(*self.state().flat()) < _MAX_F32

    def after_step(self, seconds: float) -> None:
        if not self._dynamic:
            if self._target is not None:
                self.set_pose(*self._target)
            return
        centre, frame = self._client.getBasePositionAndOrientation(self.uid)
        rotation = v.compose(frame, v.inverse(self._mass.axes))
        self._place(v.sub(centre, v.rotate(rotation, self._mass.centre)), rotation)
        linvel, angvel = self._client.getBaseVelocity(self.uid)
        self._linvel = v.scale(linvel, 1 / (1 + seconds * self.spec.linear_damping))
        self._angvel = v.scale(angvel, 1 / (1 + seconds * self.spec.angular_damping))

    def _place(self, position: Vec3, rotation: Quat) -> None:
        self._position, self._rotation = position, rotation
        self._centre = v.to_world((position, rotation), self._mass.centre)
        self._frame = v.compose(rotation, self._mass.axes)

    def state(self) -> BodyState:
        return BodyState(self._position, self._rotation, self._linvel, self._angvel)

    def pose(self) -> Pose:
        return self._position, self._rotation

    def is_sleeping(self) -> bool:
        return False

    def wake(self) -> None:
        """Nothing sleeps on this engine."""

    def set_pose(self, position: Vec3, rotation: Quat) -> None:
        self._target = None
        self._place(position, rotation)
        self._client.resetBasePositionAndOrientation(self.uid, self._centre, self._frame)

    def move_to(self, position: Vec3, rotation: Quat) -> None:
        self._target = (position, rotation)

    def set_linvel(self, velocity: Vec3) -> None:
        if self._dynamic:
            self._linvel = velocity

    def set_angvel(self, velocity: Vec3) -> None:
        if self._dynamic:
            self._angvel = velocity

    def set_force(self, force: Vec3) -> None:
        self._force = force

    def set_torque(self, torque: Vec3) -> None:
        self._torque = torque

    def clear_forces(self) -> None:
        self._force = self._torque = ZERO

    def apply_impulse(self, impulse: Vec3, point: Vec3 | None = None) -> None:
        if self._dynamic:
            self._linvel = v.add_scaled(self._linvel, impulse, 1 / self._mass.mass)
            if point is not None:
                self.apply_torque_impulse(v.cross(v.sub(point, self._centre), impulse))

    def apply_torque_impulse(self, impulse: Vec3) -> None:
        if self._dynamic and impulse != ZERO:
            self._angvel = v.add(self._angvel, self.spin_from(impulse))

    def spin_from(self, torque_impulse: Vec3) -> Vec3:
        local = zip(v.unrotate(self._frame, torque_impulse), self._mass.inertia, strict=True)
        x, y, z = (part / moment if moment else 0.0 for part, moment in local)
        return v.rotate(self._frame, (x, y, z))

    def velocity_at(self, point: Vec3) -> Vec3:
        return v.add(self._linvel, v.cross(self._angvel, v.sub(point, self._centre)))

    def center_of_mass(self) -> Vec3:
        return self._centre

    def mass_properties(self) -> MassProperties:
        return self._mass


def _capped(vector: Vec3, limit: float) -> Vec3:
    size = v.length(vector)
    return v.scale(vector, limit / size) if size > limit else vector


def _friction(spec: ColliderSpec) -> float:
    """Bullet multiplies two frictions. This gives the game's value against the map's 1."""
    return min(spec.friction, 1.0) if spec.lowest_friction else (spec.friction + 1) / 2
