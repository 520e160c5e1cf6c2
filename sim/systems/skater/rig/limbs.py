"""The rig as rigid bodies: all of it in a bail, otherwise the limbs whose drives are off."""

from collections.abc import Sequence

from .....base.geometry.vectors import add_scaled, length, scale, sub
from ....physics.character import SCENERY_GROUP, BallJoint, LimbContact
from ....physics.engines import new_ragdoll
from ....physics.specs import BodySpec, BodyState, ColliderSpec, MassProperties
from ..anatomy import HOSTED, JOINTS, PARTS, RigBody, inertia_beyond
from ..movement.surroundings import Mirror, Surroundings, set_state
from .contacts import Touch
from .overrides import RigSettings
from .posture import velocity_at

_LIMB_GROUP = 0x4
# A drive's stiffness and damping, per unit of the inertia that it moves.
_HOLDING = (1600.0, 80.0)
_BRACING = (6.0, 4.0)
_SLACK = (0.0, 3.0)
_STILL_MPS = 0.03
_TICKS_TO_SLEEP = 30


class Limbs:
    """The simulated bodies and joints for one set of overrides."""

    def __init__(
        self,
        surroundings: Surroundings,
        settings: RigSettings,
        states: Sequence[BodyState],
        *,
        bailing: bool,
    ) -> None:
        self._surroundings = surroundings
        self.settings = settings
        everything = frozenset(range(len(HOSTED)))
        self._posed = frozenset() if bailing else everything - settings.loose
        self.free = everything - self._posed - settings.pinned
        specs = [self._body(host, state) for host, state in enumerate(states)]
        self._ragdoll = new_ragdoll(surroundings.world, specs, self._joints(bailing))
        self.bodies = self._ragdoll.bodies
        self._members: dict[object, RigBody] = {
            collider: member
            for body, members in zip(self.bodies, HOSTED, strict=True)
            for collider, member in zip(body.colliders, members, strict=True)
        }
        for host in self.free:
            set_state(self.bodies[host], states[host])
        self._still_ticks = 0

    @property
    def asleep(self) -> bool:
        return self._still_ticks >= _TICKS_TO_SLEEP

    def states(self) -> list[BodyState]:
        return [body.state() for body in self.bodies]

    def step(
        self, dt: float, before: Sequence[BodyState], pose: Sequence[BodyState] | None
    ) -> tuple[list[BodyState], list[Touch]]:
        """Advance from `before`, with the driven parts moving to `pose`."""
        if pose:
            for host in self._posed:
                self.bodies[host].move_to(pose[host].position, pose[host].rotation)
        contacts = self._ragdoll.step(dt)
        self._surroundings.restore_mirrors()
        touches = [self._touch(contact, before) for contact in contacts]
        for touch in touches:
            if touch.other:
                self._surroundings.push(touch.other, scale(touch.impulse, -1.0), touch.point)
        after = self.states()
        if pose:
            for host in self._posed:
                after[host] = pose[host]
        fastest = max(length(state.linvel) for state in after)
        self._still_ticks = self._still_ticks + 1 if fastest < _STILL_MPS else 0
        return after, touches

    def remove(self) -> None:
        self._ragdoll.remove()

    def _touch(self, contact: LimbContact, before: Sequence[BodyState]) -> Touch:
        member = self._members[contact.limb]
        mirror: Mirror | None = contact.other.body.tag
        velocity = velocity_at(before[member.host], contact.point)
        return Touch(
            member,
            mirror,
            contact.point,
            contact.normal,
            add_scaled(contact.friction_impulse, contact.normal, contact.normal_impulse),
            sub(velocity, mirror.velocity_at(contact.point)) if mirror else velocity,
            min(contact.limb.spec.friction, contact.other.spec.friction),
        )

    def _body(self, host: int, state: BodyState) -> BodySpec:
        kind = "dynamic" if host in self.free else "kinematic" if host in self._posed else "static"
        colliders = tuple(self._collider(member) for member in HOSTED[host])
        return BodySpec(kind, colliders, state.position, state.rotation, 0.0, 1.0, can_sleep=False)

    def _collider(self, member: RigBody) -> ColliderSpec:
        collides = member.kind == "board" or self.settings.parts[member.index].collision
        inertia = member.inertia
        return ColliderSpec(
            member.shape,
            member.offset,
            member.shape_rotation,
            MassProperties(member.mass, member.offset, (inertia, inertia, inertia)),
            self.settings.friction(member),
            lowest_friction=True,
            membership=_LIMB_GROUP,
            # The capsule does the pushing for the parts that follow it.
            filter=SCENERY_GROUP if collides and member.host in self.free else 0,
        )

    def _joints(self, bailing: bool) -> list[BallJoint]:
        joints = []
        for joint, setting in zip(JOINTS, self.settings.joints, strict=True):
            if not setting.enabled or self.free.isdisjoint((joint.parent, joint.child)):
                continue
            driven = self.settings.parts[joint.child].animation_drives
            gains = (_BRACING if bailing else _HOLDING) if driven else _SLACK
            joints.append(
                BallJoint(
                    joint.parent,
                    joint.child,
                    sub(joint.anchor, PARTS[joint.parent].centre),
                    sub(joint.anchor, PARTS[joint.child].centre),
                    joint.axis,
                    None if setting.free_swing else setting.swing_limit,
                    None if setting.free_twist else setting.twist_limit,
                    *(gain * inertia_beyond(joint) for gain in gains),
                )
            )
        return joints
